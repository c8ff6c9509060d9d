package io.cdckit.source;

import static io.cdckit.source.SnapshotITCase.fill;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import io.cdckit.connect.Database;
import io.cdckit.connect.SetupException;
import io.cdckit.model.Mark;
import io.cdckit.model.RowImage;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.testkit.internal.Jvms;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The job runs in a JVM of its own, so that its heap is exactly the size in question. */
@Tag("long")
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class ScaleITCase {
    private static final String VALUES = "CREATE TABLE big (id INT PRIMARY KEY, n INT, v LONGBLOB)";
    private static final String VALUE = "REPEAT('x', 64 << 20)";
    private static final AtomicLong SUM = new AtomicLong();
    private static final AtomicLong ROWS = new AtomicLong();
    private static volatile boolean inLog;
    private static LocalMySql server;

    private final TestDatabase db = server.createDatabase("scale");

    @TempDir Path directory;

    @BeforeAll
    static void startServer() {
        server =
                LocalMySql.start(
                        "--innodb-buffer-pool-size=3G",
                        "--innodb-redo-log-capacity=2G",
                        "--max-allowed-packet=1G");
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @AfterEach
    void dropDatabase() {
        db.close();
    }

    @Test
    void tenMillionRowsAndAFiveMillionRowTransactionFitInHalfAGigabyte() throws Exception {
        db.execute(
                "SET sql_log_bin = 0; CREATE TABLE part (i INT PRIMARY KEY)",
                fill("part", 10_000, "i"),
                "CREATE TABLE big (id INT PRIMARY KEY, n INT, note VARCHAR(80))",
                "INSERT INTO big SELECT STRAIGHT_JOIN (a.i - 1) * 10000 + b.i, b.i, REPEAT('x', 60) FROM part a, part b WHERE a.i <= 1000",
                "CREATE TABLE big_keyless AS SELECT * FROM big LIMIT 2000000");

        String output =
                read(
                        512,
                        22_000_000,
                        "UPDATE big SET n = n + 1 WHERE id <= 5000000",
                        "SET binlog_transaction_compression = ON",
                        "UPDATE big SET n = n + 3 WHERE id > 5000000");

        long sum = db.number("SELECT (SELECT SUM(n) FROM big) + (SELECT SUM(n) FROM big_keyless)");
        assertThat(output).contains("22000000 rows, sum " + sum);
    }

    @Test
    void valuesOf64MegabytesFitInHalfAGigabyte() throws Exception {
        db.execute(VALUES, fill("big", 3, "i, 0, " + VALUE));

        String output =
                read(
                        512,
                        11,
                        "INSERT INTO big SELECT id + 3, 1, v FROM big",
                        "SET binlog_transaction_compression = ON",
                        "DELETE FROM big WHERE id < 6");

        assertThat(output).contains("11 rows, sum " + ((64 << 20) + 1));
    }

    @Test
    void aRowThatTheHeapCannotHoldIsRefusedInTheSnapshot() throws Exception {
        db.execute(VALUES, fill("big", 1, "i, 0, " + VALUE));

        assertThat(read(300, 1))
                .contains("Refused after 0 rows", db.name() + ".big", "Raise the heap");
    }

    @ParameterizedTest
    @ValueSource(strings = {"OFF", "ON"})
    void inTheLogItIsRefusedOnlyIfItsTableIsCaptured(String compression) throws Exception {
        db.execute(VALUES, "CREATE TABLE other LIKE big");

        String output =
                read(
                        128,
                        2,
                        "SET binlog_transaction_compression = " + compression,
                        "INSERT INTO other VALUES (1, 0, REPEAT('x', 150 << 20))",
                        "INSERT INTO big VALUES (1, 0, 'small')",
                        "INSERT INTO big VALUES (2, 0, " + VALUE + ")");

        assertThat(output)
                .contains(
                        "Refused after 1 rows",
                        "At binlog.",
                        "A row of " + db.name() + ".big takes 64 MB");
    }

    private String read(int heapMegabytes, long rows, String... statements) throws Exception {
        Path output = directory.resolve("output");
        List<String> command =
                Jvms.command(
                        List.of(
                                "-Xmx" + heapMegabytes + "m",
                                "-XX:+UseG1GC",
                                "-Dorg.slf4j.simpleLogger.defaultLogLevel=error"),
                        ScaleITCase.class,
                        db.url(),
                        Long.toString(rows));
        command.addAll(List.of(statements));
        Process job =
                new ProcessBuilder(command)
                        .redirectErrorStream(true)
                        .redirectOutput(output.toFile())
                        .start();
        try {
            job.waitFor();
        } finally {
            job.destroyForcibly();
        }
        return Files.readString(output);
    }

    /** A row's number, and the length of its bytes. */
    private static long weight(RowImage row) {
        return row == null
                ? 0
                : (Integer) row.get(1) + (row.get(2) instanceof byte[] bytes ? bytes.length : 0);
    }

    /**
     * Reads the tables, runs statements, and keeps a running sum until it has seen so many rows.
     */
    public static void main(String[] arguments) {
        try {
            follow(
                    Database.at(arguments[0]),
                    Long.parseLong(arguments[1]),
                    List.of(arguments).subList(2, arguments.length));
            System.out.println(ROWS + " rows, sum " + SUM);
        } catch (CompletionException e) {
            Throwables.getCausalChain(e).stream()
                    .filter(SetupException.class::isInstance)
                    .forEach(
                            refusal ->
                                    System.out.println(
                                            "Refused after " + ROWS + " rows: " + refusal));
            e.printStackTrace();
        } catch (Throwable e) {
            e.printStackTrace();
        }
        System.exit(0);
    }

    private static void follow(Database database, long rows, List<String> statements)
            throws Exception {
        Configuration settings = new Configuration();
        settings.setString("pipeline.object-reuse", "true");
        StreamExecutionEnvironment env = LocalJob.environment(2, settings);
        MySqlCdc.from(database)
                .tables(database.name() + ".big*")
                .read(env)
                .filter(
                        change -> {
                            if (change.operation().isRow()) {
                                SUM.addAndGet(weight(change.after()) - weight(change.before()));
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
            for (String sql : statements) {
                statement.execute(sql);
            }
            job.await("the log", Duration.ofMinutes(10), () -> ROWS.get() >= rows);
        }
    }
}
