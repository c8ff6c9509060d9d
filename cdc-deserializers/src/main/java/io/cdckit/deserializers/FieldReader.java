package io.cdckit.deserializers;

import io.cdckit.deserializers.internal.DeclaredTypes;
import io.cdckit.deserializers.internal.MendingConverter;
import io.cdckit.deserializers.internal.PackedDates;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.MySqlType;
import java.math.BigDecimal;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Field;
import org.jspecify.annotations.Nullable;

/**
 * A Connect field as a column, with the step from the field's values to the model's.
 *
 * @param convert absent where the values are the model's already
 */
record FieldReader(Column column, @Nullable UnaryOperator<Object> convert) {

    static FieldReader of(Field field) {
        ColumnType declared = DeclaredTypes.of(field.schema());
        Map<String, String> parameters = field.schema().parameters();
        String nullable = parameters == null ? null : parameters.get(MendingConverter.NULLABLE);
        if (declared == null || nullable == null) {
            return StockFields.reader(field, declared);
        }
        return new FieldReader(
                Column.of(field.name(), declared, Boolean.parseBoolean(nullable)),
                mended(declared));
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
            default -> null;
        };
    }
}
