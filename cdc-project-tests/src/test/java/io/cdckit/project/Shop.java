package io.cdckit.project;

import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Callable;

/** A database with the starter's tables, and the orders of the main job. */
final class Shop implements AutoCloseable {
    static final List<String> FIRST_WINDOW = List.of("29", "30", "32");
    static final List<String> SECOND_WINDOW = List.of("31", "33", "34");

    private static final int FIRST_ID = 29;
    private static final int[] SECONDS = {1, 10, 20, 15, 25, 30, 50};

    final TestDatabase database = LocalMySql.shared().createDatabase("shop");

    Shop() throws IOException {
        database.execute(Files.readString(Checkout.ROOT.resolve("starter/tables.sql")));
    }

    /** The URL that a user would give a job. */
    static String url(TestDatabase database) {
        return database.url().replaceFirst("\\?.*", "") + "?user=" + database.server().user();
    }

    String url() {
        return url(database);
    }

    /** Inserts these orders. Order 34 closes the first window, and 35 the second. */
    void insert(int first, int last) {
        for (int id = first; id <= last; id++) {
            database.execute(
                    "INSERT INTO flink_input VALUES (%d, 1, '2025-06-14 08:50:%02d')"
                            .formatted(id, SECONDS[id - FIRST_ID]));
        }
    }

    /** Waits for the output to be exactly these orders with their own times, and empties it. */
    void takeOutput(Program job, List<String> ids) throws Exception {
        String written =
                "SELECT IF(record_time = create_time, id, 'another time') FROM flink_output"
                        + " LEFT JOIN flink_input USING (id) ORDER BY id";
        job.await("the orders " + ids, () -> database.column(written).equals(ids));
        database.execute("DELETE FROM flink_output");
    }

    /** Expects the main job to close one window from the snapshot and one from the log. */
    void expectMainJob(Callable<Program> start) throws Exception {
        insert(29, 34);
        try (Program job = start.call()) {
            takeOutput(job, FIRST_WINDOW);
            insert(35, 35);
            takeOutput(job, SECOND_WINDOW);
        }
    }

    /** Expects a job to print a snapshot row, and a row from the log after DDL. Returns it all. */
    String expectPrinted(Callable<Program> start) throws Exception {
        insert(29, 29);
        try (Program job = start.call()) {
            job.awaitOutput("{\"id\":29,\"status\":1,\"create_time\":\"2025-06-14 08:50:01\"}");
            database.execute(
                    "ALTER TABLE flink_input ADD price DECIMAL(5,2), ADD paid TIMESTAMP NULL",
                    "INSERT INTO flink_input VALUES (30, 1, NOW(), 12.3, FROM_UNIXTIME(86400))");
            job.awaitOutput("\"price\":\"12.30\",\"paid\":\"1970-01-02T00:00:00Z\"}");
            return job.output();
        }
    }

    @Override
    public void close() {
        database.close();
    }
}
