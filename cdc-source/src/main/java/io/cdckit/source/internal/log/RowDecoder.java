package io.cdckit.source.internal.log;

import io.cdckit.model.ColumnType;
import io.cdckit.model.MySqlType;
import io.cdckit.model.Operation;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes the row events of one table map under one definition. */
public final class RowDecoder {
    /** How to get past a fault that concerns one table. */
    private static final String RECOVERY =
            " To go on, restore the job without this table in its pattern, take a savepoint once it"
                    + " has caught up, and restore with the table again: it is then copied afresh.";

    /** The images of one changed row, and how many bytes of rows come before it in its event. */
    public record Row(@Nullable RowImage before, @Nullable RowImage after, int offset) {}

    private final TableDefinition definition;
    private final int visible;
    private final ValueDecoders.Decoder[] decoders;

    RowDecoder(TableDefinition definition, TableLayout layout) {
        this.definition = definition;
        this.visible = definition.columns().size();
        String difference = layout.differenceFrom(definition);
        if (difference != null) {
            throw fault(
                    "do not fit its definition: "
                            + difference
                            + ". The table may have been altered with sql_log_bin off.");
        }
        decoders = new ValueDecoders.Decoder[layout.stored().size()];
        for (int i = 0; i < decoders.length; i++) {
            ColumnType stored = layout.stored().get(i);
            decoders[i] =
                    ValueDecoders.of(
                            i < visible
                                    ? layout.withLabels(i, definition.columns().get(i).type())
                                    : opaque(stored),
                            stored);
        }
    }

    /** A type under which any value of a hidden column can be read and dropped. */
    private static ColumnType opaque(ColumnType stored) {
        return stored.name() == MySqlType.JSON ? ColumnType.of(MySqlType.LONGBLOB) : stored;
    }

    TableDefinition definition() {
        return definition;
    }

    /** The event's rows, in order. */
    public List<Row> decode(RowsEvent event) {
        if (event.tooLarge()) {
            throw new LogFault(RowLimit.refusal(definition.id(), event.size()));
        } else if (event.partialJson()) {
            throw fault(
                    "were logged as partial JSON updates. Set binlog_row_value_options to '' on the"
                            + " server and in every connection.");
        }
        ByteReader in = event.body();
        if (in.packed() != decoders.length) {
            throw LogFault.damaged("rows have other columns than their table map");
        }
        int[] before = event.operation() == Operation.INSERT ? null : hiddenColumns(in);
        int[] after = event.operation() == Operation.DELETE ? null : hiddenColumns(in);
        List<Row> rows = new ArrayList<>();
        for (int size = in.remaining(); in.remaining() > 0; ) {
            int offset = size - in.remaining();
            rows.add(
                    new Row(
                            before == null ? null : image(in, before),
                            after == null ? null : image(in, after),
                            offset));
        }
        return rows;
    }

    /** Reads which columns the images have. All real ones must be there. */
    private int[] hiddenColumns(ByteReader in) {
        int bitmap = in.take((decoders.length + 7) / 8);
        int[] hidden = new int[decoders.length - visible];
        int count = 0;
        for (int i = 0; i < decoders.length; i++) {
            boolean present = isSet(in.array(), bitmap, i);
            if (i < visible && !present) {
                throw fault(
                        "were logged without column "
                                + definition.columns().get(i).name()
                                + ". Set binlog_row_image to FULL on the server and in every"
                                + " connection.");
            } else if (i >= visible && present) {
                hidden[count++] = i;
            }
        }
        return count == hidden.length ? hidden : Arrays.copyOf(hidden, count);
    }

    private RowImage image(ByteReader in, int[] hidden) {
        byte[] bytes = in.array();
        int nulls = in.take((visible + hidden.length + 7) / 8);
        @Nullable Object[] values = new Object[visible];
        int i = 0;
        try {
            for (; i < visible; i++) {
                if (!isSet(bytes, nulls, i)) {
                    values[i] = decoders[i].read(in);
                }
            }
            for (; i < visible + hidden.length; i++) {
                if (!isSet(bytes, nulls, i)) {
                    decoders[hidden[i - visible]].read(in);
                }
            }
        } catch (IllegalArgumentException | DateTimeException e) {
            // The cause is left out, since its message may hold the value.
            String column = i < visible ? definition.columns().get(i).name() : "of an index";
            throw fault("hold a value that column " + column + " cannot have.");
        }
        return RowImage.wrap(definition, values);
    }

    private static boolean isSet(byte[] bytes, int bitmap, int bit) {
        return (bytes[bitmap + (bit >> 3)] >> (bit & 7) & 1) != 0;
    }

    private LogFault fault(String problem) {
        return new LogFault("Rows of " + definition.id() + " " + problem + RECOVERY);
    }
}
