package io.cdckit.connect.internal;

/**
 * What an entrance's reader reports beside its changes. Watermarks and metrics follow from it. Call
 * it on the task's thread only, and only about changes that have been emitted.
 */
public interface ReadProgress {

    /**
     * This reader reads the log, and every reader has emitted all its snapshot rows. Say it again
     * after a restore. Until then watermarks are held back, and no reader counts as idle.
     */
    void readingLog();

    /**
     * Every captured change before this place in the server's log has been emitted. Report the
     * starting place, each commit whether captured or not, each rotation and each heartbeat, so
     * that on a silent server this equals the end that {@code SHOW BINARY LOG STATUS} gives.
     */
    void readTo(String file, long offset);

    /** The log has been read up to a commit made at this time. Captured changes need no report. */
    void readToTime(long epochMillis);
}
