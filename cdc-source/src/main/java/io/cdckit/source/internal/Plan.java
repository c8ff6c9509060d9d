package io.cdckit.source.internal;

import io.cdckit.model.RowKey;
import io.cdckit.source.internal.follow.LogState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The enumerator's state. A stored format.
 *
 * @param start where the log starts; null before that is known, and once a reader's state has it
 * @param unassigned chunks that no reader has
 * @param outstanding chunks that are planned and not done
 * @param resent whether a failure may have had chunks read twice
 */
record Plan(
        @Nullable LogState start,
        String copyId,
        Cursor cursor,
        List<Split.ToRead> unassigned,
        List<Split.ChunkId> outstanding,
        List<Split.Done> done,
        boolean resent,
        boolean logAssigned) {

    static final Plan NONE =
            new Plan(
                    null,
                    "",
                    new Cursor(0, 0, null),
                    List.of(),
                    List.of(),
                    List.of(),
                    false,
                    false);

    /** The next chunk to plan: an index into the start's tables, its index there, and its bound. */
    record Cursor(int table, int chunk, @Nullable RowKey after) {}
}
