package com.example;

import io.cdckit.connect.Checkpoints;
import io.cdckit.connect.Database;
import io.cdckit.sinks.JdbcSinks;
import io.cdckit.source.MySqlCdc;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Keeps a copy of a database's tables in MySQL or PostgreSQL. */
public final class CopyJob {
    public static void main(String[] args) throws Exception {
        if (args.length != 3) {
            throw new IllegalArgumentException(
                    "Give the source, the target and a checkpoint directory, as in"
                            + " jdbc:mysql://localhost:3306/shop?user=cdc"
                            + " jdbc:postgresql://localhost:5432/dw?user=cdc checkpoints");
        }
        Database shop = Database.at(args[0]).passwordFromEnv("CDC_PASSWORD");
        Database target = Database.at(args[1]).passwordFromEnv("CDC_TARGET_PASSWORD");
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        Checkpoints.enable(env, args[2]);

        MySqlCdc.from(shop)
                .tables(shop.name() + ".*")
                .read(env)
                .sinkTo(JdbcSinks.replica(target).build())
                .uid("copy");

        env.execute("copy");
    }
}
