package io.cdckit.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalServer;
import io.cdckit.testkit.TestDatabase;
import java.io.Serializable;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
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
                                    SinkGrowthSuite::values));
    private static volatile long began;
    private static volatile long expected;

    /** Makes changes of some size, and says how many rows they leave in the table {@code t0}. */
    private interface Changes extends Serializable {
        long make(int size, Consumer<DataChangeInfo> out);
    }

    private record Load(String what, int large, Changes changes) {}

    @Override
    public List<String> names() {
        return List.copyOf(LOADS.keySet());
    }

    @Override
    public void run(Run run) throws Exception {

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
                .sinkTo(Replicator.replica("shop", copy.database()).build());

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
}
