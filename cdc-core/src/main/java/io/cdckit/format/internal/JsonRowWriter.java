package io.cdckit.format.internal;

import io.cdckit.format.ConversionException;
import io.cdckit.format.internal.JavaValues.DoesNotFit;
import io.cdckit.internal.SharedCache;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.Geometry;
import io.cdckit.model.InvalidDate;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.model.ValueKind;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes the rows of one definition as JSON objects. Immutable. */
public final class JsonRowWriter {
    private static final SharedCache<TableDefinition, JsonRowWriter> STANDARD = new SharedCache<>();
    private static final char[] NULL = "null".toCharArray();

    private final TableId table;
    private final Field[] fields;
    private final Field[] key;
    private final ZoneId zone;
    private final boolean invalidDatesAsNull;

    /** Writes a column's values in a way of its own. It is never given a null. */
    public interface ValueWriter {
        /** Appends one JSON value. */
        void write(TextBuffer out, Object value);
    }

    /** A column, with its name encoded as the first member of an object and as a later one. */
    private record Field(
            int index,
            String name,
            char[] first,
            char[] later,
            ValueKind kind,
            ColumnType type,
            @Nullable ValueWriter special) {}

    /**
     * @param zone the zone that a {@code TIMESTAMP} is shown in
     * @param special gives the writer for a column, or null for the standard one
     */
    public JsonRowWriter(
            TableDefinition definition,
            ZoneId zone,
            boolean invalidDatesAsNull,
            Function<Column, @Nullable ValueWriter> special) {
        table = definition.id();
        this.zone = zone;
        this.invalidDatesAsNull = invalidDatesAsNull;
        List<Column> columns = definition.columns();
        fields = new Field[columns.size()];
        for (int i = 0; i < fields.length; i++) {
            String name = TextBuffer.quote(columns.get(i).name()) + ":";
            ColumnType type = columns.get(i).type();
            fields[i] =
                    new Field(
                            i,
                            columns.get(i).name(),
                            ("{" + name).toCharArray(),
                            ("," + name).toCharArray(),
                            type.kind(),
                            type,
                            special.apply(columns.get(i)));
        }
        key =
                definition.primaryKey().stream()
                        .map(name -> fields[definition.indexOf(name)])
                        .toArray(Field[]::new);
    }

    /** The shared writer of standard values, with each {@code TIMESTAMP} in UTC. */
    public static JsonRowWriter standard(TableDefinition definition) {
        return STANDARD.get(
                definition, d -> new JsonRowWriter(d, ZoneOffset.UTC, false, column -> null));
    }

    /** The row with standard values. */
    public static String toJson(RowImage row) {
        TextBuffer out = new TextBuffer(32 + 32 * row.size());
        standard(row.definition()).write(out, row);
        return out.toString();
    }

    /** Appends the row. */
    public void write(TextBuffer out, RowImage row) {
        write(out, row, fields);
    }

    /** Appends the primary key's columns in key order, or {@code null} for a keyless table. */
    public void writeKey(TextBuffer out, RowImage row) {
        if (key.length == 0) {
            out.raw(NULL);
        } else {
            write(out, row, key);
        }
    }

    private void write(TextBuffer out, RowImage row, Field[] members) {
        for (int i = 0; i < members.length; i++) {
            Field field = members[i];
            writeValue(out.raw(i == 0 ? field.first : field.later), field, row.get(field.index));
        }
        close(out, members.length > 0);
    }

    /**
     * Appends two rows with some text between them. Columns that are equal in both are printed
     * once, and copied.
     *
     * @param offsets scratch space, longer than a row
     */
    public void writeBoth(
            TextBuffer out, RowImage before, char[] between, RowImage after, int[] offsets) {
        for (int i = 0; i < fields.length; i++) {
            offsets[i] = out.size();
            writeMember(out, i, before);
        }
        offsets[fields.length] = out.size();
        close(out, fields.length > 0);
        out.raw(between);
        int copied = 0;
        for (int i = 0; i < fields.length; i++) {
            if (!Objects.equals(before.get(i), after.get(i))) {
                writeMember(out.repeat(offsets[copied], offsets[i]), i, after);
                copied = i + 1;
            }
        }
        close(out.repeat(offsets[copied], offsets[fields.length]), fields.length > 0);
    }

    private void writeMember(TextBuffer out, int index, RowImage row) {
        Field field = fields[index];
        writeValue(out.raw(index == 0 ? field.first : field.later), field, row.get(index));
    }

    /** Appends those columns of the row whose values differ in another row of this definition. */
    public void writeDiffering(TextBuffer out, RowImage row, RowImage other) {
        boolean any = false;
        for (Field field : fields) {
            Object value = row.get(field.index);
            if (!Objects.deepEquals(value, other.get(field.index))) {
                writeValue(out.raw(any ? field.later : field.first), field, value);
                any = true;
            }
        }
        close(out, any);
    }

    private static void close(TextBuffer out, boolean opened) {
        if (!opened) {
            out.raw('{');
        }
        out.raw('}');
    }

    private void writeValue(TextBuffer out, Field field, @Nullable Object value) {
        ValueWriter special = field.special;
        if (value == null || (invalidDatesAsNull && value instanceof InvalidDate)) {
            out.raw(NULL);
        } else if (special != null) {
            try {
                special.write(out, value);
            } catch (DoesNotFit e) {
                throw new ConversionException(
                        table, field.name, null, "it does not fit a message. " + e.getMessage());
            }
        } else if (value instanceof String text && field.kind == ValueKind.TEXT) {
            out.quoted(text);
        } else if (value instanceof Integer number) {
            out.number(number);
        } else if (value instanceof Long number) {
            out.number(number);
        } else if (value instanceof BigDecimal number) {
            out.raw('"').decimal(number).raw('"');
        } else if (value instanceof LocalDateTime time) {
            out.raw('"').dateTime(time, ' ', field.type.scale()).raw('"');
        } else if (value instanceof Instant time) {
            out.raw('"').timestamp(time, zone, 'T', field.type.scale()).raw('"');
        } else if (value instanceof LocalDate date) {
            out.raw('"').date(date).raw('"');
        } else if (value instanceof Double number && Double.isFinite(number)) {
            out.floating(number);
        } else {
            writeRare(out, field.type, value);
        }
    }

    private void writeRare(TextBuffer out, ColumnType type, Object value) {
        if (value instanceof String json) {
            // MySQL stores an empty document for an implicit default, and prints it as null.
            out.raw(json.isEmpty() ? "null" : json);
        } else if (value instanceof Double || value instanceof Float) {
            String text = ValueText.shortest((Number) value);
            if (Double.isFinite(((Number) value).doubleValue())) {
                out.raw(text);
            } else {
                out.quoted(text);
            }
        } else if (value instanceof byte[] bytes) {
            out.base64(bytes);
        } else if (value instanceof Geometry geometry) {
            out.raw("{\"srid\":").number(geometry.srid());
            out.raw(",\"wkb\":").base64(geometry.wkb()).raw('}');
        } else if (value instanceof Duration || value instanceof InvalidDate) {
            ValueText.append(out.raw('"'), value, type, zone).raw('"');
        } else {
            out.raw(value.toString());
        }
    }
}
