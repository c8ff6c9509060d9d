package io.cdckit.deserializers;

import com.google.common.primitives.UnsignedLong;
import io.cdckit.internal.Days;
import io.cdckit.model.InvalidDate;
import io.cdckit.model.ValueKind;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;

/** The model's values from Debezium's numbers, texts and buffers. */
final class Values {
    private static final long MICROS = 1_000_000;
    private static final long MICROS_A_DAY = 86_400 * MICROS;

    private Values() {}

    /** An integer or a BIT from its bits, which are unsigned if they need a BigInteger. */
    static Object integer(ValueKind kind, long bits) {
        return switch (kind) {
            case BOOLEAN -> Boolean.valueOf(bits != 0);
            case INT -> Integer.valueOf((int) bits);
            case BIG_INTEGER -> UnsignedLong.fromLongBits(bits).bigIntegerValue();
            default -> Long.valueOf(bits);
        };
    }

    static Duration time(long micros) {
        return Duration.ofNanos(micros * 1000);
    }

    /** A DATETIME from its wall clock, counted from the epoch as if it were in UTC. */
    static LocalDateTime dateTime(long micros) {
        return LocalDateTime.of(
                Days.of(Math.floorDiv(micros, MICROS_A_DAY)),
                LocalTime.ofNanoOfDay(Math.floorMod(micros, MICROS_A_DAY) * 1000));
    }

    /** TIMESTAMP's range starts a second after the epoch, which stands for the zero date. */
    static Object timestamp(long micros) {
        return micros == 0
                ? InvalidDate.ZERO
                : Instant.ofEpochSecond(micros / MICROS, micros % MICROS * 1000);
    }

    /** A TIMESTAMP from ISO 8601. Debezium writes UTC, which is read here without a formatter. */
    static Object timestamp(String text) {
        int zone = text.length() - 1;
        if (text.charAt(zone) != 'Z') {
            Instant instant = Instant.parse(text);
            return timestamp(instant.getEpochSecond() * MICROS + instant.getNano() / 1000);
        }
        long days =
                LocalDate.of(pair(text, 0) * 100 + pair(text, 2), pair(text, 5), pair(text, 8))
                        .toEpochDay();
        long micros = days * 86_400 + pair(text, 11) * 3600 + pair(text, 14) * 60 + pair(text, 17);
        for (int i = 20; i < 26; i++) {
            micros = micros * 10 + (i < zone ? text.charAt(i) - '0' : 0);
        }
        return timestamp(micros);
    }

    private static int pair(String text, int at) {
        return (text.charAt(at) - '0') * 10 + text.charAt(at + 1) - '0';
    }

    /** Debezium wraps whole arrays only, and never touches them again. */
    static byte[] bytes(Object value) {
        return value instanceof ByteBuffer buffer ? buffer.array() : (byte[]) value;
    }

    /**
     * JSON with a space after each colon and comma, as MySQL prints it and the binlog client does
     * not.
     */
    static String spacedJson(String json) {
        StringBuilder spaced = null;
        int copied = 0;
        for (int i = 0; i < json.length(); i++) {
            char c = json.charAt(i);
            if (c == '"') {
                while (json.charAt(++i) != '"') {
                    i += json.charAt(i) == '\\' ? 1 : 0;
                }
            } else if (c == ':' || c == ',') {
                if (json.charAt(i + 1) == ' ') {
                    return json;
                }
                spaced =
                        spaced != null
                                ? spaced
                                : new StringBuilder(json.length() + json.length() / 4);
                spaced.append(json, copied, i + 1).append(' ');
                copied = i + 1;
            }
        }
        return spaced == null ? json : spaced.append(json, copied, json.length()).toString();
    }
}
