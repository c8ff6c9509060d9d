package io.cdckit.deserializers;

import static io.cdckit.model.ColumnType.UNSPECIFIED;
import static java.util.Objects.requireNonNullElse;

import io.cdckit.deserializers.internal.Labels;
import io.cdckit.internal.Days;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.Geometry;
import io.cdckit.model.MySqlType;
import io.cdckit.model.ValueKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Date;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Reads the fields that Debezium's own converters write, under any of its handling modes. A field
 * says how its values are encoded. Only where types are propagated does it say what the column is;
 * elsewhere the column gets a type that holds whatever the encoding can.
 */
final class StockFields {
    private static final String PRECISION = "connect.decimal.precision";

    /** A column type, and how to convert to it. */
    private record Reading(ColumnType type, @Nullable UnaryOperator<Object> convert) {
        Reading(MySqlType name, @Nullable UnaryOperator<Object> convert) {
            this(ColumnType.of(name), convert);
        }

        Reading as(@Nullable ColumnType declared) {
            if (declared == null) {
                return this;
            }
            if (declared.kind() == type.kind()) {
                return new Reading(declared, convert);
            }
            UnaryOperator<Object> retype = retype(type.kind(), declared);
            if (retype == null) {
                return this;
            }
            UnaryOperator<Object> first = convert;
            return new Reading(
                    declared, first == null ? retype : value -> retype.apply(first.apply(value)));
        }
    }

    private StockFields() {}

    static FieldReader reader(Field field, @Nullable ColumnType declared) {
        Reading reading = reading(field.schema()).as(declared);
        return new FieldReader(
                Column.of(field.name(), reading.type(), field.schema().isOptional()),
                reading.convert(),
                null);
    }

    private static Reading reading(Schema schema) {
        Map<String, String> parameters = requireNonNullElse(schema.parameters(), Map.of());
        return switch (requireNonNullElse(schema.name(), "")) {
            case "org.apache.kafka.connect.data.Decimal" -> decimal(parameters);
            case "io.debezium.time.Date" ->
                    new Reading(MySqlType.DATE, value -> Days.of((Integer) value));
            case "org.apache.kafka.connect.data.Date" ->
                    new Reading(
                            MySqlType.DATE, value -> Values.dateTime(micros(value)).toLocalDate());
            case "io.debezium.time.Timestamp" ->
                    new Reading(MySqlType.DATETIME, value -> Values.dateTime((Long) value * 1000));
            case "io.debezium.time.MicroTimestamp" ->
                    new Reading(
                            ColumnType.of(MySqlType.DATETIME, UNSPECIFIED, 6),
                            value -> Values.dateTime((Long) value));
            case "org.apache.kafka.connect.data.Timestamp" ->
                    new Reading(MySqlType.DATETIME, value -> Values.dateTime(micros(value)));
            case "io.debezium.time.ZonedTimestamp" ->
                    new Reading(MySqlType.TIMESTAMP, value -> Values.timestamp((String) value));
            case "io.debezium.time.Time" ->
                    new Reading(MySqlType.TIME, value -> Values.time((Integer) value * 1000L));
            case "io.debezium.time.MicroTime" ->
                    new Reading(MySqlType.TIME, value -> Values.time((Long) value));
            case "org.apache.kafka.connect.data.Time" ->
                    new Reading(MySqlType.TIME, value -> Values.time(micros(value)));
            // YEAR starts at 1901. The binlog client adds 1900 to the zero year too.
            case "io.debezium.time.Year" ->
                    new Reading(MySqlType.YEAR, value -> value.equals(1900) ? 0 : value);
            case "io.debezium.data.Json" ->
                    new Reading(MySqlType.JSON, value -> Values.spacedJson((String) value));
            case "io.debezium.data.Bits" ->
                    bits(Integer.parseInt(parameters.getOrDefault("length", "64")));
            case "io.debezium.data.Enum" -> labelled(MySqlType.ENUM, parameters);
            case "io.debezium.data.EnumSet" -> labelled(MySqlType.SET, parameters);
            case "io.debezium.data.geometry.Point" ->
                    new Reading(MySqlType.POINT, StockFields::geometry);
            case "io.debezium.data.geometry.Geometry" ->
                    new Reading(MySqlType.GEOMETRY, StockFields::geometry);
            default -> plain(schema.type());
        };
    }

    private static Reading plain(Schema.Type type) {
        return switch (type) {
            case INT8, INT16 ->
                    new Reading(MySqlType.SMALLINT, value -> ((Number) value).intValue());
            case INT32 -> new Reading(MySqlType.INT, null);
            case INT64 -> new Reading(MySqlType.BIGINT, null);
            case FLOAT32 -> new Reading(MySqlType.FLOAT, null);
            case FLOAT64 -> new Reading(MySqlType.DOUBLE, null);
            case BOOLEAN -> new Reading(ColumnType.of(MySqlType.BIT, 1, UNSPECIFIED), null);
            case STRING -> new Reading(MySqlType.LONGTEXT, null);
            case BYTES -> new Reading(MySqlType.LONGBLOB, Values::bytes);
            case ARRAY, MAP, STRUCT ->
                    new Reading(
                            MySqlType.LONGTEXT,
                            value -> {
                                throw new IllegalArgumentException(
                                        "A Debezium converter gave a value that MySQL has no type for");
                            });
        };
    }

    private static Reading decimal(Map<String, String> parameters) {
        int scale = Integer.parseInt(parameters.getOrDefault("scale", "0"));
        String precision = parameters.get(PRECISION);
        if (precision == null && scale == 0) {
            return new Reading(
                    ColumnType.of(MySqlType.BIGINT).withUnsigned(true),
                    value -> ((BigDecimal) value).toBigInteger());
        }
        return new Reading(
                ColumnType.of(
                        MySqlType.DECIMAL,
                        precision == null ? 65 : Integer.parseInt(precision),
                        scale),
                null);
    }

    private static Reading bits(int length) {
        ColumnType type = ColumnType.of(MySqlType.BIT, length, UNSPECIFIED);
        return new Reading(
                type,
                value -> {
                    byte[] littleEndian = Values.bytes(value);
                    long bits = 0;
                    for (int i = littleEndian.length - 1; i >= 0; i--) {
                        bits = bits << 8 | (littleEndian[i] & 0xFF);
                    }
                    return Values.integer(type.kind(), bits);
                });
    }

    private static Reading labelled(MySqlType name, Map<String, String> parameters) {
        Labels labels = new Labels(parameters.getOrDefault(Labels.PARAMETER, ""));
        return new Reading(
                ColumnType.of(name).withLabels(labels.all()), labels.mender(name == MySqlType.SET));
    }

    private static Object geometry(Object value) {
        Struct struct = (Struct) value;
        Integer srid = struct.getInt32("srid");
        return Geometry.of(srid == null ? 0 : srid, struct.getBytes("wkb"));
    }

    private static long micros(Object connectTime) {
        return ((Date) connectTime).getTime() * 1000;
    }

    /**
     * From an encoding that a handling mode chose to the declared type, or null to keep the
     * encoding: base64 and hexadecimal cannot be told apart, and a user's own converter means it.
     */
    private static @Nullable UnaryOperator<Object> retype(ValueKind from, ColumnType to) {
        boolean whole = from == ValueKind.INT || from == ValueKind.LONG;
        return switch (to.kind()) {
            case DECIMAL ->
                    from == ValueKind.TEXT || from == ValueKind.DOUBLE
                            ? value ->
                                    new BigDecimal(value.toString())
                                            .setScale(to.scale(), RoundingMode.HALF_EVEN)
                            : null;
            case FLOAT -> from == ValueKind.DOUBLE ? value -> ((Double) value).floatValue() : null;
            case LONG ->
                    from == ValueKind.INT ? value -> Integer.toUnsignedLong((Integer) value) : null;
            case BIG_INTEGER ->
                    whole ? value -> Values.integer(to.kind(), ((Number) value).longValue()) : null;
            case INT -> from == ValueKind.BOOLEAN ? value -> (Boolean) value ? 1 : 0 : null;
            default -> null;
        };
    }
}
