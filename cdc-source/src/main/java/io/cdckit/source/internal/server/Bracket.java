package io.cdckit.source.internal.server;

import io.cdckit.model.TableId;
import io.cdckit.source.internal.log.GtidSet;
import io.cdckit.source.internal.log.LogOffset;
import io.cdckit.source.internal.log.LogPoint;
import io.cdckit.source.internal.log.LogStream;
import io.cdckit.source.internal.log.LoggedStatement;
import io.cdckit.source.internal.log.RowsEvent;
import io.cdckit.source.internal.log.Step;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the stretch of the log that a read may or may not have seen, without a lock.
 *
 * <p>MySQL writes a transaction to the log before readers can see it. So whatever a read saw lies
 * before the log's end just after it. But the end just before it is no lower bound: its last few
 * transactions may not be visible yet. MySQL counts those, and commits in the log's order, so going
 * back that many transactions gives a bound. On a quiet server the stretch is empty, and the log is
 * not opened at all. One bracket serves repeated attempts, and remembers what it has read.
 */
public final class Bracket implements Closeable {
    private static final long KEPT_BYTES = 16 << 20;

    /**
     * A read saw all before {@code low}, nothing after {@code high}, and some first part of what
     * lies between.
     *
     * @param rows the table's row events in between
     * @param sinceLast its row events from the bracket's last window up to this one, if known
     */
    public record Window(
            LogOffset low,
            LogPoint high,
            List<RowsEvent> rows,
            @Nullable List<RowsEvent> sinceLast) {}

    /** A transaction. It is unclear if its rows alone do not tell what it did to the table. */
    private static final class Seen {
        private final LogOffset offset;
        private final List<RowsEvent> rows = new ArrayList<>();
        private long bytes;
        private boolean unclear;

        Seen(LogOffset offset) {
            this.offset = offset;
        }
    }

    private final SourceServer server;
    private final @Nullable TableId table;
    private final List<Seen> seen = new ArrayList<>();
    private @Nullable LogStream log;
    private @Nullable LogPoint opened;
    private int unsettled;

    /** With no table, only the bounds are of interest. */
    public Bracket(SourceServer server, @Nullable TableId table) {
        this.server = server;
        this.table = table;
    }

    /** A window around no read at all: its low bound holds for every later read. */
    static Window now(SourceServer server) throws SQLException, IOException {
        try (Bracket bracket = new Bracket(server, null)) {
            for (int attempt = 0; ; attempt++) {
                bracket.beforeRead();
                Window window = bracket.afterRead();
                if (window != null) {
                    return window;
                }
                server.pause(attempt, "a transaction on the server to finish its commit");
            }
        }
    }

    /** Call this just before the read. */
    public void beforeRead() throws SQLException {
        opened = server.head();
        unsettled = server.unsettledTransactions();
    }

    /** Call this just after the read. Null means that another attempt is needed. */
    public @Nullable Window afterRead() throws SQLException, IOException {
        LogPoint before = Objects.requireNonNull(opened);
        LogPoint after = server.head();
        LogOffset lastEnd = log == null ? before.offset() : log.offset();
        if (log == null && unsettled == 0 && after.offset().equals(before.offset())) {
            return new Window(after.offset(), after, List.of(), null);
        }
        if (log == null) {
            log = server.look(before.offset());
        }
        readTo(log, after.offset());
        int first = (int) seen.stream().filter(t -> t.offset.isBefore(before.offset())).count();
        first -= unsettled;
        if (first < 0 || (unsettled > 0 && !server.commitsInOrder())) {
            return null;
        }
        List<RowsEvent> sinceLast =
                rows(seen.stream().limit(first).filter(t -> !t.offset.isBefore(lastEnd)).toList());
        seen.subList(0, first).clear();
        List<RowsEvent> rows = rows(seen);
        if (rows == null) {
            return null;
        }
        // The server's GTID set lags its offset by the transactions that the window holds.
        String gtids = GtidSet.parse(after.gtids() + "," + log.point().gtids()).toString();
        return new Window(
                seen.isEmpty() ? after.offset() : seen.get(0).offset,
                new LogPoint(after.server(), after.offset(), gtids),
                rows,
                sinceLast);
    }

    private static @Nullable List<RowsEvent> rows(List<Seen> transactions) {
        return transactions.stream().anyMatch(transaction -> transaction.unclear)
                ? null
                : transactions.stream().flatMap(transaction -> transaction.rows.stream()).toList();
    }

    private void readTo(LogStream stream, LogOffset end) throws IOException {
        long kept = seen.stream().mapToLong(transaction -> transaction.bytes).sum();
        while (stream.offset().isBefore(end)) {
            Step step = stream.next();
            if (step instanceof Step.Begin begin) {
                seen.add(new Seen(begin.offset()));
            } else if (table != null && !(step instanceof Step.Idle)) {
                Seen current = seen.get(seen.size() - 1);
                if (step instanceof RowsEvent rows && rows.table().id().equals(table)) {
                    current.unclear |= kept > KEPT_BYTES;
                    if (!current.unclear) {
                        current.rows.add(rows.copy());
                        current.bytes += rows.size();
                        kept += rows.size();
                    }
                } else {
                    current.unclear |= obscures(step, !current.rows.isEmpty());
                }
            }
        }
    }

    private static boolean obscures(Step step, boolean hasRows) {
        boolean undoes =
                step == Step.End.ROLLBACK
                        || (step instanceof Step.Savepoint savepoint && savepoint.rollBack());
        return (undoes && hasRows)
                || step instanceof LoggedStatement
                || step instanceof Step.MissingXa;
    }

    @Override
    public void close() throws IOException {
        if (log != null) {
            log.close();
        }
    }
}
