package io.cdckit.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import io.cdckit.connect.Database;
import io.cdckit.connect.internal.MySqlServer;
import io.cdckit.sinks.DeadLetters;
import io.cdckit.sinks.Verification;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.LocalServer;
import io.cdckit.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Replication beside Flink SQL, between the same two servers. The changes are in the binlog before
 * a job starts; the clock runs from its first committed row to its last; and each copy is then held
 * to the source.
 */
final class ReplicationSuite implements Suite {
    private static final String CONNECTOR = "replicate-connector";
    private static final String BINLOG = "replicate-binlog";
    private static final String SNAPSHOT = "replicate-snapshot";
    private static final String POSTGRES = "replicate-postgres";
    private static final String SMALL = "replicate-small";
    private static final String TABLES = "replicate-tables";
    private static final String HOT = "replicate-hot-keys";
    private static final String BAD = "replicate-bad-rows";
    private static final String VERIFY = "verify";
    private static final List<String> ORDERS = List.of("orders");
    private static final int BULK = Orders.ROWS_PER_STATEMENT;

    /** Changes in a source's binlog. The last of them is to the highest id of the last table. */
    private record Workload(
            TestDatabase source,
            List<String> tables,
            Replicator.@Nullable Offset from,
            long changes) {}

    @Override
    public List<String> names() {
        return List.of(CONNECTOR, BINLOG, SNAPSHOT, POSTGRES, SMALL, TABLES, HOT, BAD, VERIFY);
    }

    @Override
    public void run(Run run) throws Exception {
        try (LocalMySql source = Orders.server();
                LocalServer target = Arrival.target(true)) {
            if (Stream.of(CONNECTOR, BINLOG, SNAPSHOT, VERIFY, BAD, TABLES).anyMatch(run::wants)) {
                bulk(run, source, target);
            }
            int rows = run.scaled(200_000);
            if (run.wants(POSTGRES)) {
                try (LocalServer postgres = Arrival.target(false)) {
                    compare(
                            run,
                            POSTGRES,
                            "inserts, then updates",
                            insertsAndUpdates(source, 2 * rows, BULK),
                            postgres);
                }
            }
            if (run.wants(SMALL)) {
                compare(
                        run,
                        SMALL,
                        "one-row transactions",
                        insertsAndUpdates(source, rows / 2, 1),
                        target);
            }
            if (run.wants(HOT)) {
                Workload hot =
                        workload(
                                source,
                                ORDERS,
                                2L * rows,
                                (database, orders) -> {
                                    orders.get(0).insert(1, 1_000, BULK);
                                    database.execute(
                                            "UPDATE orders SET amount = amount + 1;"
                                                    .repeat(2 * rows / 1_000 - 1));
                                });
                compare(run, HOT, "updates of 1,000 rows", hot, target);
            }
        }
    }

    private static void bulk(Run run, LocalMySql source, LocalServer target) throws Exception {
        int rows = run.scaled(1_000_000);
        Workload log = insertsAndUpdates(source, rows, BULK);
        if (Stream.of(CONNECTOR, BINLOG, BAD, TABLES).anyMatch(run::wants)) {
            run.print("replicate, from the binlog: %,d inserts, then as many updates", rows);
            double peer =
                    run.wants(CONNECTOR) || run.wants(BINLOG)
                            ? copy(run, Replicator.FLINK_SQL, log, target)
                            : 0;
            if (run.wants(CONNECTOR)) {
                run.ratio(CONNECTOR, copy(run, Replicator.CONNECTOR, log, target) / peer);
            }
            double exact =
                    Stream.of(BINLOG, BAD, TABLES).anyMatch(run::wants)
                            ? copy(run, Replicator.EXACT, log, target)
                            : 0;
            if (run.wants(BINLOG)) {
                run.ratio(BINLOG, exact / peer);
            }
            // Flink SQL stops at a bad row, and reads the log once for each table. So these two are
            // held to our plain run.
            if (run.wants(BAD)) {
                run.ratio(BAD, badRows(run, log, target) / exact);
            }
            if (run.wants(TABLES)) {
                run.ratio(
                        TABLES, copy(run, Replicator.EXACT, manyTables(run, log), target) / exact);
            }
        }
        if (run.wants(SNAPSHOT) || run.wants(VERIFY)) {
            Workload snapshot = new Workload(log.source, ORDERS, null, rows);
            run.print("%s: %,d rows", SNAPSHOT, rows);
            double peer =
                    run.wants(SNAPSHOT) ? copy(run, Replicator.FLINK_SQL, snapshot, target) : 0;
            try (TestDatabase copy = empty(snapshot, target)) {
                double exact = timed(run, Replicator.EXACT, snapshot, copy);
                checkEqual(snapshot, copy);
                if (run.wants(SNAPSHOT)) {
                    run.ratio(SNAPSHOT, exact / peer);
                }
                if (run.wants(VERIFY)) {
                    verify(run, snapshot, copy);
                }
            }
        }
    }

    private static void compare(
            Run run, String name, String what, Workload workload, LocalServer target)
            throws Exception {
        run.print("%s: %,d changes, %s", name, workload.changes, what);
        double peer = copy(run, Replicator.FLINK_SQL, workload, target);
        run.ratio(name + "-connector", copy(run, Replicator.CONNECTOR, workload, target) / peer);
        run.ratio(name, copy(run, Replicator.EXACT, workload, target) / peer);
    }

    private static double badRows(Run run, Workload plain, LocalServer target) throws Exception {
        run.print("%s: the same, with one row in 1,000 rejected", BAD);
        try (TestDatabase copy = empty(plain, target)) {
            String bad = "CRC32(id) % 1000 = 500";
            copy.execute("ALTER TABLE orders ADD CONSTRAINT good CHECK (NOT " + bad + ")");
            double rate = timed(run, Replicator.EXACT, plain, copy);
            copy.execute("ALTER TABLE orders DROP CHECK good");
            long replayed = DeadLetters.in(copy.database()).replay().written();
            checkState(
                    replayed == plain.source.number("SELECT COUNT(*) FROM orders WHERE " + bad),
                    "There were %s dead letters",
                    replayed);
            checkEqual(plain, copy);
            return rate;
        }
    }

    private static Workload manyTables(Run run, Workload plain) throws SQLException {
        List<String> tables = IntStream.range(0, 200).mapToObj(i -> "orders_" + i).toList();
        int step = 50;
        int rounds = run.scaled(50);
        List<String> script = new ArrayList<>();
        for (String statement :
                List.of(
                        "INSERT INTO %s SELECT * FROM " + plain.source.name() + ".orders",
                        "UPDATE %s SET status = status + 1, amount = amount + 1")) {
            for (int first = 1; first <= rounds * step; first += step) {
                for (String table : tables) {
                    script.add(
                            statement.formatted(table)
                                    + " WHERE id BETWEEN %s AND %s"
                                            .formatted(first, first + step - 1));
                }
            }
        }
        run.print(
                "%s: %,d changes, spread over 200 tables %d rows at a time",
                TABLES, script.size() * step, step);
        return workload(
                plain.source.server(),
                tables,
                (long) script.size() * step,
                (database, orders) -> database.execute(script.toArray(String[]::new)));
    }

    /** Beside a query like pt-table-checksum's, which sums a table up and names no rows. */
    private static void verify(Run run, Workload snapshot, TestDatabase copy) throws Exception {
        run.print("%s: that copy", VERIFY);
        long start = System.nanoTime();
        checkEqual(snapshot, copy);
        double peer =
                new Throughput(snapshot.changes, (System.nanoTime() - start) / 1e9, 0)
                        .print(run, "CRC32 on each server")
                        .perSecond();
        run.ratio(VERIFY, verified(snapshot, copy).print(run, "Verification").perSecond() / peer);
    }

    private static Workload insertsAndUpdates(LocalMySql server, int rows, int rowsPerStatement)
            throws SQLException {
        return workload(
                server,
                ORDERS,
                2L * rows,
                (database, orders) -> {
                    orders.get(0).insert(1, rows, rowsPerStatement);
                    orders.get(0).update(1, rows, rowsPerStatement);
                });
    }

    private static Workload workload(
            LocalServer server,
            List<String> tables,
            long changes,
            BiConsumer<TestDatabase, List<Orders>> work)
            throws SQLException {
        TestDatabase source = server.createDatabase("shop");
        List<Orders> orders = tables.stream().map(table -> new Orders(source, table)).toList();
        try (Connection connection = source.connect()) {
            MySqlServer.LogEnd end = MySqlServer.logEnd(connection);
            work.accept(source, orders);
            return new Workload(
                    source, tables, new Replicator.Offset(end.file(), end.offset()), changes);
        }
    }

    private static TestDatabase empty(Workload workload, LocalServer server) {
        TestDatabase copy = server.createDatabase("copy");
        copy.execute(
                workload.tables.stream()
                        .map(table -> Arrival.ordersTable(server, table))
                        .toArray(String[]::new));
        return copy;
    }

    private static double copy(
            Run run, Replicator replicator, Workload workload, LocalServer server)
            throws Exception {
        try (TestDatabase copy = empty(workload, server)) {
            double rate = timed(run, replicator, workload, copy);
            if (server instanceof LocalMySql) {
                checkEqual(workload, copy);
            } else {
                verified(workload, copy).print(run, "  and its verification");
            }
            return rate;
        }
    }

    private static double timed(
            Run run, Replicator replicator, Workload workload, TestDatabase copy) throws Exception {
        String table = workload.tables.get(workload.tables.size() - 1);
        List<@Nullable String> last =
                workload.source
                        .query("SELECT id, amount FROM " + table + " ORDER BY id DESC LIMIT 1")
                        .get(0);
        List<String> ends = new ArrayList<>();
        ends.add(
                "SELECT 1 FROM %s WHERE id = %s AND amount = %s"
                        .formatted(table, last.get(0), last.get(1)));
        if (workload.from == null) { // a chunk's rows come in any order
            long tail = Math.min(workload.changes, 20_000);
            ends.add(
                    "SELECT 1 FROM %s WHERE id > %s HAVING COUNT(*) = %s"
                            .formatted(table, workload.changes - tail, tail));
        }
        Database source = workload.source.database();
        Database target = copy.database();
        Replicator.Offset from = workload.from;
        String first = workload.tables.get(0);
        long changes = workload.changes;
        String[] queries = ends.toArray(String[]::new);
        return Fork.run(
                        () ->
                                Arrival.of(
                                        () -> replicator.start(source, target, from),
                                        target,
                                        first,
                                        changes,
                                        queries))
                .print(run, replicator.label);
    }

    private static void checkEqual(Workload workload, TestDatabase copy) {
        for (String table : workload.tables) {
            checkState(
                    Arrival.checksum(workload.source, table).equals(Arrival.checksum(copy, table)),
                    "The copy of %s differs",
                    table);
        }
    }

    private static Throughput verified(Workload workload, TestDatabase copy)
            throws InterruptedException {
        Database source = workload.source.database();
        long cpu = Throughput.cpuNanos();
        long start = System.nanoTime();
        Verification.Result result =
                Replicator.replica(source.name(), copy.database())
                        .verification(source, source.name() + ".*")
                        .patience(Duration.ZERO)
                        .run(difference -> {});
        checkState(result.equal(), "The copy differs: %s", result);
        return new Throughput(
                result.rows(),
                (System.nanoTime() - start) / 1e9,
                (Throughput.cpuNanos() - cpu) / 1e3 / result.rows());
    }
}
