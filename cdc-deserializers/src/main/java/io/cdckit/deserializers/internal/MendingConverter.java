package io.cdckit.deserializers.internal;

import static io.cdckit.model.ColumnType.UNSPECIFIED;
import static java.util.Objects.requireNonNullElse;

import io.cdckit.internal.BinaryJson;
import io.cdckit.internal.MySqlCharsets;
import io.cdckit.model.ColumnType;
import io.cdckit.model.MySqlType;
import io.cdckit.model.ValueKind;
import io.debezium.connector.mysql.antlr.MySqlAntlrDdlParser;
import io.debezium.relational.Column;
import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.RelationalColumn;
import java.lang.reflect.Field;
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
import java.util.Map;
import java.util.Properties;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Takes every value from the binlog client or from {@link SnapshotDriver} before Debezium's own
 * converters can change it, whatever its handling modes are.
 *
 * <p>Dates travel as {@link PackedDates}, {@code TIME} and {@code TIMESTAMP} as microseconds,
 * {@code BIT} as 64 bits, geometry as MySQL stores it, and all else as the model's own value. Every
 * field is optional and has no default, since Debezium misses a {@code MODIFY} that starts to allow
 * NULL without the word.
 */
public final class MendingConverter implements CustomConverter<SchemaBuilder, RelationalColumn> {
    /** The name under which Debezium is told of the converter, and the prefix of its properties. */
    public static final String NAME = "cdckit";

    private static final String MARK = "io.cdckit.mended";
    private static final int ZERO_YEAR_IN_BINLOG = 1900;

    /**
     * Instances that stand, by identity, for a value that could not be read. If a converter throws,
     * Debezium logs the whole row and goes on with NULL.
     */
    private static final Map<Schema.Type, Object> UNREADABLE =
            Map.of(
                    Schema.Type.INT32, Integer.MIN_VALUE,
                    Schema.Type.INT64, Long.MIN_VALUE,
                    Schema.Type.FLOAT32, Float.NaN,
                    Schema.Type.FLOAT64, Double.NaN,
                    Schema.Type.STRING, String.valueOf(new char[] {'?', '?'}),
                    Schema.Type.BYTES, ByteBuffer.allocate(0));

    private static final BigDecimal UNREADABLE_DECIMAL = new BigDecimal(Long.MIN_VALUE);

    private IdleRest rest = IdleRest.named(new Properties());

    private record Mend(SchemaBuilder schema, UnaryOperator<Object> convert) {
        Mend(Schema.Type type, UnaryOperator<Object> convert) {
            this(SchemaBuilder.type(type), convert);
        }
    }

    /** Whether this converter wrote the field. */
    public static boolean wrote(Schema field) {
        return field.parameters() != null && field.parameters().containsKey(MARK);
    }

    /** The very object that a field of this converter holds in place of an unreadable value. */
    public static @Nullable Object unreadable(Schema field) {
        return Decimal.LOGICAL_NAME.equals(field.name())
                ? UNREADABLE_DECIMAL
                : UNREADABLE.get(field.type());
    }

    @Override
    public void configure(Properties properties) {
        rest = IdleRest.named(properties);
    }

    @Override
    public void converterFor(
            RelationalColumn view, ConverterRegistration<SchemaBuilder> registration) {
        Column column = behind(view);
        int scale = column.scale().orElse(UNSPECIFIED);
        ColumnType type = DeclaredTypes.of(column.typeName(), column.length(), scale);
        if (type == null) {
            return;
        }
        Mend mend = mend(type, column);
        Object unreadable = unreadable(mend.schema());
        // The binlog client gives null for a zero date. Here it can hardly be anything else.
        boolean dated = type.kind() == ValueKind.DATE || type.kind() == ValueKind.DATETIME;
        boolean zeroByDefault = column.defaultValueExpression().orElse("").startsWith("0000");
        Object forNull = dated && zeroByDefault && !column.isOptional() ? 0L : null;
        registration.register(
                mend.schema()
                        .optional()
                        .parameter(MARK, "true")
                        .parameter(DeclaredTypes.NAME, column.typeName())
                        .parameter(DeclaredTypes.LENGTH, Integer.toString(column.length()))
                        .parameter(DeclaredTypes.SCALE, Integer.toString(scale)),
                new Converter() {
                    /** Debezium first passes the column's default. */
                    private boolean expectsDefault =
                            view.hasDefaultValue() && view.defaultValue() != null;

                    @Override
                    public @Nullable Object convert(@Nullable Object value) {
                        if (expectsDefault) {
                            expectsDefault = false;
                            return null;
                        }
                        rest.stir();
                        try {
                            return value == null ? forNull : mend.convert().apply(value);
                        } catch (RuntimeException e) {
                            return unreadable;
                        }
                    }
                });
    }

    /** Debezium 1.9 shows a converter no character set and no labels, but its view holds them. */
    private static Column behind(RelationalColumn view) {
        try {
            Field field = view.getClass().getDeclaredField("val$column");
            field.setAccessible(true);
            return (Column) field.get(view);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(
                    "ConnectorDefaults needs the Debezium 1.9 of Flink CDC 3.6", e);
        }
    }

    private static Mend mend(ColumnType type, Column column) {
        if (type.name() == MySqlType.BIT) {
            return new Mend(Schema.Type.INT64, MendingConverter::bits);
        }
        if (type.name() == MySqlType.YEAR) {
            return new Mend(Schema.Type.INT32, MendingConverter::year);
        }
        return switch (type.kind()) {
            case INT, BOOLEAN -> {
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
            case DECIMAL -> new Mend(Decimal.builder(type.scale()), BigDecimal.class::cast);
            case FLOAT -> new Mend(Schema.Type.FLOAT32, value -> ((Number) value).floatValue());
            case DOUBLE -> new Mend(Schema.Type.FLOAT64, value -> ((Number) value).doubleValue());
            case DATE -> new Mend(Schema.Type.INT64, value -> PackedDates.pack((LocalDate) value));
            case DATETIME -> new Mend(Schema.Type.INT64, MendingConverter::dateTime);
            case TIMESTAMP -> new Mend(Schema.Type.INT64, MendingConverter::timestamp);
            case TIME -> new Mend(Schema.Type.INT64, MendingConverter::time);
            case TEXT -> text(type.name(), column);
            case JSON -> string(BinaryJson::toText);
            case BYTES, GEOMETRY -> {
                int padded = type.name() == MySqlType.BINARY ? type.length() : 0;
                yield new Mend(Schema.Type.BYTES, value -> bytes((byte[]) value, padded));
            }
        };
    }

    private static Mend text(MySqlType name, Column column) {
        String charset = requireNonNullElse(column.charsetName(), "utf8mb4");
        Mend mend;
        if (name == MySqlType.ENUM || name == MySqlType.SET) {
            String allowed =
                    String.join(
                            ",", MySqlAntlrDdlParser.extractEnumAndSetOptions(column.enumValues()));
            Labels labels = new Labels(allowed);
            mend =
                    new Mend(
                            Schema.Type.STRING,
                            name == MySqlType.ENUM ? labels::ofEnum : labels::ofSet);
            mend.schema().parameter(Labels.PARAMETER, allowed);
        } else {
            mend = string(MySqlCharsets.decoder(charset));
        }
        mend.schema().parameter(DeclaredTypes.CHARSET, charset);
        return mend;
    }

    /** The binlog has bytes, and the snapshot has text. */
    private static Mend string(MySqlCharsets.Decoder decoder) {
        return new Mend(
                Schema.Type.STRING,
                value ->
                        value instanceof byte[] bytes
                                ? decoder.decode(bytes, 0, bytes.length)
                                : (String) value);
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
