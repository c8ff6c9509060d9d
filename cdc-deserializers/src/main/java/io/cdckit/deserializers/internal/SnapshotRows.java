package io.cdckit.deserializers.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.reflect.Reflection;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.LocalDate;
import javax.sql.rowset.serial.SerialBlob;
import org.jspecify.annotations.Nullable;

/**
 * A chunk's rows, with dates and times in forms that survive the connector's own parsing. It reads
 * them as text through {@code getBlob}, where it drops zero dates and the sign of -00:45:10, and a
 * {@code DATETIME} again through {@code getTimestamp}, in the JVM's zone and the Julian calendar.
 */
final class SnapshotRows implements InvocationHandler {
    private static final byte[] ANY_DATETIME = "1-1-1 ".getBytes(US_ASCII);

    /** Beyond TIME's range. It stands in for the hour -00, whose sign a number cannot keep. */
    private static final int NEGATIVE_ZERO_HOURS = -1000;

    /** A {@code DATETIME} whose time is a {@link PackedDates} value. */
    static final class Packed extends Timestamp {
        private static final long serialVersionUID = 1L;

        private final long packed;

        Packed(long packed) {
            super(0);
            this.packed = packed;
        }

        @Override
        public long getTime() {
            return packed;
        }
    }

    private final ResultSet rows;
    private final int[] types;

    private SnapshotRows(ResultSet rows) throws SQLException {
        this.rows = rows;
        types = new int[rows.getMetaData().getColumnCount() + 1];
        for (int i = 1; i < types.length; i++) {
            types[i] = rows.getMetaData().getColumnType(i);
        }
    }

    static ResultSet over(ResultSet rows) throws SQLException {
        return Reflection.newProxy(ResultSet.class, new SnapshotRows(rows));
    }

    /** The {@code TIME} that a duration from the connector stands for. */
    static Duration time(Duration parsed) {
        return parsed.toHours() == NEGATIVE_ZERO_HOURS
                ? parsed.minusHours(NEGATIVE_ZERO_HOURS)
                : parsed;
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments)
            throws Throwable {
        return switch (method.getName()) {
            case "getMetaData" -> underDebeziumNames(rows.getMetaData());
            case "getBlob" -> text((Integer) arguments[0]);
            case "getTimestamp" ->
                    new Packed(PackedDates.parse(rows.getBytes((Integer) arguments[0])));
            default -> SnapshotDriver.forward(rows, method, arguments);
        };
    }

    private static ResultSetMetaData underDebeziumNames(ResultSetMetaData columns) {
        return Reflection.newProxy(
                ResultSetMetaData.class,
                (proxy, method, arguments) ->
                        method.getName().equals("getColumnName")
                                ? ColumnNames.inDebezium(
                                        columns.getColumnName((Integer) arguments[0]))
                                : SnapshotDriver.forward(columns, method, arguments));
    }

    private @Nullable Blob text(int column) throws SQLException {
        byte[] text = rows.getBytes(column);
        if (text == null) {
            return null;
        }
        return new SerialBlob(
                switch (types[column]) {
                    case Types.TIMESTAMP -> ANY_DATETIME;
                    case Types.DATE -> date(text);
                    default ->
                            text[0] == '-' && text[1] == '0' && text[2] == '0'
                                    ? (NEGATIVE_ZERO_HOURS
                                                    + new String(text, US_ASCII).substring(3))
                                            .getBytes(US_ASCII)
                                    : text;
                });
    }

    private static byte[] date(byte[] text) {
        long packed = PackedDates.parse(text);
        return PackedDates.date(packed) instanceof LocalDate date && date.getYear() > 0
                ? text
                : PackedDates.carrier(packed).getBytes(US_ASCII);
    }
}
