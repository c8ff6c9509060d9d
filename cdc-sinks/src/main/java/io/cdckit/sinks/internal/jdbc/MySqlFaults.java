package io.cdckit.sinks.internal.jdbc;

import com.mysql.cj.jdbc.exceptions.PacketTooBigException;
import io.cdckit.sinks.internal.jdbc.Fault.Kind;
import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sorts MySQL's errors. The numbers are those of its server error reference. */
final class MySqlFaults {
    /** Too many connections, shutdown, lock waits, killed or idle sessions, changed tables. */
    private static final Set<Integer> PASSING =
            Set.of(1040, 1053, 1203, 1205, 1213, 1317, 1412, 1615, 1637, 1927, 3024, 3058, 4031);

    /** Faults of a row that MySQL files under neither SQL state 22 nor 23. */
    private static final Set<Integer> ROW =
            Set.of(
                    1118, 1242, 1265, 1300, 1301, 1366, 1411, 1526, 1644, 3643, 3751, 3752, 3753,
                    3819, 3854, 3905, 3906, 3988);

    /** The end of a message, where MySQL names the object after any value. */
    private static final Pattern CULPRIT =
            Pattern.compile(
                    "(?:for (column '[^']*') at row \\d+|for (key '[^']*')|^(Column '[^']*') cannot"
                            + " be null|^Check (constraint '[^']*') is violated\\.)$");

    private MySqlFaults() {}

    static Fault diagnose(SQLException error) {
        String state = Fault.state(error);
        int code = error.getErrorCode();
        if (error instanceof PacketTooBigException) {
            return Fault.of(Kind.ROW, error, "The row is larger than max_allowed_packet");
        }
        String fix = fix(code);
        if (!fix.isEmpty()) {
            return Fault.setUp(error, fix);
        }
        if (state.startsWith("08") || state.equals("40001") || PASSING.contains(code)) {
            return Fault.of(Kind.PASSING, error, Fault.opening(error));
        }
        if (code == 1048) {
            return Fault.of(Kind.ROW, error, "NULL is not allowed" + culprit(error));
        }
        if (code == 1644) {
            return Fault.of(Kind.ROW, error, "A trigger refused the row");
        }
        if (state.startsWith("22")
                || state.startsWith("23")
                || ROW.contains(code)
                || Fault.message(error).endsWith("approximate numeric value")) {
            return Fault.of(
                    Kind.ROW,
                    error,
                    Fault.opening(error).replaceFirst(" for column$", "") + culprit(error));
        }
        return Fault.of(Kind.SET_UP, error, Fault.opening(error));
    }

    private static String culprit(SQLException error) {
        Matcher matcher = CULPRIT.matcher(Fault.message(error));
        if (!matcher.find()) {
            return "";
        }
        for (int group = 1; ; group++) {
            if (matcher.group(group) != null) {
                return " [" + matcher.group(group) + "]";
            }
        }
    }

    private static String fix(int code) {
        return switch (code) {
            case 1045, 1524 -> "Check the user and the password.";
            case 1044, 1142, 1143, 1227, 1370 -> "GRANT that privilege to the sink's user.";
            case 1049 -> "Create the database, or correct its name.";
            case 1046 -> "Name a database in the URL or in the statement.";
            case 1146 -> "Create the table, or correct its name.";
            case 1054 -> "Add the column, or correct its name.";
            case 1136 -> "Give the statement one value for each column.";
            case 1364 -> "Give that column a default, or let it be NULL.";
            case 1036, 1290, 1792, 1836, 3989 ->
                    "The target is read-only: point the sink at the primary, or turn read_only off.";
            case 3, 1021, 1114, 1197 -> "Free disk space on the target, or raise that limit.";
            case 1153 -> "Raise max_allowed_packet on the target.";
            case 1059,
                    1060,
                    1061,
                    1067,
                    1071,
                    1074,
                    1091,
                    1117,
                    1170,
                    1273,
                    1291,
                    1503,
                    1553,
                    1828,
                    1833,
                    3780 ->
                    "Change the target's table by hand, or reshape it with a transform.";
            case 1461 -> "Raise max_prepared_stmt_count on the target.";
            case 1665 -> "Set binlog_format=ROW on the target.";
            case 3750 -> "Turn sql_require_primary_key off on the target, or give the table a key.";
            default -> "";
        };
    }
}
