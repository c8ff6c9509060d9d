package io.cdckit.examples;

import io.cdckit.connect.Database;
import io.cdckit.sinks.JdbcSinks;
import io.cdckit.source.MySqlCdc;
import io.cdckit.transform.Mask;
import io.cdckit.transform.Transforms;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Keeps each change to {@code orders} in {@code order_history}, once, with the phone number masked.
 * The binlog does not say who made a change, so the application writes that to {@code updated_by}.
 */
public final class AuditTrail {
    private AuditTrail() {}

    /** Adds the job. The history table is created in the second database. */
    public static void define(StreamExecutionEnvironment env, Database shop, Database audit) {
        String orders = shop.name() + ".orders";
        // The mask runs inside the source, so the number reaches neither Flink's state nor a log.
        Transforms rules = Transforms.builder().mask(orders, "phone", Mask.keepEnds(3, 4)).build();
        MySqlCdc.from(shop)
                .tables(orders)
                .transform(rules)
                .read(env)
                .sinkTo(JdbcSinks.audit(audit, "order_history").build())
                .uid("history");
    }
}
