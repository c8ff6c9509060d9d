package io.cdckit.source.internal.log;

import io.cdckit.model.Position;

/** A byte in one server's binlog. */
public record LogOffset(String file, long offset) implements Comparable<LogOffset> {

    /** The first event of a file. */
    public static LogOffset startOf(String file) {
        return new LogOffset(file, 4);
    }

    @Override
    public int compareTo(LogOffset other) {
        int order = Position.compareFiles(file, other.file);
        return order != 0 ? order : Long.compare(offset, other.offset);
    }

    /** Whether this comes earlier than the other. */
    public boolean isBefore(LogOffset other) {
        return compareTo(other) < 0;
    }

    @Override
    public String toString() {
        return file + ":" + offset;
    }
}
