package io.cdckit.source.internal.log;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The log as a series of transactions, in which the rows of an XA transaction stand where it
 * commits.
 *
 * <p>MySQL logs those rows when the transaction is prepared. Small ones wait in memory. Large ones,
 * and ones prepared before this stream began, are read from the log again when they commit, so
 * nothing about XA needs to be checkpointed.
 */
public final class LogStream implements Closeable {
    private static final long HELD_BYTES = 16 << 20;

    /** The server's binlog files. */
    public interface Files {
        /** Their names, oldest first. */
        List<String> names() throws IOException;

        /** The events from an offset on, starting with the file's format description. */
        InputStream open(LogOffset from) throws IOException;
    }

    /** A prepared transaction, with its steps if they were kept. */
    private record Prepared(LogOffset offset, @Nullable Deque<Step> steps, long bytes) {}

    private final StepReader reader;
    private final String server;
    private final Files files;
    private final boolean searchesBack;
    private final Map<String, Prepared> prepared = new HashMap<>();
    private long heldBytes;
    private Deque<Step> replay = new ArrayDeque<>();
    private @Nullable StepReader rereading;

    /**
     * Reads a dump that began at a point.
     *
     * @param searchesBack whether to search earlier files for an XA transaction that commits here,
     *     or to give {@link Step.MissingXa}
     */
    public LogStream(InputStream dump, LogPoint from, Files files, boolean searchesBack) {
        this.reader = new StepReader(dump, from);
        this.server = from.server();
        this.files = files;
        this.searchesBack = searchesBack;
    }

    /** The start of the open transaction, or else the end of what has been read. */
    public LogOffset offset() {
        return reader.boundary();
    }

    /** The same place, with all that is needed to go on from it. */
    public LogPoint point() {
        return new LogPoint(server, offset(), reader.gtids());
    }

    /** When the file that is being read was begun. */
    public long fileCreatedSeconds() {
        return reader.fileCreatedSeconds();
    }

    /** Whether the server has sent more. */
    public boolean ready() throws IOException {
        return !replay.isEmpty() || rereading != null || reader.ready();
    }

    /** The next step. A silent log gives a heartbeat several times a second. */
    public Step next() throws IOException {
        while (true) {
            Step step = replay.isEmpty() ? reread() : replay.poll();
            if (step == null) {
                step = reader.next();
            }
            if (!(step instanceof Step.Xa xa)) {
                return step;
            }
            switch (xa.verb()) {
                case START -> hold(xa.xid());
                case COMMIT -> commit(xa.xid());
                case ROLLBACK -> release(xa.xid());
                case ONE_PHASE -> throw LogFault.damaged("an XA transaction has no start");
            }
        }
    }

    /** Reads up to the prepare. The end that follows it closes an empty transaction. */
    private void hold(String xid) throws IOException {
        LogOffset offset = offset();
        Deque<Step> steps = new ArrayDeque<>();
        long bytes = 0;
        Step step;
        while (!isAfterXaBody(step = reader.next())) {
            bytes += step instanceof RowsEvent rows ? rows.size() + 100 : 100;
            if (heldBytes + bytes <= HELD_BYTES) {
                steps.add(step instanceof RowsEvent rows ? rows.copy() : step);
            }
        }
        release(xid);
        if (heldBytes + bytes <= HELD_BYTES) {
            prepared.put(xid, new Prepared(offset, steps, bytes));
            heldBytes += bytes;
        } else {
            prepared.put(xid, new Prepared(offset, null, 0));
        }
        if (step instanceof Step.Xa) {
            commit(xid);
        } else {
            replay.add(step);
        }
    }

    private static boolean isAfterXaBody(Step step) {
        return step instanceof Step.End || step instanceof Step.Xa;
    }

    private @Nullable Prepared release(String xid) {
        Prepared released = prepared.remove(xid);
        heldBytes -= released == null ? 0 : released.bytes();
        return released;
    }

    private void commit(String xid) throws IOException {
        if (searchesBack && !prepared.containsKey(xid)) {
            searchBack(xid);
        }
        Prepared committed = release(xid);
        if (committed == null) {
            replay.add(new Step.MissingXa());
        } else if (committed.steps() != null) {
            replay = committed.steps();
        } else {
            rereading = open(committed.offset());
            Step step;
            do {
                step = rereading.next();
            } while (!(step instanceof Step.Xa));
        }
    }

    private @Nullable Step reread() throws IOException {
        if (rereading == null) {
            return null;
        }
        Step step = rereading.next();
        if (!isAfterXaBody(step)) {
            return step;
        }
        rereading.close();
        rereading = null;
        return null;
    }

    /** Reads earlier files, newest first, and notes all that the last left prepared. */
    private void searchBack(String xid) throws IOException {
        List<String> names = files.names();
        LogOffset until = offset();
        int newest = names.indexOf(until.file());
        for (int i = newest; i >= 0 && !prepared.containsKey(xid); i--) {
            LogOffset from = LogOffset.startOf(names.get(i));
            preparedBetween(from, until)
                    .forEach(
                            (found, offset) -> {
                                // An older file's other XIDs may have been used again since.
                                if (found.equals(xid) || from.file().equals(offset().file())) {
                                    prepared.putIfAbsent(found, new Prepared(offset, null, 0));
                                }
                            });
            until = from;
        }
    }

    private Map<String, LogOffset> preparedBetween(LogOffset from, LogOffset until)
            throws IOException {
        Map<String, LogOffset> found = new HashMap<>();
        try (StepReader earlier = open(from)) {
            String started = "";
            while (earlier.boundary().isBefore(until)) {
                if (earlier.next() instanceof Step.Xa xa && earlier.boundary().isBefore(until)) {
                    switch (xa.verb()) {
                        case START -> {
                            started = xa.xid();
                            found.put(started, earlier.boundary());
                        }
                        case ONE_PHASE -> found.remove(started);
                        case COMMIT, ROLLBACK -> found.remove(xa.xid());
                    }
                }
            }
        }
        return found;
    }

    private StepReader open(LogOffset from) throws IOException {
        return new StepReader(files.open(from), new LogPoint(server, from, ""));
    }

    @Override
    public void close() throws IOException {
        try (reader) {
            if (rereading != null) {
                rereading.close();
            }
        }
    }
}
