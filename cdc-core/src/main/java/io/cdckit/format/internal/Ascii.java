package io.cdckit.format.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.cdckit.internal.Days;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.stream.IntStream;

/**
 * Prints values into an array, eight characters to a word, the first in its lowest byte. Each
 * method takes a place and returns the place after its text, so that a caller's loop keeps it in a
 * register. The caller leaves {@link #ROOM} bytes free, plus the length of any text.
 */
final class Ascii {
    static final int ROOM = 64;

    /** Returned for a value that needs more than this class does. */
    static final int DECLINED = -1;

    static final int LONGEST_TEXT = 128;

    private static final VarHandle LONGS =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ZEROS = get("00000000".getBytes(US_ASCII), 0);
    private static final long DATE = get("0000-00-".getBytes(US_ASCII), 0);
    private static final long CLOCK = get("00:00:00".getBytes(US_ASCII), 0);
    private static final int EIGHT_DIGITS = 100_000_000;
    private static final int[] POWERS = IntStream.iterate(1, n -> 10 * n).limit(9).toArray();

    /** The three digits of each number below 1,000. */
    private static final int[] TRIPLES =
            IntStream.range(0, 1000).map(n -> n / 100 | n / 10 % 10 << 8 | n % 10 << 16).toArray();

    private Ascii() {}

    static long get(byte[] bytes, int at) {
        return (long) LONGS.get(bytes, at);
    }

    private static void set(byte[] bytes, int at, long word) {
        LONGS.set(bytes, at, word);
    }

    static int character(byte[] out, int at, char c) {
        out[at] = (byte) c;
        return at + 1;
    }

    /** Declines a literal that is not in words. */
    static int literal(byte[] out, int at, Literal text) {
        set(out, at, text.first);
        set(out, at + Long.BYTES, text.second);
        if (text.inWords > 2 * Long.BYTES) {
            set(out, at + 2 * Long.BYTES, text.third);
        }
        return text.inWords < 0 ? DECLINED : at + text.inWords;
    }

    /** Declines a text that is long or not ASCII. */
    static int text(byte[] out, int at, String text) {
        int length = text.length();
        if (length > LONGEST_TEXT) {
            return DECLINED;
        }
        for (int i = 0; i < length; i++) {
            char c = text.charAt(i);
            if (c >= 0x80) {
                return DECLINED;
            }
            out[at + i] = (byte) c;
        }
        return at + length;
    }

    /** Prints a JSON string. Declines a text that is long, not ASCII, or in need of escapes. */
    static int quoted(byte[] out, int at, String text) {
        int length = text.length();
        if (length > LONGEST_TEXT) {
            return DECLINED;
        }
        out[at] = '"';
        for (int i = 0; i < length; i++) {
            char c = text.charAt(i);
            if (c >= 0x80 || c < ' ' || c == '"' || c == '\\') {
                return DECLINED;
            }
            out[at + 1 + i] = (byte) c;
        }
        return character(out, at + 1 + length, '"');
    }

    /** The eight digits of a number below 10^8, from 0 to 9 each. */
    private static long digits(int value) {
        int high = value / 1_000_000;
        int thousands = value / 1000;
        return pair(high)
                | (long) TRIPLES[thousands - high * 1000] << 16
                | (long) TRIPLES[value - thousands * 1000] << 40;
    }

    private static long pair(int value) {
        return TRIPLES[value] >> 8;
    }

    static int number(byte[] out, int at, long value) {
        if (value < 0 || value >= (long) EIGHT_DIGITS * EIGHT_DIGITS) {
            return NumberOutput.outputLong(value, out, at);
        } else if (value < EIGHT_DIGITS) {
            return small(out, at, (int) value);
        }
        return padded(
                out, small(out, at, (int) (value / EIGHT_DIGITS)), (int) (value % EIGHT_DIGITS), 8);
    }

    /** The length comes from comparisons, so that what follows need not wait for the digits. */
    private static int small(byte[] out, int at, int value) {
        if (value < 1000) {
            int count = value < 10 ? 1 : value < 100 ? 2 : 3;
            set(out, at, TRIPLES[value] >>> (24 - 8 * count) | ZEROS);
            return at + count;
        }
        int count =
                value < 100_000
                        ? (value < 10_000 ? 4 : 5)
                        : value < 1_000_000 ? 6 : value < 10_000_000 ? 7 : 8;
        return padded(out, at, value, count);
    }

    /** Prints the last 1 to 8 digits of a number below 10^8, with its leading zeros. */
    private static int padded(byte[] out, int at, int value, int count) {
        set(out, at, (digits(value) | ZEROS) >>> (8 * (8 - count)));
        return at + count;
    }

    /** Declines a decimal with over 18 digits, or over 8 after the point. */
    static int decimal(byte[] out, int at, BigDecimal value) {
        int scale = value.scale();
        if (scale < 0 || scale >= POWERS.length || value.precision() > 18) {
            return DECLINED;
        }
        long unscaled = value.scaleByPowerOfTen(scale).longValue();
        long magnitude = Math.abs(unscaled);
        long whole =
                scale == 2 ? magnitude / 100 : magnitude / POWERS[scale]; // a constant is faster
        int end = number(out, unscaled < 0 ? character(out, at, '-') : at, whole);
        return scale == 0
                ? end
                : padded(
                        out,
                        character(out, end, '.'),
                        (int) (magnitude - whole * POWERS[scale]),
                        scale);
    }

    static int floating(byte[] out, int at, double value) {
        double magnitude = Math.abs(value);
        long millionths = (long) Math.rint(magnitude * 1e6);
        if (magnitude < 1e-3 || magnitude >= 1e7 || millionths / 1e6 != magnitude) {
            return text(out, at, NumberOutput.toString(value, true));
        }
        // No two decimals of up to 15 digits are the same double, so these digits are the fewest.
        int point =
                small(
                        out,
                        value < 0 ? character(out, at, '-') : at,
                        (int) (millionths / 1_000_000));
        long digits = digits((int) (millionths % 1_000_000) * 100);
        set(out, character(out, point, '.'), digits | ZEROS);
        return point + 9 - (Long.numberOfLeadingZeros(digits | 1) >> 3);
    }

    static int date(byte[] out, int at, LocalDate date) {
        int year = date.getYear();
        if (year < 0 || year > 9999) {
            return text(out, at, date.toString());
        }
        set(
                out,
                at,
                pair(year / 100)
                        | pair(year % 100) << 16
                        | pair(date.getMonthValue()) << 40
                        | DATE);
        set(out, at + 8, pair(date.getDayOfMonth()) | ZEROS);
        return at + 10;
    }

    static int dateTime(byte[] out, int at, LocalDateTime time, char separator, int scale) {
        int end = character(out, date(out, at, time.toLocalDate()), separator);
        end = clock(out, end, time.getHour(), time.getMinute(), time.getSecond());
        return fraction(out, end, time.getNano(), scale);
    }

    static int timestamp(byte[] out, int at, Instant time, ZoneId zone, char separator, int scale) {
        ZoneOffset offset =
                zone instanceof ZoneOffset fixed ? fixed : zone.getRules().getOffset(time);
        long local = time.getEpochSecond() + offset.getTotalSeconds();
        long day = Math.floorDiv(local, 86_400L);
        int second = (int) (local - day * 86_400);
        int end = character(out, date(out, at, Days.of(day)), separator);
        end = clock(out, end, second / 3600, second / 60 % 60, second % 60);
        end = fraction(out, end, time.getNano(), scale);
        return offset.getTotalSeconds() == 0
                ? character(out, end, 'Z')
                : text(out, end, offset.getId());
    }

    static int time(byte[] out, int at, Duration time, int scale) {
        Duration span = time.abs();
        long hours = span.toHours();
        int end = time.isNegative() ? character(out, at, '-') : at;
        end = hours >= 100 ? number(out, end, hours / 100) : end;
        end = clock(out, end, (int) (hours % 100), span.toMinutesPart(), span.toSecondsPart());
        return fraction(out, end, span.getNano(), scale);
    }

    private static int clock(byte[] out, int at, int hour, int minute, int second) {
        set(out, at, pair(hour) | pair(minute) << 24 | pair(second) << 48 | CLOCK);
        return at + 8;
    }

    /**
     * With no scale, or one too small for the value, prints the fewest groups of three digits that
     * lose nothing.
     */
    private static int fraction(byte[] out, int at, int nanos, int scale) {
        if (nanos == 0 && scale <= 0) {
            return at;
        }
        long digits = digits(nanos / 10);
        set(out, character(out, at, '.'), digits | ZEROS);
        out[at + 9] = (byte) ('0' + nanos % 10);
        int needed = nanos % 10 != 0 ? 9 : 8 - (Long.numberOfLeadingZeros(digits) >> 3);
        return at + 1 + (needed <= scale ? Math.min(scale, 9) : (needed + 2) / 3 * 3);
    }
}
