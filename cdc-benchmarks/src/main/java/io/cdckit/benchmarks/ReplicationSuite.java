package io.cdckit.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import io.cdckit.connect.Database;
import io.cdckit.connect.internal.MySqlServer;
import io.cdckit.sinks.DeadLetters;
import io.cdckit.sinks.JdbcSinks;
import io.cdckit.sinks.Verification;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.LocalPostgres;
import io.cdckit.testkit.LocalServer;
import io.cdckit.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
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
                LocalMySql target = Orders.server("--skip-log-bin")) {
            if (List.of(CONNECTOR, BINLOG, SNAPSHOT, VERIFY).stream().anyMatch(run::wants)) {
                bulk(run, source, target);
            }
            int rows = run.scaled(200_000);
            if (run.wants(POSTGRES)) {
                try (LocalPostgres postgres =
                        LocalPostgres.start("--shared_buffers=1GB", "--max_wal_size=4GB")) {
                    compare(
                            run,
                            POSTGRES,
                            "inserts, then updates",
                            insertsAndUpdates(source, rows, BULK),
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
            if (run.wants(TABLES) || run.wants(BAD)) {
                variations(run, source, target, rows);
            }
        }
    }

    private static void bulk(Run run, LocalMySql source, LocalMySql target) throws Exception {
        int rows = run.scaled(1_000_000);
        Workload log = insertsAndUpdates(source, rows, BULK);
        if (run.wants(CONNECTOR) || run.wants(BINLOG)) {
            run.print("replicate, from the binlog: %,d inserts, then as many updates", rows);
            double peer = copy(run, Replicator.FLINK_SQL, log, target);
            if (run.wants(CONNECTOR)) {
                run.ratio(CONNECTOR, copy(run, Replicator.CONNECTOR, log, target) / peer);
            }
            if (run.wants(BINLOG)) {
                run.ratio(BINLOG, copy(run, Replicator.EXACT, log, target) / peer);
            }
        }
        Workload snapshot = new Workload(log.source, ORDERS, null, rows);
        if (run.wants(SNAPSHOT)) {
            run.print("%s: %,d rows", SNAPSHOT, rows);
            double peer = copy(run, Replicator.FLINK_SQL, snapshot, target);
            run.ratio(SNAPSHOT, copy(run, Replicator.EXACT, snapshot, target) / peer);
        }
        if (run.wants(VERIFY)) {
            verify(run, snapshot, target);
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

    /**
     * Flink SQL reads the log once for each table, and stops at a bad row. So the peer is our own
     * plain run.
     */
    private static void variations(Run run, LocalMySql source, LocalMySql target, int rows)
            throws Exception {
        Workload plain = insertsAndUpdates(source, rows, BULK);
        run.print("replicate, one table and no bad rows: %,d changes", plain.changes);
        double clean = copy(run, Replicator.EXACT, plain, target);
        if (run.wants(BAD)) {
            run.print("%s: the same, with one row in 1,000 rejected", BAD);
            try (TestDatabase copy = empty(plain, target)) {
                copy.execute("ALTER TABLE orders ADD CHECK (id * 7919 % 1000 <> 500)");
                run.ratio(BAD, timed(run, Replicator.EXACT, plain, copy) / clean);
                copy.execute("ALTER TABLE orders DROP CHECK orders_chk_1");
                long replayed = DeadLetters.in(copy.database()).replay().written();
                checkState(
                        Math.abs(replayed - rows / 1_000) <= 1,
                        "There were %s dead letters",
                        replayed);
                checkEqual(plain, copy);
            }
        }
        if (run.wants(TABLES)) {
            List<String> tables = IntStream.range(0, 200).mapToObj(i -> "orders_" + i).toList();
            int step = 50;
            int each = Math.max(step, rows / tables.size() / step * step);
            Workload many =
                    workload(
                            source,
                            tables,
                            2L * each * tables.size(),
                            (database, orders) -> {
                                String rowsOf =
                                        " FROM %s.orders WHERE id > %%2$s AND id <= %%2$s + %s"
                                                .formatted(plain.source.name(), step);
                                for (String statement :
                                        List.of(
                                                "INSERT INTO %1$s SELECT *" + rowsOf,
                                                "UPDATE %1$s SET status = status + 1, amount = amount + 1 WHERE id > %2$s AND id <= %2$s + "
                                                        + step)) {
                                    database.execute(
                                            IntStream.range(0, each / step)
                                                    .boxed()
                                                    .flatMap(
                                                            round ->
                                                                    tables.stream()
                                                                            .map(
                                                                                    table ->
                                                                                            statement
                                                                                                    .formatted(
                                                                                                            table,
                                                                                                            round
                                                                                                                    * step)))
                                                    .toArray(String[]::new));
                                }
                            });
            run.print(
                    "%s: %,d changes, spread over 200 tables %d rows at a time",
                    TABLES, many.changes, step);
            run.ratio(TABLES, copy(run, Replicator.EXACT, many, target) / clean);
        }
    }

    /** Beside the query with which pt-table-checksum sums a table up, which names no rows. */
    private static void verify(Run run, Workload snapshot, LocalMySql target) throws Exception {
        run.print("%s: %,d rows, after this copy", VERIFY, snapshot.changes);
        try (TestDatabase copy = empty(snapshot, target)) {
            timed(run, Replicator.EXACT, snapshot, copy);
            long start = System.nanoTime();
            checkEqual(snapshot, copy);
            double peer =
                    new Throughput(snapshot.changes, (System.nanoTime() - start) / 1e9, 0)
                            .print(run, "CRC32 on each server")
                            .perSecond();
            Database from = snapshot.source.database();
            Database to = copy.database();
            Throughput ours =
                    Fork.run(
                            () -> {
                                long cpu = Throughput.cpuNanos();
                                long began = System.nanoTime();
                                long rows = verified(from, to);
                                return new Throughput(
                                        rows,
                                        (System.nanoTime() - began) / 1e9,
                                        (Throughput.cpuNanos() - cpu) / 1e3 / rows);
                            });
            run.ratio(VERIFY, ours.print(run, "Verification").perSecond() / peer);
        }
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
            LocalMySql server,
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
        String columns =
                server instanceof LocalMySql
                        ? Orders.COLUMNS
                        : Orders.COLUMNS
                                .replace("TINYINT", "SMALLINT")
                                .replace("DOUBLE", "FLOAT8")
                                .replace("TIMESTAMP", "TIMESTAMPTZ")
                                .replace("DATETIME", "TIMESTAMP");
        copy.execute(
                workload.tables.stream()
                        .map(table -> "CREATE TABLE " + table + " (" + columns + ")")
                        .toArray(String[]::new));
        return copy;
    }

    private static double copy(
            Run run, Replicator replicator, Workload workload, LocalServer server)
            throws Exception {
        try (TestDatabase copy = empty(workload, server)) {
            double rate = timed(run, replicator, workload, copy);
            checkEqual(workload, copy);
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
                                        replicator.start(source, target, from),
                                        target,
                                        first,
                                        changes,
                                        queries))
                .print(run, replicator.label)
                .perSecond();
    }

    private static void checkEqual(Workload workload, TestDatabase copy)
            throws InterruptedException {
        if (copy.database().isMySql()) {
            for (String table : workload.tables) {
                checkState(
                        Arrival.checksum(workload.source, table)
                                .equals(Arrival.checksum(copy, table)),
                        "The copy of %s differs",
                        table);
            }
        } else {
            verified(workload.source.database(), copy.database());
        }
    }

    private static long verified(Database source, Database target) throws InterruptedException {
        Verification.Result result =
                JdbcSinks.replica(target)
                        .route(
                                source.name() + ".*",
                                (target.isMySql() ? target.name() : "public") + ".*")
                        .verification(source, source.name() + ".*")
                        .patience(Duration.ZERO)
                        .run(difference -> {});
        checkState(result.equal(), "The copy differs: %s", result);
        return result.rows();
    }
}
