package io.cdckit.connect.internal;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the binlog file in which a time lies. */
public final class LogFiles {

    /** Reads a file's first event, which only a binlog connection can. */
    public interface Creation<E extends Exception> {
        /** The epoch second in which the file was begun. */
        long secondOf(String file) throws E;
    }

    private LogFiles() {}

    /**
     * The newest file that was surely begun by a time, or null if that one has been purged.
     *
     * @param files the server's files, oldest first
     */
    public static <E extends Exception> @Nullable String at(
            List<String> files, Instant time, Creation<E> creation) throws E {
        // A file that was begun within the time's own second may be too late.
        long second = time.getEpochSecond();
        int low = 0;
        int high = files.size() - 1;
        while (low < high) {
            int middle = (low + high + 1) / 2;
            if (creation.secondOf(files.get(middle)) < second) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        String file = files.get(low);
        boolean whole = low > 0 || file.matches(".*\\.0*1") || creation.secondOf(file) <= second;
        return whole ? file : null;
    }
}
