package io.cdckit.format.internal;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.cdckit.model.ColumnType;
import io.cdckit.model.Geometry;
import io.cdckit.model.InvalidDate;
import io.cdckit.model.MySqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HexFormat;

/**
 * Prints any value as MySQL does. Bytes and geometries print as {@code 0x} and hexadecimal digits,
 * a {@code BIT} as its number, and a {@code FLOAT} with the digits that tell it from its neighbours
 * where MySQL would round to six.
 */
public final class ValueText {
    /** MySQL leaves plain notation past this many zeros. */
    private static final int PLAIN_DIGITS = 15;

    /** It also does so past this many characters, the sign included. */
    private static final int PLAIN_WIDTH = 24;

    private ValueText() {}

    /** The value's text, with a {@code TIMESTAMP} in UTC. */
    public static String of(Object value, ColumnType type) {
        return of(value, type, ZoneOffset.UTC);
    }

    /** The value's text, as a connection in this zone would get it. */
    public static String of(Object value, ColumnType type, ZoneId zone) {
        return value instanceof String text
                ? text
                : append(new TextBuffer(32), value, type, zone).toString();
    }

    /** Appends the value's text. Only that of a {@code String} can need escaping. */
    public static TextBuffer append(TextBuffer out, Object value, ColumnType type, ZoneId zone) {
        if (value instanceof Integer || value instanceof Long) {
            long number = ((Number) value).longValue();
            return number == 0 && type.name() == MySqlType.YEAR
                    ? out.raw("0000")
                    : out.number(number);
        } else if (value instanceof BigDecimal number) {
            return out.decimal(number);
        } else if (value instanceof LocalDateTime time) {
            return out.dateTime(time, ' ', type.scale());
        } else if (value instanceof Instant time) {
            return out.dateTime(LocalDateTime.ofInstant(time, zone), ' ', type.scale());
        } else if (value instanceof LocalDate date) {
            return out.date(date);
        } else if (value instanceof Duration time) {
            return out.time(time, type.scale());
        } else if (value instanceof BigInteger number && number.bitLength() < Long.SIZE) {
            return out.number(number.longValue());
        } else if (value instanceof InvalidDate date) {
            return out.raw(date.toText(type));
        } else if (value instanceof Boolean flag) {
            return out.raw(flag ? '1' : '0');
        } else if (value instanceof Double || value instanceof Float) {
            return out.raw(floating((Number) value, type.scale()));
        } else if (value instanceof byte[] bytes) {
            return out.raw("0x").raw(HexFormat.of().withUpperCase().formatHex(bytes));
        } else if (value instanceof Geometry geometry) {
            return append(out, geometry.toMySql(), type, zone);
        }
        return out.raw(value.toString());
    }

    /** The shortest text that reads back as the same {@code Float} or {@code Double}. */
    public static String shortest(Number number) {
        return number instanceof Float single
                ? NumberOutput.toString(single.floatValue(), true)
                : NumberOutput.toString(number.doubleValue(), true);
    }

    private static String floating(Number number, int scale) {
        String shortest = shortest(number);
        if (!Double.isFinite(number.doubleValue())) {
            return shortest;
        }
        BigDecimal digits = new BigDecimal(shortest).stripTrailingZeros();
        if (scale >= 0) {
            return new BigDecimal(NumberOutput.toString(number.doubleValue(), true))
                    .setScale(scale, RoundingMode.HALF_EVEN)
                    .toPlainString();
        }
        if (digits.signum() == 0) {
            return shortest.startsWith("-") ? "-0" : "0";
        }
        int point = digits.precision() - digits.scale();
        if (point > -PLAIN_DIGITS
                && (point <= PLAIN_DIGITS || digits.scale() > 0)
                && digits.toPlainString().length() <= PLAIN_WIDTH) {
            return digits.toPlainString();
        }
        return digits.scaleByPowerOfTen(1 - point).toPlainString() + "e" + (point - 1);
    }
}
