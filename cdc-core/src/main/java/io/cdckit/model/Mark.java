package io.cdckit.model;

/** A note from a source about its own progress. Formats leave marks out. */
public sealed interface Mark {

    /** A mark about one table. */
    sealed interface OfTable extends Mark {
        /** The table. */
        TableDefinition definition();
    }

    /**
     * The snapshot rows that follow belong to one copy of the table. Every reader repeats the mark
     * before its rows. A replica that last saw another copy, or none, empties the table and gives
     * it this definition.
     */
    record CopyTable(TableDefinition definition, String copyId) implements OfTable {}

    /**
     * The table has no row with exactly this key, though an attempt that failed may have sent one.
     * A replica deletes that row if it has it, but not one whose key only collates as equal, and
     * cascades nothing. State that Flink restores never saw the row.
     */
    record StaleRow(TableDefinition definition, RowKey key) implements OfTable {}

    /** Every snapshot row has been sent, and the log follows. Its change names no table. */
    record SnapshotFinished() implements Mark {}
}
