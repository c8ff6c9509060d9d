package io.cdckit.source.internal.copy;

import io.cdckit.model.TableId;
import io.cdckit.source.internal.server.SourceServer;
import java.io.InterruptedIOException;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;

/** The size of chunks, and one reader's share of the rate at which rows may be read. */
public final class Pace {
    private static final long CHUNK_BYTES = 8 << 20;

    private final int mostRows;
    private final double rowsPerSecond;
    private long due = System.nanoTime();

    /** The rate may be infinite. */
    public Pace(int mostRows, double rowsPerSecond) {
        this.mostRows = (int) Math.max(1, Math.min(mostRows, rowsPerSecond));
        this.rowsPerSecond = rowsPerSecond;
    }

    /** The number of rows in a chunk of this table. */
    public int chunkRows(SourceServer server, TableId table) throws SQLException {
        long fit = CHUNK_BYTES / Math.max(1, server.rowSize(table));
        return (int) Math.max(1, Math.min(mostRows, fit));
    }

    /** Whether more rows may be read now. Time in which none were read gives no credit. */
    public boolean takeTurn() {
        long now = System.nanoTime();
        boolean isDue = now - due >= 0;
        due = isDue ? now : due;
        return isDue;
    }

    /** Waits until more rows may be read. */
    public void awaitTurn() throws InterruptedIOException {
        try {
            while (!takeTurn()) {
                TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    /** Counts a row. Only a table that cannot be cut up waits here, inside its transaction. */
    void count(long rowOfChunk) throws InterruptedIOException {
        due += (long) (1e9 / rowsPerSecond);
        if (rowOfChunk > mostRows && rowOfChunk % mostRows == 0) {
            awaitTurn();
        }
    }
}
