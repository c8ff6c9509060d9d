package io.cdckit.sinks.internal.replica;

import io.cdckit.model.Column;
import io.cdckit.model.ColumnDefault;
import io.cdckit.model.ColumnType;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.InvalidDate;
import io.cdckit.model.MySqlType;
import io.cdckit.model.SchemaChange;
import io.cdckit.sinks.internal.table.Values;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** The value that MySQL gives the existing rows in a column that is added. */
final class AddedValues {
    /** Stands for SQL's NULL. */
    static final Object NULL = new Object();

    /** Literals, and JSON made of literals: the usual defaults of TEXT and JSON columns. */
    private static final Pattern CONSTANT =
            Pattern.compile(
                    "(?i)(?:json_array|json_object|_\\w++(?= ?')|'(?:[^'\\\\]++|''|\\\\.)*+'|[-\\d.,()\\s]++)*+");

    private AddedValues() {}

    /** Whether adding the column as it is declared gives any MySQL server the same values. */
    static boolean followsFromDeclaration(Column column) {
        ColumnDefault value = column.defaultValue();
        if (column.autoIncrement()) {
            return false;
        }
        if (value == null) {
            return true;
        }
        return switch (value.kind()) {
            case NOW -> false;
            case EXPRESSION ->
                    CONSTANT.matcher(value.text()).matches()
                            && column.type().name() != MySqlType.TIMESTAMP;
            default -> !isInUnknownZone(column.type(), value);
        };
    }

    private static boolean isInUnknownZone(ColumnType type, ColumnDefault value) {
        return type.name() == MySqlType.TIMESTAMP
                && !value.text().endsWith("+00:00")
                && !value.text().startsWith("0000");
    }

    /** The value, or {@link #NULL}; empty if it differs from row to row or cannot be known. */
    static Optional<Object> of(Column column, DataChangeInfo change) {
        ColumnDefault value = column.defaultValue();
        ColumnType type = column.type();
        if (column.autoIncrement() || column.generatedAs() != null) {
            return Optional.empty();
        }
        if (value == null) {
            return column.nullable() ? Optional.of(NULL) : implicit(type);
        }
        try {
            return switch (value.kind()) {
                case NOW -> now(type, change);
                case EXPRESSION -> Optional.empty();
                case HEX ->
                        Optional.of(
                                        type.name() == MySqlType.BIT
                                                ? Values.parse(
                                                        new BigInteger("0" + value.text(), 16)
                                                                .toString(),
                                                        type)
                                                : HexFormat.of().parseHex(value.text()))
                                .filter(type.kind()::holds);
                case TEXT, NUMBER ->
                        isInUnknownZone(type, value)
                                ? Optional.empty()
                                : Optional.of(Values.parse(value.text(), type))
                                        .filter(type.kind()::holds);
            };
        } catch (IllegalArgumentException | DateTimeException e) {
            return Optional.empty();
        }
    }

    /** A statement's time is known only to the second. */
    private static Optional<Object> now(ColumnType type, DataChangeInfo change) {
        SchemaChange ddl = Objects.requireNonNull(change.schemaChange());
        String zone = ddl.timeZone();
        Optional<Instant> time =
                change.changeTime()
                        .filter(any -> type.scale() <= 0)
                        .map(exact -> exact.truncatedTo(ChronoUnit.SECONDS));
        return type.name() == MySqlType.TIMESTAMP
                ? time.map(instant -> instant)
                : time.map(
                        instant ->
                                zone == null
                                        ? null
                                        : LocalDateTime.ofInstant(instant, ZoneId.of(zone)));
    }

    private static Optional<Object> implicit(ColumnType type) {
        return switch (type.kind()) {
            case DATE, DATETIME, TIMESTAMP -> Optional.of(InvalidDate.ZERO);
            case TIME -> Optional.of(Duration.ZERO);
            case TEXT -> Optional.of(type.name() == MySqlType.ENUM ? type.labels().get(0) : "");
            case JSON -> Optional.of("null");
            case BYTES ->
                    Optional.of(
                            new byte
                                    [type.name() == MySqlType.BINARY
                                            ? Math.max(type.length(), 1)
                                            : 0]);
            case GEOMETRY -> Optional.empty();
            default -> Optional.of(Values.parse("0", type));
        };
    }
}
