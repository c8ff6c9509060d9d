package io.cdckit.faults;

import com.google.common.util.concurrent.RateLimiter;
import com.google.common.util.concurrent.Uninterruptibles;
import io.cdckit.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Seeded random tables, writes and DDL. Timing decides how much of the series runs. */
final class Workload {
    private static final int FIXED_TABLES = 2;
    private static final int FIRST_ROWS = 1_500;
    private static final int MOST_COLUMNS = 12;

    /** A duplicate key, or a child without its parent: the statement simply does not happen. */
    private static final Set<Integer> REFUSALS = Set.of(1062, 1452);

    /** What the workload may do besides inserts and updates that keep the key. */
    enum Feature {
        DELETES,
        DDL,
        /** What only the exact source reads: XA, compression, computed defaults, keyless tables. */
        HARD
    }

    private final TestDatabase database;
    private final Ledger ledger;
    private final Random random;
    private final boolean hard;
    private final List<Table> tables = new ArrayList<>();
    private final Lock schema = new ReentrantLock(true);
    private int names;
    private long writes;
    private int statements;
    private volatile boolean stopped;
    private CompletableFuture<Void> writing = CompletableFuture.completedFuture(null);

    Workload(TestDatabase database, Ledger ledger, long seed, boolean hard) throws SQLException {
        this.database = database;
        this.ledger = ledger;
        this.random = new Random(seed);
        this.hard = hard;
        try (Connection connection = database.connect();
                Statement sql = connection.createStatement()) {
            for (Table.Key key :
                    List.of(
                            Table.Key.NUMBER,
                            Table.Key.CHILD,
                            Table.Key.TEXT,
                            Table.Key.PAIR,
                            Table.Key.TWO_KEYS,
                            hard ? Table.Key.NONE : Table.Key.NUMBER)) {
                create(sql, key, FIRST_ROWS);
            }
        }
    }

    /** Writes on another thread until {@link #stop}, and outlasts restarts of the server. */
    void start(int perSecond, Set<Feature> features) {
        RateLimiter pace = RateLimiter.create(perSecond);
        stopped = false;
        writing =
                CompletableFuture.runAsync(
                        () -> {
                            boolean done = false;
                            while (!done) {
                                done = session(pace, features);
                            }
                        },
                        task -> new Thread(task, "workload").start());
    }

    void stop() {
        stopped = true;
        writing.join();
    }

    /** Runs an action between two DDL statements, so that none is left in doubt. */
    void withoutDdl(Runnable action) {
        schema.lock();
        try {
            action.run();
        } finally {
            schema.unlock();
        }
    }

    @Override
    public String toString() {
        return writes + " writes and " + statements + " DDL statements";
    }

    /** Returns false if the connection was lost. */
    private boolean session(RateLimiter pace, Set<Feature> features) {
        try (Connection connection = database.connect();
                Statement sql = connection.createStatement()) {
            sql.setEscapeProcessing(false);
            settlePrepared(sql);
            while (!stopped) {
                pace.acquire();
                if (features.contains(Feature.DDL) && random.nextInt(60) == 0) {
                    schema.lock();
                    try {
                        ddl(sql);
                    } finally {
                        schema.unlock();
                    }
                } else {
                    transaction(sql, features);
                }
            }
            return true;
        } catch (SQLException e) {
            if (!String.valueOf(e.getSQLState()).startsWith("08") && e.getErrorCode() != 1317) {
                throw new IllegalStateException(e);
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(200));
            return false;
        }
    }

    private static void settlePrepared(Statement sql) throws SQLException {
        try (ResultSet prepared = sql.executeQuery("XA RECOVER")) {
            if (prepared.next()) {
                sql.execute("XA COMMIT 'x'");
            }
        }
    }

    private void transaction(Statement sql, Set<Feature> features) throws SQLException {
        boolean unusual = features.contains(Feature.HARD);
        sql.execute("SET binlog_transaction_compression = " + (unusual && random.nextInt(4) == 0));
        boolean xa = unusual && random.nextInt(8) == 0;
        sql.execute(xa ? "XA START 'x'" : "BEGIN");
        for (int i = random.nextInt(3); i >= 0; i--) {
            try {
                sql.execute(write(pick(tables), features.contains(Feature.DELETES)));
            } catch (SQLException e) {
                if (!REFUSALS.contains(e.getErrorCode())) {
                    throw e;
                }
            }
        }
        String end = random.nextInt(10) == 0 ? "ROLLBACK" : "COMMIT";
        sql.execute(xa ? "XA END 'x'; XA PREPARE 'x'; XA " + end + " 'x'" : end);
    }

    private String write(Table table, boolean deletes) {
        long rev = nextRev(table);
        int spot = random.nextInt(Table.SPOTS);
        String where =
                random.nextInt(100) == 0
                        ? " WHERE spot BETWEEN " + spot + " AND " + (spot + 40)
                        : " WHERE spot = " + spot + (random.nextBoolean() ? " LIMIT 1" : "");
        String update = "UPDATE " + table.name + " SET rev = " + rev + ", ";
        String column = pick(table.columns);
        return switch (random.nextInt(deletes ? 6 : 4)) {
            case 0, 1 -> table.insertion(random, 1 + random.nextInt(3), rev);
            case 2, 3 -> update + column + " = " + Kind.of(column).value(random) + where;
            case 4 -> update + table.rekeying(random) + " WHERE spot = " + spot + " LIMIT 1";
            default -> "DELETE FROM " + table.name + where;
        };
    }

    private long nextRev(Table table) {
        return Ledger.rev(++writes, table.number);
    }

    private void create(Statement sql, Table.Key key, int rows) throws SQLException {
        Table table = new Table(names++, key);
        for (int i = random.nextInt(5); i >= 0; i--) {
            table.columns.add(newColumn());
        }
        sql.execute(table.creation());
        ledger.watch(sql, table);
        tables.add(table);
        sql.execute(table.insertion(random, rows, nextRev(table)));
    }

    private String newColumn() {
        return pick(List.of(Kind.values())).column(names++);
    }

    private void ddl(Statement sql) throws SQLException {
        statements++;
        Table table = pick(tables);
        boolean fixed = tables.indexOf(table) < FIXED_TABLES; // a foreign key ties these
        String alter = "ALTER TABLE " + table.name + " ";
        String place = pick(List.of("", " FIRST", " AFTER spot"));
        String old = pick(table.columns);
        Kind kind = Kind.of(old);
        switch (table.columns.size() == MOST_COLUMNS ? 3 : random.nextInt(fixed ? 7 : 11)) {
            case 0, 1 -> {
                String column = newColumn();
                sql.execute(alter + "ADD " + column + " " + Kind.of(column).type + place);
                table.columns.add(column);
            }
            case 2 -> {
                String column = Kind.INT.column(names++);
                boolean computed = hard && random.nextInt(4) == 0;
                sql.execute(
                        alter
                                + "ADD "
                                + column
                                + " INT DEFAULT "
                                + (computed ? "(spot * 3)" : "7"));
                table.columns.add(column);
                if (computed) {
                    ledger.copiedAgain(table);
                }
                // So is the child, if a cascade reaches it while its parent is being copied.
                if (computed && table == tables.get(0)) {
                    ledger.copiedAgain(tables.get(1));
                }
            }
            case 3, 4 -> {
                if (table.columns.size() > 1) {
                    sql.execute(alter + "DROP " + old);
                    table.columns.remove(old);
                }
            }
            case 5 -> {
                String column = kind.column(names++);
                sql.execute(alter + "RENAME COLUMN " + old + " TO " + column);
                table.columns.set(table.columns.indexOf(old), column);
            }
            case 6 -> sql.execute(alter + "MODIFY " + old + " " + kind.widerType + place);
            case 7 -> {
                sql.execute("TRUNCATE " + table.name);
                sql.execute(table.insertion(random, 300, nextRev(table)));
            }
            case 8 -> {
                String name = "t" + names++;
                sql.execute(alter + "RENAME TO " + name);
                table.name = name;
            }
            case 9 -> swap(sql, table, pick(tables.subList(FIXED_TABLES, tables.size())));
            default -> {
                sql.execute("DROP TABLE " + table.name);
                tables.remove(table);
                create(sql, table.key, 300);
            }
        }
    }

    private static void swap(Statement sql, Table one, Table other) throws SQLException {
        if (one != other) {
            sql.execute(
                    "RENAME TABLE %1$s TO spare, %2$s TO %1$s, spare TO %2$s"
                            .formatted(one.name, other.name));
            String name = one.name;
            one.name = other.name;
            other.name = name;
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
