package io.cdckit.deserializers;

import io.cdckit.deserializers.internal.DeclaredTypes;
import io.cdckit.deserializers.internal.MendingConverter;
import io.cdckit.deserializers.internal.PackedDates;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.Geometry;
import io.cdckit.model.MySqlType;
import java.math.BigDecimal;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Field;
import org.jspecify.annotations.Nullable;

/**
 * A Connect field as a column, with the step from the field's values to the model's.
 *
 * @param convert absent where the values are the model's already
 * @param unreadable the object that stands for a value the connector could not read, if any does
 */
record FieldReader(
        Column column, @Nullable UnaryOperator<Object> convert, @Nullable Object unreadable) {

    static FieldReader of(Field field, boolean inKey) {
        ColumnType declared = DeclaredTypes.of(field.schema());
        if (declared == null || !MendingConverter.wrote(field.schema())) {
            return StockFields.reader(field, declared);
        }
        return new FieldReader(
                Column.of(field.name(), declared, !inKey),
                mended(declared),
                MendingConverter.unreadable(field.schema()));
    }

    /** Undoes the encodings of {@link MendingConverter}. */
    private static @Nullable UnaryOperator<Object> mended(ColumnType type) {
        if (type.name() == MySqlType.BIT) {
            return value -> Values.integer(type.kind(), (Long) value);
        }
        return switch (type.kind()) {
            case BIG_INTEGER -> value -> ((BigDecimal) value).toBigInteger();
            case DATE -> value -> PackedDates.date((Long) value);
            case DATETIME -> value -> PackedDates.dateTime((Long) value);
            case TIMESTAMP -> value -> Values.timestamp((Long) value);
            case TIME -> value -> Values.time((Long) value);
            case BYTES -> Values::bytes;
            case GEOMETRY -> value -> Geometry.fromMySql(Values.bytes(value));
            default -> null;
        };
    }
}
