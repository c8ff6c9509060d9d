package io.cdckit.model;

import org.jspecify.annotations.Nullable;

/** A note from a source about its own progress. Formats leave marks out. */
public sealed interface Mark {

    /**
     * The snapshot rows that follow are the whole content of a key range that may have been sent
     * before. A copy of the table must first drop what it holds in that range.
     *
     * @param definition the table; the range is over its primary key, in MySQL's order
     * @param after the key just below the range, or null for no lower bound
     * @param upTo the last key of the range, or null for no upper bound
     */
    record ReplaceRange(TableDefinition definition, @Nullable RowKey after, @Nullable RowKey upTo)
            implements Mark {}

    /** Every snapshot row has been sent, and the log follows. Its change names no table. */
    record SnapshotFinished() implements Mark {}
}
