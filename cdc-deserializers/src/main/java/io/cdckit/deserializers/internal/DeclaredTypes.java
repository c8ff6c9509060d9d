package io.cdckit.deserializers.internal;

import static io.cdckit.model.ColumnType.UNSPECIFIED;

import io.cdckit.internal.MySqlSyntax;
import io.cdckit.model.ColumnType;
import io.cdckit.model.MySqlType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Reads a column's type as Debezium reports it: spelled as in the DDL, with no defaults filled in.
 * After a {@code MODIFY} that names no length, the length is still the old type's.
 */
public final class DeclaredTypes {
    static final String NAME = "__debezium.source.column.type";
    static final String LENGTH = "__debezium.source.column.length";
    static final String SCALE = "__debezium.source.column.scale";

    /** The most bits of precision that {@code FLOAT(p)} keeps in four bytes. */
    private static final int FLOAT_BITS = 24;

    static final String CHARSET = "io.cdckit.charset";

    private DeclaredTypes() {}

    /** The type in a field's parameters, which are there if types are propagated. */
    public static @Nullable ColumnType of(Schema field) {
        Map<String, String> parameters = field.parameters();
        String name = parameters == null ? null : parameters.get(NAME);
        if (parameters == null || name == null) {
            return null;
        }
        ColumnType type = of(name, number(parameters.get(LENGTH)), number(parameters.get(SCALE)));
        if (type == null) {
            return null;
        }
        String labels = parameters.get(Labels.PARAMETER);
        return type.withCharset(parameters.get(CHARSET), null)
                .withLabels(labels == null ? List.of() : new Labels(labels).all());
    }

    private static int number(@Nullable String text) {
        return text == null ? UNSPECIFIED : Integer.parseInt(text);
    }

    /** The type, or null if its name is not MySQL's. */
    public static @Nullable ColumnType of(String typeName, int length, int scale) {
        List<String> words = List.of(typeName.toUpperCase(Locale.ROOT).split(" ", 0));
        MySqlType name =
                MySqlSyntax.type(String.join(" ", words.subList(0, MySqlSyntax.typeWords(words))));
        if (name == null) {
            return null;
        }
        boolean unsigned = words.contains("UNSIGNED") || words.contains("ZEROFILL");
        return switch (name) {
            case TIME, DATETIME, TIMESTAMP ->
                    ColumnType.of(
                            name, UNSPECIFIED, length > 6 ? UNSPECIFIED : Math.max(0, length));
            case ENUM, SET, YEAR -> ColumnType.of(name);
            case BIT, CHAR, BINARY -> ColumnType.of(name, length < 0 ? 1 : length, UNSPECIFIED);
            case DECIMAL -> ColumnType.of(name, length, Math.max(0, scale)).withUnsigned(unsigned);
            case FLOAT ->
                    (scale >= 0
                                    ? ColumnType.of(name, length, scale)
                                    : ColumnType.of(length > FLOAT_BITS ? MySqlType.DOUBLE : name))
                            .withUnsigned(unsigned);
            default ->
                    ColumnType.of(name, words.get(0).startsWith("BOOL") ? 1 : length, scale)
                            .withUnsigned(unsigned);
        };
    }
}
