package io.cdckit.format;

import io.cdckit.format.FieldBinding.Target;
import io.cdckit.format.internal.JavaValues;
import io.cdckit.format.internal.JavaValues.Converter;
import io.cdckit.format.internal.JavaValues.DoesNotFit;
import io.cdckit.model.ColumnType;
import io.cdckit.model.Geometry;
import io.cdckit.model.MySqlType;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.ValueKind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.BooleanType;
import org.apache.flink.table.types.logical.DateType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.DoubleType;
import org.apache.flink.table.types.logical.FloatType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.TimestampType;
import org.apache.flink.table.types.logical.VarBinaryType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/** MySQL's types and values in the terms of Flink's Table API. */
final class RowDataValues {
    private static final int UNSIGNED_LONG_DIGITS = 20;
    private static final int MICROSECOND_DIGITS = 6;

    private RowDataValues() {}

    /** Only the key is {@code NOT NULL}: elsewhere an invalid date reads as null. */
    static RowType rowType(TableDefinition table) {
        return new RowType(
                false,
                table.columns().stream()
                        .map(
                                column ->
                                        new RowType.RowField(
                                                column.name(),
                                                typeOf(column.type())
                                                        .copy(
                                                                !table.primaryKey()
                                                                        .contains(column.name()))))
                        .toList());
    }

    private static LogicalType typeOf(ColumnType type) {
        int digits = type.scale() < 0 ? MICROSECOND_DIGITS : type.scale();
        LogicalType text = new VarCharType(VarCharType.MAX_LENGTH);
        return switch (type.kind()) {
            case INT -> new IntType();
            case LONG -> new BigIntType();
            case BIG_INTEGER -> new DecimalType(UNSIGNED_LONG_DIGITS, 0);
            case DECIMAL ->
                    type.length() < 1 || type.length() > DecimalType.MAX_PRECISION
                            ? text
                            : new DecimalType(type.length(), Math.max(0, type.scale()));
            case FLOAT -> new FloatType();
            case DOUBLE -> new DoubleType();
            case BOOLEAN -> new BooleanType();
            case DATE -> new DateType();
            case DATETIME -> new TimestampType(digits);
            case TIMESTAMP -> new LocalZonedTimestampType(digits);
            case TIME, TEXT, JSON -> text;
            case BYTES, GEOMETRY -> new VarBinaryType(VarBinaryType.MAX_LENGTH);
        };
    }

    static Target target(RowType.RowField field, @Nullable ZoneId zone) {
        LogicalType type = field.getType();
        return new Target(
                field.getName(),
                List.of(field.getName()),
                field.getName() + " (" + type.asSummaryString() + ")",
                type.isNullable() ? null : "Drop its NOT NULL.",
                from -> new Conversion(from, zone).to(type));
    }

    private record Conversion(ColumnType from, @Nullable ZoneId zone) {

        Converter to(LogicalType type) {
            return switch (type.getTypeRoot()) {
                case BOOLEAN -> as(Boolean.class);
                case TINYINT -> as(Byte.class);
                case SMALLINT -> as(Short.class);
                case INTEGER -> as(Integer.class);
                case BIGINT -> as(Long.class);
                case FLOAT -> as(Float.class);
                case DOUBLE -> as(Double.class);
                case DECIMAL ->
                        via(BigDecimal.class, number -> decimal(number, (DecimalType) type));
                case CHAR, VARCHAR -> via(String.class, StringData::fromString);
                case BINARY, VARBINARY ->
                        from.kind() == ValueKind.GEOMETRY
                                ? via(Geometry.class, Geometry::toMySql)
                                : as(byte[].class);
                case DATE -> via(LocalDate.class, date -> (int) date.toEpochDay());
                case TIME_WITHOUT_TIME_ZONE -> via(LocalTime.class, RowDataValues::millisOfDay);
                case TIMESTAMP_WITHOUT_TIME_ZONE ->
                        timestamp(LocalDateTime.class, TimestampData::fromLocalDateTime, type);
                case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                        timestamp(Instant.class, TimestampData::fromInstant, type);
                default -> labels(type);
            };
        }

        private Converter as(Class<?> type) {
            Converter converter = JavaValues.find(from, type, zone);
            if (converter == null) {
                throw mismatch(JavaValues.find(from, type, ZoneOffset.UTC) != null);
            }
            return converter;
        }

        private DoesNotFit mismatch(boolean needsZone) {
            return new DoesNotFit(
                    "The column is %s: use %s%s."
                            .formatted(
                                    from.name(),
                                    typeOf(from).asSummaryString(),
                                    needsZone ? ", or give the format a zone(...)" : ""));
        }

        private <V> Converter via(Class<V> type, Function<V, Object> finish) {
            Converter first = as(type);
            if (JavaValues.isIdentity(first)) {
                return value -> finish.apply(type.cast(value));
            }
            return value -> {
                Object between = first.convert(value);
                return between == null ? null : finish.apply(type.cast(between));
            };
        }

        private <V> Converter timestamp(
                Class<V> type, Function<V, TimestampData> wrap, LogicalType to) {
            long unit = (long) Math.pow(10, 9 - LogicalTypeChecks.getPrecision(to));
            return via(
                    type,
                    value -> {
                        TimestampData data = wrap.apply(value);
                        long nanos = Math.floorMod(data.getMillisecond(), 1000) * 1_000_000L;
                        if ((nanos + data.getNanoOfMillisecond()) % unit != 0) {
                            throw new DoesNotFit("The value has more digits: use precision 6.");
                        }
                        return data;
                    });
        }

        private Converter labels(LogicalType type) {
            if (from.name() != MySqlType.SET
                    || !(type instanceof ArrayType array)
                    || !array.getElementType().is(LogicalTypeFamily.CHARACTER_STRING)) {
                throw mismatch(false);
            }
            return value ->
                    new GenericArrayData(
                            JavaValues.labels((String) value).stream()
                                    .map(StringData::fromString)
                                    .toArray());
        }
    }

    private static DecimalData decimal(BigDecimal number, DecimalType type) {
        boolean rounds =
                number.scale() > type.getScale()
                        && number.stripTrailingZeros().scale() > type.getScale();
        DecimalData data =
                rounds
                        ? null
                        : DecimalData.fromBigDecimal(number, type.getPrecision(), type.getScale());
        if (data == null) {
            throw new DoesNotFit("The value has more digits: widen the type, or use STRING.");
        }
        return data;
    }

    private static int millisOfDay(LocalTime time) {
        if (time.getNano() % 1_000_000 != 0) {
            throw new DoesNotFit("Flink's TIME holds no microseconds: use STRING.");
        }
        return (int) (time.toNanoOfDay() / 1_000_000);
    }
}
