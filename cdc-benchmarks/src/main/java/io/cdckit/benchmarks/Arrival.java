package io.cdckit.benchmarks;

import com.google.common.collect.Lists;
import io.cdckit.connect.Database;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.LocalPostgres;
import io.cdckit.testkit.LocalServer;
import io.cdckit.testkit.TestDatabase;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * How fast a job's rows arrived, as a reader of its target saw it, and the job's {@link HeapWatch
 * heap}.
 */
record Arrival(Throughput throughput, long heapMegabytes) implements Serializable {
    private static final Duration LIMIT = Duration.ofMinutes(30);

    /**
     * The time from the first committed row of a table until each query has returned a row. The
     * queries are asked in turn, so a dear one can follow a cheap one. The job is then closed.
     */
    static Arrival of(
            Callable<LocalJob> start, Database target, String firstTable, long rows, String... ends)
            throws Exception {
        muteDeadLetters();
        HeapWatch.restart();
        try (LocalJob job = start.call();
                Connection connection = target.connect();
                Statement statement = connection.createStatement()) {
            job.await(
                    "the first row",
                    LIMIT,
                    () -> any(statement, "SELECT 1 FROM " + firstTable + " LIMIT 1"));
            long cpu = Throughput.cpuNanos();
            long began = System.nanoTime();
            long timed = rows - count(statement, firstTable);
            for (String end : ends) {
                job.await("the last row", LIMIT, () -> any(statement, end));
            }
            Throughput measured =
                    new Throughput(
                            timed,
                            (System.nanoTime() - began) / 1e9,
                            (Throughput.cpuNanos() - cpu) / 1e3 / timed);
            Thread.sleep(600); // the rest of the last batch, should it commit a moment later
            return new Arrival(measured, HeapWatch.megabytes());
        }
    }

    /** Leaves out the line that is logged for each dead letter. */
    static void muteDeadLetters() {
        System.setProperty(
                "org.slf4j.simpleLogger.log.io.cdckit.sinks.internal.writer.Batch", "error");
    }

    /** Prints the figures, and returns the rows per second. */
    double print(Run run, String contender) {
        return throughput
                .print(run, "%-36s %4d MB".formatted(contender, heapMegabytes))
                .perSecond();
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

    /** A server for a target, with room for the workload in memory. */
    static LocalServer target(boolean mySql, String... mySqlOptions) {
        return mySql
                ? Orders.server(Lists.asList("--skip-log-bin", mySqlOptions).toArray(String[]::new))
                : LocalPostgres.start("--shared_buffers=1GB", "--max_wal_size=4GB");
    }

    /** Creates a table for {@link Orders} on either kind of server. */
    static String ordersTable(LocalServer server, String name) {
        String columns =
                server instanceof LocalMySql
                        ? Orders.COLUMNS
                        : Orders.COLUMNS
                                .replace("TINYINT", "SMALLINT")
                                .replace("DOUBLE", "FLOAT8")
                                .replace("TIMESTAMP", "TIMESTAMPTZ")
                                .replace("DATETIME", "TIMESTAMP");
        return "CREATE TABLE " + name + " (" + columns + ")";
    }

    /**
     * The count and a sum of the hashes of all rows of an {@link Orders} table, to compare on one
     * kind of server.
     */
    static List<?> checksum(TestDatabase database, String table) {
        String hash =
                database.database().isMySql()
                        ? """
              CRC32(CONCAT_WS('#', id, customer_id, order_no, status, amount, quantity, weight,
                city, note, ship_date, created_at, updated_at, ISNULL(note)))"""
                        : "hashtext(t::text)";
        return database.query("SELECT COUNT(*), SUM(%s) FROM %s t".formatted(hash, table));
    }
}
