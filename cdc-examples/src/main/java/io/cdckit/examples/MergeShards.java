package io.cdckit.examples;

import io.cdckit.connect.Database;
import io.cdckit.sinks.JdbcSinks;
import io.cdckit.source.MySqlCdc;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Keeps the tables {@code orders_*} in one PostgreSQL table. It has the columns of all shards, each
 * wide enough for any of them, and gains those that a shard gains. Its key starts with the shard's
 * name, so two shards may use the same id.
 */
public final class MergeShards {
    private MergeShards() {}

    /** Adds the job. It creates the table {@code dw.orders}. */
    public static void define(StreamExecutionEnvironment env, Database shop, Database warehouse) {
        String shards = shop.name() + ".orders_*";
        MySqlCdc.from(shop)
                .tables(shards)
                .read(env)
                .sinkTo(JdbcSinks.replica(warehouse).merge(shards, "dw.orders").build())
                .uid("warehouse");
    }
}
