package io.cdckit.relay;

import static io.cdckit.relay.MessageParser.expect;
import static io.cdckit.relay.MessageParser.next;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.NumberInput;
import io.cdckit.format.internal.ModelValues;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.Geometry;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row as JSON has it. It waits for its definition, which comes later in the message. */
final class JsonImage {
    private static final int USUAL_COLUMNS = 16;

    private final List<String> names = new ArrayList<>(USUAL_COLUMNS);
    private final List<@Nullable Object> values = new ArrayList<>(USUAL_COLUMNS);

    /** Kept as text, which keeps the sign of zero and rounds a {@code FLOAT} only once. */
    private record Fraction(String text) {}

    /** An image does not fit its definition. The message says where. */
    static final class Misfit extends IOException {
        private static final long serialVersionUID = 1L;

        Misfit(String part, TableDefinition table) {
            super(" in " + part + " of " + table.id());
        }
    }

    private JsonImage() {}

    /** Reads the object, or the null, at which the parser stands. */
    static @Nullable JsonImage read(JsonParser in) throws IOException {
        if (in.currentToken() == JsonToken.VALUE_NULL) {
            return null;
        }
        expect(in.currentToken() == JsonToken.START_OBJECT);
        JsonImage image = new JsonImage();
        for (String name = next(in); name != null; name = next(in)) {
            image.names.add(name);
            image.values.add(value(in));
        }
        return image;
    }

    private static @Nullable Object value(JsonParser in) throws IOException {
        return switch (in.currentToken()) {
            case VALUE_NULL -> null;
            case VALUE_STRING -> in.getText();
            case VALUE_NUMBER_INT -> in.getNumberValue();
            case VALUE_NUMBER_FLOAT -> new Fraction(in.getText());
            case VALUE_TRUE, VALUE_FALSE -> in.getBooleanValue();
            default -> read(in);
        };
    }

    /** The row, with each value of its column's kind. */
    RowImage as(TableDefinition table) throws Misfit {
        List<Column> columns = table.columns();
        @Nullable Object[] row = new Object[columns.size()];
        for (int i = 0; i < row.length; i++) {
            Column column = columns.get(i);
            try {
                expect(column.name().equals(names.get(i)));
                Object value = values.get(i);
                row[i] = value == null ? null : typed(value, column.type());
            } catch (IOException | RuntimeException e) {
                throw new Misfit("column '" + column.name() + "'", table);
            }
        }
        if (names.size() > row.length) {
            throw new Misfit("a row", table);
        }
        return RowImage.wrap(table, row);
    }

    /** A value of another class than its column needs fails its cast. */
    private static Object typed(Object value, ColumnType type) throws IOException {
        return switch (type.kind()) {
            case INT -> (Integer) value;
            case LONG -> value instanceof Integer small ? Long.valueOf(small) : (Long) value;
            case BIG_INTEGER ->
                    value instanceof BigInteger
                            ? value
                            : BigInteger.valueOf(((Number) value).longValue());
            case DECIMAL -> new BigDecimal((String) value);
            case FLOAT -> NumberInput.parseFloat(digits(value), true);
            case DOUBLE -> NumberInput.parseDouble(digits(value), true);
            case BOOLEAN -> (Boolean) value;
            case DATE, DATETIME, TIMESTAMP, TIME -> ModelValues.of((String) value, type);
            case TEXT, JSON -> (String) value;
            case BYTES -> Base64.getDecoder().decode((String) value);
            case GEOMETRY -> ((JsonImage) value).geometry();
        };
    }

    private static String digits(Object value) {
        return value instanceof Fraction fraction ? fraction.text : value.toString();
    }

    private Geometry geometry() throws IOException {
        if (names.equals(List.of("srid", "wkb"))
                && values.get(0) instanceof Number srid
                && values.get(1) instanceof String wkb) {
            return Geometry.of(srid.longValue(), Base64.getDecoder().decode(wkb));
        }
        throw new IOException();
    }
}
