package io.cdckit.benchmarks;

import io.cdckit.connect.Database;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;

/** Judges a job by what a reader of its target sees. */
final class Arrival {
    private static final Duration LIMIT = Duration.ofMinutes(30);

    private Arrival() {}

    /**
     * The time from the first committed row of a table until each query has returned a row. The
     * queries are asked in turn, so a dear one can follow a cheap one. The job is closed.
     */
    static Throughput of(
            LocalJob started, Database target, String firstTable, long rows, String... ends)
            throws Exception {
        try (LocalJob job = started;
                Connection connection = target.connect();
                Statement statement = connection.createStatement()) {
            job.await(
                    "the first row",
                    LIMIT,
                    () -> any(statement, "SELECT 1 FROM " + firstTable + " LIMIT 1"));
            long cpu = Throughput.cpuNanos();
            long start = System.nanoTime();
            long timed = rows - count(statement, firstTable);
            for (String end : ends) {
                job.await("the last row", LIMIT, () -> any(statement, end));
            }
            Throughput measured =
                    new Throughput(
                            timed,
                            (System.nanoTime() - start) / 1e9,
                            (Throughput.cpuNanos() - cpu) / 1e3 / timed);
            Thread.sleep(600); // the rest of the last batch, should it commit a moment later
            return measured;
        }
    }

    /** The rows that came before the clock started, and so do not count. */
    private static long count(Statement statement, String table) throws SQLException {
        try (ResultSet result = statement.executeQuery("SELECT COUNT(*) FROM " + table)) {
            result.next();
            return result.getLong(1);
        }
    }

    private static boolean any(Statement statement, String query) throws SQLException {
        try (ResultSet result = statement.executeQuery(query)) {
            return result.next();
        }
    }

    /** The count and a sum of the CRCs of all rows of an {@link Orders} table on MySQL. */
    static List<?> checksum(TestDatabase database, String table) {
        return database.query(
                """
                SELECT COUNT(*), SUM(CRC32(CONCAT_WS('#', id, customer_id, order_no, status, amount, quantity, weight,
                  city, note, ship_date, created_at, updated_at, ISNULL(note)))) FROM\s"""
                        + table);
    }
}
