package io.cdckit.sinks.internal.writer;

import io.cdckit.model.Geometry;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one kind of sink does with its batches. Except for {@link #close()}, it is called on one
 * thread.
 *
 * @param <R> the type of what is batched
 */
public interface Destination<R> {

    /** Connects and checks the set-up. */
    void open() throws IOException;

    /** Writes records in their order, and returns when they are committed. */
    void write(List<R> batch) throws IOException;

    /** Hears that all records before a checkpoint, or before the end of the input, are written. */
    default void flushed(boolean endOfInput) throws IOException {}

    /** Drops the connection, also in the middle of a write. */
    void close();

    /** About how many bytes a value takes in a statement. */
    static long sizeOf(@Nullable Object value) {
        if (value instanceof String text) {
            return 8 + 3L * text.length();
        }
        if (value instanceof byte[] bytes) {
            return 8 + bytes.length;
        }
        return value instanceof Geometry geometry ? 12 + geometry.wkb().length : 16;
    }
}
