package io.cdckit.format;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.MapMaker;
import io.cdckit.format.internal.JavaValues.DoesNotFit;
import io.cdckit.format.internal.JsonRowWriter;
import io.cdckit.format.internal.JsonRowWriter.ValueWriter;
import io.cdckit.format.internal.Literal;
import io.cdckit.format.internal.TextBuffer;
import io.cdckit.internal.PerDefinition;
import io.cdckit.model.Column;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.RowImage;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the messages of one JSON dialect into a buffer that it reuses. */
abstract class Envelope {
    final JsonOptions options;
    final TextBuffer out = new TextBuffer(4096);

    private final PerDefinition<Layout> layouts = new PerDefinition<>(this::layout);

    /** By columns and key, so that the shards of a table share one writer. */
    private final Map<List<?>, JsonRowWriter> writers =
            new MapMaker().weakValues().concurrencyLevel(1).makeMap();

    private int[] offsets = new int[0];

    /**
     * What is encoded once for each definition.
     *
     * @param constants the parts of a message that depend on the definition alone
     */
    record Layout(JsonRowWriter rows, Literal[] constants) {}

    Envelope(JsonOptions options) {
        this.options = options;
    }

    /** The dialect's own writer for a column, or null for the standard one. */
    @Nullable ValueWriter valueWriter(Column column) {
        return null;
    }

    abstract List<String> constants(TableDefinition table);

    abstract void writeRow(DataChangeInfo change, Layout layout);

    abstract void writeDdl(DataChangeInfo change, SchemaChange ddl);

    private Layout layout(TableDefinition table) {
        return new Layout(
                writers.computeIfAbsent(
                        List.of(table.columns(), table.primaryKey()),
                        shape ->
                                new JsonRowWriter(
                                        table,
                                        options.zone,
                                        options.invalidDatesAsNull,
                                        column ->
                                                options.writer(
                                                        column.type(), valueWriter(column)))),
                constants(table).stream().map(Literal::new).toArray(Literal[]::new));
    }

    /** The message for a row or schema change, in the form that {@code finish} gives it. */
    final <T> T message(DataChangeInfo change, Function<TextBuffer, T> finish) {
        try {
            out.clear();
            if (change.operation().isRow()) {
                writeRow(change, layouts.get(change.row().definition()));
            } else {
                writeDdl(change, requireNonNull(change.schemaChange()));
            }
            return finish.apply(out);
        } catch (DoesNotFit e) {
            throw new ConversionException(
                    change.table(),
                    null,
                    change.position(),
                    "it does not fit a message. " + e.getMessage());
        } catch (ConversionException e) {
            throw e.at(change.position());
        } finally {
            out.clear(); // a quiet table must not hold on to a huge value
        }
    }

    final byte @Nullable [] key(DataChangeInfo change) {
        if (!change.operation().isRow() || change.row().definition().primaryKey().isEmpty()) {
            return null;
        }
        layouts.get(change.row().definition()).rows.writeKey(out.clear(), change.row());
        return out.toBytes();
    }

    /** Writes the before image, some text, and the after image. */
    final void images(DataChangeInfo change, Layout layout, Literal between, Literal absent) {
        RowImage before = change.before();
        RowImage after = change.after();
        if (before != null && after != null && before.definition() == after.definition()) {
            if (offsets.length <= after.size()) {
                offsets = new int[after.size() + 1];
            }
            layout.rows.writeBoth(out, before, between, after, offsets);
        } else {
            image(before, absent);
            out.raw(between);
            image(after, absent);
        }
    }

    private void image(@Nullable RowImage row, Literal absent) {
        if (row == null) {
            out.raw(absent);
        } else {
            layouts.get(row.definition()).rows.write(out, row);
        }
    }

    /** Writes the old values of the columns that an update changed. */
    final void oldValues(RowImage before, RowImage after) {
        JsonRowWriter rows = layouts.get(before.definition()).rows;
        if (before.definition() == after.definition()) {
            rows.writeDiffering(out, before, after);
        } else {
            rows.write(out, before);
        }
    }

    /** The start of a message that opens with the table's two names, under these keys. */
    static String opening(String databaseKey, TableId table) {
        return "{\"%s\":%s,\"table\":%s"
                .formatted(
                        databaseKey,
                        TextBuffer.quote(table.database()),
                        TextBuffer.quote(table.table()));
    }

    static String array(List<String> texts) {
        return array(texts, TextBuffer::quote);
    }

    static <T> String array(List<T> items, Function<T, String> toJson) {
        return items.stream().map(toJson).collect(Collectors.joining(",", "[", "]"));
    }

    static String orNull(@Nullable String text) {
        return text == null ? "null" : TextBuffer.quote(text);
    }
}
