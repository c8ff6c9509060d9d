package io.cdckit.source;

import static io.cdckit.source.RandomColumn.pick;
import static java.util.stream.Collectors.joining;

import io.cdckit.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Random tables, and a seeded series of writes and DDL on them. Timing decides how much runs. */
final class Workload implements AutoCloseable {
    private static final int DUPLICATE_KEY = 1062;

    private static final class Table {
        private String name;
        private final Map<String, RandomColumn> columns = new LinkedHashMap<>();
        private final List<String> key = new ArrayList<>();
    }

    private final Random random;
    private final Connection connection;
    private final Statement statement;
    private final List<Table> tables = new ArrayList<>();
    private final int ddlPerThousand;
    private int names;
    private volatile boolean stopped;
    private CompletableFuture<Void> writing = CompletableFuture.completedFuture(null);

    Workload(TestDatabase database, long seed, int ddlPerThousand) throws SQLException {
        this.random = new Random(seed);
        this.ddlPerThousand = ddlPerThousand;
        connection = database.connect();
        statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        statement.execute("SET sql_mode = 'ALLOW_INVALID_DATES'");
        for (int i = 0; i < 6; i++) {
            insert(create(i % 3), 300);
        }
    }

    /** Writes on another thread, with no pause, until closed. */
    void start() {
        writing =
                CompletableFuture.runAsync(
                        () -> {
                            try {
                                while (!stopped) {
                                    step();
                                }
                            } catch (SQLException e) {
                                throw new IllegalStateException(e);
                            }
                        },
                        task -> new Thread(task, "workload").start());
    }

    void step() throws SQLException {
        if (random.nextInt(1000) < ddlPerThousand) {
            ddl(pick(random, tables));
            return;
        }
        statement.execute("SET binlog_transaction_compression = " + (random.nextInt(4) == 0));
        String xid = "'" + connection.getCatalog() + random.nextInt(3) + "'";
        boolean xa = random.nextInt(8) == 0;
        statement.execute(xa ? "XA START " + xid : "BEGIN");
        for (int i = random.nextInt(3); i >= 0; i--) {
            dml(pick(random, tables));
        }
        String end = random.nextInt(10) == 0 ? "ROLLBACK" : "COMMIT";
        statement.execute(
                xa ? "XA END %1$s; XA PREPARE %1$s; XA %2$s %1$s".formatted(xid, end) : end);
    }

    private Table create(int keyColumns) throws SQLException {
        Table table = new Table();
        table.name = "t" + names++;
        for (int i = keyColumns; i > 0; i--) {
            table.key.add("k" + i);
            table.columns.put(
                    "k" + i, i == 1 ? RandomColumn.key(random) : RandomColumn.leadingKey(random));
        }
        for (int i = random.nextInt(6); i >= 0; i--) {
            table.columns.put("c" + names++, RandomColumn.any(random));
        }
        String columns =
                table.columns.entrySet().stream()
                        .map(c -> c.getKey() + " " + c.getValue().type())
                        .collect(joining(", "));
        String key =
                table.key.isEmpty() ? "" : ", PRIMARY KEY (" + String.join(", ", table.key) + ")";
        // The spot picks rows for changes, whatever the other columns are.
        statement.execute("CREATE TABLE %s (%s, spot INT%s)".formatted(table.name, columns, key));
        tables.add(table);
        return table;
    }

    private String value(Table table, String column) {
        return !table.key.contains(column) && random.nextInt(6) == 0
                ? "NULL"
                : table.columns.get(column).values().apply(random);
    }

    private void insert(Table table, int rows) throws SQLException {
        String values =
                Stream.generate(
                                () ->
                                        table.columns.keySet().stream()
                                                .map(column -> value(table, column))
                                                .collect(
                                                        joining(
                                                                ", ",
                                                                "(",
                                                                ", " + random.nextInt(150) + ")")))
                        .limit(rows)
                        .collect(joining(", "));
        statement.execute(
                "REPLACE INTO %s (%s, spot) VALUES %s"
                        .formatted(table.name, String.join(", ", table.columns.keySet()), values));
    }

    private void dml(Table table) throws SQLException {
        String where =
                " WHERE spot = " + random.nextInt(150) + (random.nextBoolean() ? " LIMIT 1" : "");
        String column = pick(random, List.copyOf(table.columns.keySet()));
        try {
            switch (random.nextInt(4)) {
                case 0 -> insert(table, 1 + random.nextInt(2));
                case 1 -> statement.execute("DELETE FROM " + table.name + where);
                default ->
                        statement.execute(
                                "UPDATE %s SET %s = %s%s"
                                        .formatted(
                                                table.name, column, value(table, column), where));
            }
        } catch (SQLException e) {
            if (e.getErrorCode() != DUPLICATE_KEY) {
                throw e;
            }
        }
    }

    private void ddl(Table table) throws SQLException {
        List<String> plain =
                table.columns.keySet().stream()
                        .filter(column -> !table.key.contains(column))
                        .toList();
        String old = pick(random, plain);
        String fresh = "c" + names++;
        String place = pick(random, List.of("", " FIRST", " AFTER spot"));
        String alter = "ALTER TABLE " + table.name + " ";
        switch (random.nextInt(12)) {
            case 0, 1 -> {
                table.columns.put(fresh, RandomColumn.any(random));
                statement.execute(
                        alter + "ADD " + fresh + " " + table.columns.get(fresh).type() + place);
            }
            case 2 -> {
                table.columns.put(
                        fresh, new RandomColumn("INT", r -> Integer.toString(r.nextInt())));
                statement.execute(
                        alter
                                + "ADD "
                                + fresh
                                + " INT DEFAULT "
                                + pick(random, List.of("7", "(spot * 3)")));
            }
            case 3 -> {
                if (plain.size() > 1) {
                    table.columns.remove(old);
                    statement.execute(alter + "DROP " + old);
                }
            }
            case 4 -> {
                table.columns.put(fresh, table.columns.remove(old));
                statement.execute(
                        alter
                                + "CHANGE "
                                + old
                                + " "
                                + fresh
                                + " "
                                + table.columns.get(fresh).type()
                                + place);
            }
            case 5 -> retype(alter, table, old);
            case 6 -> statement.execute(alter + "ADD INDEX (spot)");
            case 7 -> {
                statement.execute("TRUNCATE " + table.name);
                insert(table, 200);
            }
            case 8 -> {
                table.name = "t" + names++;
                statement.execute(alter + "RENAME TO " + table.name);
            }
            case 9 -> swap(table, pick(random, tables));
            case 10 -> {
                statement.execute("DROP TABLE " + table.name);
                tables.remove(table);
                insert(create(random.nextInt(3)), 200);
            }
            default ->
                    statement.execute(
                            alter
                                    + "DROP "
                                    + old
                                    + ", ADD "
                                    + old
                                    + " "
                                    + table.columns.get(old).type());
        }
    }

    /** MySQL refuses to make JSON or a geometry of just anything, and to cut some values off. */
    private void retype(String alter, Table table, String column) throws SQLException {
        RandomColumn type = RandomColumn.any(random);
        try {
            if (!Set.of("JSON", "GEOMETRY").contains(type.type())) {
                statement.execute(alter + "MODIFY " + column + " " + type.type());
                table.columns.put(column, type);
            }
        } catch (SQLException e) {
            if (connection.isClosed()) {
                throw e;
            }
        }
    }

    private void swap(Table one, Table other) throws SQLException {
        if (one != other) {
            statement.execute(
                    "RENAME TABLE %1$s TO spare, %2$s TO %1$s, spare TO %2$s"
                            .formatted(one.name, other.name));
            String name = one.name;
            one.name = other.name;
            other.name = name;
        }
    }

    @Override
    public void close() throws SQLException {
        stopped = true;
        try (connection) {
            writing.join();
        }
    }
}
