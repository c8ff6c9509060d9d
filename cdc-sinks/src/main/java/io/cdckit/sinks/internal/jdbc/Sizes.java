package io.cdckit.sinks.internal.jdbc;

import io.cdckit.model.Geometry;
import io.cdckit.model.RowImage;
import org.jspecify.annotations.Nullable;

/** About how many bytes values take, in memory and in a statement. */
public final class Sizes {
    /** How much of them is held at a time: in a batch, a page of letters or a chunk. */
    public static final long HELD = 16 << 20;

    private Sizes() {}

    public static long of(@Nullable RowImage row) {
        long size = 0;
        for (int i = 0; row != null && i < row.size(); i++) {
            size += ofValue(row.get(i));
        }
        return size;
    }

    public static long of(@Nullable Object[] values) {
        long size = 0;
        for (Object value : values) {
            size += ofValue(value);
        }
        return size;
    }

    public static long ofValue(@Nullable Object value) {
        if (value instanceof String text) {
            return 8 + 3L * text.length();
        }
        if (value instanceof byte[] bytes) {
            return 8 + bytes.length;
        }
        return value instanceof Geometry geometry ? 12 + geometry.wkb().length : 16;
    }
}
