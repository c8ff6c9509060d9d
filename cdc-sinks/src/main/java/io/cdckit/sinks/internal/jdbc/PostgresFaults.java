package io.cdckit.sinks.internal.jdbc;

import io.cdckit.sinks.internal.jdbc.Fault.Kind;
import java.sql.SQLException;
import java.util.Set;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Sorts PostgreSQL's errors by their SQL state. */
final class PostgresFaults {
    /** Too many connections, lock waits, cancelled or idle sessions, shutdown and start-up. */
    private static final Set<String> PASSING =
            Set.of("25P03", "25P04", "53300", "55P03", "57014", "57P01", "57P02", "57P03", "57P05");

    /** One key twice in a statement, a view's check, an oversized index entry or document. */
    private static final Set<String> ROW = Set.of("21000", "44000", "54000", "54001");

    private PostgresFaults() {}

    static Fault diagnose(SQLException error) {
        String state = Fault.state(error);
        String fix = fix(state);
        if (!fix.isEmpty()) {
            return Fault.setUp(error, fix);
        }
        if (state.startsWith("08") || state.startsWith("40") || PASSING.contains(state)) {
            return Fault.of(Kind.PASSING, error, Fault.opening(error));
        }
        if (state.equals("P0001")) {
            return Fault.of(Kind.ROW, error, "A trigger refused the row");
        }
        if (state.startsWith("22") || state.startsWith("23") || ROW.contains(state)) {
            return Fault.of(Kind.ROW, error, Fault.opening(error) + culprit(error));
        }
        return Fault.of(Kind.SET_UP, error, Fault.opening(error));
    }

    private static String culprit(SQLException error) {
        ServerErrorMessage fields =
                error instanceof PSQLException own ? own.getServerErrorMessage() : null;
        if (fields == null) {
            return "";
        }
        if (fields.getColumn() != null) {
            return " [column '" + fields.getColumn() + "']";
        }
        return fields.getConstraint() == null
                ? ""
                : " [constraint '" + fields.getConstraint() + "']";
    }

    private static String fix(String state) {
        return switch (state) {
            case "28000", "28P01", "08004" -> "Check the user and the password.";
            case "42501" -> "GRANT that privilege to the sink's user.";
            case "3D000" -> "Create the database, or correct its name.";
            case "3F000" -> "Create the schema, or correct its name.";
            case "42P01" -> "Create the table, or correct its name.";
            case "42703" -> "Add the column, or correct its name.";
            case "42804" -> "Change the column's type, or the value's.";
            case "54011" ->
                    "PostgreSQL counts dropped columns too. Drop the table, and start afresh.";
            case "2BP01" -> "Drop what depends on it in the target, and resume.";
            case "25006" -> "The target is read-only: point the sink at the primary.";
            case "53100" -> "Free disk space on the target.";
            default -> "";
        };
    }
}
