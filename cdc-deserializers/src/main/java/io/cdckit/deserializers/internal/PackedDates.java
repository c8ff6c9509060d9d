package io.cdckit.deserializers.internal;

import io.cdckit.model.InvalidDate;
import java.time.LocalDate;
import java.time.LocalDateTime;

/**
 * A date and time as the bit fields of one {@code long}. Unlike a count from the epoch it can hold
 * zero and partial dates, and it unpacks with no calendar arithmetic.
 */
public final class PackedDates {
    private static final int DAY_SHIFT = 37;

    /** Years from here on stand for a date that {@link LocalDate} cannot hold. */
    private static final int CARRIER_YEAR = 10_000;

    private PackedDates() {}

    static long pack(int year, int month, int day, int hour, int minute, int second, int micros) {
        long days = year << 9 | month << 5 | day;
        long clock = hour << 12 | minute << 6 | second;
        return days << DAY_SHIFT | clock << 20 | micros;
    }

    static long pack(LocalDateTime value) {
        return pack(
                value.getYear(),
                value.getMonthValue(),
                value.getDayOfMonth(),
                value.getHour(),
                value.getMinute(),
                value.getSecond(),
                value.getNano() / 1000);
    }

    static long pack(LocalDate value) {
        return value.getYear() >= CARRIER_YEAR
                ? (long) (value.getYear() - CARRIER_YEAR) << DAY_SHIFT
                : pack(value.getYear(), value.getMonthValue(), value.getDayOfMonth(), 0, 0, 0, 0);
    }

    /** Packs a date, with or without a time, as MySQL prints it. */
    static long parse(byte[] text) {
        int micros = 0;
        for (int i = 20; i < 26; i++) {
            micros = micros * 10 + digit(text, i);
        }
        return pack(
                pair(text, 0) * 100 + pair(text, 2),
                pair(text, 5),
                pair(text, 8),
                pair(text, 11),
                pair(text, 14),
                pair(text, 17),
                micros);
    }

    private static int pair(byte[] text, int at) {
        return digit(text, at) * 10 + digit(text, at + 1);
    }

    private static int digit(byte[] text, int at) {
        return at < text.length ? text[at] - '0' : 0;
    }

    /** The text of a valid date that {@link #pack(LocalDate)} turns back into this one. */
    static String carrier(long packed) {
        return (CARRIER_YEAR + (packed >> DAY_SHIFT)) + "-01-01";
    }

    /** The model's value for a {@code DATE}. */
    public static Object date(long packed) {
        int days = (int) (packed >> DAY_SHIFT);
        return InvalidDate.orDate(days >> 9, days >> 5 & 15, days & 31);
    }

    /** The model's value for a {@code DATETIME}. */
    public static Object dateTime(long packed) {
        int days = (int) (packed >> DAY_SHIFT);
        int clock = (int) (packed >> 20);
        return InvalidDate.orDateTime(
                days >> 9,
                days >> 5 & 15,
                days & 31,
                clock >> 12 & 31,
                clock >> 6 & 63,
                clock & 63,
                (int) packed & 0xFFFFF);
    }
}
