package io.cdckit.source.internal;

import io.cdckit.model.DataChangeInfo;
import java.util.Collections;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Changes on their way from the fetching thread to the task's.
 *
 * @param meanwhile the split while only some of the changes are out; null if no checkpoint may come
 *     between them
 * @param after the split once all are out
 * @param commitMicros the commit time up to which the log has been read, or 0
 * @param release what to run once they are out, or given up
 * @param last whether the split needs no more work
 */
record Delivery(
        Iterator<DataChangeInfo> changes,
        @Nullable Split meanwhile,
        Split after,
        long commitMicros,
        Runnable release,
        boolean last) {

    /** The end of a split, with no changes. */
    static Delivery ending(Split split) {
        return new Delivery(Collections.emptyIterator(), null, split, 0, () -> {}, true);
    }

    void close() {
        release.run();
    }
}
