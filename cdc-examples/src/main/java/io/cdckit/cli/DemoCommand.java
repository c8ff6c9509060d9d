package io.cdckit.cli;

import io.cdckit.examples.OrderWindows;
import io.cdckit.sinks.DeadLetter;
import io.cdckit.sinks.DeadLetters;
import io.cdckit.testkit.Collected;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.io.PrintWriter;
import java.time.ZoneId;
import java.util.concurrent.Callable;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "demo",
        description = "Runs the order-window job on a local MySQL, and shows what happens.")
final class DemoCommand implements Callable<Integer> {
    @Spec CommandSpec spec;

    @Override
    public Integer call() throws Exception {
        // The story below shows the dead letter, so the sink's warning would only interrupt it.
        System.setProperty("org.slf4j.simpleLogger.log.io.cdckit", "off");
        spec.commandLine().getErr().println("Starting MySQL and Flink ...");
        try (TestDatabase shop = LocalMySql.shared().createDatabase("shop")) {
            shop.execute(
                    """
                    CREATE TABLE flink_input (id INT PRIMARY KEY, status INT NOT NULL, create_time DATETIME NOT NULL);
                    CREATE TABLE flink_output (id SMALLINT PRIMARY KEY, record_time DATETIME NOT NULL)""");
            StreamExecutionEnvironment env = LocalJob.environment(1);
            Collected<String> windows = Collected.from(OrderWindows.define(env, shop.database()));
            try (LocalJob job = LocalJob.start(env)) {
                new Story(spec.commandLine().getOut(), shop, job, windows).tell();
            }
        }
        return 0;
    }

    private record Story(
            PrintWriter out, TestDatabase shop, LocalJob job, Collected<String> windows) {

        void tell() throws Exception {
            job.await(
                    "the job to read the binlog",
                    () ->
                            shop.number(
                                            "SELECT COUNT(*) FROM information_schema.processlist WHERE command LIKE 'Binlog Dump%'")
                                    > 0);
            out.printf(
                    "%nThe job groups orders into 20 s windows of create_time, and waits 10 s for stragglers.%n");
            out.printf(
                    "This JVM is in %s; the orders' times are in +08:00.%n",
                    ZoneId.systemDefault());

            out.printf("%nOrders go into flink_input:%n");
            insert(29, 1, "08:50:01");
            insert(30, 1, "08:50:10");
            insert(31, 1, "08:50:20");
            insert(32, 1, "08:50:15");
            insert(33, 1, "08:50:25");
            insertAndAwaitWindow(34, 1, "08:50:30");
            insertAndAwaitWindow(35, 1, "08:50:50");
            showOutput(6);

            out.printf(
                    "%nA delete does no harm. The next order's id is too large for flink_output:%n");
            shop.execute("DELETE FROM flink_input WHERE id = 29");
            out.println("  delete     29");
            insert(70_000, 1, "08:50:55");
            insertAndAwaitWindow(36, 0, "08:51:10");
            showDeadLetter();
            job.await(
                    "the rest of the batch",
                    () -> shop.number("SELECT COUNT(*) FROM flink_output WHERE id = 35") == 1);
            out.printf("%nOrder 35, from the same window, was written, and the job ran on.%n");
        }

        private void insert(int id, int status, String clock) {
            shop.execute(
                    "INSERT INTO flink_input VALUES (%s, %s, '2025-06-14 %s')"
                            .formatted(id, status, clock));
            out.printf("  insert %6s   status %s   2025-06-14 %s%n", id, status, clock);
        }

        private void insertAndAwaitWindow(int id, int status, String clock) throws Exception {
            int seen = windows.size();
            insert(id, status, clock);
            job.await("a window", () -> windows.size() > seen);
            windows.list().stream().skip(seen).forEach(window -> out.println("      -> " + window));
        }

        private void showOutput(int rows) throws Exception {
            job.await("the output", () -> shop.number("SELECT COUNT(*) FROM flink_output") >= rows);
            out.printf("%nflink_output now holds:%n  id   record_time%n");
            shop.query("SELECT id, CAST(record_time AS CHAR) FROM flink_output ORDER BY id")
                    .forEach(row -> out.printf("  %-4s %s%n", row.get(0), row.get(1)));
        }

        private void showDeadLetter() throws Exception {
            DeadLetters letters = DeadLetters.in(shop.database()).job(OrderWindows.NAME);
            job.await("the dead letter", () -> letters.list().stream().anyMatch(this::isOurs));
            out.printf("%nIt is kept as a dead letter:%n");
            for (DeadLetter letter : letters.list()) {
                if (isOurs(letter)) {
                    out.printf(
                            "  values  %s%n", ((DeadLetter.Statement) letter.write()).parameters());
                    out.printf(
                            "  cause   %s (SQL state %s, error %s)%n",
                            letter.error(), letter.sqlState(), letter.errorCode());
                }
            }
        }

        /** A server named in the environment may hold the letters of earlier runs. */
        private boolean isOurs(DeadLetter letter) {
            return letter.write() instanceof DeadLetter.Statement statement
                    && statement.database().equals(shop.name());
        }
    }
}
