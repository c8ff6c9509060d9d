package io.cdckit.format.internal;

import io.cdckit.model.InvalidDate;
import io.cdckit.model.ValueKind;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** Reads dates and times as SQL and ISO 8601 write them. Any other text is a DateTimeException. */
final class TimeText {
    private static final int MICRO_DIGITS = 6;
    private static final int OFFSET_LENGTH = "+08:00".length();

    private final String text;
    private int at;

    private TimeText(String text) {
        this.text = text.strip();
    }

    /**
     * A {@code DATE}, {@code DATETIME} or {@code TIMESTAMP}, which is in UTC if it has no offset.
     */
    static Object date(String text, ValueKind kind) {
        TimeText in = new TimeText(text);
        return in.end(in.date(kind));
    }

    /** A {@code TIME}. */
    static Duration time(String text) {
        TimeText in = new TimeText(text);
        return in.end(in.time());
    }

    private Object date(ValueKind kind) {
        int year = number(4, 4, 9999);
        require(take('-') || take('/'));
        int month = number(1, 2, 12);
        require(take('-') || take('/'));
        int day = number(1, 2, 31);
        if (kind == ValueKind.DATE) {
            return InvalidDate.orDate(year, month, day);
        }
        int hour = 0;
        int minute = 0;
        long micros = 0;
        if (take('T') || (take(' ') && isDigit())) {
            hour = number(1, 2, 23);
            minute = minute();
            micros = secondsInMicros();
        }
        Object time =
                InvalidDate.orDateTime(
                        year,
                        month,
                        day,
                        hour,
                        minute,
                        (int) (micros / 1_000_000),
                        (int) (micros % 1_000_000));
        if (kind == ValueKind.DATETIME) {
            return time;
        }
        ZoneOffset offset = offset();
        return time instanceof LocalDateTime local ? local.toInstant(offset) : time;
    }

    private ZoneOffset offset() {
        take(' ');
        if (take('Z') || at == text.length()) {
            return ZoneOffset.UTC;
        }
        require(text.length() - at == OFFSET_LENGTH);
        at += OFFSET_LENGTH;
        return ZoneOffset.of(text.substring(at - OFFSET_LENGTH));
    }

    private Duration time() {
        boolean negative = take('-');
        Duration span =
                Duration.ofSeconds(
                        number(1, 3, 999) * 3600L + minute() * 60L, secondsInMicros() * 1000);
        return negative ? span.negated() : span;
    }

    private int minute() {
        require(take(':'));
        return number(2, 2, 59);
    }

    private long secondsInMicros() {
        if (!take(':')) {
            return 0;
        }
        long whole = number(2, 2, 59) * 1_000_000L;
        if (!take('.')) {
            return whole;
        }
        int start = at;
        int micros = number(1, MICRO_DIGITS, 999_999);
        for (int digits = at - start; digits < MICRO_DIGITS; digits++) {
            micros *= 10;
        }
        return whole + micros;
    }

    private int number(int fewestDigits, int mostDigits, int greatest) {
        int start = at;
        int value = 0;
        while (at - start < mostDigits && isDigit()) {
            value = 10 * value + text.charAt(at++) - '0';
        }
        require(at - start >= fewestDigits && value <= greatest);
        return value;
    }

    private boolean isDigit() {
        return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
    }

    private boolean take(char c) {
        boolean found = at < text.length() && text.charAt(at) == c;
        at += found ? 1 : 0;
        return found;
    }

    private <T> T end(T value) {
        require(at == text.length());
        return value;
    }

    private static void require(boolean condition) {
        if (!condition) {
            throw new DateTimeException("");
        }
    }
}
