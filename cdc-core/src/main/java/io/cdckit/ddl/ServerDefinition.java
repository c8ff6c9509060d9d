package io.cdckit.ddl;

import io.cdckit.model.Column;
import io.cdckit.model.ColumnDefault;
import io.cdckit.model.ColumnType;
import io.cdckit.model.MySqlType;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads {@code SHOW CREATE TABLE}, and asks the server for what that prints with losses. */
final class ServerDefinition {
    private static final Set<Integer> NO_SUCH_TABLE = Set.of(1049, 1146);
    private static final int DENIED = 1142;
    private static final String SHOW_KEY = "show_gipk_in_create_table_and_information_schema";

    // Unconverted results keep the 4-byte characters of expressions.
    private static final String ENTER =
            "SET @cdckit_mode = @@sql_mode, @cdckit_zone = @@time_zone, @cdckit_quote = @@sql_quote_show_create,"
                    + " @cdckit_results = @@character_set_results /*!80030 , @cdckit_key = @@"
                    + SHOW_KEY
                    + ", "
                    + SHOW_KEY
                    + " = ON */,"
                    + " sql_mode = '', time_zone = '+00:00', sql_quote_show_create = ON, character_set_results = binary";
    private static final String LEAVE =
            "SET sql_mode = @cdckit_mode, time_zone = @cdckit_zone, sql_quote_show_create = @cdckit_quote,"
                    + " character_set_results = @cdckit_results /*!80030 , "
                    + SHOW_KEY
                    + " = @cdckit_key */";

    private final Statement statement;
    private final TableId table;
    private final DdlSession session;

    private ServerDefinition(Statement statement, TableId table) {
        this.statement = statement;
        this.table = table;
        session =
                DdlSession.of(table.database())
                        .withTimeZone("+00:00")
                        .withServerVersion(Integer.MAX_VALUE);
    }

    static List<TableDefinition> read(Connection connection, Collection<TableId> tables)
            throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(ENTER);
            try (Restore ignored = () -> statement.execute(LEAVE)) {
                List<TableDefinition> found = new ArrayList<>();
                for (TableId table : tables) {
                    TableDefinition definition = new ServerDefinition(statement, table).read();
                    if (definition != null) {
                        found.add(definition);
                    }
                }
                return found;
            }
        }
    }

    private interface Restore extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    private @Nullable TableDefinition read() throws SQLException {
        String sql;
        try (ResultSet row = statement.executeQuery("SHOW CREATE TABLE " + MySqlText.name(table))) {
            row.next();
            sql = text(row, 2);
        } catch (SQLException e) {
            boolean view =
                    e.getErrorCode() == DENIED
                            && String.valueOf(e.getMessage()).contains("SHOW VIEW");
            if (view || NO_SUCH_TABLE.contains(e.getErrorCode())) {
                return null;
            }
            throw e;
        }
        if (!sql.startsWith("CREATE TABLE")) {
            return null;
        }
        TableDefinition printed = Definitions.parse(sql, session);
        List<Column> columns = new ArrayList<>();
        for (Column column : printed.columns()) {
            // A column that is AUTO_INCREMENT NULL is printed without the NULL.
            boolean nullable =
                    column.nullable()
                            || (column.autoIncrement()
                                    && sql.contains(
                                            "\n  "
                                                    + MySqlText.name(column.name())
                                                    + " "
                                                    + MySqlText.type(column.type())
                                                    + " AUTO_INCREMENT"));
            columns.add(withExactDefault(withExactLabels(column.withNullable(nullable))));
        }
        return printed.toBuilder().columns(columns).build();
    }

    /** The server prints a {@code FLOAT} with six digits. */
    private Column withExactDefault(Column column) throws SQLException {
        ColumnDefault printed = column.defaultValue();
        if (column.type().name() != MySqlType.FLOAT
                || printed == null
                || printed.kind() != ColumnDefault.Kind.NUMBER) {
            return column;
        }
        // The derived table has the column's default, and one row even if the table has none.
        String name = MySqlText.name(column.name());
        try (ResultSet row =
                statement.executeQuery(
                        "SELECT DEFAULT(d."
                                + name
                                + ") + 0e0 FROM (SELECT t."
                                + name
                                + " FROM (SELECT 1) one LEFT JOIN "
                                + MySqlText.name(table)
                                + " t ON FALSE LIMIT 1) d")) {
            return row.next() && row.getBytes(1) != null
                    ? Defaults.stored(
                            column.withDefault(
                                    new ColumnDefault(ColumnDefault.Kind.NUMBER, text(row, 1))),
                            session)
                    : column;
        }
    }

    /**
     * The server prints a label's 4-byte characters as question marks, and shows them only in the
     * default and in rows that have the label.
     */
    private Column withExactLabels(Column column) throws SQLException {
        ColumnType type = column.type();
        String charset = type.charset();
        if (charset == null || Charsets.maxBytes(charset) < 4) {
            return column;
        }
        List<String> labels = new ArrayList<>(type.labels());
        String name = MySqlText.name(column.name());
        for (int i = 0; i < labels.size(); i++) {
            if (labels.get(i).indexOf('?') >= 0) {
                boolean set = type.name() == MySqlType.SET;
                String has = set ? name + " & 1 << " + i : name + " = " + (i + 1);
                String label =
                        set
                                ? "SUBSTRING_INDEX(SUBSTRING_INDEX("
                                        + name
                                        + ", ',', BIT_COUNT("
                                        + name
                                        + " << "
                                        + (63 - i)
                                        + ")), ',', -1)"
                                : name;
                try (ResultSet row =
                        statement.executeQuery(
                                "SELECT CONVERT("
                                        + label
                                        + " USING utf8mb4) FROM "
                                        + MySqlText.name(table)
                                        + " WHERE "
                                        + has
                                        + " LIMIT 1")) {
                    labels.set(i, row.next() ? text(row, 1) : inDefault(column, labels.get(i)));
                }
            }
        }
        return labels.equals(type.labels())
                ? column
                : Defaults.stored(column.withType(type.withLabels(labels)), session);
    }

    /** The label of the default that prints like this one, if no other label does. */
    private static String inDefault(Column column, String printed) {
        ColumnDefault value = column.defaultValue();
        List<String> labels = column.type().labels();
        if (value == null || labels.indexOf(printed) != labels.lastIndexOf(printed)) {
            return printed;
        }
        String text =
                value.kind() == ColumnDefault.Kind.HEX
                        ? Charsets.decode(value.text(), String.valueOf(column.type().charset()))
                        : value.text();
        String separator = column.type().name() == MySqlType.SET ? "," : "(?!)";
        for (String label : String.valueOf(text).split(separator, -1)) {
            if (label.replaceAll("[^\\x00-\\uffff]", "?").equals(printed)) {
                return label;
            }
        }
        return printed;
    }

    private static String text(ResultSet row, int column) throws SQLException {
        return new String(row.getBytes(column), StandardCharsets.UTF_8);
    }
}
