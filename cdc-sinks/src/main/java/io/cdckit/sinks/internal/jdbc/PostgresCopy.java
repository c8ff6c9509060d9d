package io.cdckit.sinks.internal.jdbc;

import io.cdckit.format.internal.TextBuffer;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** {@code COPY} in its text format. Rows are printed while the server takes the ones before. */
public final class PostgresCopy {
    /** Below this many rows an {@code INSERT} is as fast. */
    public static final int FEWEST_ROWS = 200;

    /** Larger rows are not worth the copies that printing makes of them. */
    public static final int LARGEST_ROW = 1 << 20;

    /** SQL's NULL. */
    public static final String NULL = "\\N";

    private static final int SENT_CHARS = 32 << 10;

    /** Appends a row's values, with tabs between them. */
    @FunctionalInterface
    public interface Printer<R> {
        void print(TextBuffer out, R row) throws BadValue;
    }

    private PostgresCopy() {}

    /** A text as a value. */
    public static String escaped(String text) {
        return text.replace("\\", "\\\\")
                .replace("\t", "\\t")
                .replace("\n", "\\n")
                .replace("\r", "\\r");
    }

    /**
     * Copies all rows, or if one is rejected, none. Returns that fault.
     *
     * @param into the table and any list of columns, as SQL
     */
    public static <R> @Nullable Fault attempt(
            Session session, String into, List<R> rows, Printer<R> printer) throws SQLException {
        return session.attempt(() -> copy(session, into, rows, printer));
    }

    private static <R> void copy(Session session, String into, List<R> rows, Printer<R> printer)
            throws SQLException {
        CopyIn copy =
                session.connection()
                        .unwrap(PGConnection.class)
                        .getCopyAPI()
                        .copyIn("COPY " + into + " FROM STDIN");
        TextBuffer lines = new TextBuffer(2 * SENT_CHARS);
        try {
            for (int i = 0; i < rows.size(); i++) {
                printer.print(lines, rows.get(i));
                if (lines.raw('\n').size() >= SENT_CHARS || i == rows.size() - 1) {
                    byte[] bytes = lines.toBytes();
                    lines.clear();
                    copy.writeToCopy(bytes, 0, bytes.length);
                }
            }
        } catch (BadValue e) {
            copy.endCopy(); // the caller rolls these rows back
            throw e;
        }
        copy.endCopy();
    }
}
