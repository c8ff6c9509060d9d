package io.cdckit.source.internal.copy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.cdckit.ddl.MySqlText;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.InvalidDate;
import io.cdckit.model.MySqlType;
import io.cdckit.model.ValueKind;
import io.cdckit.source.internal.log.ValueDecoders;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Objects;

/**
 * Selects values so that MySQL prints them exactly, and reads what it prints. The driver's own
 * conversions are avoided: they shift dates and know fewer character sets.
 */
final class TextValues {
    private static final int DIGITS_IN_A_LONG = 18;

    /** Reads one value that is not NULL. */
    @FunctionalInterface
    interface Parser {
        Object parse(byte[] text, int from, int length);
    }

    private TextValues() {}

    /** The select-list item for a column. */
    static String selected(Column column) {
        String name = MySqlText.name(column.name());
        return switch (column.type().name()) {
            case FLOAT, DOUBLE -> name + " * 1e0"; // these print rounded otherwise
            case BIT -> name + " + 0";
            default -> name;
        };
    }

    /** The parser of what {@link #selected} gives, in UTC and with no conversion of text. */
    static Parser parser(ColumnType type) {
        ValueKind kind = type.kind();
        return switch (kind) {
            case INT, LONG, BIG_INTEGER, BOOLEAN ->
                    (text, from, length) -> ValueDecoders.whole(kind, digits(text, from, length));
            case DECIMAL -> decimal(Math.max(0, type.scale()));
            case FLOAT -> (text, from, length) -> (float) floating(text, from, length);
            case DOUBLE -> TextValues::floating;
            case DATE ->
                    (text, from, length) ->
                            InvalidDate.orDate(
                                    year(text, from), two(text, from + 5), two(text, from + 8));
            case DATETIME -> TextValues::dateTime;
            case TIMESTAMP ->
                    (text, from, length) ->
                            dateTime(text, from, length) instanceof LocalDateTime utc
                                    ? utc.toInstant(ZoneOffset.UTC)
                                    : InvalidDate.ZERO;
            case TIME -> TextValues::time;
            case TEXT -> ValueDecoders.text(Objects.requireNonNull(type.charset()))::decode;
            case JSON -> (text, from, length) -> new String(text, from, length, UTF_8);
            case BYTES -> TextValues::bytes;
            case GEOMETRY ->
                    (text, from, length) -> ValueDecoders.geometry(bytes(text, from, length));
        };
    }

    /** Whether the type is stored as a whole number. */
    static boolean isWhole(ColumnType type) {
        return type.name() != MySqlType.BIT
                && (type.kind() == ValueKind.INT
                        || type.kind() == ValueKind.LONG
                        || type.kind() == ValueKind.BIG_INTEGER);
    }

    private static byte[] bytes(byte[] text, int from, int length) {
        return Arrays.copyOfRange(text, from, from + length);
    }

    /** The digits as one number, past any point. An unsigned value wraps to its bits. */
    private static long digits(byte[] text, int from, int length) {
        long value = 0;
        for (int i = from; i < from + length; i++) {
            if (text[i] >= '0') {
                value = value * 10 + (text[i] - '0');
            }
        }
        return text[from] == '-' ? -value : value;
    }

    private static Parser decimal(int scale) {
        return (text, from, length) ->
                length <= DIGITS_IN_A_LONG
                        ? BigDecimal.valueOf(digits(text, from, length), scale)
                        : new BigDecimal(new String(text, from, length, ISO_8859_1));
    }

    private static double floating(byte[] text, int from, int length) {
        return Double.parseDouble(new String(text, from, length, ISO_8859_1));
    }

    private static Object dateTime(byte[] text, int from, int length) {
        return InvalidDate.orDateTime(
                year(text, from),
                two(text, from + 5),
                two(text, from + 8),
                two(text, from + 11),
                two(text, from + 14),
                two(text, from + 17),
                micros(text, from + 20, from + length));
    }

    private static Duration time(byte[] text, int from, int length) {
        int colon = from;
        while (text[colon] != ':') {
            colon++;
        }
        long hours = Math.abs(digits(text, from, colon - from));
        long seconds = hours * 3600 + two(text, colon + 1) * 60L + two(text, colon + 4);
        long nanos = (seconds * 1_000_000 + micros(text, colon + 7, from + length)) * 1000;
        return Duration.ofNanos(text[from] == '-' ? -nanos : nanos);
    }

    private static int micros(byte[] text, int from, int end) {
        int micros = 0;
        for (int i = from; i < from + 6; i++) {
            micros = micros * 10 + (i < end ? text[i] - '0' : 0);
        }
        return micros;
    }

    private static int year(byte[] text, int at) {
        return two(text, at) * 100 + two(text, at + 2);
    }

    private static int two(byte[] text, int at) {
        return (text[at] - '0') * 10 + text[at + 1] - '0';
    }
}
