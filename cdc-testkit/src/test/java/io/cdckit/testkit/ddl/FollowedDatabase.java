package io.cdckit.testkit.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.ddl.Catalog;
import io.cdckit.ddl.DdlSession;
import io.cdckit.ddl.Definitions;
import io.cdckit.ddl.MySqlText;
import io.cdckit.ddl.TableChange;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnDefault;
import io.cdckit.model.ForeignKey;
import io.cdckit.model.Index;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A database and a catalog that are given the same statements, and compared after each.
 *
 * <p>A changed definition must equal the one read from the server. As both went through our parser,
 * it is also rendered into a second database, where {@code information_schema} must describe it as
 * it does the original. That covers expressions and partitions, which have many spellings.
 */
final class FollowedDatabase implements AutoCloseable {
    private static final List<String> DESCRIPTIONS =
            List.of(
                    // A TIMESTAMP's default is listed in the zone of the session that declared it.
                    "SELECT column_name, column_type, is_nullable, collation_name, IF(data_type = 'timestamp', '', column_default),"
                            + " REGEXP_REPLACE(extra, 'NOT SECONDARY|DEFAULT_GENERATED ?', ''), column_comment,"
                            + " generation_expression, srs_id FROM information_schema.columns WHERE %s ORDER BY ordinal_position",
                    "SELECT index_name, non_unique, column_name, IF(index_name = 'PRIMARY', '', collation), sub_part, index_type, expression"
                            + " FROM information_schema.statistics WHERE %s ORDER BY index_name, seq_in_index",
                    "SELECT partition_name, subpartition_name, partition_method, partition_expression, partition_description"
                            + " FROM information_schema.partitions WHERE %s ORDER BY partition_ordinal_position, subpartition_ordinal_position");

    private final TestDatabase database;
    private final TestDatabase twin;
    private final Connection connection;
    private final Connection observer;
    private final Map<TableId, TableDefinition> checked = new HashMap<>();
    private final Catalog catalog;
    private DdlSession session;

    FollowedDatabase(LocalMySql server) throws SQLException {
        database = server.createDatabase("ddl");
        twin = server.createDatabase("twin");
        connection = database.connect();
        observer = twin.connect();
        execute(observer, "SET sql_mode = '', foreign_key_checks = 0, sql_log_bin = 0");
        catalog = Catalog.complete(table -> table.database().startsWith(name()));
        catalog.readDatabases(connection);
        session = DdlSession.read(connection);
    }

    String name() {
        return database.name();
    }

    Catalog catalog() {
        return catalog;
    }

    Connection connection() {
        return connection;
    }

    /** Runs a statement, which the server must accept, and checks the catalog. */
    List<TableChange> run(String sql) throws SQLException {
        execute(connection, sql);
        return follow(sql);
    }

    /** Like {@link #run}, but returns false if the server refuses the statement. */
    boolean attempt(String sql) throws SQLException {
        try {
            execute(connection, sql);
        } catch (SQLException e) {
            assertThat(connection.isClosed()).as("the server went away on %s", sql).isFalse();
            return false;
        }
        follow(sql);
        return true;
    }

    /** Gives the catalog a statement that the server has run. */
    List<TableChange> follow(String sql) throws SQLException {
        if (sql.startsWith("SET ")) {
            session = DdlSession.read(connection);
        }
        List<TableChange> changes = catalog.apply(sql, session);
        try {
            for (TableChange change : changes) {
                checkActions(change.change());
            }
            if (!sql.startsWith("SET ")) {
                checkTables(changes);
            }
        } catch (AssertionError | SQLException | RuntimeException e) {
            throw new AssertionError(
                    "After "
                            + sql
                            + "\non "
                            + changes.stream()
                                    .map(change -> change.change().before())
                                    .map(
                                            table ->
                                                    table == null
                                                            ? "nothing"
                                                            : MySqlText.createTable(table))
                                    .toList()
                            + "\n"
                            + e.getMessage(),
                    e);
        }
        return changes;
    }

    private static void checkActions(SchemaChange change) {
        assertThat(change.actions()).noneMatch(SchemaAction.Unparsed.class::isInstance);
        if (change.before() != null && change.after() != null) {
            assertThat(Definitions.apply(change.before(), change.actions()).columns())
                    .as("the columns that the reported actions lead to")
                    .usingRecursiveFieldByFieldElementComparatorIgnoringFields(
                            ignoredOnTimestamps(change))
                    .isEqualTo(change.after().columns());
        }
    }

    /** MySQL may promote a timestamp that a statement does not mention. */
    private static String[] ignoredOnTimestamps(SchemaChange change) {
        boolean stamped = change.after().columns().stream().anyMatch(Column::onUpdateNow);
        return stamped ? new String[] {"defaultValue", "onUpdateNow"} : new String[0];
    }

    private void checkTables(List<TableChange> changes) throws SQLException {
        assertThat(
                        catalog.tables().stream()
                                .map(table -> table.id().database() + "|" + table.id().table()))
                .containsExactlyInAnyOrderElementsOf(
                        rows(
                                "SELECT table_schema, table_name FROM information_schema.tables"
                                        + " WHERE table_type = 'BASE TABLE' AND table_schema IN ('"
                                        + name()
                                        + "', '"
                                        + name()
                                        + "_other')"));
        changes.forEach(change -> checked.remove(change.table()));
        for (TableDefinition table : catalog.tables()) {
            boolean changed = checked.put(table.id(), table) != table;
            if (changed || !table.foreignKeys().isEmpty()) {
                assertSame(table, Definitions.read(observer, table.id()));
            }
            if (changed) {
                checkRendering(table);
            }
        }
    }

    private static void assertSame(TableDefinition tracked, TableDefinition read) {
        List<Object> ours = parts(tracked);
        List<Object> theirs = parts(read);
        if (!ours.equals(theirs)) {
            throw new AssertionError(
                    tracked.id()
                            + " differs.\nOnly in the catalog: "
                            + ours.stream().filter(part -> !theirs.contains(part)).toList()
                            + "\nOnly on the server: "
                            + theirs.stream().filter(part -> !ours.contains(part)).toList());
        }
    }

    /** A definition without what the server respells, reorders or does not show. */
    private static List<Object> parts(TableDefinition table) {
        List<Object> parts =
                new ArrayList<>(
                        List.of(
                                table.toString(),
                                table.primaryKey(),
                                table.keyPrefixes(),
                                table.charset() + " " + table.collation(),
                                table.partitioning() != null));
        for (Column column : table.columns()) {
            boolean computed =
                    column.defaultValue() != null
                            && column.defaultValue().kind() == ColumnDefault.Kind.EXPRESSION;
            parts.add(
                    column.generatedAs() != null
                            ? column.withoutAutomaticValues()
                            : computed ? column.withDefault(null) : column);
        }
        table.indexes().stream()
                .sorted(Comparator.comparing(Index::name))
                .map(
                        index ->
                                index.name()
                                        + " "
                                        + index.kind()
                                        + index.parts().stream()
                                                .map(
                                                        part ->
                                                                part.column()
                                                                        + " "
                                                                        + part.prefix()
                                                                        + " "
                                                                        + part.descending())
                                                .toList())
                .forEach(parts::add);
        table.foreignKeys().stream()
                .sorted(Comparator.comparing(ForeignKey::name))
                .forEach(parts::add);
        return parts;
    }

    private void checkRendering(TableDefinition table) throws SQLException {
        TableDefinition copy = table.toBuilder().id(new TableId(twin.name(), "copy")).build();
        String sql = MySqlText.createTable(copy);
        execute(observer, sql);
        try {
            for (String query : DESCRIPTIONS) {
                assertThat(describe(query, copy.id()))
                        .as(sql)
                        .isEqualTo(describe(query, table.id()));
            }
            assertSame(copy, Definitions.read(observer, copy.id()));
        } finally {
            execute(observer, "DROP TABLE copy");
        }
        assertThat(table.columns().stream().map(column -> MySqlText.type(column.type())))
                .containsExactlyElementsOf(
                        describe(
                                "SELECT column_type FROM information_schema.columns WHERE %s ORDER BY ordinal_position",
                                table.id()));
    }

    private List<String> describe(String query, TableId table) throws SQLException {
        return rows(
                query.formatted(
                        "table_schema = "
                                + MySqlText.literal(table.database())
                                + " AND table_name = "
                                + MySqlText.literal(table.table())));
    }

    private List<String> rows(String query) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = observer.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            while (result.next()) {
                List<String> cells = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    cells.add(String.valueOf(result.getString(i)));
                }
                rows.add(String.join("|", cells));
            }
        }
        return rows;
    }

    static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
        execute(observer, "DROP DATABASE IF EXISTS " + name() + "_other");
        observer.close();
        twin.close();
        database.close();
    }
}
