package io.cdckit.examples;

import io.cdckit.connect.Database;
import io.cdckit.deserializers.ConnectorCdc;
import io.cdckit.format.Formats;
import io.cdckit.sinks.JdbcSinks;
import io.cdckit.time.EventTime;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.StringJoiner;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.windowing.ProcessWindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingProcessingTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/**
 * Groups the orders of {@code flink_input} by status into windows, and writes those with status 1
 * to {@code flink_output} as each window closes.
 */
public final class OrderWindows {
    /** The name of the job's sink, under which its dead letters are stored. */
    public static final String NAME = "order-windows";

    /** The zone in which the shop writes its DATETIME values. */
    private static final ZoneId ZONE = ZoneId.of("+08:00");

    private static final DateTimeFormatter CLOCK =
            DateTimeFormatter.ofPattern("HH:mm:ss").withZone(ZONE);
    private static final OutputTag<String> SUMMARIES = new OutputTag<>("windows", Types.STRING);

    /** A row of {@code flink_input}. */
    public record OrderInfo(int id, int status, LocalDateTime createTime) {}

    private OrderWindows() {}

    /**
     * Adds the job with 20 s windows of the orders' creation time. Returns a line of text for each
     * window that closes, and for each order that comes too late for its window.
     */
    public static DataStream<String> define(StreamExecutionEnvironment env, Database shop) {
        DataStream<OrderInfo> orders =
                ConnectorCdc.from(shop)
                        .tables(shop.name() + ".flink_input")
                        .eventTime(
                                EventTime.column("create_time")
                                        .inZone(ZONE)
                                        .delay(Duration.ofSeconds(10)))
                        .read(env, Formats.pojo(OrderInfo.class));
        return group(orders, TumblingEventTimeWindows.of(Duration.ofSeconds(20)), shop);
    }

    /** Like {@link #define}, with windows of the time at which orders arrive. None is ever late. */
    public static DataStream<String> defineInProcessingTime(
            StreamExecutionEnvironment env, Database shop, Duration size) {
        DataStream<OrderInfo> orders =
                ConnectorCdc.from(shop)
                        .tables(shop.name() + ".flink_input")
                        .read(env, Formats.pojo(OrderInfo.class));
        return group(orders, TumblingProcessingTimeWindows.of(size), shop);
    }

    private static DataStream<String> group(
            DataStream<OrderInfo> orders,
            WindowAssigner<Object, TimeWindow> windows,
            Database shop) {
        OutputTag<OrderInfo> late = new OutputTag<>("late", orders.getType());
        SingleOutputStreamOperator<OrderInfo> closed =
                orders.keyBy(OrderInfo::status)
                        .window(windows)
                        .sideOutputLateData(late)
                        .process(new Close(), orders.getType())
                        .uid("windows");

        // An upsert, because a restored job sends the rows since its last checkpoint again.
        closed.filter(order -> order.status() == 1)
                .sinkTo(
                        JdbcSinks.<OrderInfo>statement(
                                        shop,
                                        "INSERT INTO flink_output (id, record_time) VALUES (?, ?) AS new"
                                                + " ON DUPLICATE KEY UPDATE record_time = new.record_time",
                                        (statement, order) -> {
                                            statement.setInt(1, order.id());
                                            statement.setObject(2, order.createTime());
                                        })
                                .name(NAME)
                                .key(OrderInfo::id)
                                .build())
                .uid("output");

        DataStream<String> lateOrders =
                closed.getSideOutput(late)
                        .map(order -> "late: order " + order.id() + " of " + order.createTime());
        return closed.getSideOutput(SUMMARIES).union(lateOrders);
    }

    private static final class Close
            extends ProcessWindowFunction<OrderInfo, OrderInfo, Integer, TimeWindow> {
        private static final long serialVersionUID = 1L;

        @Override
        public void process(
                Integer status,
                Context context,
                Iterable<OrderInfo> orders,
                Collector<OrderInfo> out) {
            StringJoiner ids = new StringJoiner(", ");
            for (OrderInfo order : orders) {
                ids.add(Integer.toString(order.id()));
                out.collect(order);
            }
            context.output(
                    SUMMARIES,
                    "window %s-%s, status %s: orders %s"
                            .formatted(
                                    CLOCK.format(Instant.ofEpochMilli(context.window().getStart())),
                                    CLOCK.format(Instant.ofEpochMilli(context.window().getEnd())),
                                    status,
                                    ids));
        }
    }
}
