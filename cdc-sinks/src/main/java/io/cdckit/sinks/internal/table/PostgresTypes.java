package io.cdckit.sinks.internal.table;

import static io.cdckit.model.ColumnType.UNSPECIFIED;

import io.cdckit.model.ColumnType;
import io.cdckit.model.MySqlType;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's type for each of MySQL's, and back. */
final class PostgresTypes {
    private static final Pattern LIMITS = Pattern.compile("\\((\\d+)(?:,(\\d+))?\\)");
    private static final int MICROS = 6;

    private PostgresTypes() {}

    /** The type as {@code format_type} prints it. */
    static String of(ColumnType type) {
        String digits = "(" + (type.scale() == UNSPECIFIED ? MICROS : type.scale()) + ")";
        return switch (type.kind()) {
            case INT ->
                    type.name() == MySqlType.TINYINT
                                    || type.name() == MySqlType.YEAR
                                    || (type.name() == MySqlType.SMALLINT && !type.unsigned())
                            ? "smallint"
                            : "integer";
            case LONG -> "bigint";
            case BIG_INTEGER -> "numeric(20,0)";
            case DECIMAL ->
                    type.length() == UNSPECIFIED
                            ? "numeric"
                            : "numeric(" + type.length() + "," + Widening.scale(type) + ")";
            case FLOAT -> "real";
            case DOUBLE -> "double precision";
            case BOOLEAN -> "boolean";
            case DATE -> "date";
            case DATETIME -> "timestamp" + digits + " without time zone";
            case TIMESTAMP -> "timestamp" + digits + " with time zone";
            case TIME -> "interval" + digits;
            case TEXT ->
                    (type.name() == MySqlType.CHAR || type.name() == MySqlType.VARCHAR)
                                    && type.length() > 0
                            ? "character varying(" + type.length() + ")"
                            : "text";
            case JSON -> "jsonb";
            case BYTES, GEOMETRY -> "bytea";
        };
    }

    /** The type without its limits. */
    static String unlimited(String type) {
        return LIMITS.matcher(type).replaceFirst("");
    }

    /** The MySQL type that holds the same values, if there is one. */
    static @Nullable ColumnType parse(String type) {
        Matcher limits = LIMITS.matcher(type);
        boolean limited = limits.find();
        int first = limited ? Integer.parseInt(limits.group(1)) : UNSPECIFIED;
        int digits = limited ? first : MICROS;
        return switch (unlimited(type)) {
            case "smallint" -> ColumnType.of(MySqlType.SMALLINT);
            case "integer" -> ColumnType.of(MySqlType.INT);
            case "bigint" -> ColumnType.of(MySqlType.BIGINT);
            case "numeric" ->
                    limited && limits.group(2) != null
                            ? ColumnType.of(
                                    MySqlType.DECIMAL, first, Integer.parseInt(limits.group(2)))
                            : null;
            case "real" -> ColumnType.of(MySqlType.FLOAT);
            case "double precision" -> ColumnType.of(MySqlType.DOUBLE);
            case "boolean" -> ColumnType.of(MySqlType.BIT, 1, UNSPECIFIED);
            case "date" -> ColumnType.of(MySqlType.DATE);
            case "timestamp without time zone" ->
                    ColumnType.of(MySqlType.DATETIME, UNSPECIFIED, digits);
            case "timestamp with time zone" ->
                    ColumnType.of(MySqlType.TIMESTAMP, UNSPECIFIED, digits);
            case "interval", "time without time zone" ->
                    ColumnType.of(MySqlType.TIME, UNSPECIFIED, digits);
            case "character" -> ColumnType.of(MySqlType.CHAR, first, UNSPECIFIED);
            case "character varying", "text" ->
                    limited
                            ? ColumnType.of(MySqlType.VARCHAR, first, UNSPECIFIED)
                            : ColumnType.of(MySqlType.LONGTEXT);
            case "json", "jsonb" -> ColumnType.of(MySqlType.JSON);
            case "bytea" -> ColumnType.of(MySqlType.LONGBLOB);
            default -> null;
        };
    }
}
