package io.cdckit.tour.sql;

import io.cdckit.examples.sql.CustomerSpending;
import io.cdckit.testkit.Collected;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.tour.Stage;
import io.cdckit.tour.Tour;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;

/** The story of {@link CustomerSpending}. */
public final class CustomerSpendingTour implements Tour {
    @Override
    public void run(Stage stage) throws Exception {
        TestDatabase shop = stage.mysql("shop", "");
        stage.say("MySQL has:");
        stage.execute(
                shop,
                "CREATE TABLE customers (id INT UNSIGNED PRIMARY KEY, phone BIGINT, points DECIMAL(50,10))",
                "CREATE TABLE orders (id BIGINT PRIMARY KEY, customer_id INT UNSIGNED, total DECIMAL(10,2), status VARCHAR(10))",
                "INSERT INTO customers VALUES (7, 13812345678, 1234567890123456789012345678901234567890.5)");

        StreamExecutionEnvironment env = LocalJob.environment(1);
        StreamTableEnvironment sql = StreamTableEnvironment.create(env);
        Collected<Row> changelog =
                Collected.from(CustomerSpending.define(env, sql, shop.database()));
        stage.say("After the transforms, SQL sees:");
        for (String view : sql.listTemporaryViews()) {
            stage.print(
                    "  " + view + " " + sql.from(view).getResolvedSchema().toPhysicalRowDataType());
        }
        stage.startReading(env);

        stage.say("Each change retracts the old result [id, phone, points, orders, spent]:");
        Step step =
                (statement, results) ->
                        stage.showNext(
                                changelog, results, "      ", () -> stage.execute(shop, statement));
        step.take("INSERT INTO orders VALUES (1, 7, 30.00, 'paid')", 1);
        step.take("INSERT INTO orders VALUES (2, 7, 12.50, 'paid')", 2);
        step.take("UPDATE orders SET status = 'cancelled' WHERE id = 1", 2);
        step.take("DELETE FROM orders WHERE id = 2", 1);
    }

    private interface Step {
        void take(String statement, int results) throws Exception;
    }
}
