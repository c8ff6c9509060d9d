package io.cdckit.tour;

import io.cdckit.examples.MergeShards;
import io.cdckit.testkit.TestDatabase;

final class MergeShardsTour implements Tour {
    private static final String ROWS = " FROM dw.orders ORDER BY _source_table, id";

    @Override
    public void run(Stage stage) throws Exception {
        TestDatabase shop = stage.mysql("shop", "");
        TestDatabase warehouse = stage.postgres("warehouse");

        stage.say(
                "Two shards in MySQL differ in their columns and types, and both have an order 1:");
        stage.execute(
                shop,
                "CREATE TABLE orders_0 (id INT PRIMARY KEY, total DECIMAL(8,2))",
                "CREATE TABLE orders_1 (id BIGINT PRIMARY KEY, total DECIMAL(12,2), coupon VARCHAR(10))",
                "INSERT INTO orders_0 VALUES (1, 19.90), (2, 5.00)",
                "INSERT INTO orders_1 VALUES (1, 2500000.00, 'SPRING'), (5000000000, 7.50, NULL)");
        stage.start(env -> MergeShards.define(env, shop.database(), warehouse.database()));
        stage.awaitRow(warehouse, "SELECT 1 FROM dw.orders HAVING COUNT(*) = 4");
        stage.say("The job makes one PostgreSQL table of them:");
        stage.show(warehouse, "SELECT _source_table, id, total, coupon" + ROWS);

        stage.say("While it runs, one shard gains a column:");
        stage.execute(
                shop,
                "ALTER TABLE orders_0 ADD COLUMN channel VARCHAR(10) NOT NULL DEFAULT 'web'",
                "DELETE FROM orders_1 WHERE id = 1",
                "INSERT INTO orders_0 VALUES (3, 12.00, 'app')");
        stage.awaitRow(warehouse, "SELECT 1 FROM dw.orders WHERE channel = 'app'");
        stage.awaitRow(warehouse, "SELECT 1 FROM dw.orders HAVING COUNT(*) = 4");
        stage.print("");
        stage.show(warehouse, "SELECT _source_table, id, total, coupon, channel" + ROWS);
    }
}
