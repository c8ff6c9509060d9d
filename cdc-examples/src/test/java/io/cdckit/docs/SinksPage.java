package io.cdckit.docs;

import io.cdckit.connect.Database;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.sinks.DeadLetters;
import io.cdckit.sinks.JdbcSinks;
import io.cdckit.sinks.Verification;
import io.cdckit.source.MySqlCdc;
import java.math.BigDecimal;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The snippets of {@code docs/sinks.md} and {@code docs/replication.md}. */
final class SinksPage {
    record Order(long id, BigDecimal total) {}

    private SinksPage() {}

    static void statement(DataStream<Order> orders, Database warehouse) {
        orders.sinkTo(
                JdbcSinks.<Order>statement(
                                warehouse,
                                "REPLACE INTO totals VALUES (?, ?)",
                                (statement, order) -> {
                                    statement.setLong(1, order.id());
                                    statement.setBigDecimal(2, order.total());
                                })
                        .key(Order::id)
                        .build());
    }

    static void replica(StreamExecutionEnvironment env, Database shop, Database warehouse) {
        MySqlCdc.from(shop).tables("shop.*").read(env).sinkTo(JdbcSinks.replica(warehouse).build());
    }

    static Sink<DataChangeInfo> routes(Database warehouse) {
        return JdbcSinks.replica(warehouse)
                .merge("shop_*.orders_*", "dw.orders")
                .route("crm.*", "dw.crm_*")
                .softDelete("deleted")
                .build();
    }

    static void audit(DataStream<DataChangeInfo> changes, Database warehouse) {
        changes.sinkTo(JdbcSinks.audit(warehouse, "audit.history").build());
    }

    static long deadLetters(Database warehouse) {
        DeadLetters letters = DeadLetters.in(warehouse);
        letters.forEach(letter -> System.out.println(letter.toJson()));
        DeadLetters.Replayed replayed = letters.replay();
        return replayed.written();
    }

    static boolean verify(Database shop, Database warehouse) throws InterruptedException {
        Verification.Result result =
                JdbcSinks.replica(warehouse)
                        .verification(shop, "shop.*")
                        .run(difference -> System.out.println(difference.toJson()));
        return result.equal();
    }
}
