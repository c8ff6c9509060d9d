package io.cdckit.cli;

import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns readings of a job's metrics into a line now and then. A quiet job prints nothing. */
final class Progress {
    private static final long SNAPSHOT_PERIOD_MILLIS = 2_000;
    private static final long LOG_PERIOD_MILLIS = 10_000;

    /** A source's metrics, summed over its readers. An unknown lag is negative. */
    record Reading(
            boolean inLog, long snapshotRows, long estimatedRows, long changes, long lagMillis) {}

    private record At(Reading reading, long millis) {}

    private final Consumer<String> out;
    private @Nullable At printed;
    private @Nullable At firstRows;

    Progress(Consumer<String> out) {
        this.out = out;
    }

    void update(Reading now, long millis) {
        At at = new At(now, millis);
        if (firstRows == null && now.snapshotRows > 0) {
            firstRows = at;
        }
        if (printed == null) {
            printed = new At(new Reading(false, 0, 0, 0, -1), millis);
        }
        long waited = millis - printed.millis;
        if (now.inLog && !printed.reading.inLog) {
            String done = now.snapshotRows > 0 ? snapshotDone(now) + " " : "";
            print(at, done + "Following the log.");
        } else if (now.inLog && waited >= LOG_PERIOD_MILLIS) {
            if (now.changes != printed.reading.changes || now.lagMillis >= LOG_PERIOD_MILLIS) {
                print(at, log(printed, at));
            } else {
                printed = at;
            }
        } else if (!now.inLog && firstRows != null && waited >= SNAPSHOT_PERIOD_MILLIS) {
            if (millis - firstRows.millis >= SNAPSHOT_PERIOD_MILLIS / 2
                    && now.snapshotRows > firstRows.reading.snapshotRows) {
                print(at, snapshot(firstRows, at));
            }
        }
    }

    /** The job has ended by itself, which only a snapshot does. */
    void finish(Reading last, long millis) {
        print(new At(last, millis), snapshotDone(last));
    }

    private void print(At at, String line) {
        printed = at;
        out.accept(line);
    }

    private static String snapshotDone(Reading now) {
        return format(
                "Snapshot done: %,d row%s.", now.snapshotRows, now.snapshotRows == 1 ? "" : "s");
    }

    private static String snapshot(At from, At to) {
        long rows = to.reading.snapshotRows;
        long total = to.reading.estimatedRows;
        double rate = rate(rows - from.reading.snapshotRows, from, to);
        if (total <= rows) { // the estimate is the server's, and may be low
            return format("Snapshot: %,d rows, %,.0f rows/s", rows, rate);
        }
        return format(
                        "Snapshot: %,d of about %,d rows (%d%%), %,.0f rows/s",
                        rows, total, rows * 100 / total, rate)
                + (rate > 0 ? ", " + duration((total - rows) / rate) + " left" : "");
    }

    private static String log(At from, At to) {
        long lag = to.reading.lagMillis;
        double rate = rate(to.reading.changes - from.reading.changes, from, to);
        String line = format("Log: %,d changes, %,.1f/s", to.reading.changes, rate);
        if (lag < 0) {
            return line;
        }
        if (lag < SNAPSHOT_PERIOD_MILLIS) {
            return line + ", caught up";
        }
        double gain = rate(from.reading.lagMillis - lag, from, to);
        return line
                + (", " + duration(lag / 1000.0) + " behind")
                + (gain > 0 ? ", " + duration(lag / gain) + " left" : "");
    }

    private static double rate(long amount, At from, At to) {
        return Math.max(0, amount) * 1000.0 / (to.millis - from.millis);
    }

    private static String duration(double exactSeconds) {
        long seconds = (long) Math.ceil(exactSeconds);
        if (seconds < 60) {
            return seconds + " s";
        }
        return seconds < 3600
                ? format("%d min %d s", seconds / 60, seconds % 60)
                : format("%d h %d min", seconds / 3600, seconds / 60 % 60);
    }

    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
