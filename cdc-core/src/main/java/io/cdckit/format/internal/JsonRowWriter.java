package io.cdckit.format.internal;

import static java.util.Objects.requireNonNull;

import io.cdckit.format.ConversionException;
import io.cdckit.format.internal.JavaValues.DoesNotFit;
import io.cdckit.internal.SharedCache;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.Geometry;
import io.cdckit.model.InvalidDate;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.ValueKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes the rows of definitions with the same columns and key as JSON objects. Immutable. */
public final class JsonRowWriter {
    private static final SharedCache<TableDefinition, JsonRowWriter> STANDARD = new SharedCache<>();
    private static final Literal NULL = new Literal("null");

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
            Literal first,
            Literal later,
            boolean text,
            int scale,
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
                            new Literal("{" + name),
                            new Literal("," + name),
                            type.kind() == ValueKind.TEXT,
                            type.scale(),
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
        writeMembers(out, row, members, 0, members.length, 0, null);
        close(out, members.length > 0);
    }

    /**
     * Appends two rows with some text between them. Columns that are equal in both are printed
     * once, and copied.
     *
     * @param offsets scratch space, longer than a row
     */
    public void writeBoth(
            TextBuffer out, RowImage before, Literal between, RowImage after, int[] offsets) {
        writeMembers(out, before, fields, 0, fields.length, 0, offsets);
        offsets[fields.length] = out.mark();
        close(out, fields.length > 0);
        out.raw(between);
        int copied = 0;
        for (int i = 0; i < fields.length; i++) {
            if (!RowImage.same(before.get(i), after.get(i))) {
                out.repeat(offsets[copied], offsets[i]);
                writeMembers(out, after, fields, i, i + 1, 0, null);
                copied = i + 1;
            }
        }
        close(out.repeat(offsets[copied], offsets[fields.length]), fields.length > 0);
    }

    /** Appends those columns of the row whose values differ in another row of this definition. */
    public void writeDiffering(TextBuffer out, RowImage row, RowImage other) {
        boolean any = false;
        for (Field field : fields) {
            if (!RowImage.same(row.get(field.index), other.get(field.index))) {
                writeMembers(
                        out,
                        row,
                        fields,
                        field.index,
                        field.index + 1,
                        any ? -1 : field.index,
                        null);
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

    /**
     * Appends a range of members. Measuring the room first lets the processor fetch all values at
     * once, and leaves the loop nothing to check.
     *
     * @param opening the member that opens the object
     * @param offsets receives the mark before each member
     */
    private void writeMembers(
            TextBuffer out,
            RowImage row,
            Field[] members,
            int from,
            int to,
            int opening,
            int @Nullable [] offsets) {
        int room = (to - from) * (Literal.IN_WORDS + Ascii.ROOM);
        for (int i = from; i < to; i++) {
            room +=
                    row.get(members[i].index) instanceof String text
                            ? Math.min(text.length(), Ascii.LONGEST_TEXT)
                            : 0;
        }
        byte[] bytes = out.room(room);
        int at = out.mark();
        for (int i = from; i < to; i++) {
            Field field = members[i];
            Object value = row.get(field.index);
            Literal label = i == opening ? field.first : field.later;
            if (offsets != null) {
                offsets[i] = at;
            }
            int start = Ascii.literal(bytes, at, label);
            if (start == Ascii.DECLINED) {
                start = out.moveTo(at).raw(label).mark();
                bytes = out.room(room);
            }
            at = common(bytes, start, field, value);
            if (at == Ascii.DECLINED) {
                writeOther(out.moveTo(start), field, row);
                at = out.mark();
                bytes = out.room(room);
            }
        }
        out.moveTo(at);
    }

    /** Prints the values that most rows consist of, and declines the others. */
    private int common(byte[] out, int at, Field field, @Nullable Object value) {
        if (value == null) {
            return Ascii.literal(out, at, NULL);
        } else if (field.special != null) {
            return Ascii.DECLINED;
        } else if (value instanceof String text) {
            return field.text ? Ascii.quoted(out, at, text) : Ascii.DECLINED;
        } else if (value instanceof Integer number) {
            return Ascii.number(out, at, number);
        } else if (value instanceof Long number) {
            return Ascii.number(out, at, number);
        } else if (value instanceof Double number && Double.isFinite(number)) {
            return Ascii.floating(out, at, number);
        }
        int start = Ascii.character(out, at, '"');
        int end = Ascii.DECLINED;
        if (value instanceof BigDecimal number) {
            end = Ascii.decimal(out, start, number);
        } else if (value instanceof LocalDateTime time) {
            end = Ascii.dateTime(out, start, time, ' ', field.scale);
        } else if (value instanceof Instant time) {
            end = Ascii.timestamp(out, start, time, zone, 'T', field.scale);
        } else if (value instanceof LocalDate date) {
            end = Ascii.date(out, start, date);
        }
        return end == Ascii.DECLINED ? end : Ascii.character(out, end, '"');
    }

    private void writeOther(TextBuffer out, Field field, RowImage row) {
        Object value = requireNonNull(row.get(field.index));
        if (invalidDatesAsNull && value instanceof InvalidDate) {
            out.raw(NULL);
        } else if (field.special != null) {
            try {
                field.special.write(out, value);
            } catch (DoesNotFit e) {
                throw new ConversionException(
                        row.definition().id(),
                        field.name,
                        null,
                        "it does not fit a message. " + e.getMessage());
            }
        } else if (field.text) {
            out.quotedInset((String) value);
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
        } else if (value instanceof BigInteger number && number.bitLength() < Long.SIZE) {
            out.number(number.longValue());
        } else if (value instanceof byte[] bytes) {
            out.base64(bytes);
        } else if (value instanceof Geometry geometry) {
            out.raw("{\"srid\":").number(geometry.srid());
            out.raw(",\"wkb\":").base64(geometry.wkb()).raw('}');
        } else if (value instanceof Duration
                || value instanceof InvalidDate
                || value instanceof BigDecimal) {
            ValueText.append(out.raw('"'), value, type, zone).raw('"');
        } else {
            out.raw(value.toString());
        }
    }
}
