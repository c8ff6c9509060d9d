package io.cdckit.preflight;

/**
 * One thing that preflight found.
 *
 * @param severity whether it stops the job
 * @param check the check's stable name, such as {@code binlog_format}
 * @param found the value found, and what follows from it
 * @param fix the SQL or setting that mends it
 */
public record Problem(Severity severity, String check, String found, String fix) {

    /** Whether a problem stops the job. */
    public enum Severity {
        /** The job cannot run, or would lose or alter rows. */
        ERROR,
        /** The job runs, with a risk. */
        WARNING
    }

    /** A problem that stops the job. */
    public static Problem error(String check, String found, String fix) {
        return new Problem(Severity.ERROR, check, found, fix);
    }

    /** A problem that does not stop the job. */
    public static Problem warning(String check, String found, String fix) {
        return new Problem(Severity.WARNING, check, found, fix);
    }

    @Override
    public String toString() {
        return severity + " " + check + ": " + found + "\n  Fix: " + fix;
    }
}
