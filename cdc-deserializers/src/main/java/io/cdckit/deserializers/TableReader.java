package io.cdckit.deserializers;

import io.cdckit.deserializers.internal.ColumnNames;
import io.cdckit.format.ConversionException;
import io.cdckit.model.Column;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Reads the row images of one table, for as long as its Connect schema stays the same. */
final class TableReader {
    /**
     * A field for each of the 4,096 columns that MySQL allows. They are shared, so that many tables
     * do not crowd the processor's cache.
     */
    private static final Field[] FIELDS =
            IntStream.range(0, 4096)
                    .mapToObj(i -> new Field("", i, Schema.OPTIONAL_STRING_SCHEMA))
                    .toArray(Field[]::new);

    /** A column whose values cannot just be taken as they are. */
    private record Slot(
            int index, @Nullable UnaryOperator<Object> convert, @Nullable Object unreadable) {}

    private final TableDefinition definition;
    private final int size;
    private final Slot[] slots;

    TableReader(TableId table, Schema row, @Nullable Schema key) {
        List<String> keyColumns = keyColumns(row, key);
        List<FieldReader> readers =
                row.fields().stream()
                        .map(field -> FieldReader.of(field, keyColumns.contains(field.name())))
                        .toList();
        definition =
                TableDefinition.builder(table)
                        .columns(
                                readers.stream()
                                        .map(FieldReader::column)
                                        .map(
                                                column ->
                                                        column.withName(
                                                                ColumnNames.inMySql(column.name())))
                                        .toList())
                        .primaryKey(ColumnNames.inMySql(keyColumns))
                        .build();
        size = readers.size();
        slots =
                IntStream.range(0, size)
                        .mapToObj(
                                i ->
                                        new Slot(
                                                i,
                                                readers.get(i).convert(),
                                                readers.get(i).unreadable()))
                        .filter(slot -> slot.convert != null || slot.unreadable != null)
                        .toArray(Slot[]::new);
    }

    /**
     * Debezium's column filters can leave part of the key out of the rows, which then have none.
     */
    private static List<String> keyColumns(Schema row, @Nullable Schema key) {
        List<String> names =
                key == null ? List.of() : key.fields().stream().map(Field::name).toList();
        return names.stream().allMatch(name -> row.field(name) != null) ? names : List.of();
    }

    /** A field that reads a struct by index, and never takes the column's default for NULL. */
    static Field withoutDefault(Field field) {
        return FIELDS[field.index()];
    }

    TableId table() {
        return definition.id();
    }

    /** Reads an image. A value that an update's before image shares is not converted again. */
    @Nullable RowImage read(
            @Nullable Struct row, @Nullable Struct before, @Nullable RowImage converted) {
        if (row == null) {
            return null;
        }
        @Nullable Object[] values = new Object[size];
        for (int i = 0; i < values.length; i++) {
            values[i] = row.get(FIELDS[i]);
        }
        for (Slot slot : slots) {
            int i = slot.index;
            Object value = values[i];
            if (value == null) {
                continue;
            }
            if (value == slot.unreadable) {
                throw failure(i);
            }
            if (slot.convert != null) {
                values[i] =
                        before != null
                                        && converted != null
                                        && RowImage.same(value, before.get(FIELDS[i]))
                                ? converted.get(i)
                                : convert(i, slot.convert, value);
            }
        }
        return RowImage.wrap(definition, values);
    }

    private Object convert(int index, UnaryOperator<Object> convert, Object value) {
        try {
            return convert.apply(value);
        } catch (RuntimeException e) {
            throw failure(index); // without the cause, whose message may quote the value
        }
    }

    private ConversionException failure(int index) {
        Column column = definition.columns().get(index);
        return new ConversionException(
                table(),
                column.name(),
                null,
                "the connector's value is no "
                        + column.type().name()
                        + ". Remove any Debezium converter of your own from the column. If there is none,"
                        + " the connector has lost track of the table's definition and needs a new snapshot.");
    }
}
