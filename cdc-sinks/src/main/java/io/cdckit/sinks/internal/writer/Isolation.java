package io.cdckit.sinks.internal.writer;

import io.cdckit.sinks.internal.jdbc.Fault;
import io.cdckit.sinks.internal.jdbc.Session;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Finds the rows that a database rejects, and writes the others once.
 *
 * <p>While all goes well, rows are sent whole and with no savepoints. After a rejection the writer
 * is careful: it sends slices, each behind a savepoint, and narrows a failed one down. Slices are
 * kept to a fraction of the recent distance between bad rows, so that little is sent twice. A long
 * clean stretch ends the care.
 */
final class Isolation {
    private static final int CLEAN_STRETCH = 50_000;
    private static final int SMALLEST_SLICE = 16;
    private static final int SLICES_BETWEEN_FAULTS = 4;

    /** For each scope, how many committed writes in a row were rejected. */
    final Map<String, Integer> rejectedInARow = new HashMap<>();

    private boolean careful;
    private int clean;
    private int distance;

    boolean careful() {
        return careful;
    }

    /** Returns false if the writer was careful already. */
    boolean becomeCareful() {
        if (careful) {
            return false;
        }
        careful = true;
        clean = 0;
        distance = 2_000;
        return true;
    }

    /** Called between transactions. */
    void relax() {
        careful &= clean < CLEAN_STRETCH;
    }

    <W> void write(
            Session session,
            List<W> writes,
            Batch.Sender<W> sender,
            Consumer<List<W>> accepted,
            BiConsumer<W, Fault> rejected)
            throws SQLException {
        if (!careful) {
            sender.send(writes);
            accepted.accept(writes);
            return;
        }
        int from = 0;
        int suspectsEnd = 0; // a slice that ended here has failed, and its bad row is still ahead
        boolean saved = false;
        while (from < writes.size()) {
            int size =
                    from < suspectsEnd
                            ? Math.max(1, (suspectsEnd - from) / 3)
                            : Math.max(
                                    SMALLEST_SLICE,
                                    Math.max(distance, clean) / SLICES_BETWEEN_FAULTS);
            List<W> slice = writes.subList(from, Math.min(writes.size(), from + size));
            if (!saved) {
                session.execute("SAVEPOINT cdckit");
            }
            try {
                sender.send(slice);
                saved = false;
                accepted.accept(slice);
                from += slice.size();
                clean += slice.size();
            } catch (SQLException e) {
                Fault fault = session.diagnose(e);
                if (fault.kind() != Fault.Kind.ROW) {
                    throw e;
                }
                session.execute("ROLLBACK TO SAVEPOINT cdckit");
                saved = true;
                if (slice.size() == 1) {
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
}
