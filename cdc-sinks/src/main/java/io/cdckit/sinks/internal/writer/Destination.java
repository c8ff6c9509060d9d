package io.cdckit.sinks.internal.writer;

import java.io.IOException;
import java.util.List;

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
}
