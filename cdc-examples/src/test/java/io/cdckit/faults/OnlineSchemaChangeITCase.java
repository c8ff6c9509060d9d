package io.cdckit.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Percona's {@code pt-online-schema-change}, from the PATH, alters a table under a live job. */
@Tag("long")
class OnlineSchemaChangeITCase {
    private static final int ROWS = 3_000;
    private static final int TRIGGERS = 3;
    private static final int DEADLOCK = 1213;

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path directory;

    /** With {@code *} the shadow table is captured too. */
    @ParameterizedTest
    @CsvSource({"false, orders", "true, orders", "false, *", "true, *"})
    void theReplicasFollow(boolean exact, String tables) throws Exception {
        try (Rig rig = new Rig(exact, tables, directory)) {
            rig.shop.execute(
                    "CREATE TABLE orders (id INT PRIMARY KEY, rev INT, a_name VARCHAR(20), b_int INT)",
                    "SET cte_max_recursion_depth = " + ROWS,
                    """
                    INSERT INTO orders WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
                    SELECT i, 0, CONCAT('订单', i), i FROM n"""
                            .formatted(ROWS));
            rig.startJob();
            rig.drain();
            alterWhileWriting(
                    rig,
                    "ADD c_money DECIMAL(8,2) NOT NULL DEFAULT 1.50 AFTER id, MODIFY a_name VARCHAR(90)",
                    false);
            rig.assertReplicasEqual();
            alterWhileWriting(rig, "DROP b_int", true);
            rig.shop.execute("UPDATE orders SET c_money = 2 WHERE id < 50");
            rig.assertReplicasEqual();
        }
    }

    private static void alterWhileWriting(Rig rig, String change, boolean crash) throws Exception {
        Process tool =
                new ProcessBuilder(
                                "pt-online-schema-change",
                                "--execute",
                                "--no-version-check",
                                "--recursion-method=none",
                                "--chunk-size=300",
                                "--sleep=0.2",
                                "--alter=" + change,
                                "h=127.0.0.1,P=%d,u=root,D=%s,t=orders"
                                        .formatted(rig.source.port(), rig.shop.name()))
                        .redirectErrorStream(true)
                        .start();
        if (crash) {
            crashBeforeTheSwap(rig, tool);
        }
        Random random = new Random(1);
        try (Connection connection = rig.shop.connect();
                Statement sql = connection.createStatement()) {
            while (tool.isAlive()) {
                int id = random.nextInt(2 * ROWS);
                try {
                    sql.execute(
                            switch (random.nextInt(3)) {
                                case 0 ->
                                        "INSERT IGNORE INTO orders (id, rev) VALUES ("
                                                + id
                                                + ", 0)";
                                case 1 -> "UPDATE orders SET rev = rev + 1 WHERE id = " + id;
                                default -> "DELETE FROM orders WHERE id = " + id;
                            });
                } catch (SQLException e) {
                    assertThat(e.getErrorCode()).as("%s", e).isEqualTo(DEADLOCK);
                }
                Thread.sleep(5);
            }
        }
        assertThat(new String(tool.getInputStream().readAllBytes(), UTF_8))
                .contains("Successfully altered");
    }

    /** The job is restored from a checkpoint that came after the shadow table was made. */
    private static void crashBeforeTheSwap(Rig rig, Process tool) throws Exception {
        while (tool.isAlive() && rig.shop.query("SHOW TRIGGERS").size() < TRIGGERS) {
            Thread.sleep(10);
        }
        signal(tool, "-STOP");
        try {
            assertThat(rig.shop.column("SHOW TABLES")).contains("_orders_new");
            rig.awaitCheckpoint();
            rig.killJob();
            rig.startJob();
        } finally {
            signal(tool, "-CONT");
        }
    }

    private static void signal(Process process, String signal) throws Exception {
        new ProcessBuilder("sh", "-c", "kill " + signal + " " + process.pid()).start().waitFor();
    }
}
