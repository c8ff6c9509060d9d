package io.cdckit.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Streams;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.sinks.DeadLetters;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalServer;
import io.cdckit.testkit.TestDatabase;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;

/**
 * Time and heap of the replica sink at a usual size and at ten times it, on each kind of target. A
 * ratio is ten over the worst growth in time, so 1 is linear.
 */
final class SinkGrowthSuite implements Suite {
    private static final Map<String, Load> LOADS =
            ImmutableMap.of(
                    "sink-tables",
                            new Load(
                                    "tables, each with 10 inserts and 10 updates",
                                    2_000,
                                    SinkGrowthSuite::tables),
                    "sink-columns",
                            new Load(
                                    "columns, in 5,000 inserts and 5,000 updates",
                                    1_000,
                                    SinkGrowthSuite::columns),
                    "sink-value",
                            new Load(
                                    "bytes in a BLOB and in a TEXT, inserted and updated",
                                    64 << 20,
                                    SinkGrowthSuite::values),
                    "sink-ddl",
                            new Load(
                                    "statements that add and drop columns of 20 tables, each with an insert after it",
                                    10_000,
                                    SinkGrowthSuite::ddl));
    private static final String LETTERS = "sink-letters";
    private static final int CLEAN_ROWS = 100_000;
    private static volatile long began;
    private static volatile long expected;

    /** Makes changes of some size, and says how many rows they leave in the table {@code t0}. */
    private interface Changes extends Serializable {
        long make(int size, Consumer<DataChangeInfo> out);
    }

    private record Load(String what, int large, Changes changes) {}

    @Override
    public List<String> names() {
        return Stream.concat(LOADS.keySet().stream(), Stream.of(LETTERS)).toList();
    }

    @Override
    public void run(Run run) throws Exception {
        Arrival.muteDeadLetters();
        for (boolean mySql : new boolean[] {true, false}) {
            String suffix = mySql ? "" : "-postgres";
            try (LocalServer server = Arrival.target(mySql, "--max-allowed-packet=256M")) {
                seconds(server.createDatabase("warm"), 20, SinkGrowthSuite::tables);
                for (Map.Entry<String, Load> entry : LOADS.entrySet()) {
                    if (run.wants(entry.getKey())) {
                        Load load = entry.getValue();
                        run.print("%s: %s", entry.getKey() + suffix, load.what);
                        double usual = copy(run, server, load, run.scaled(load.large / 10));
                        run.ratio(
                                entry.getKey() + suffix,
                                10 * usual / copy(run, server, load, run.scaled(load.large)));
                    }
                }
                if (run.wants(LETTERS)) {
                    run.print(
                            "%s: seconds to reject rows, write 100,000 others beside them, add a column, list and replay",
                            LETTERS + suffix);
                    List<Double> usual = letters(run, server, run.scaled(10_000));
                    List<Double> large = letters(run, server, run.scaled(100_000));
                    run.ratio(
                            LETTERS + suffix,
                            Streams.zip(usual.stream(), large.stream(), (a, b) -> 10 * a / b)
                                    .min(Double::compare)
                                    .orElseThrow());
                }
            }
        }
    }

    private static double copy(Run run, LocalServer server, Load load, int size) throws Exception {
        HeapWatch.restart();
        double seconds = seconds(server.createDatabase("copy"), size, load.changes);
        run.print("  %,12d %7.2f s %5d MB", size, seconds, HeapWatch.megabytes());
        return seconds;
    }

    /** From a job's first change to its end. */
    private static double seconds(TestDatabase copy, int size, Changes changes) throws Exception {
        job(copy, size, changes).execute();
        double seconds = (System.nanoTime() - began) / 1e9;
        checkState(copy.number("SELECT COUNT(*) FROM t0") == expected, "Rows are missing");
        return seconds;
    }

    private static StreamExecutionEnvironment job(TestDatabase copy, int size, Changes changes) {
        StreamExecutionEnvironment env = LocalJob.environment(1);
        env.getCheckpointConfig().disableCheckpointing();
        env.getConfig().enableObjectReuse();
        env.fromSequence(0, 0)
                .flatMap(
                        (Long only, Collector<DataChangeInfo> out) -> {
                            began = System.nanoTime();
                            long[] count = {0};
                            expected =
                                    changes.make(
                                            size,
                                            change -> out.collect(Shop.logged(change, count[0]++)));
                        },
                        DataChangeInfo.typeInfo())
                .sinkTo(
                        Replicator.replica("shop", copy.database())
                                .maxDeadLettersInARow(Integer.MAX_VALUE)
                                .build());
        return env;
    }

    private static TableDefinition create(Shop shop, String table, Consumer<DataChangeInfo> out) {
        Shop.Ddl created = shop.run("CREATE TABLE " + table);
        out.accept(created.change());
        return created.after();
    }

    private static List<TableDefinition> create(
            Shop shop, int count, Consumer<DataChangeInfo> out) {
        return IntStream.range(0, count)
                .mapToObj(i -> create(shop, "t" + i + " (id INT PRIMARY KEY, v INT)", out))
                .toList();
    }

    private static long tables(int size, Consumer<DataChangeInfo> out) {
        List<TableDefinition> tables = create(new Shop(), size, out);
        for (int round = 0; round < 20; round++) {
            for (TableDefinition table : tables) {
                RowImage row = RowImage.of(table, round % 10, 0);
                out.accept(
                        round < 10
                                ? DataChangeInfo.insert(row)
                                : DataChangeInfo.update(row, row.with("v", 1)));
            }
        }
        return 10;
    }

    private static long columns(int wanted, Consumer<DataChangeInfo> out) {
        int size = Math.max(2, wanted);
        String others =
                IntStream.range(1, size).mapToObj(i -> ", c" + i + " INT").collect(joining());
        TableDefinition table = create(new Shop(), "t0 (id INT PRIMARY KEY" + others + ")", out);
        for (int n = 0; n < 10_000; n++) {
            RowImage row =
                    RowImage.of(
                            table, IntStream.range(n % 5_000, n % 5_000 + size).boxed().toArray());
            out.accept(
                    n < 5_000
                            ? DataChangeInfo.insert(row)
                            : DataChangeInfo.update(row, row.with("c1", -1)));
        }
        return 5_000;
    }

    private static long values(int size, Consumer<DataChangeInfo> out) {
        TableDefinition table =
                create(
                        new Shop(),
                        "t0 (id INT PRIMARY KEY, content LONGBLOB, notes LONGTEXT, v INT)",
                        out);
        for (int id = 0; id < 2; id++) {
            byte[] bytes = new byte[id == 0 ? size : size / 4 * 3];
            new Random(id).nextBytes(bytes);
            RowImage row =
                    id == 0
                            ? RowImage.of(table, id, bytes, null, 0)
                            : RowImage.of(
                                    table, id, null, Base64.getEncoder().encodeToString(bytes), 0);
            out.accept(DataChangeInfo.insert(row));
            out.accept(DataChangeInfo.update(row, row.with("v", 1)));
        }
        return 2;
    }

    private static long ddl(int size, Consumer<DataChangeInfo> out) {
        Shop shop = new Shop();
        int tables = create(shop, 20, out).size();
        for (int n = 0; n < size; n++) {
            boolean adds = n / tables % 2 == 0;
            Shop.Ddl altered =
                    shop.run(
                            "ALTER TABLE t"
                                    + n % tables
                                    + (adds ? " ADD w INT DEFAULT 7" : " DROP w"));
            out.accept(altered.change());
            out.accept(
                    DataChangeInfo.insert(
                            adds
                                    ? RowImage.of(altered.after(), n, n, n)
                                    : RowImage.of(altered.after(), n, n)));
        }
        return (size + tables - 1) / tables;
    }

    private static long rejections(int size, Consumer<DataChangeInfo> out) {
        Shop shop = new Shop();
        TableDefinition table = create(shop, 1, out).get(0);
        for (int id = -size; id <= CLEAN_ROWS; id++) {
            out.accept(DataChangeInfo.insert(RowImage.of(table, id, id)));
        }
        out.accept(shop.run("ALTER TABLE t0 ADD w INT DEFAULT 7").change());
        return size + 1 + CLEAN_ROWS;
    }

    private static List<Double> letters(Run run, LocalServer server, int size) throws Exception {
        TestDatabase copy = server.createDatabase("copy");
        copy.execute("CREATE TABLE t0 (id INT PRIMARY KEY, v INT, CONSTRAINT good CHECK (v >= 0))");
        DeadLetters letters = DeadLetters.in(copy.database()).job(copy.name());
        List<Long> times = new ArrayList<>();
        HeapWatch.restart();
        try (LocalJob job = LocalJob.start(job(copy, size, SinkGrowthSuite::rejections));
                Connection connection = copy.connect();
                Statement statement = connection.createStatement()) {
            for (int id : new int[] {0, CLEAN_ROWS}) {
                job.await(
                        "a row",
                        Arrival.LIMIT,
                        () -> Arrival.any(statement, "SELECT 1 FROM t0 WHERE id = " + id));
                times.add(System.nanoTime());
            }
            job.client().getJobExecutionResult().get();
        }
        times.add(0, began);
        times.add(System.nanoTime());
        LongAdder listed = new LongAdder();
        letters.forEach(letter -> listed.increment());
        times.add(System.nanoTime());
        copy.execute("ALTER TABLE t0 DROP CONSTRAINT good");
        long written = letters.replay().written();
        times.add(System.nanoTime());
        checkState(
                listed.sum() == size
                        && written == size
                        && copy.number("SELECT COUNT(*) FROM t0 WHERE w = 7") == expected,
                "Rows are missing");

        List<Double> seconds =
                Streams.zip(times.stream(), times.stream().skip(1), (from, to) -> (to - from) / 1e9)
                        .toList();
        run.print(
                "  %,12d%s %5d MB",
                size,
                seconds.stream()
                        .map(step -> String.format(Locale.ROOT, " %7.2f s", step))
                        .collect(joining()),
                HeapWatch.megabytes());
        return seconds;
    }
}
