package io.cdckit.deserializers.internal;

import static io.cdckit.model.ColumnType.UNSPECIFIED;

import io.cdckit.internal.BinaryJson;
import io.cdckit.model.ColumnType;
import io.cdckit.model.MySqlType;
import io.cdckit.model.ValueKind;
import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.RelationalColumn;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Year;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Properties;
import java.util.function.Function;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Takes numbers, times, JSON and bytes from the binlog client or from {@link SnapshotDriver} before
 * Debezium's converters can lose anything, whatever its handling modes are. Text, {@code ENUM},
 * {@code SET} and geometry stay Debezium's, since a converter is told no character set or labels.
 *
 * <p>Dates travel as {@link PackedDates}, {@code TIME} and {@code TIMESTAMP} as microseconds,
 * {@code BIT} as 64 bits, and all else as the model's own value.
 */
public final class MendingConverter implements CustomConverter<SchemaBuilder, RelationalColumn> {
    /** The parameter that marks a field as ours. Its value says whether the column allows NULL. */
    public static final String NULLABLE = "io.cdckit.nullable";

    private static final int ZERO_YEAR_IN_BINLOG = 1900;

    private record Mend(SchemaBuilder schema, Function<Object, Object> convert) {
        Mend(Schema.Type type, Function<Object, Object> convert) {
            this(SchemaBuilder.type(type), convert);
        }
    }

    @Override
    public void configure(Properties properties) {}

    @Override
    public void converterFor(
            RelationalColumn column, ConverterRegistration<SchemaBuilder> registration) {
        int length = column.length().orElse(UNSPECIFIED);
        int scale = column.scale().orElse(UNSPECIFIED);
        ColumnType type = DeclaredTypes.of(column.typeName(), length, scale);
        Mend mend = type == null ? null : mend(type);
        if (type == null || mend == null) {
            return;
        }
        // The connector turns a zero date into null. In a NOT NULL column it can be nothing else.
        boolean dated = type.kind() == ValueKind.DATE || type.kind() == ValueKind.DATETIME;
        Object forNull = dated && !column.isOptional() ? 0L : null;
        registration.register(
                mend.schema()
                        .optional()
                        .parameter(NULLABLE, Boolean.toString(column.isOptional()))
                        .parameter(DeclaredTypes.NAME, column.typeName())
                        .parameter(DeclaredTypes.LENGTH, Integer.toString(length))
                        .parameter(DeclaredTypes.SCALE, Integer.toString(scale)),
                new Converter() {
                    /** Debezium first passes the column's default. The field is to have none. */
                    private boolean expectsDefault =
                            column.hasDefaultValue() && column.defaultValue() != null;

                    @Override
                    public @Nullable Object convert(@Nullable Object value) {
                        if (expectsDefault) {
                            expectsDefault = false;
                            return null;
                        }
                        return value == null ? forNull : mend.convert().apply(value);
                    }
                });
    }

    private static @Nullable Mend mend(ColumnType type) {
        if (type.name() == MySqlType.BIT) {
            return new Mend(Schema.Type.INT64, MendingConverter::bits);
        }
        if (type.name() == MySqlType.YEAR) {
            return new Mend(Schema.Type.INT32, MendingConverter::year);
        }
        return switch (type.kind()) {
            case INT -> {
                int mask = type.unsigned() ? mask(type.name()) : -1;
                yield new Mend(Schema.Type.INT32, value -> ((Number) value).intValue() & mask);
            }
            case LONG -> {
                long mask = type.unsigned() ? 0xFFFF_FFFFL : -1;
                yield new Mend(Schema.Type.INT64, value -> ((Number) value).longValue() & mask);
            }
            // As a decimal, because the connector compares key values with its chunk bounds.
            case BIG_INTEGER ->
                    new Mend(Decimal.builder(0), value -> unsigned(((Number) value).longValue()));
            case DECIMAL ->
                    new Mend(
                            Decimal.builder(type.scale()),
                            value -> ((BigDecimal) value).setScale(type.scale()));
            case FLOAT -> new Mend(Schema.Type.FLOAT32, value -> ((Number) value).floatValue());
            case DOUBLE -> new Mend(Schema.Type.FLOAT64, value -> ((Number) value).doubleValue());
            case DATE -> new Mend(Schema.Type.INT64, value -> PackedDates.pack((LocalDate) value));
            case DATETIME -> new Mend(Schema.Type.INT64, MendingConverter::dateTime);
            case TIMESTAMP -> new Mend(Schema.Type.INT64, MendingConverter::timestamp);
            case TIME -> new Mend(Schema.Type.INT64, MendingConverter::time);
            case JSON ->
                    new Mend(
                            Schema.Type.STRING,
                            value ->
                                    value instanceof byte[] binary
                                            ? BinaryJson.toText(binary, 0, binary.length)
                                            : value);
            case BYTES -> {
                int padded = type.name() == MySqlType.BINARY ? type.length() : 0;
                yield new Mend(Schema.Type.BYTES, value -> bytes((byte[]) value, padded));
            }
            case BOOLEAN, TEXT, GEOMETRY -> null;
        };
    }

    private static int mask(MySqlType name) {
        return switch (name) {
            case TINYINT -> 0xFF;
            case SMALLINT -> 0xFFFF;
            default -> 0xFF_FFFF;
        };
    }

    private static BigDecimal unsigned(long bits) {
        return bits >= 0 ? BigDecimal.valueOf(bits) : new BigDecimal(Long.toUnsignedString(bits));
    }

    private static long bits(Object value) {
        if (value instanceof BitSet set) {
            return set.isEmpty() ? 0 : set.toLongArray()[0];
        }
        return ((Number) value).longValue();
    }

    private static int year(Object value) {
        if (value instanceof Year year) {
            return year.getValue() == ZERO_YEAR_IN_BINLOG ? 0 : year.getValue();
        }
        return ((Number) value).intValue();
    }

    /**
     * For a negative TIME with a fraction of zero, Debezium overflows the fraction and drops a
     * second.
     */
    private static long time(Object value) {
        long nanos = SnapshotRows.time((Duration) value).toNanos();
        return (nanos % 1000 == 0 ? nanos : nanos + Integer.MAX_VALUE - 1_000_000_000) / 1000;
    }

    private static long dateTime(Object value) {
        return value instanceof SnapshotRows.Packed packed
                ? packed.getTime()
                : PackedDates.pack((LocalDateTime) value);
    }

    private static long timestamp(Object value) {
        if (value instanceof ZonedDateTime time) {
            return ChronoUnit.MICROS.between(Instant.EPOCH, time.toInstant());
        }
        return ((BigDecimal) value).movePointRight(6).longValue();
    }

    /** The binlog drops a BINARY's padding. A buffer, unlike an array, makes equal keys equal. */
    private static ByteBuffer bytes(byte[] value, int padded) {
        return ByteBuffer.wrap(value.length < padded ? Arrays.copyOf(value, padded) : value);
    }
}
