package io.cdckit.tour.sql;

import io.cdckit.examples.sql.ShardSales;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.tour.Stage;
import io.cdckit.tour.Tour;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** The story of {@link ShardSales}. */
public final class ShardSalesTour implements Tour {
    private static final String RESULT =
            "SELECT database_name, table_name, orders, revenue,"
                    + " CAST(last_change AS CHAR) AS `last_change (UTC)` FROM shard_sales ORDER BY 2";

    @Override
    public void run(Stage stage) throws Exception {
        TestDatabase shop =
                stage.mysql(
                        "shop",
                        """
                        CREATE TABLE orders_0 (id BIGINT PRIMARY KEY, total DECIMAL(10,2) NOT NULL);
                        CREATE TABLE orders_1 LIKE orders_0;
                        CREATE TABLE orders_old LIKE orders_0;
                        CREATE TABLE shard_sales (database_name VARCHAR(64), table_name VARCHAR(64), orders INT,
                          revenue DECIMAL(38,2), last_change DATETIME, PRIMARY KEY (database_name, table_name))""");
        stage.say("The regex orders_[0-9]+ matches the first two of these tables:");
        stage.execute(
                shop,
                "INSERT INTO orders_0 VALUES (1, 10.00), (2, 20.50)",
                "INSERT INTO orders_1 VALUES (1, 99.00)",
                "INSERT INTO orders_old VALUES (1, 1000.00)");

        int offset = (int) shop.number("SELECT TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), NOW())");
        ZoneId zone = ZoneId.ofOffset("GMT", ZoneOffset.ofTotalSeconds(offset));
        stage.startReading(env -> ShardSales.define(env, shop.database(), zone));
        stage.awaitRow(shop, "SELECT COUNT(*) FROM shard_sales HAVING SUM(revenue) = 129.50");
        stage.say("SQL sums them by the metadata columns. Snapshot rows have no op_ts:");
        stage.show(shop, RESULT);

        stage.say("The sums follow the changes:");
        stage.execute(
                shop,
                "UPDATE orders_0 SET total = 12.00 WHERE id = 1",
                "DELETE FROM orders_0 WHERE id = 2",
                "INSERT INTO orders_1 VALUES (2, 1.25)");
        stage.awaitRow(shop, "SELECT COUNT(*) FROM shard_sales HAVING SUM(revenue) = 112.25");
        stage.print("");
        stage.show(shop, RESULT);
    }
}
