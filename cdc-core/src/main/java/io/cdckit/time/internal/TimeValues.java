package io.cdckit.time.internal;

import io.cdckit.model.InvalidDate;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Date;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a point in time from the values and texts in which people store one. */
public final class TimeValues {
    /** The result for a value that holds no time. */
    public static final long NONE = Long.MIN_VALUE;

    private static final int LONGEST_TEXT = 80;
    private static final Pattern NUMBER = Pattern.compile("\\d{1,19}(\\.\\d+)?");
    private static final String ZONE =
            "\\s*([AP]M)?\\s*(Z|UTC|GMT)?([+-]\\d\\d?(?::?\\d\\d)?)?(?:\\[.+])?";
    private static final Pattern SEPARATED =
            Pattern.compile(
                    "(\\d{4})[-/.年](\\d\\d?)[-/.月](\\d\\d?)日?(?:[T_\\s]*(\\d\\d?)[:时](\\d\\d?)分?"
                            + "(?::?(\\d\\d?)(?:[.,](\\d{1,9}))?秒?)?)?"
                            + ZONE,
                    Pattern.CASE_INSENSITIVE);
    private static final Pattern COMPACT =
            Pattern.compile(
                    "((?:19|20)\\d\\d)(\\d\\d)(\\d\\d)"
                            + "(?:[T_\\s]?(\\d\\d):?(\\d\\d):?(\\d\\d)(?:\\.?(\\d{3}|\\d{6}))?)?"
                            + ZONE,
                    Pattern.CASE_INSENSITIVE);

    private static final Pattern SHORT_HOUR = Pattern.compile("(?<=[+-])(?=\\d:?\\d\\d$)");

    private TimeValues() {}

    /**
     * The value in epoch milliseconds, or {@link #NONE} for null, zero and what is no date.
     *
     * @param zone is asked only for a value with no zone of its own
     * @throws IllegalArgumentException if no value of this class is a time
     */
    public static long toMillis(@Nullable Object value, Supplier<ZoneId> zone) {
        try {
            return convert(value, zone);
        } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
            return NONE;
        }
    }

    private static long convert(@Nullable Object value, Supplier<ZoneId> zone) {
        if (value instanceof LocalDateTime time) {
            return time.atZone(zone.get()).toEpochSecond() * 1000 + time.getNano() / 1_000_000;
        } else if (value instanceof Instant time) {
            return time.toEpochMilli();
        } else if (value instanceof Number number) {
            return fromNumber(number, zone);
        } else if (value instanceof CharSequence text) {
            return fromText(text.toString().strip(), zone);
        } else if (value == null || value instanceof InvalidDate) {
            return NONE;
        } else if (value instanceof LocalDate date) {
            return convert(date.atStartOfDay(), zone);
        } else if (value instanceof OffsetDateTime time) {
            return time.toInstant().toEpochMilli();
        } else if (value instanceof ZonedDateTime time) {
            return time.toInstant().toEpochMilli();
        } else if (value instanceof Date date) {
            return date.getTime();
        }
        throw new IllegalArgumentException(
                "A %s is not a point in time. Event time takes a date, a timestamp, an epoch number"
                                .formatted(value.getClass().getSimpleName())
                        + " or date text.");
    }

    /** The size tells the unit, for any time from 1973 to 2570. */
    private static long fromNumber(Number number, Supplier<ZoneId> zone) {
        long whole = number.longValue();
        if (whole <= 0) {
            return NONE;
        }
        if ((whole >= 19_000_000L && whole < 21_000_000L)
                || (whole >= 19_000_000_000_000L && whole < 21_000_000_000_000L)) {
            return fromText(Long.toString(whole), zone);
        }
        if (whole < 100_000_000_000L) {
            return Math.round(number.doubleValue() * 1000);
        }
        if (whole < 100_000_000_000_000L) {
            return whole;
        }
        return whole / (whole < 100_000_000_000_000_000L ? 1000 : 1_000_000);
    }

    private static long fromText(String text, Supplier<ZoneId> zone) {
        if (text.length() > LONGEST_TEXT) {
            return NONE;
        }
        Matcher parts = SEPARATED.matcher(text);
        if (!parts.matches() && !parts.usePattern(COMPACT).matches()) {
            if (!NUMBER.matcher(text).matches()) {
                return text.contains(":")
                        ? convert(
                                ZonedDateTime.parse(text, DateTimeFormatter.RFC_1123_DATE_TIME),
                                zone)
                        : NONE;
            }
            return text.contains(".")
                    ? fromNumber(Double.valueOf(text), zone)
                    : fromNumber(Long.valueOf(text), zone);
        }
        String fraction = parts.group(7) == null ? "000" : parts.group(7) + "00";
        LocalDateTime time =
                LocalDateTime.of(
                        field(parts, 1),
                        field(parts, 2),
                        field(parts, 3),
                        hour(field(parts, 4), parts.group(8)),
                        field(parts, 5),
                        field(parts, 6),
                        Integer.parseInt(fraction, 0, 3, 10) * 1_000_000);
        String offset = parts.group(10);
        if (offset != null) {
            // Java wants two digits for an hour that has minutes.
            return convert(time, () -> ZoneOffset.of(SHORT_HOUR.matcher(offset).replaceFirst("0")));
        }
        return convert(time, parts.group(9) == null ? zone : () -> ZoneOffset.UTC);
    }

    private static int hour(int written, @Nullable String half) {
        return half == null ? written : written % 12 + (half.equalsIgnoreCase("PM") ? 12 : 0);
    }

    private static int field(Matcher parts, int group) {
        String digits = parts.group(group);
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
