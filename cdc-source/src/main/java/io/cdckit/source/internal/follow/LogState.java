package io.cdckit.source.internal.follow;

import io.cdckit.model.RowKey;
import io.cdckit.model.TableId;
import io.cdckit.source.internal.log.LogOffset;
import io.cdckit.source.internal.log.LogPoint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that is needed to go on following the log. Immutable, and a stored format.
 *
 * @param partial the transaction at the point, if some of it has been sent
 */
public record LogState(
        LogPoint point, @Nullable Partial partial, Tables tables, boolean snapshotFinished) {

    /** The changes of a transaction have been sent up to, and without, the one at an ordinal. */
    public record Partial(@Nullable String gtid, long ordinal) {}

    /**
     * What is known of the tables at the point.
     *
     * @param followed the captured tables that exist
     * @param copies those of them that are not yet whole and in step
     * @param stale keys that a failed attempt may have sent, and that are gone
     * @param horizon a place ahead of the point, before which all of the snapshot's chunks were
     *     read
     */
    public record Tables(
            byte[] catalog,
            List<TableId> followed,
            List<TableCopy> copies,
            List<RowKey> stale,
            @Nullable LogOffset horizon) {}
}
