package io.cdckit.time.internal;

import io.cdckit.model.Operation;
import java.io.Serializable;

/**
 * The arithmetic of a source's watermark. It reads no clock: "now" is the log clock, the server's
 * time at the place in the log that has been read, so a job that catches up sees time pass just as
 * a live one did.
 *
 * <ul>
 *   <li>The watermark trails the newest trusted row time by the delay.
 *   <li>No row is trusted beyond the time at which it was written.
 *   <li>Snapshot rows come in no order, and the log that follows them begins before the last was
 *       read. So their newest time counts only once the log has caught up.
 *   <li>When no new row comes for the quiet period, time goes on from the newest row at the pace of
 *       the log clock. It does not jump to that clock, since a column may run far behind it.
 * </ul>
 */
public final class Timeline {
    /** No time is known yet. */
    public static final long UNKNOWN = Long.MIN_VALUE;

    /** The first watermark: some 30,000 years ago, so before every date and after UNTIMED. */
    public static final long DAWN = -1_000_000_000_000_000L;

    /** The timestamp of a row with no event time. It is late for every window. */
    public static final long UNTIMED = 2 * DAWN;

    /** The timestamp of DDL and marks, which no window should count either. */
    public static final long NOT_A_ROW = UNTIMED - 1;

    private static final long DAY_MILLIS = 86_400_000;

    /**
     * What outlives a reader.
     *
     * @param newest the newest trusted time
     * @param newestAt the log clock when the last new row came
     * @param history the newest trusted time of a snapshot row
     */
    public record State(long newest, long newestAt, long history, long watermark)
            implements Serializable {

        /** What two readers know together. Each part only ever rises. */
        public State merge(State other) {
            return new State(
                    Math.max(newest, other.newest),
                    Math.max(newestAt, other.newestAt),
                    Math.max(history, other.history),
                    Math.max(watermark, other.watermark));
        }
    }

    private final long delay;
    private final long quiet;
    private long newest = UNKNOWN;
    private long newestAt = UNKNOWN;
    private long history = UNKNOWN;
    private long watermark = DAWN;
    private long logClock = UNKNOWN;

    public Timeline(long delayMillis, long quietMillis) {
        delay = delayMillis;
        quiet = quietMillis;
    }

    /**
     * Takes in a row's event time.
     *
     * @param writtenAt its change time, or the read time of a snapshot row
     * @return false if it lies too far in the future to say anything about the present
     */
    public boolean observe(long time, Operation operation, long writtenAt) {
        if (time > writtenAt + DAY_MILLIS) {
            return false;
        }
        if (time == UNTIMED) {
            return true;
        }
        long trusted = Math.min(time, writtenAt);
        if (operation == Operation.SNAPSHOT) {
            history = Math.max(history, trusted);
        } else if (trusted > newest
                || (operation == Operation.INSERT && trusted >= newest - delay)) {
            newest = Math.max(newest, trusted);
            logReached(writtenAt);
            newestAt = logClock;
        }
        return true;
    }

    /** The log has been read up to this time of the server's. */
    public void logReached(long serverMillis) {
        logClock = Math.max(logClock, serverMillis);
    }

    /** Like {@link #logReached}, for a time after the snapshot's end. */
    public void caughtUpTo(long serverMillis) {
        logReached(serverMillis);
        history = Math.min(history, logClock);
        if (history > newest || newestAt == UNKNOWN) {
            newest = Math.max(newest, history);
            newestAt = logClock;
        }
    }

    /** Moves the watermark as far as what is known allows. Only the log's reader calls this. */
    public void advance() {
        if (newest != UNKNOWN) {
            long passed = isQuiet() ? logClock - newestAt : 0;
            watermark = Math.max(watermark, newest + passed - delay - 1);
        }
    }

    /** Whether no new row has come for the quiet period. */
    public boolean isQuiet() {
        return newestAt != UNKNOWN && logClock != UNKNOWN && logClock - newestAt >= quiet;
    }

    public long watermark() {
        return watermark;
    }

    public long logClock() {
        return logClock;
    }

    public State state() {
        return new State(newest, newestAt, history, watermark);
    }

    /** Takes in what another reader knows, or this one knew before a restore. */
    public void merge(State other) {
        State both = state().merge(other);
        newest = both.newest;
        newestAt = both.newestAt;
        history = both.history;
        watermark = both.watermark;
    }
}
