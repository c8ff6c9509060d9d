package io.cdckit.sinks.internal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.cdckit.format.internal.TextBuffer;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A MySQL statement of the form {@code INSERT ... VALUES (?, ?)}, with any update clause. Its rows
 * can be printed as they arrive, so that the connection's thread only waits for the server; the
 * driver would print them in between.
 */
public final class MySqlInsert {
    private static final Pattern FORM =
            Pattern.compile(
                    "(?is)((?:INSERT|REPLACE)\\b[^?'\"#/;-]*?\\bVALUES?)\\s*\\(((?:\\s*\\?\\s*,)*+\\s*\\?\\s*)\\)(\\s*(?:(?:AS|ON)\\b[^?;{]*)?)");
    private static final int STATEMENT_CHARS = 128 << 10;
    private static final int LARGEST_PRINTED = 64 << 10;

    private final String head;
    private final int markers;
    private final String tail;
    private final TextBuffer row = new TextBuffer(256);

    private MySqlInsert(Matcher form) {
        head = form.group(1);
        markers = CharMatcher.is('?').countIn(form.group(2));
        tail = form.group(3);
    }

    /** The statement, if it has that form. */
    public static @Nullable MySqlInsert parse(String sql) {
        Matcher form = FORM.matcher(sql);
        return form.matches() ? new MySqlInsert(form) : null;
    }

    /**
     * The parameters as SQL that means the same in any mode, or null to leave them to the driver.
     */
    public @Nullable String print(@Nullable Object[] parameters) {
        if (parameters.length != markers || Sizes.of(parameters) > LARGEST_PRINTED) {
            return null;
        }
        row.clear();
        for (Object value : parameters) {
            if (!append(row.raw(row.size() == 0 ? '(' : ','), value)) {
                return null;
            }
        }
        return row.raw(')').toString();
    }

    private static boolean append(TextBuffer out, @Nullable Object value) {
        if (value == null) {
            out.raw("NULL");
        } else if (value instanceof String text) {
            if (text.indexOf('\\') < 0) {
                out.raw('\'').raw(text.replace("'", "''")).raw('\'');
            } else {
                append(out.raw("_utf8mb4 "), text.getBytes(UTF_8));
            }
        } else if (value instanceof Long || value instanceof Integer) {
            out.number(((Number) value).longValue());
        } else if (value instanceof BigDecimal number && Math.abs(number.scale()) < 100) {
            out.decimal(number);
        } else if (value instanceof Double number && Double.isFinite(number)) {
            out.floating(number);
        } else if (value instanceof LocalDateTime time) {
            out.raw('\'').dateTime(time, ' ', 0).raw('\'');
        } else if (value instanceof LocalDate date) {
            out.raw('\'').date(date).raw('\'');
        } else if (value instanceof Instant instant) {
            append(out, MySql.text(instant));
        } else if (value instanceof Boolean flag) {
            out.raw(flag ? '1' : '0');
        } else if (value instanceof Float number && Float.isFinite(number)) {
            out.raw(number.toString());
        } else if (value instanceof byte[] bytes) {
            out.raw("X'").raw(HexFormat.of().formatHex(bytes)).raw('\'');
        } else {
            return false;
        }
        return true;
    }

    /**
     * Runs the statement for {@link #print printed} rows, many at a time. It may be called on
     * another thread than that.
     */
    public void run(Session session, List<String> rows) throws SQLException {
        int full = Math.min(STATEMENT_CHARS, session.packetLimit() / 8);
        int from = 0;
        int size = 0;
        for (int i = 1; i <= rows.size(); i++) {
            size += rows.get(i - 1).length();
            if (size >= full || i == rows.size()) {
                session.execute(head + String.join(",", rows.subList(from, i)) + tail);
                from = i;
                size = 0;
            }
        }
    }
}
