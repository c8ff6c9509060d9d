package io.cdckit.source.internal.log;

import org.jspecify.annotations.Nullable;

/** The log cannot be read with certainty, and another attempt would find the same. */
public final class LogFault extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean located;

    public LogFault(String message) {
        this(message, null, false);
    }

    private LogFault(String message, @Nullable Throwable cause, boolean located) {
        super(message, cause);
        this.located = located;
    }

    static LogFault damaged(String what) {
        return new LogFault(
                "The binlog is damaged: "
                        + what
                        + ". Check the file with mysqlbinlog --verify-binlog-checksum. If it is"
                        + " beyond repair, start the job without its state.");
    }

    /** This fault, saying where in the log it was met. */
    public LogFault at(String file, long offset) {
        return located
                ? this
                : new LogFault("At " + file + ":" + offset + ": " + getMessage(), this, true);
    }
}
