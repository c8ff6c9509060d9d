package io.cdckit.sinks.internal.jdbc;

import com.google.common.base.CharMatcher;
import io.cdckit.sinks.SinkException;
import java.sql.SQLException;
import java.util.Objects;

/**
 * What an error from the database means.
 *
 * @param summary the cause, and the fix where there is one; free of row values
 * @param message the database's own words, which may quote values
 */
public record Fault(Kind kind, String sqlState, int code, String summary, String message) {

    /** What a sink does about a fault. */
    public enum Kind {
        /** The row is at fault, and becomes a dead letter. */
        ROW,
        /** The same work may succeed later. */
        PASSING,
        /** Someone has to act. */
        SET_UP
    }

    static Fault of(Kind kind, SQLException error, String summary) {
        return new Fault(kind, state(error), error.getErrorCode(), summary, message(error));
    }

    /** A fault whose message is known to name only objects, never values. */
    static Fault setUp(SQLException error, String fix) {
        String cause = message(error).lines().findFirst().orElse("");
        return of(Kind.SET_UP, error, CharMatcher.is('.').trimTrailingFrom(cause) + ". " + fix);
    }

    /** The start of the message, up to where a value could begin. */
    static String opening(SQLException error) {
        String message = message(error).replaceFirst("^(ERROR|FATAL|Data truncation): ", "");
        int end = CharMatcher.anyOf("'\"(:\n").indexIn(message);
        return (end < 0 ? message : message.substring(0, end)).strip();
    }

    static String state(SQLException error) {
        return Objects.requireNonNullElse(error.getSQLState(), "");
    }

    static String message(SQLException error) {
        return Objects.requireNonNullElse(error.getMessage(), "");
    }

    /** The fault as one that ends the job. */
    public SinkException toFailure(String context) {
        return new SinkException("%s: %s", context, this);
    }

    @Override
    public String toString() {
        return "%s (SQL state %s, error code %s)".formatted(summary, sqlState, code);
    }
}
