package io.cdckit.sinks.internal.jdbc;

import io.cdckit.format.internal.TextBuffer;
import java.math.BigDecimal;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL statement of the form {@code INSERT INTO t VALUES (?, ?)}, which may end in {@code
 * ON CONFLICT DO NOTHING}. Its rows go by {@code COPY} wherever that has the same effect: the table
 * has no rules, triggers or row security, no value needs a cast, and no row is rejected or exists.
 */
public final class PostgresInsert {
    private static final String NAME = "(?:\"(?:[^\"]++|\"\")++\"|\\w++)";
    private static final String NAMES =
            "\\(\\s*NAME(?:\\s*,\\s*NAME)*+\\s*\\)".replace("NAME", NAME);
    private static final Pattern FORM =
            Pattern.compile(
                    ("(?i)INSERT\\s+INTO\\s+(%1$s(?:\\.%1$s)?)\\s*(%2$s)?\\s*VALUES\\s*\\((?:\\s*\\?\\s*,)*+\\s*\\?\\s*\\)"
                                    + "(?:\\s*ON\\s+CONFLICT\\s*(?:%2$s)?\\s*DO\\s+NOTHING)?")
                            .formatted(NAME, NAMES));
    private static final String IS_PLAIN =
            """
            SELECT 1 FROM pg_class WHERE oid = to_regclass(?) AND relkind = 'r'
              AND NOT (relhasrules OR relhastriggers OR relrowsecurity)""";
    private static final int CALLS_TO_REST = 20;

    private final String sql;
    private final String table;
    private final String into;
    private int resting;

    private PostgresInsert(Matcher form) {
        sql = form.group();
        table = form.group(1);
        into = form.group(2) == null ? table : table + " " + form.group(2);
    }

    /** The statement, if it has that form. */
    public static @Nullable PostgresInsert parse(String sql) {
        Matcher form = FORM.matcher(sql);
        return form.matches() ? new PostgresInsert(form) : null;
    }

    /** Writes all rows and returns true, or else none, to leave them to the driver. */
    public boolean copy(Session session, List<@Nullable Object[]> rows) throws SQLException {
        if (rows.size() < PostgresCopy.FEWEST_ROWS || --resting >= 0) {
            return false;
        }
        boolean copied = false;
        if (session.number(IS_PLAIN, table) == 1) {
            String[] types = types(session);
            copied =
                    PostgresCopy.attempt(session, into, rows, (out, row) -> print(out, row, types))
                            == null;
        }
        resting = copied ? 0 : CALLS_TO_REST;
        return copied;
    }

    /** The types of the columns that the parameters go to. */
    private String[] types(Session session) throws SQLException {
        // The driver remembers a statement's types by its text.
        try (PreparedStatement statement = session.connection().prepareStatement(sql + " ")) {
            ParameterMetaData parameters = statement.getParameterMetaData();
            String[] types = new String[parameters.getParameterCount()];
            for (int i = 0; i < types.length; i++) {
                types[i] = parameters.getParameterTypeName(i + 1);
            }
            return types;
        }
    }

    private static void print(TextBuffer out, @Nullable Object[] row, String[] types)
            throws BadValue {
        boolean printed = row.length == types.length && Sizes.of(row) <= PostgresCopy.LARGEST_ROW;
        for (int i = 0; printed && i < row.length; i++) {
            printed = append(i == 0 ? out : out.raw('\t'), row[i], types[i]);
        }
        if (!printed) {
            throw new BadValue("A value needs the driver", "22000");
        }
    }

    private static boolean append(TextBuffer out, @Nullable Object value, String type) {
        if (value == null) {
            out.raw(PostgresCopy.NULL);
        } else if (value instanceof String text && !type.equals("interval")) {
            out.raw(PostgresCopy.escaped(text)); // an interval is read by its column's fields
        } else if ((value instanceof Long || value instanceof Integer) && isExact(type)) {
            out.number(((Number) value).longValue());
        } else if (value instanceof BigDecimal number
                && type.equals("numeric")
                && Math.abs(number.scale()) < 100) {
            out.decimal(number);
        } else if (value instanceof Double number
                && type.equals("float8")
                && Double.isFinite(number)) {
            out.floating(number);
        } else if (value instanceof LocalDateTime time
                && (type.equals("timestamp") || type.equals("timestamptz"))) {
            return append(out, time);
        } else if (value instanceof Instant time && type.equals("timestamptz")) {
            boolean printed = append(out, LocalDateTime.ofInstant(time, ZoneOffset.UTC));
            out.raw('Z');
            return printed;
        } else if (value instanceof LocalDate date && type.equals("date") && isUsual(date)) {
            out.date(date);
        } else if ((value instanceof Boolean && type.equals("bool"))
                || (value instanceof Float && type.equals("float4"))) {
            out.raw(value.toString());
        } else if (value instanceof byte[] bytes && type.equals("bytea")) {
            out.raw("\\\\x").raw(HexFormat.of().formatHex(bytes));
        } else {
            return false;
        }
        return true;
    }

    /** The driver has its own ways with nanoseconds and far years. */
    private static boolean append(TextBuffer out, LocalDateTime time) {
        boolean usual = isUsual(time.toLocalDate()) && time.getNano() % 1_000 == 0;
        if (usual) {
            out.dateTime(time, ' ', 6);
        }
        return usual;
    }

    private static boolean isUsual(LocalDate date) {
        return date.getYear() >= 1 && date.getYear() <= 9999;
    }

    private static boolean isExact(String type) {
        return switch (type) {
            case "int2", "int4", "int8", "numeric" -> true;
            default -> false;
        };
    }
}
