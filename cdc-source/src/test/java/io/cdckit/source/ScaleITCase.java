package io.cdckit.source;

import static io.cdckit.source.SnapshotITCase.fill;
import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.connect.Database;
import io.cdckit.model.Mark;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The job runs in a JVM of its own, so that its heap is exactly the size in question. */
@Tag("long")
class ScaleITCase {
    private static final AtomicLong SUM = new AtomicLong();
    private static final AtomicLong ROWS = new AtomicLong();
    private static volatile boolean inLog;

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void tenMillionRowsAndAFiveMillionRowTransactionFitInHalfAGigabyte(@TempDir Path directory)
            throws Exception {
        try (LocalMySql server =
                LocalMySql.start("--innodb-buffer-pool-size=3G", "--innodb-redo-log-capacity=2G")) {
            TestDatabase db = server.createDatabase("scale");
            db.execute(
                    "SET sql_log_bin = 0; CREATE TABLE part (i INT PRIMARY KEY)",
                    fill("part", 10_000, "i"),
                    "CREATE TABLE big (id INT PRIMARY KEY, n INT, note VARCHAR(80))",
                    "INSERT INTO big SELECT STRAIGHT_JOIN (a.i - 1) * 10000 + b.i, b.i, REPEAT('x', 60) FROM part a, part b WHERE a.i <= 1000 ORDER BY NULL",
                    "CREATE TABLE big_keyless AS SELECT * FROM big LIMIT 2000000");
            Path output = directory.resolve("output");
            Process job =
                    new ProcessBuilder(
                                    Path.of(System.getProperty("java.home"), "bin", "java")
                                            .toString(),
                                    "-Xmx512m",
                                    "-XX:+ExitOnOutOfMemoryError",
                                    "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
                                    "-cp",
                                    System.getProperty("java.class.path"),
                                    ScaleITCase.class.getName(),
                                    db.url())
                            .redirectErrorStream(true)
                            .redirectOutput(output.toFile())
                            .start();
            try {
                job.waitFor();
            } finally {
                job.destroyForcibly();
            }
            long sum =
                    db.number("SELECT (SELECT SUM(n) FROM big) + (SELECT SUM(n) FROM big_keyless)");
            assertThat(output).content().contains("22000000 rows, sum " + sum);
        }
    }

    /** Reads the tables, then a plain and a compressed transaction, and keeps a running sum. */
    public static void main(String[] arguments) throws Exception {
        Database database = Database.at(arguments[0]);
        StreamExecutionEnvironment env = LocalJob.environment(2);
        MySqlCdc.from(database)
                .tables(database.name() + ".big*")
                .read(env)
                .filter(
                        change -> {
                            if (change.operation().isRow()) {
                                SUM.addAndGet(
                                        (Integer) change.row().get(1)
                                                - (change.before() == null
                                                        ? 0
                                                        : (Integer) change.before().get(1)));
                                ROWS.incrementAndGet();
                            } else if (change.mark() instanceof Mark.SnapshotFinished) {
                                inLog = true;
                            }
                            return false;
                        })
                .sinkTo(new DiscardingSink<>());
        try (LocalJob job = LocalJob.start(env);
                Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            job.await("the snapshot", Duration.ofMinutes(10), () -> inLog);
            statement.execute("UPDATE big SET n = n + 1 WHERE id <= 5000000");
            statement.execute("SET binlog_transaction_compression = ON");
            statement.execute("UPDATE big SET n = n + 3 WHERE id > 5000000");
            job.await("the log", Duration.ofMinutes(10), () -> ROWS.get() >= 22_000_000);
        }
        System.out.println(ROWS + " rows, sum " + SUM);
        System.exit(0);
    }
}
