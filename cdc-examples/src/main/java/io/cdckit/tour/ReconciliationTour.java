package io.cdckit.tour;

import io.cdckit.examples.Reconciliation;
import io.cdckit.testkit.TestDatabase;

final class ReconciliationTour implements Tour {
    private static final String RESULT = "SELECT * FROM reconciliation ORDER BY order_id";

    @Override
    public void run(Stage stage) throws Exception {
        TestDatabase shop =
                stage.mysql(
                        "shop",
                        "CREATE TABLE orders (id BIGINT PRIMARY KEY, total DECIMAL(10,2) NOT NULL)");
        TestDatabase billing =
                stage.mysql(
                        "billing",
                        """
                        CREATE TABLE payments (id BIGINT PRIMARY KEY, order_id BIGINT NOT NULL, amount DECIMAL(10,2) NOT NULL);
                        CREATE TABLE reconciliation (order_id BIGINT PRIMARY KEY, due DECIMAL(12,2), paid DECIMAL(12,2), verdict VARCHAR(20))""");

        stage.say("The shop has orders, and billing has payments:");
        stage.execute(shop, "INSERT INTO orders VALUES (1, 100.00), (2, 59.90), (3, 20.00)");
        stage.execute(
                billing,
                "INSERT INTO payments VALUES (11, 1, 60.00), (12, 1, 40.00), (13, 2, 50.00), (14, 9, 20.00)");
        stage.start(env -> Reconciliation.define(env, shop.database(), billing.database()));
        awaitTotals(stage, billing, "179.90", "170.00");
        stage.say("One source reads each, and the job keeps this table:");
        stage.show(billing, RESULT);

        stage.say("A payment is moved to the right order, one is refunded, and a price is cut:");
        stage.execute(
                billing,
                "UPDATE payments SET order_id = 3 WHERE id = 14",
                "DELETE FROM payments WHERE id = 12");
        stage.execute(shop, "UPDATE orders SET total = 45.00 WHERE id = 2");
        awaitTotals(stage, billing, "165.00", "130.00");
        stage.print("");
        stage.show(billing, RESULT);
    }

    private static void awaitTotals(Stage stage, TestDatabase billing, String due, String paid)
            throws Exception {
        stage.awaitRow(
                billing,
                "SELECT COUNT(*) FROM reconciliation HAVING SUM(due) = %s AND SUM(paid) = %s"
                        .formatted(due, paid));
    }
}
