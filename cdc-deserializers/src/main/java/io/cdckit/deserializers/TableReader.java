package io.cdckit.deserializers;

import io.cdckit.format.ConversionException;
import io.cdckit.model.Column;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Reads the row images of one table, for as long as its Connect schema stays the same. */
final class TableReader {
    private record Slot(
            Field field, @Nullable UnaryOperator<Object> convert, @Nullable Object unreadable) {}

    private final TableDefinition definition;
    private final Slot[] slots;

    TableReader(TableId table, Schema row, @Nullable Schema key) {
        List<String> keyColumns = keyColumns(row, key);
        List<FieldReader> readers =
                row.fields().stream()
                        .map(field -> FieldReader.of(field, keyColumns.contains(field.name())))
                        .toList();
        definition =
                TableDefinition.builder(table)
                        .columns(readers.stream().map(FieldReader::column).toList())
                        .primaryKey(keyColumns)
                        .build();
        slots = new Slot[readers.size()];
        for (int i = 0; i < slots.length; i++) {
            FieldReader reader = readers.get(i);
            slots[i] =
                    new Slot(
                            withoutDefault(row.fields().get(i)),
                            reader.convert(),
                            reader.unreadable());
        }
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
        return new Field(field.name(), field.index(), Schema.OPTIONAL_STRING_SCHEMA);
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
        @Nullable Object[] values = new Object[slots.length];
        for (int i = 0; i < slots.length; i++) {
            Slot slot = slots[i];
            Object value = row.get(slot.field);
            if (value != null) {
                if (value == slot.unreadable) {
                    throw failure(i);
                } else if (slot.convert == null) {
                    values[i] = value;
                } else if (before != null
                        && converted != null
                        && value.equals(before.get(slot.field))) {
                    values[i] = converted.get(i);
                } else {
                    values[i] = convert(i, slot.convert, value);
                }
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
