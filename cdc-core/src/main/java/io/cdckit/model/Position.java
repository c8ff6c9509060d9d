package io.cdckit.model;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Where a change stands in a server's binlog. Within one log, positions rise strictly from change
 * to change, and a change that is read again has the same position.
 *
 * @param serverId the {@code server_id} of the server that first wrote the change
 * @param file the binlog file
 * @param offset the byte offset of the event or transaction that holds the change
 * @param ordinal orders the changes that share an offset
 * @param gtid the transaction's GTID, where the server assigns them
 */
public record Position(long serverId, String file, long offset, long ordinal, @Nullable String gtid)
        implements Comparable<Position>, Serializable {

    /** Orders by file, offset and ordinal. It means nothing across two servers' logs. */
    @Override
    public int compareTo(Position other) {
        int order = compareFiles(file, other.file);
        if (order == 0) {
            order = Long.compare(offset, other.offset);
        }
        return order != 0 ? order : Long.compare(ordinal, other.ordinal);
    }

    /** Orders binlog file names, where {@code binlog.1000000} follows {@code binlog.999999}. */
    public static int compareFiles(String a, String b) {
        return a.length() != b.length() ? a.length() - b.length() : a.compareTo(b);
    }

    @Override
    public String toString() {
        return file + ":" + offset + "#" + ordinal;
    }
}
