package io.cdckit.source.internal.log;

import io.cdckit.model.TableId;

/** The size of the largest row. It is held up to three times over while it is decoded. */
public final class RowLimit {
    private static final int SHARE_OF_HEAP = 5;

    /** The most bytes of a row, or of both images of an update. */
    public static final long BYTES = Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP;

    /** What to do about a larger one. */
    public static final String FIX =
            "Raise the heap to over "
                    + SHARE_OF_HEAP
                    + " times the largest row, counting both images of an update, and restore the job.";

    private RowLimit() {}

    /** What to say of a row of at least this many bytes. */
    public static String refusal(TableId table, long bytes) {
        return "A row of %s takes %s MB or more, and this JVM's heap allows %s MB. %s"
                .formatted(table, bytes >> 20, BYTES >> 20, FIX);
    }
}
