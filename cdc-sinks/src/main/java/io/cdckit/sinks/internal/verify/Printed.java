package io.cdckit.sinks.internal.verify;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Streams;
import io.cdckit.format.internal.TextBuffer;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.MySqlType;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.sinks.internal.table.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compares values that two servers may print in two ways. */
final class Printed {
    private static final ObjectMapper JSON =
            new ObjectMapper(
                            JsonFactory.builder()
                                    .streamReadConstraints(
                                            StreamReadConstraints.builder()
                                                    .maxStringLength(Integer.MAX_VALUE)
                                                    .build())
                                    .build())
                    .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private Printed() {}

    static boolean same(@Nullable Object a, @Nullable Object b, ColumnType type) {
        return Objects.deepEquals(a, b)
                || Objects.deepEquals(canonical(a, type), canonical(b, type));
    }

    /** The model's value, or the text itself if it is no value of the type. */
    static @Nullable Object value(@Nullable Object printed, ColumnType type) {
        try {
            return printed == null ? null : Values.parse(printed, type);
        } catch (IllegalArgumentException e) {
            return printed;
        }
    }

    /** One form for all ways of printing a value. */
    static @Nullable Object canonical(@Nullable Object printed, ColumnType type) {
        if (printed instanceof String text && type.name() == MySqlType.JSON) {
            try {
                return canonical(JSON.readTree(text));
            } catch (JsonProcessingException e) {
                return text;
            }
        }
        return printed instanceof String text && type.name() == MySqlType.CHAR
                ? CharMatcher.is(' ').trimTrailingFrom(text)
                : value(printed, type);
    }

    private static String canonical(JsonNode node) {
        if (node.isObject()) {
            Map<String, String> members = new TreeMap<>();
            node.properties()
                    .forEach(
                            member ->
                                    members.put(
                                            TextBuffer.quote(member.getKey()),
                                            canonical(member.getValue())));
            return members.toString();
        }
        if (node.isArray()) {
            return Streams.stream(node)
                    .map(Printed::canonical)
                    .collect(Collectors.joining(",", "[", "]"));
        }
        return node.isNumber()
                ? node.decimalValue().stripTrailingZeros().toString()
                : node.toString();
    }

    /** The first values of a printed row, as a row of these columns. */
    static RowImage row(TableDefinition definition, @Nullable Object[] printed) {
        List<Column> columns = definition.columns();
        @Nullable Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = value(printed[i], columns.get(i).type());
        }
        return RowImage.wrap(definition, values);
    }

    /** A row as JSON. What is no value of its column is shown as text. */
    static String toJson(RowImage row) {
        List<Column> columns = new ArrayList<>(row.definition().columns());
        @Nullable Object[] values = new Object[row.size()];
        for (int i = 0; i < values.length; i++) {
            Object value = row.get(i);
            values[i] = value;
            if (value != null && !columns.get(i).type().kind().holds(value)) {
                columns.set(
                        i,
                        columns.get(i)
                                .withType(
                                        ColumnType.of(
                                                value instanceof byte[]
                                                        ? MySqlType.BLOB
                                                        : MySqlType.TEXT)));
                values[i] = value instanceof byte[] ? value : value.toString();
            }
        }
        return RowImage.wrap(row.definition().toBuilder().columns(columns).build(), values)
                .toJson();
    }
}
