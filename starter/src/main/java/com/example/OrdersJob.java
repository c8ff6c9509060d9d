package com.example;

import io.cdckit.connect.Checkpoints;
import io.cdckit.connect.Database;
import io.cdckit.deserializers.ConnectorCdc;
import io.cdckit.format.Formats;
import io.cdckit.sinks.JdbcSinks;
import io.cdckit.time.EventTime;
import java.time.Duration;
import java.time.LocalDateTime;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;

/** Copies the orders with status 1 to flink_output, as each 20 s window of create_time closes. */
public final class OrdersJob {
    /** A row of flink_input. */
    public record Order(int id, int status, LocalDateTime createTime) {}

    public static void main(String[] args) throws Exception {
        if (args.length != 2) {
            throw new IllegalArgumentException(
                    "Give the database and a checkpoint directory, as in"
                            + " jdbc:mysql://localhost:3306/shop?user=cdc checkpoints");
        }
        Database shop = Database.at(args[0]).passwordFromEnv("CDC_PASSWORD");
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        Checkpoints.enable(env, args[1]);

        DataStream<Order> orders =
                ConnectorCdc.from(shop)
                        .tables(shop.name() + ".flink_input")
                        .eventTime(EventTime.column("create_time").delay(Duration.ofSeconds(10)))
                        .read(env, Formats.pojo(Order.class));

        orders.keyBy(Order::status)
                .window(TumblingEventTimeWindows.of(Duration.ofSeconds(20)))
                .<Order>apply((status, window, all, out) -> all.forEach(out::collect), orders.getType())
                .uid("windows")
                .filter(order -> order.status() == 1)
                .sinkTo(
                        JdbcSinks.<Order>statement(
                                        shop,
                                        "REPLACE INTO flink_output (id, record_time) VALUES (?, ?)",
                                        (statement, order) -> {
                                            statement.setInt(1, order.id());
                                            statement.setObject(2, order.createTime());
                                        })
                                .name("orders")
                                .build())
                .uid("output");

        env.execute("orders");
    }
}
