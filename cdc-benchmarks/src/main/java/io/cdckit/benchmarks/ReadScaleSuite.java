package io.cdckit.benchmarks;

import static java.util.stream.Collectors.joining;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.cdckit.connect.StartMode;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Mark;
import io.cdckit.source.MySqlCdc;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.jspecify.annotations.Nullable;

/**
 * {@link MySqlCdc} at a usual size and at ten times it, with a checkpoint every second. A job
 * starts on empty tables and stops. After the writes it is restored and reads the log, and a second
 * job takes a snapshot. The ratio is 10 times the small size's time over the large one's, so below
 * 1 the time grows faster than the work.
 */
final class ReadScaleSuite implements Suite {
    private static final int HEAP_SAMPLES = 4;
    private static final int WIDE_ROWS = 20_000;
    private static final int LARGE_VALUES = 4;
    private static final int ROWS_PER_TABLE = 10;
    private static final List<String> ALTERATIONS =
            List.of(
                    "ADD a INT DEFAULT 1",
                    "RENAME COLUMN a TO b",
                    "ALTER b SET DEFAULT 2",
                    "ADD c VARCHAR(20) FIRST",
                    "DROP b");

    /**
     * The statements that create and fill tables, and how many changes the log and tables then
     * hold.
     */
    private record Work(List<String> create, List<String> write, long logged, long rows) {}

    private record Scenario(String name, String unit, int large, IntFunction<Work> work) {}

    private static final List<Scenario> SCENARIOS =
            List.of(
                    new Scenario("read-scale-rows", "rows", 10_000_000, ReadScaleSuite::rows),
                    new Scenario("read-scale-tables", "tables", 2000, ReadScaleSuite::tables),
                    new Scenario("read-scale-columns", "columns", 1000, ReadScaleSuite::columns),
                    new Scenario(
                            "read-scale-value", "KB in a value", 64 << 10, ReadScaleSuite::value),
                    new Scenario("read-scale-ddl", "DDL statements", 10_000, ReadScaleSuite::ddl));

    /** Counts one job's changes, and now and then measures the heap with the clock stopped. */
    private static final class Meter {
        private final long expected;
        private final long started = System.nanoTime();
        private long seen;
        private long paused;
        private long heap;
        private volatile double seconds;

        Meter(long expected) {
            this.expected = expected;
        }

        void count(DataChangeInfo change) {
            if (change.operation().isRow() || change.position() != null) {
                if (++seen % Math.max(1, expected / HEAP_SAMPLES) == 0) {
                    long before = System.nanoTime();
                    ManagementFactory.getMemoryMXBean().gc();
                    heap =
                            Math.max(
                                    heap,
                                    ManagementFactory.getMemoryMXBean()
                                            .getHeapMemoryUsage()
                                            .getUsed());
                    paused += System.nanoTime() - before;
                }
            } else if (!(change.mark() instanceof Mark.SnapshotFinished)) {
                return;
            }
            if (seen == expected && seconds == 0) {
                seconds = (System.nanoTime() - started - paused) / 1e9;
            }
        }
    }

    private static volatile Meter meter = new Meter(0);

    private static String series(long count) {
        return "(SELECT STRAIGHT_JOIN a.i * 10000 + b.i AS i FROM numbers.n a, numbers.n b WHERE a.i < %s AND b.i < %s) s"
                .formatted(Math.max(1, count / 10_000), Math.min(count, 10_000));
    }

    private static Work rows(int wanted) {
        int count = wanted < 10_000 ? wanted : wanted / 10_000 * 10_000;
        return new Work(
                List.of("CREATE TABLE t (id INT PRIMARY KEY, n INT, note VARCHAR(40))"),
                List.of(
                        "INSERT INTO t SELECT i, i % 1000, CONCAT('note ', i) FROM "
                                + series(count)),
                count,
                count);
    }

    private static List<String> each(int tables, String statement) {
        return IntStream.range(0, tables).mapToObj(i -> statement.replace("#", "t" + i)).toList();
    }

    private static Work tables(int count) {
        return new Work(
                each(count, "CREATE TABLE # (" + Orders.COLUMNS + ")"),
                each(
                        count,
                        "INSERT INTO # (id, customer_id, order_no, amount, quantity, created_at)"
                                + " SELECT i, i, i, i, i, NOW() FROM numbers.n WHERE i < "
                                + ROWS_PER_TABLE),
                (long) count * ROWS_PER_TABLE,
                (long) count * ROWS_PER_TABLE);
    }

    private static Work columns(int count) {
        String columns =
                IntStream.range(1, count).mapToObj(i -> ", c" + i + " INT").collect(joining());
        return new Work(
                List.of("CREATE TABLE t (id INT PRIMARY KEY" + columns + ")"),
                List.of(
                        "INSERT INTO t SELECT i"
                                + ", i".repeat(count - 1)
                                + " FROM "
                                + series(WIDE_ROWS)),
                WIDE_ROWS,
                WIDE_ROWS);
    }

    private static Work value(int kilobytes) {
        return new Work(
                List.of("CREATE TABLE t (id INT PRIMARY KEY, v LONGBLOB)"),
                IntStream.range(0, LARGE_VALUES)
                        .mapToObj(
                                i ->
                                        "INSERT INTO t VALUES (%s, REPEAT(RANDOM_BYTES(1024), %s))"
                                                .formatted(i, kilobytes))
                        .toList(),
                LARGE_VALUES,
                LARGE_VALUES);
    }

    /** The tables grow in number with the statements, and each statement is followed by a row. */
    private static Work ddl(int count) {
        int tables = Math.max(1, count / ALTERATIONS.size());
        List<String> write = new ArrayList<>();
        for (String alteration : ALTERATIONS) {
            write.addAll(
                    each(tables, "ALTER TABLE # " + alteration + "; INSERT INTO # () VALUES ()"));
        }
        return new Work(
                each(tables, "CREATE TABLE # (id INT AUTO_INCREMENT PRIMARY KEY)"),
                write,
                2L * write.size(),
                write.size());
    }

    @Override
    public List<String> names() {
        return SCENARIOS.stream().map(Scenario::name).toList();
    }

    @Override
    public void run(Run run) throws Exception {
        Path savepoints = Files.createTempDirectory("cdc-kit-scale");
        try (LocalMySql server = Orders.server("--max-allowed-packet=1G")) {
            server.execute(
                    "CREATE DATABASE numbers; CREATE TABLE numbers.n (i INT PRIMARY KEY); SET cte_max_recursion_depth = 10000",
                    "INSERT INTO numbers.n WITH RECURSIVE s (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM s WHERE i < 9999) SELECT i FROM s");
            measure(run, server, savepoints, "warm-up", rows(200_000));
            for (Scenario scenario : SCENARIOS) {
                if (run.wants(scenario.name())) {
                    int large = Math.max(10, run.scaled(scenario.large()));
                    double[] seconds = new double[2];
                    for (int i = 0; i < seconds.length; i++) {
                        int size = i == 0 ? large / 10 : large;
                        seconds[i] =
                                measure(
                                        run,
                                        server,
                                        savepoints,
                                        size + " " + scenario.unit(),
                                        scenario.work().apply(size));
                    }
                    run.ratio(scenario.name(), 10 * seconds[0] / seconds[1]);
                }
            }
        } finally {
            MoreFiles.deleteRecursively(savepoints, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    /** Prints the figures of one size, and returns its time. */
    private static double measure(
            Run run, LocalMySql server, Path savepoints, String label, Work work) throws Exception {
        TestDatabase db = server.createDatabase("scale");
        db.execute(work.create().toArray(String[]::new));
        String state;
        try (LocalJob job = read(db, StartMode.initial(), null, 0)) {
            state = job.stopWithSavepoint(savepoints);
        }
        db.execute(work.write().toArray(String[]::new));
        try (LocalJob job = read(db, StartMode.initial(), state, work.logged())) {
            state = job.stopWithSavepoint(savepoints);
        }
        Meter log = meter;
        read(db, StartMode.snapshotOnly(), null, work.rows()).close();
        Meter snapshot = meter;
        run.print(
                "  %-22s snapshot %5.1f s %4d MB live, log %5.1f s %4d MB live, checkpoint %,d KB",
                label,
                snapshot.seconds,
                snapshot.heap >> 20,
                log.seconds,
                log.heap >> 20,
                bytes(state) >> 10);
        return snapshot.seconds + log.seconds;
    }

    /** Starts a job, and waits for its changes. The time includes preflight and the job's start. */
    private static LocalJob read(
            TestDatabase db, StartMode start, @Nullable String state, long changes)
            throws Exception {
        Configuration settings = new Configuration();
        settings.setString("execution.checkpointing.interval", "1 s");
        settings.setString("pipeline.object-reuse", "true");
        if (state != null) {
            settings.setString("execution.state-recovery.path", state);
        }
        meter = new Meter(changes);
        StreamExecutionEnvironment env = LocalJob.environment(1, settings);
        MySqlCdc.from(db.database())
                .tables(db.name() + ".*")
                .start(start)
                .read(env)
                .filter(
                        change -> {
                            meter.count(change);
                            return false;
                        })
                .sinkTo(new DiscardingSink<>());
        LocalJob job = LocalJob.start(env);
        job.await(changes + " changes", Duration.ofMinutes(30), () -> meter.seconds > 0);
        return job;
    }

    private static long bytes(String savepoint) throws IOException {
        try (Stream<Path> files = Files.list(Path.of(URI.create(savepoint)))) {
            return files.mapToLong(file -> file.toFile().length()).sum();
        }
    }
}
