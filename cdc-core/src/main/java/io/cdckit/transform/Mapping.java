package io.cdckit.transform;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Primitives;
import io.cdckit.ddl.DdlSession;
import io.cdckit.ddl.Definitions;
import io.cdckit.format.internal.JavaValues;
import io.cdckit.format.internal.JavaValues.Converter;
import io.cdckit.format.internal.JavaValues.DoesNotFit;
import io.cdckit.format.internal.ModelValues;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.transform.TransformBuilder.ValueMapper;
import java.io.Serializable;
import java.util.List;

/** A user's function on values, with the class it takes and the column type it gives. */
record Mapping<T>(Class<T> from, ColumnType type, ValueMapper<T> mapper) implements Serializable {

    static <T> Mapping<T> of(Class<T> from, String type, ValueMapper<T> mapper) {
        List<Column> columns = List.of();
        try {
            String table = "CREATE TABLE t (c " + type + ") CHARACTER SET utf8mb4";
            columns = Definitions.parse(table, DdlSession.of("d")).columns();
        } catch (IllegalArgumentException e) {
            // The message would describe a table that the user never wrote.
        }
        if (columns.size() != 1) {
            throw new IllegalArgumentException(
                    "'%s' is not a MySQL type. Write it in full, as in DECIMAL(12,2) or VARCHAR(20)."
                            .formatted(type));
        }
        return new Mapping<>(Primitives.wrap(from), columns.get(0).type(), requireNonNull(mapper));
    }

    /**
     * @throws DoesNotFit if the function cannot take this type's values
     */
    Converter converter(ColumnType source) {
        Converter input =
                from == Object.class ? value -> value : JavaValues.find(source, from, null);
        if (input == null) {
            throw new DoesNotFit(
                    "The column is %s: let the function take %s."
                            .formatted(source.name(), source.kind().javaType().getSimpleName()));
        }
        return value -> {
            Object taken = input.convert(value);
            Object result = taken == null ? null : mapper.map(from.cast(taken));
            return result == null ? null : ModelValues.of(result, type);
        };
    }
}
