package io.cdckit.tour;

import io.cdckit.examples.AuditTrail;
import io.cdckit.testkit.TestDatabase;

final class AuditTrailTour implements Tour {
    @Override
    public void run(Stage stage) throws Exception {
        TestDatabase shop =
                stage.mysql(
                        "shop",
                        """
                        CREATE TABLE orders (id INT PRIMARY KEY, status VARCHAR(10) NOT NULL,
                          phone VARCHAR(20), updated_by VARCHAR(20) NOT NULL)""");
        TestDatabase audit = stage.mysql("audit", "");
        stage.startReading(env -> AuditTrail.define(env, shop.database(), audit.database()));

        stage.say("An order passes through several hands:");
        stage.execute(
                shop,
                "INSERT INTO orders VALUES (1, 'new', '13812345678', 'web')",
                "UPDATE orders SET phone = '13987654321', updated_by = 'support' WHERE id = 1",
                "UPDATE orders SET status = 'shipped', updated_by = 'warehouse' WHERE id = 1",
                "DELETE FROM orders WHERE id = 1");
        stage.awaitRow(audit, "SELECT 1 FROM order_history WHERE LOWER(operation) = 'delete'");

        stage.say("order_history says who changed what. A deleted row cannot say who deleted it:");
        stage.show(
                audit,
                """
                SELECT CAST(changed_at AS CHAR(19)) AS `at (UTC)`, operation,
                  COALESCE(after_row->>'$.updated_by', '') AS who, COALESCE(changed_columns, '') AS what,
                  CONCAT_WS(' -> ', before_row->>'$.status', after_row->>'$.status') AS status,
                  CONCAT_WS(' -> ', before_row->>'$.phone', after_row->>'$.phone') AS phone
                FROM order_history ORDER BY id""");
    }
}
