package io.cdckit.source.internal.log;

/**
 * A place between two transactions, from which the log can be read.
 *
 * @param server the UUID of the server that {@code offset} refers to, or empty if only the GTIDs
 *     are known
 * @param gtids the GTIDs of all that came before
 */
public record LogPoint(String server, LogOffset offset, String gtids) {

    /** The place after these transactions, on whichever server has them. */
    public static LogPoint after(String gtids) {
        return new LogPoint("", LogOffset.startOf(""), GtidSet.parse(gtids).toString());
    }

    @Override
    public String toString() {
        return server.isEmpty() ? "the GTID set '" + gtids + "'" : offset.toString();
    }
}
