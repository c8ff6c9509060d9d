package io.cdckit.deserializers;

import static io.cdckit.model.ColumnType.UNSPECIFIED;

import com.fasterxml.jackson.databind.JsonNode;
import io.cdckit.ddl.DdlSession;
import io.cdckit.ddl.Definitions;
import io.cdckit.ddl.MySqlText;
import io.cdckit.deserializers.internal.ColumnNames;
import io.cdckit.deserializers.internal.DeclaredTypes;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.MySqlType;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.model.ValueKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Debezium's view of a table after a statement. It has columns and the primary key, and lacks
 * collations, indexes, foreign keys, partitions and expressions.
 *
 * @param previousId the table's name before a {@code RENAME TABLE}
 */
record ConnectorTable(TableId id, @Nullable TableId previousId, boolean created, JsonNode table) {
    private static final Pattern QUOTED_ID = Pattern.compile("(?s)\"(.*?)\"\\.\"(.*)\"");
    private static final DdlSession SESSION = DdlSession.of("any");

    /** What Debezium puts in place of {@code CURRENT_TIMESTAMP}. */
    private static final String NOW = "1970-01-01 00:00:00";

    /** Reads an entry of a history record's {@code tableChanges}; null if it is missing. */
    static @Nullable ConnectorTable of(JsonNode change) {
        TableId id = id(change.path("id"));
        return id == null
                ? null
                : new ConnectorTable(
                        id,
                        id(change.path("previousId")),
                        change.path("type").asText().equals("CREATE"),
                        change.path("table"));
    }

    private static @Nullable TableId id(JsonNode text) {
        Matcher parts = QUOTED_ID.matcher(text.asText());
        return parts.matches() ? new TableId(parts.group(1), parts.group(2)) : null;
    }

    /** The definition; null where Debezium's view makes none, as with a key on a column it lost. */
    @Nullable TableDefinition definition() {
        List<Column> columns = new ArrayList<>();
        try {
            table.path("columns").forEach(column -> columns.add(column(column)));
            return columns.isEmpty()
                    ? null
                    : TableDefinition.builder(id)
                            .columns(columns)
                            .primaryKey(
                                    ColumnNames.inMySql(texts(table.path("primaryKeyColumnNames"))))
                            .charset(charset(table.path("defaultCharsetName")), null)
                            .build();
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    /**
     * Whether this table has every column that the actions declare, and the last one they place
     * where they put it. Debezium loses columns when names swap, and when it reads a rename twice.
     */
    boolean agreesWith(List<SchemaAction> actions) {
        List<String> names = new ArrayList<>();
        table.path("columns").forEach(column -> names.add(fold(name(column))));
        boolean present = true;
        boolean placed = true;
        for (SchemaAction action : actions) {
            if (action instanceof SchemaAction.RenameColumn rename) {
                present &= names.contains(fold(rename.to()));
            } else if (action instanceof SchemaAction.AddColumn add) {
                present &= names.contains(fold(add.column().name()));
                placed =
                        add.placement() == null
                                ? placed
                                : isPlaced(names, add.column(), add.placement());
            } else if (action instanceof SchemaAction.ModifyColumn modify) {
                present &= names.contains(fold(modify.column().name()));
                placed =
                        modify.placement() == null
                                ? placed
                                : isPlaced(names, modify.column(), modify.placement());
            }
        }
        return present && placed;
    }

    private static boolean isPlaced(
            List<String> names, Column column, SchemaAction.Placement placement) {
        String after = placement.after();
        return names.indexOf(fold(column.name()))
                == (after == null ? 0 : names.indexOf(fold(after)) + 1);
    }

    private static String name(JsonNode column) {
        return ColumnNames.inMySql(column.path("name").asText());
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /**
     * Goes through the DDL parser, because Debezium keeps labels and defaults as they were typed.
     */
    private static Column column(JsonNode json) {
        String typeName = json.path("typeName").asText();
        ColumnType declared =
                DeclaredTypes.of(
                        typeName,
                        json.path("length").asInt(UNSPECIFIED),
                        json.path("scale").asInt(UNSPECIFIED));
        if (declared == null) {
            throw new IllegalArgumentException("Unknown type " + typeName);
        }
        boolean labelled = declared.name() == MySqlType.ENUM || declared.name() == MySqlType.SET;
        String sql =
                (labelled
                                ? declared.name()
                                        + "("
                                        + String.join(",", texts(json.path("enumValues")))
                                        + ")"
                                : MySqlText.type(declared))
                        + (typeName.contains("ZEROFILL") ? " ZEROFILL" : "")
                        + MySqlText.charset(
                                declared.kind() == ValueKind.TEXT
                                        ? charset(json.path("charsetName"))
                                        : null,
                                null)
                        + (json.path("optional").asBoolean() ? " NULL" : " NOT NULL")
                        + (json.path("autoIncremented").asBoolean() && isInteger(declared)
                                ? " AUTO_INCREMENT"
                                : "")
                        + defaultClause(json.path("defaultValueExpression"), declared);
        Column column =
                Definitions.parse("CREATE TABLE t (c " + sql + ")", SESSION).columns().get(0);
        return column.withName(name(json))
                .withType(column.type().withCharset(column.type().charset(), null));
    }

    /** Debezium also calls a column with {@code ON UPDATE} auto-incremented. */
    private static boolean isInteger(ColumnType type) {
        return type.kind() == ValueKind.INT
                || type.kind() == ValueKind.LONG
                || type.kind() == ValueKind.BIG_INTEGER;
    }

    private static String defaultClause(JsonNode expression, ColumnType type) {
        if (!expression.isTextual()) {
            return "";
        }
        String text = expression.asText();
        if (text.equals(NOW)
                && (type.kind() == ValueKind.DATETIME || type.kind() == ValueKind.TIMESTAMP)) {
            return " DEFAULT CURRENT_TIMESTAMP";
        }
        if (type.kind() != ValueKind.TEXT
                && (text.equalsIgnoreCase("TRUE") || text.equalsIgnoreCase("FALSE"))) {
            return " DEFAULT " + text;
        }
        if (type.name() == MySqlType.BIT) {
            return text.matches("[01]+")
                    ? " DEFAULT b'" + text + "'"
                    : text.matches("\\d+") ? " DEFAULT " + text : "";
        }
        // The quotes are gone and the escapes are not. A lone quote was inside double quotes.
        boolean singleQuoted =
                text.replace("\\\\", "").replace("\\'", "").replace("''", "").indexOf('\'') < 0;
        return singleQuoted ? " DEFAULT '" + text + "'" : " DEFAULT \"" + text + "\"";
    }

    private static @Nullable String charset(JsonNode name) {
        return !name.isTextual()
                ? null
                : name.asText().equalsIgnoreCase("utf8") ? "utf8mb3" : name.asText();
    }

    private static List<String> texts(JsonNode array) {
        List<String> texts = new ArrayList<>();
        array.forEach(element -> texts.add(element.asText()));
        return texts;
    }
}
