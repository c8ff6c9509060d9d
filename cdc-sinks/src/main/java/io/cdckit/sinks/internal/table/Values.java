package io.cdckit.sinks.internal.table;

import io.cdckit.model.ColumnType;
import io.cdckit.model.Geometry;
import io.cdckit.model.InvalidDate;
import io.cdckit.model.ValueKind;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what either database prints, in UTC, as a value of the model. */
public final class Values {
    private static final Pattern DATE_TIME =
            Pattern.compile(
                    "(\\d{4})-(\\d\\d)-(\\d\\d)(?: (\\d\\d):(\\d\\d):(\\d\\d)(?:\\.(\\d{1,6}))?(?:\\+00(?::00)?)?)?");
    private static final Pattern SPAN = Pattern.compile("(-?)(\\d+):(\\d\\d):(\\d\\d(?:\\.\\d+)?)");

    private Values() {}

    /** Whether values of this type are read as bytes rather than as text. */
    static boolean isBinary(ColumnType type) {
        return type.kind() == ValueKind.BYTES || type.kind() == ValueKind.GEOMETRY;
    }

    /**
     * The value of a column of this type.
     *
     * @param printed a {@code String}, or bytes if the type {@link #isBinary is binary}
     * @throws IllegalArgumentException if it is no such value; the message may quote it
     */
    public static Object parse(Object printed, ColumnType type) {
        if (printed instanceof byte[] bytes) {
            return type.kind() == ValueKind.GEOMETRY ? Geometry.fromMySql(bytes) : bytes;
        }
        String text = (String) printed;
        try {
            return switch (type.kind()) {
                case INT -> number(text).intValueExact();
                case LONG -> number(text).longValueExact();
                case BIG_INTEGER -> number(text).toBigIntegerExact();
                case DECIMAL -> number(text).setScale(Widening.scale(type));
                case FLOAT -> Float.valueOf(text);
                case DOUBLE -> Double.valueOf(text);
                case BOOLEAN -> number(text).signum() != 0;
                case DATE, DATETIME, TIMESTAMP -> date(text, type.kind());
                case TIME -> Duration.parse(match(SPAN, text).replaceFirst("$1PT$2H$3M$4S"));
                case TEXT, JSON, BYTES, GEOMETRY -> text;
            };
        } catch (ArithmeticException | DateTimeException e) {
            throw new IllegalArgumentException(e);
        }
    }

    private static BigDecimal number(String text) {
        return text.equals("t")
                ? BigDecimal.ONE
                : text.equals("f") ? BigDecimal.ZERO : new BigDecimal(text);
    }

    private static Object date(String text, ValueKind kind) {
        Matcher parts = match(DATE_TIME, text);
        int[] n = new int[7];
        for (int i = 0; i < n.length; i++) {
            String part = parts.group(i + 1);
            n[i] =
                    part == null
                            ? 0
                            : Integer.parseInt(i == 6 ? (part + "00000").substring(0, 6) : part);
        }
        if (kind == ValueKind.DATE && n[3] + n[4] + n[5] + n[6] == 0) {
            return InvalidDate.orDate(n[0], n[1], n[2]);
        }
        Object value = InvalidDate.orDateTime(n[0], n[1], n[2], n[3], n[4], n[5], n[6]);
        return kind == ValueKind.TIMESTAMP && value instanceof LocalDateTime time
                ? time.toInstant(ZoneOffset.UTC)
                : value;
    }

    private static Matcher match(Pattern form, String text) {
        Matcher matcher = form.matcher(text);
        if (!matcher.matches()) {
            throw new IllegalArgumentException("Not a date or time");
        }
        return matcher;
    }
}
