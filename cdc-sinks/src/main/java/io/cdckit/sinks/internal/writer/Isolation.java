package io.cdckit.sinks.internal.writer;

import io.cdckit.sinks.internal.jdbc.Fault;
import io.cdckit.sinks.internal.jdbc.Session;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Finds the rows that a database rejects, and writes the others once. An instance serves one
 * session.
 *
 * <p>It sends slices, each behind a savepoint, and narrows a failed one down. Slices are kept to a
 * fraction of the recent distance between bad rows, so that little is sent twice.
 */
public final class Isolation {
    private static final int SLICES_BETWEEN_FAULTS = 6;

    private final Session session;
    private long clean;
    private long distance = 2_000;

    public Isolation(Session session) {
        this.session = session;
    }

    /** How many writes have been accepted since the last that was not. */
    long clean() {
        return clean;
    }

    /** Makes writes in their order, and reports on each in that order. */
    public <W> void write(
            List<W> writes,
            Batch.Sender<W> sender,
            Consumer<List<W>> accepted,
            BiConsumer<W, Fault> rejected)
            throws SQLException {
        int from = 0;
        int suspectsEnd = 0; // a slice that ended here has failed, and its bad row is still ahead
        while (from < writes.size()) {
            long size =
                    from < suspectsEnd
                            ? (suspectsEnd - from) / 3
                            : Math.max(distance, clean) / SLICES_BETWEEN_FAULTS;
            List<W> slice =
                    writes.subList(from, (int) Math.min(writes.size(), from + Math.max(1, size)));
            Fault fault = session.attempt(() -> sender.send(slice));
            if (fault == null) {
                accepted.accept(slice);
                from += slice.size();
                clean += slice.size();
            } else if (slice.size() == 1) {
                rejected.accept(slice.get(0), fault);
                from++;
                suspectsEnd = 0;
                distance = (distance + clean) / 2;
                clean = 0;
            } else {
                suspectsEnd = from + slice.size();
            }
        }
    }
}
