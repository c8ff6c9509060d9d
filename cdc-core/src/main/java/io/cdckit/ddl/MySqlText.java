package io.cdckit.ddl;

import static com.google.common.base.Preconditions.checkArgument;
import static io.cdckit.model.ColumnType.UNSPECIFIED;
import static java.util.stream.Collectors.joining;

import io.cdckit.model.Column;
import io.cdckit.model.ColumnDefault;
import io.cdckit.model.ColumnType;
import io.cdckit.model.ForeignKey;
import io.cdckit.model.Index;
import io.cdckit.model.MySqlType;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes definitions as MySQL SQL, for a connection in utf8mb4 whose {@code sql_mode} lacks {@code
 * NO_BACKSLASH_ESCAPES}. Names and literals stay text under every mode. Expressions and the
 * partitioning clause are SQL already, and are written as they are.
 */
public final class MySqlText {
    private static final Pattern WORD = Pattern.compile("\\w+");
    private static final Pattern HEX = Pattern.compile("\\p{XDigit}*");

    private MySqlText() {}

    /** A name in backticks. */
    public static String name(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    /** A table's qualified name. */
    public static String name(TableId table) {
        return name(table.database()) + "." + name(table.table());
    }

    /** A string literal. */
    public static String literal(String text) {
        return "'"
                + text.replace("\\", "\\\\")
                        .replace("'", "''")
                        .replace("\0", "\\0")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + "'";
    }

    /** A type as {@code information_schema} has it, such as {@code decimal(10,2) unsigned}. */
    public static String type(ColumnType type) {
        String name =
                type.name() == MySqlType.GEOMETRYCOLLECTION
                        ? "geomcollection"
                        : type.name().name().toLowerCase(Locale.ROOT);
        String parameters =
                switch (type.name()) {
                    case ENUM, SET ->
                            type.labels().stream()
                                    .map(MySqlText::literal)
                                    .collect(joining(",", "(", ")"));
                    case TIME, DATETIME, TIMESTAMP -> precision(type);
                    case FLOAT, DOUBLE ->
                            type.length() == UNSPECIFIED || type.scale() == UNSPECIFIED
                                    ? ""
                                    : "(" + type.length() + "," + type.scale() + ")";
                    case DECIMAL ->
                            type.length() == UNSPECIFIED
                                    ? ""
                                    : "(" + type.length() + "," + Math.max(type.scale(), 0) + ")";
                    case TINYINT,
                            SMALLINT,
                            MEDIUMINT,
                            INT,
                            BIGINT,
                            BIT,
                            CHAR,
                            VARCHAR,
                            BINARY,
                            VARBINARY,
                            TEXT,
                            VECTOR ->
                            type.length() == UNSPECIFIED ? "" : "(" + type.length() + ")";
                    default -> "";
                };
        return name
                + parameters
                + (type.unsigned() ? " unsigned" : "")
                + (type.zerofill() ? " zerofill" : "");
    }

    private static String precision(ColumnType type) {
        return type.scale() > 0 ? "(" + type.scale() + ")" : "";
    }

    /** A column's name and full definition. */
    public static String column(Column column) {
        ColumnType type = column.type();
        StringBuilder sql = new StringBuilder(name(column.name())).append(' ').append(type(type));
        sql.append(charset(type.charset(), type.collation()));
        if (column.generatedAs() != null) {
            sql.append(" AS (")
                    .append(column.generatedAs())
                    .append(column.stored() ? ") STORED" : ") VIRTUAL");
        }
        // AUTO_INCREMENT implies NOT NULL, unless NULL follows it.
        sql.append(column.autoIncrement() ? " AUTO_INCREMENT" : "");
        sql.append(column.nullable() ? " NULL" : " NOT NULL");
        if (type.srid() != null) {
            sql.append(" SRID ").append(type.srid());
        }
        if (column.defaultValue() != null) {
            sql.append(" DEFAULT ").append(defaultValue(column));
        }
        if (column.onUpdateNow()) {
            sql.append(" ON UPDATE CURRENT_TIMESTAMP").append(precision(type));
        }
        sql.append(column.invisible() ? " INVISIBLE" : "");
        if (column.comment() != null) {
            sql.append(" COMMENT ").append(literal(column.comment()));
        }
        return sql.toString();
    }

    /** What follows {@code DEFAULT} for a column; {@code NULL} if it has no default. */
    public static String defaultValue(Column column) {
        ColumnDefault value = column.defaultValue();
        if (value == null) {
            return "NULL";
        }
        return switch (value.kind()) {
            case TEXT -> literal(value.text());
            case NUMBER -> checked(Defaults.NUMERIC, value.text(), "a number");
            case HEX -> "X'" + checked(HEX, value.text(), "hexadecimal") + "'";
            case NOW -> "CURRENT_TIMESTAMP" + precision(column.type());
            case EXPRESSION -> "(" + value.text() + ")";
        };
    }

    /** The {@code PRIMARY KEY} clause of a table that has one. */
    public static String primaryKey(TableDefinition table) {
        checkArgument(!table.primaryKey().isEmpty(), "Table %s has no primary key", table.id());
        return "PRIMARY KEY " + parts(Keys.primary(table.primaryKey(), table.keyPrefixes()));
    }

    /** An index as {@code CREATE TABLE} and {@code ALTER TABLE ... ADD} take it. */
    public static String index(Index index) {
        String kind = index.kind() == Index.Kind.PLAIN ? "KEY " : index.kind() + " KEY ";
        return kind + (index.name() == null ? "" : name(index.name()) + " ") + parts(index);
    }

    private static String parts(Index index) {
        return index.parts().stream()
                .map(
                        part ->
                                (part.column() == null
                                                ? "(" + part.expression() + ")"
                                                : name(part.column()))
                                        + (part.prefix() > 0 ? "(" + part.prefix() + ")" : "")
                                        + (part.descending() ? " DESC" : ""))
                .collect(joining(", ", "(", ")"));
    }

    /** A foreign key as {@code CREATE TABLE} and {@code ALTER TABLE ... ADD} take it. */
    public static String foreignKey(ForeignKey key) {
        return (key.name() == null ? "" : "CONSTRAINT " + name(key.name()) + " ")
                + "FOREIGN KEY"
                + names(key.columns())
                + " REFERENCES "
                + name(key.parent())
                + names(key.parentColumns())
                + rule("DELETE", key.onDelete())
                + rule("UPDATE", key.onUpdate());
    }

    private static String names(List<String> names) {
        return names.isEmpty()
                ? ""
                : names.stream().map(MySqlText::name).collect(joining(", ", " (", ")"));
    }

    private static String rule(String event, ForeignKey.Rule rule) {
        return rule == ForeignKey.Rule.RESTRICT
                ? ""
                : " ON " + event + " " + rule.name().replace('_', ' ');
    }

    /**
     * The statement that creates a table, under its qualified name, with all its keys and
     * partitions.
     */
    public static String createTable(TableDefinition table) {
        List<String> elements = new ArrayList<>();
        table.columns().forEach(column -> elements.add(column(column)));
        if (!table.primaryKey().isEmpty()) {
            elements.add(primaryKey(table));
        }
        table.indexes().forEach(index -> elements.add(index(index)));
        table.foreignKeys().forEach(key -> elements.add(foreignKey(key)));
        return "CREATE TABLE "
                + name(table.id())
                + " (\n  "
                + String.join(",\n  ", elements)
                + "\n)"
                + charset(table.charset(), table.collation())
                + (table.partitioning() == null ? "" : "\n" + table.partitioning());
    }

    /** The {@code CHARACTER SET} and {@code COLLATE} of a column or table, each after a space. */
    public static String charset(@Nullable String charset, @Nullable String collation) {
        String sql =
                charset == null
                        ? ""
                        : " CHARACTER SET " + checked(WORD, charset, "a character set");
        if (Charsets.ANY_BIN.equals(collation)) {
            return sql + " BINARY";
        }
        return collation == null
                ? sql
                : sql + " COLLATE " + checked(WORD, collation, "a collation");
    }

    private static String checked(Pattern form, String text, String what) {
        checkArgument(
                form.matcher(text).matches(),
                "A definition holds text that should be %s and is not",
                what);
        return text;
    }
}
