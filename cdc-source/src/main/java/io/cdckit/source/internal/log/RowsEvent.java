package io.cdckit.source.internal.log;

import io.cdckit.model.Operation;

/** Some rows of one statement on one table, not yet decoded. Valid until the next step is read. */
public final class RowsEvent implements Step {
    private static final int NO_FOREIGN_KEY_CHECKS = 2;

    private final TableMap table;
    private final Operation operation;
    private final int flags;
    private final boolean partialJson;
    private final ByteReader body;
    private final int cut;

    RowsEvent(
            TableMap table,
            Operation operation,
            int flags,
            boolean partialJson,
            ByteReader body,
            int cut) {
        this.table = table;
        this.operation = operation;
        this.flags = flags;
        this.partialJson = partialJson;
        this.body = body;
        this.cut = cut;
    }

    /** The table and its layout. */
    public TableMap table() {
        return table;
    }

    /** Insert, update or delete. */
    public Operation operation() {
        return operation;
    }

    /** Whether foreign keys were switched off, so that nothing cascaded. */
    public boolean skipsForeignKeys() {
        return (flags & NO_FOREIGN_KEY_CHECKS) != 0;
    }

    /** The bytes that its rows take, after the number of columns and their bitmaps. */
    public int size() {
        ByteReader in = body();
        long bitmap = (in.packed() + 7) / 8;
        in.take(operation == Operation.UPDATE ? 2 * bitmap : bitmap);
        return in.remaining() + cut;
    }

    /** A copy that stays valid. */
    public RowsEvent copy() {
        return new RowsEvent(
                table, operation, flags, partialJson, new ByteReader(body.copyOfRemaining()), cut);
    }

    /** Whether it is over the {@link RowLimit}, so that its rows were not kept. */
    boolean tooLarge() {
        return cut > 0;
    }

    boolean partialJson() {
        return partialJson;
    }

    ByteReader body() {
        return body.view();
    }
}
