package io.cdckit.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.sinks.DeadLetters;
import io.cdckit.testkit.LocalServer;
import io.cdckit.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.util.function.ThrowingRunnable;

/**
 * Time and heap of the replica sink at a usual size and at ten times it, on each kind of target. A
 * ratio is the growth in work over the growth in time, for the worst step, so 1 is linear.
 */
final class SinkGrowthSuite implements Suite {
    /** As many as a batch holds, so that no update shares one with its insert and is netted. */
    private static final int WIDE_ROWS = 10_000;

    private static final int WIDE_UPDATES = 2_000;
    private static final int GOOD_ROWS = 100_000;
    private static final int WARM_UP_SHARE = 50;
    private static final Map<String, Load> LOADS =
            ImmutableMap.of(
                    "sink-rows",
                            new Load("inserts of 3 columns", 10_000_000, SinkGrowthSuite::rows),
                    "sink-tables",
                            new Load(
                                    "tables, each with 10 inserts and 10 updates",
                                    2_000,
                                    SinkGrowthSuite::tables),
                    "sink-columns",
                            new Load(
                                    "columns, in 10,000 inserts and 2,000 updates",
                                    1_000,
                                    SinkGrowthSuite::columns),
                    "sink-value",
                            new Load(
                                    "bytes in a BLOB and in a TEXT, inserted and updated",
                                    64 << 20,
                                    SinkGrowthSuite::values),
                    "sink-ddl",
                            new Load(
                                    "statements that add and drop a column of 20 tables, each with an insert after it",
                                    10_000,
                                    SinkGrowthSuite::ddl),
                    "sink-letters",
                            new Load("open dead letters", 100_000, SinkGrowthSuite::letters));

    private interface Steps {
        void run(Trial trial) throws Exception;
    }

    private record Load(String what, int large, Steps steps) {}

    /** How a step's work depends on the size. A floor is not the sink's, and is in no ratio. */
    private enum Work {
        GROWS,
        STAYS,
        FLOOR
    }

    private record Step(Work work, double seconds, long megabytes) {}

    /** One load at one size. */
    private record Trial(
            int size, TestDatabase copy, ReplicaJob job, Shop shop, Map<String, Step> steps) {
        void time(String step, Work work, ThrowingRunnable<Exception> action) throws Exception {
            HeapWatch.restart();
            long start = System.nanoTime();
            action.run();
            steps.put(
                    step, new Step(work, (System.nanoTime() - start) / 1e9, HeapWatch.megabytes()));
        }

        void write(ReplicaJob.Changes changes) throws Exception {
            time("write", Work.GROWS, () -> job.write(changes));
        }

        TableDefinition run(String ddl, Consumer<DataChangeInfo> out) {
            Shop.Ddl made = shop.run(ddl);
            out.accept(made.change());
            return made.after();
        }

        /** Has the sink create a table, outside the time. */
        TableDefinition create(String table, String columns) throws Exception {
            Shop.Ddl made =
                    shop.run("CREATE TABLE " + table + " (id INT PRIMARY KEY, " + columns + ")");
            job.write(out -> out.accept(made.change()));
            return made.after();
        }

        void expect(long rows, String from) {
            checkState(
                    copy.number("SELECT COUNT(*) FROM " + from) == rows,
                    "Not %s rows in %s",
                    rows,
                    from);
        }

        /** A plain connection, whose driver joins a batch's rows. */
        Connection plain() throws SQLException {
            Connection connection =
                    DriverManager.getConnection(
                            Replicator.batching(copy.database()), copy.database().user(), "");
            connection.setAutoCommit(false);
            return connection;
        }
    }

    @Override
    public List<String> names() {
        return LOADS.keySet().stream()
                .flatMap(name -> Stream.of(name, name + "-postgres"))
                .toList();
    }

    @Override
    public void run(Run run) throws Exception {
        Arrival.muteDeadLetters();
        for (String suffix : List.of("", "-postgres")) {
            List<String> wanted =
                    LOADS.keySet().stream().filter(name -> run.wants(name + suffix)).toList();
            if (!wanted.isEmpty()) {
                try (LocalServer server =
                        Arrival.target(suffix.isEmpty(), "--max-allowed-packet=256M")) {
                    for (String name : wanted) {
                        compare(
                                run,
                                name + suffix,
                                Objects.requireNonNull(LOADS.get(name)),
                                server);
                    }
                }
            }
        }
    }

    private static void compare(Run run, String name, Load load, LocalServer server)
            throws Exception {
        int size = Math.max(2, run.scaled(load.large / 10));
        run.print("%s: %,d and %,d %s", name, size, 10 * size, load.what);
        trial(server, load, Math.max(2, 10 * size / WARM_UP_SHARE));
        List<Step> usual = List.copyOf(trial(server, load, size).values());
        List<Double> ratios = new ArrayList<>();
        int index = 0;
        for (Map.Entry<String, Step> entry : trial(server, load, 10 * size).entrySet()) {
            Step small = usual.get(index++);
            Step large = entry.getValue();
            double growth = large.seconds / small.seconds;
            run.print(
                    "  %-36s %6.2f and %6.2f s (%4.1fx); %3d and %3d MB",
                    entry.getKey(),
                    small.seconds,
                    large.seconds,
                    growth,
                    small.megabytes,
                    large.megabytes);
            if (large.work != Work.FLOOR) {
                ratios.add((large.work == Work.GROWS ? 10 : 1) / growth);
            }
        }
        run.ratio(name, Collections.min(ratios));
    }

    private static Map<String, Step> trial(LocalServer server, Load load, int size)
            throws Exception {
        try (TestDatabase copy = server.createDatabase("copy");
                ReplicaJob job = new ReplicaJob(copy)) {
            job.write(out -> {});
            Trial trial = new Trial(size, copy, job, new Shop(), new LinkedHashMap<>());
            load.steps.run(trial);
            return trial.steps;
        }
    }

    private static void rows(Trial trial) throws Exception {
        TableDefinition table = trial.create("t", "v INT, note VARCHAR(20)");
        trial.write(
                out ->
                        IntStream.range(0, trial.size)
                                .forEach(
                                        id ->
                                                out.accept(
                                                        insert(
                                                                table,
                                                                id,
                                                                id % 1_000,
                                                                "note " + id))));
        trial.expect(trial.size, "t");
    }

    private static DataChangeInfo insert(TableDefinition table, Object... values) {
        return DataChangeInfo.insert(RowImage.of(table, values));
    }

    private static void tables(Trial trial) throws Exception {
        trial.write(
                out -> {
                    List<TableDefinition> tables =
                            IntStream.range(0, trial.size)
                                    .mapToObj(
                                            i ->
                                                    trial.run(
                                                            "CREATE TABLE t"
                                                                    + i
                                                                    + " (id INT PRIMARY KEY, v INT)",
                                                            out))
                                    .toList();
                    for (int round = 0; round < 20; round++) {
                        for (TableDefinition table : tables) {
                            RowImage row = RowImage.of(table, round % 10, 0);
                            out.accept(
                                    round < 10
                                            ? DataChangeInfo.insert(row)
                                            : DataChangeInfo.update(row, row.with("v", 1)));
                        }
                    }
                });
        trial.expect(10, "t" + (trial.size - 1) + " WHERE v = 1");
    }

    private static void columns(Trial trial) throws Exception {
        List<String> names = IntStream.range(1, trial.size).mapToObj(i -> "c" + i).toList();
        TableDefinition table = trial.create("t", String.join(" INT, ", names) + " INT");
        trial.write(
                out -> {
                    for (int n = 0; n < WIDE_ROWS + WIDE_UPDATES; n++) {
                        RowImage row = RowImage.of(table, wideRow(n % WIDE_ROWS, trial.size));
                        out.accept(
                                n < WIDE_ROWS
                                        ? DataChangeInfo.insert(row)
                                        : DataChangeInfo.update(row, row.with("c1", -1)));
                    }
                });
        trial.expect(WIDE_ROWS, "t");
        trial.expect(WIDE_UPDATES, "t WHERE c1 = -1");

        boolean mySql = trial.copy.database().isMySql();
        String upsert =
                "INSERT INTO t VALUES (?"
                        + ", ?".repeat(names.size())
                        + ")"
                        + (mySql ? " ON DUPLICATE KEY UPDATE " : " ON CONFLICT (id) DO UPDATE SET ")
                        + names.stream()
                                .map(
                                        name ->
                                                name
                                                        + (mySql
                                                                        ? " = VALUES(%s)"
                                                                        : " = EXCLUDED.%s")
                                                                .formatted(name))
                                .collect(joining(", "));
        trial.copy.execute("TRUNCATE t");
        trial.time("plain JDBC upserts", Work.FLOOR, () -> upsertPlainly(trial, upsert));
        trial.expect(WIDE_UPDATES, "t WHERE c1 = -1");
    }

    /** Every value but the key has six digits, so that a row's bytes grow as its columns do. */
    private static Object[] wideRow(int id, int columns) {
        return IntStream.range(0, columns).mapToObj(i -> i == 0 ? id : 100_000 + id + i).toArray();
    }

    private static void upsertPlainly(Trial trial, String sql) throws SQLException {
        try (Connection connection = trial.plain();
                PreparedStatement upsert = connection.prepareStatement(sql)) {
            for (int n = 0; n < WIDE_ROWS + WIDE_UPDATES; n++) {
                Object[] row = wideRow(n % WIDE_ROWS, trial.size);
                for (int i = 0; i < row.length; i++) {
                    upsert.setInt(i + 1, i == 1 && n >= WIDE_ROWS ? -1 : (int) row[i]);
                }
                upsert.addBatch();
                if (n % 500 == 499) {
                    upsert.executeBatch();
                    connection.commit();
                }
            }
        }
    }

    private static void values(Trial trial) throws Exception {
        TableDefinition table = trial.create("t", "content LONGBLOB, notes LONGTEXT, v INT");
        byte[] bytes = new byte[trial.size];
        new Random(1).nextBytes(bytes);
        String text = Base64.getEncoder().encodeToString(Arrays.copyOf(bytes, trial.size / 4 * 3));
        List<RowImage> rows =
                List.of(
                        RowImage.of(table, 0, bytes, null, 0),
                        RowImage.of(table, 1, null, text, 0));
        // Apart, since an update that shares a batch with its insert is netted.
        trial.time(
                "write",
                Work.GROWS,
                () -> {
                    trial.job.write(
                            out -> rows.forEach(row -> out.accept(DataChangeInfo.insert(row))));
                    trial.job.write(
                            out ->
                                    rows.forEach(
                                            row ->
                                                    out.accept(
                                                            DataChangeInfo.update(
                                                                    row, row.with("v", 1)))));
                });
        trial.expect(
                2,
                "t WHERE v = 1 AND COALESCE(LENGTH(content), LENGTH(notes)) > " + (trial.size - 4));

        trial.copy.execute("TRUNCATE t");
        trial.time("plain JDBC writes each twice", Work.FLOOR, () -> writePlainly(trial, rows));
    }

    private static void writePlainly(Trial trial, List<RowImage> rows) throws SQLException {
        try (Connection connection = trial.plain();
                PreparedStatement insert =
                        connection.prepareStatement(
                                "INSERT INTO t (content, notes, id) VALUES (?, ?, ?)");
                PreparedStatement update =
                        connection.prepareStatement(
                                "UPDATE t SET content = ?, notes = ?, v = 1 WHERE id = ?")) {
            for (PreparedStatement statement : List.of(insert, update)) {
                for (RowImage row : rows) {
                    statement.setBytes(1, (byte[]) row.get(1));
                    statement.setString(2, (String) row.get(2));
                    statement.setObject(3, row.get(0));
                    checkState(statement.executeUpdate() == 1, "A row was not written");
                    connection.commit();
                }
            }
        }
    }

    private static void ddl(Trial trial) throws Exception {
        int tables = 20;
        for (int i = 0; i < tables; i++) {
            trial.create("t" + i, "v INT");
        }
        trial.write(
                out -> {
                    for (int n = 0; n < trial.size; n++) {
                        boolean adds = n / tables % 2 == 0;
                        TableDefinition table =
                                trial.run(
                                        "ALTER TABLE t"
                                                + n % tables
                                                + (adds ? " ADD w INT DEFAULT 7" : " DROP w"),
                                        out);
                        out.accept(adds ? insert(table, n, n, n) : insert(table, n, n));
                    }
                });
        trial.expect((trial.size + tables - 1) / tables, "t0");
    }

    private static void letters(Trial trial) throws Exception {
        TableDefinition table = trial.create("t", "v INT");
        trial.copy.execute("ALTER TABLE t ADD CONSTRAINT good CHECK (v >= 0)");

        trial.time("reject as many rows", Work.GROWS, () -> insert(trial, table, -trial.size, 0));
        trial.time(
                "write 100,000 good rows",
                Work.STAYS,
                () -> insert(trial, table, 1, GOOD_ROWS + 1));
        trial.time(
                "restart, and write a row",
                Work.STAYS,
                () -> {
                    trial.job.restart();
                    insert(trial, table, 0, 1);
                });
        DeadLetters letters = DeadLetters.in(trial.copy.database()).job(trial.copy.name());
        AtomicLong listed = new AtomicLong();
        trial.time("list", Work.GROWS, () -> letters.forEach(letter -> listed.incrementAndGet()));
        checkState(listed.get() == trial.size, "There are %s dead letters", listed);

        trial.copy.execute(
                "ALTER TABLE t DROP CONSTRAINT good",
                "CREATE TABLE queue "
                        + (trial.copy.database().isMySql()
                                ? "LIKE cdckit.dead_letters"
                                : "(LIKE cdckit.dead_letters INCLUDING ALL)"),
                "INSERT INTO queue SELECT * FROM cdckit.dead_letters");
        trial.time("replay", Work.GROWS, letters::replay);
        trial.expect(trial.size + GOOD_ROWS + 1, "t");
        trial.time("plain JDBC moves as many rows", Work.FLOOR, () -> movePlainly(trial));
        trial.expect(2L * trial.size + GOOD_ROWS + 1, "t");
    }

    private static void insert(Trial trial, TableDefinition table, int from, int to)
            throws Exception {
        trial.job.write(
                out -> IntStream.range(from, to).forEach(id -> out.accept(insert(table, id, id))));
    }

    /**
     * Reads a copy of the letters, and for each inserts a row and deletes the letter, with no locks
     * or decoding.
     */
    private static void movePlainly(Trial trial) throws SQLException {
        try (Connection connection = trial.plain();
                PreparedStatement select =
                        connection.prepareStatement(
                                "SELECT * FROM queue WHERE id > ? ORDER BY id LIMIT 1000");
                PreparedStatement insert =
                        connection.prepareStatement("INSERT INTO t VALUES (?, 0)");
                PreparedStatement delete =
                        connection.prepareStatement("DELETE FROM queue WHERE id > ? AND id <= ?")) {
            long last = 0;
            for (int moved = 0; moved < trial.size; ) {
                select.setLong(1, last);
                delete.setLong(1, last);
                try (ResultSet page = select.executeQuery()) {
                    while (page.next()) {
                        last = page.getLong("id");
                        insert.setInt(1, GOOD_ROWS + ++moved);
                        insert.addBatch();
                    }
                }
                insert.executeBatch();
                delete.setLong(2, last);
                checkState(delete.executeUpdate() > 0, "The queue is short");
                connection.commit();
            }
        }
    }
}
