package io.cdckit.sinks.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.math.IntMath;
import io.cdckit.model.ColumnType;
import io.cdckit.model.MySqlType;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;

/** Whether one value survives in a column of some type. */
public final class Fit {
    private Fit() {}

    /** Whether {@link #rounds} can be true of any value. */
    static boolean mayRound(ColumnType from, ColumnType to) {
        return switch (Family.of(to)) {
            case DAY -> Family.of(from) != Family.DAY;
            case WALL_CLOCK, INSTANT, SPAN -> from.scale() < 0 || from.scale() > to.scale();
            case EXACT, APPROXIMATE, TEXT -> !Widening.holds(to, from);
            default -> false;
        };
    }

    /** Whether a database, even in strict mode, would store another value and report no error. */
    public static boolean rounds(Object value, ColumnType type) {
        Object plain =
                value instanceof Instant instant
                        ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
                        : value;
        return switch (Family.of(type)) {
            case DAY ->
                    plain instanceof LocalDateTime time
                            && !time.toLocalTime().equals(LocalTime.MIDNIGHT);
            case WALL_CLOCK, INSTANT, SPAN -> {
                int nanos =
                        plain instanceof LocalDateTime time
                                ? time.getNano()
                                : plain instanceof Duration span ? span.getNano() : 0;
                yield nanos % IntMath.pow(10, 9 - Widening.scale(type)) != 0;
            }
            case EXACT ->
                    plain instanceof Number number
                            && decimal(number).stripTrailingZeros().scale() > Widening.scale(type);
            case APPROXIMATE -> plain instanceof Number number && roundsApproximate(number, type);
            case TEXT ->
                    plain instanceof String text
                            && text.endsWith(" ")
                            && (type.name() == MySqlType.CHAR
                                    || (type.name() == MySqlType.VARCHAR
                                            && length(text) > type.length()));
            default -> false;
        };
    }

    private static boolean roundsApproximate(Number number, ColumnType type) {
        BigDecimal exact = decimal(number);
        if (type.scale() >= 0 && exact.stripTrailingZeros().scale() > type.scale()) {
            return true;
        }
        if (type.name() == MySqlType.FLOAT) {
            return number instanceof Double
                    ? number.floatValue() != number.doubleValue()
                    : Float.isFinite(number.floatValue())
                            && decimal(number.floatValue()).compareTo(exact) != 0;
        }
        return !(number instanceof Float) && decimal(number.doubleValue()).compareTo(exact) != 0;
    }

    /** Whether a value of the type's family is outside its range, its length or its labels. */
    public static boolean overflows(Object value, ColumnType type) {
        if (value instanceof String text) {
            return switch (type.name()) {
                case ENUM -> !type.labels().contains(text);
                case SET -> {
                    List<String> members = Splitter.on(',').omitEmptyStrings().splitToList(text);
                    yield !type.labels().stream()
                            .filter(members::contains)
                            .toList()
                            .equals(members);
                }
                case CHAR, VARCHAR -> length(text) > type.length();
                case JSON -> false;
                default -> text.getBytes(UTF_8).length > Widening.capacity(type);
            };
        }
        if (value instanceof byte[] bytes) {
            return type.name() == MySqlType.BINARY
                    ? bytes.length != type.length()
                    : bytes.length > Widening.capacity(type);
        }
        if (!(value instanceof Number number)) {
            return false;
        }
        return switch (Family.of(type)) {
            case EXACT ->
                    decimal(number).compareTo(Widening.highest(type)) > 0
                            || decimal(number).compareTo(Widening.lowest(type)) < 0;
            case BITS -> decimal(number).toBigInteger().bitLength() > Math.max(type.length(), 1);
            default -> type.unsigned() && number.doubleValue() < 0;
        };
    }

    private static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    private static BigDecimal decimal(Number number) {
        return number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString());
    }
}
