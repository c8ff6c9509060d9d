package io.cdckit.source.internal.log;

import io.cdckit.connect.TablePattern;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A table map event. Only the name is read until rows are wanted. While the log repeats the same
 * map, it gives the same object, which keeps its decoder.
 */
public final class TableMap {
    private final byte[] bytes;
    private final TableId id;
    private final ByteReader columns;
    private @Nullable RowDecoder decoder;
    private @Nullable Boolean matches;

    TableMap(byte[] bytes) {
        this.bytes = bytes;
        this.columns = new ByteReader(bytes);
        this.id = new TableId(name(columns), name(columns));
    }

    private static String name(ByteReader in) {
        String name = in.text(in.u8());
        in.take(1);
        return name;
    }

    boolean isParsedFrom(ByteReader body) {
        return body.remainingEquals(bytes);
    }

    /** The table. */
    public TableId id() {
        return id;
    }

    /** Whether the table is in the pattern, which must always be the same one. */
    public boolean isIn(TablePattern pattern) {
        if (matches == null) {
            matches = pattern.matches(id);
        }
        return matches;
    }

    /** The decoder of this table's rows. It fails unless the definition agrees with the map. */
    public RowDecoder decoder(TableDefinition definition, Collations collations) {
        if (decoder == null || decoder.definition() != definition) {
            decoder = fromLayout(collations, layout -> new RowDecoder(definition, layout));
        }
        return decoder;
    }

    /** The definition that the map itself gives under {@code binlog_row_metadata=FULL}. */
    public @Nullable TableDefinition describe(Collations collations) {
        return fromLayout(collations, layout -> layout.describe(id));
    }

    private <T> T fromLayout(Collations collations, Function<TableLayout, T> use) {
        try {
            return use.apply(new TableLayout(columns.view(), collations));
        } catch (IllegalArgumentException e) {
            throw LogFault.damaged("the table map of " + id + " is malformed");
        }
    }
}
