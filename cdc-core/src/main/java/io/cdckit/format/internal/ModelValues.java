package io.cdckit.format.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Streams;
import io.cdckit.format.internal.JavaValues.DoesNotFit;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnDefault;
import io.cdckit.model.ColumnType;
import io.cdckit.model.MySqlType;
import io.cdckit.model.ValueKind;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns plain Java values, and text as SQL writes it, into the values of a column type. */
public final class ModelValues {
    private static final int DEEPEST_DOCUMENT = 100;
    private static final ObjectMapper JSON =
            new ObjectMapper(documents()).enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    private static final Comparator<String> KEY_ORDER =
            Comparator.<String>comparingInt(key -> key.getBytes(UTF_8).length)
                    .thenComparing(Comparator.naturalOrder());

    private ModelValues() {}

    /** Parsers of all that a {@code JSON} column can hold: any length, and MySQL's own depth. */
    public static JsonFactory documents() {
        return JsonFactory.builder()
                .streamReadConstraints(
                        StreamReadConstraints.builder()
                                .maxStringLength(Integer.MAX_VALUE)
                                .maxNameLength(Integer.MAX_VALUE)
                                .maxNestingDepth(DEEPEST_DOCUMENT)
                                .build())
                .build();
    }

    /**
     * The value as a column of this type holds it. A {@code TIMESTAMP} with no offset is in UTC.
     *
     * @throws DoesNotFit if the column would have to round it, or cannot take it at all
     */
    public static Object of(Object value, ColumnType type) {
        ValueKind kind = type.kind();
        try {
            Object held = convert(value, type, kind);
            if (kind.holds(held)) {
                return held;
            }
        } catch (StreamConstraintsException e) {
            throw new DoesNotFit(
                    "The document is nested more than "
                            + DEEPEST_DOCUMENT
                            + " deep, or has a number of over 1,000 digits, which MySQL refuses.");
        } catch (ArithmeticException e) {
            throw new DoesNotFit("The value has more digits than the type holds.");
        } catch (NumberFormatException | DateTimeException | IOException e) {
            throw new DoesNotFit("The value cannot be read as " + type.name() + ".");
        }
        throw new DoesNotFit(
                "%s takes a %s, not this %s."
                        .formatted(
                                type.name(),
                                kind.javaType().getSimpleName(),
                                value.getClass().getSimpleName()));
    }

    /**
     * The value of a column's literal default; null if it has none, or a computed one.
     *
     * @throws DoesNotFit if the column cannot take it
     */
    public static @Nullable Object defaultOf(Column column) {
        ColumnDefault literal = column.defaultValue();
        if (literal == null) {
            return null;
        }
        ColumnType type = column.type();
        return switch (literal.kind()) {
            case TEXT, NUMBER -> of(literal.text(), type);
            case HEX -> {
                byte[] bytes = HexFormat.of().parseHex(literal.text());
                yield of(type.name() == MySqlType.BIT ? new BigInteger(1, bytes) : bytes, type);
            }
            case NOW, EXPRESSION -> null;
        };
    }

    private static Object convert(Object value, ColumnType type, ValueKind kind)
            throws IOException {
        return switch (kind) {
            case INT, LONG, BIG_INTEGER, DECIMAL, FLOAT, DOUBLE, BOOLEAN -> number(value, type);
            case DATE, DATETIME, TIMESTAMP -> date(value, kind);
            case TIME -> time(value);
            case TEXT ->
                    value instanceof CharSequence
                                    || value instanceof Enum<?>
                                    || value instanceof Character
                            ? value.toString()
                            : value;
            case JSON ->
                    json(
                            value instanceof String text
                                    ? JSON.readTree(text)
                                    : JSON.valueToTree(value));
            case BYTES -> value instanceof String text ? text.getBytes(UTF_8) : value;
            case GEOMETRY -> value;
        };
    }

    private static Object number(Object value, ColumnType type) {
        BigDecimal number;
        if (value instanceof Boolean flag) {
            number = flag ? BigDecimal.ONE : BigDecimal.ZERO;
        } else if (value instanceof String text) {
            number = new BigDecimal(text.strip());
        } else if (value instanceof Number) {
            number = JavaValues.decimal(value);
        } else {
            return value;
        }
        return switch (type.kind()) {
            case FLOAT -> value instanceof Float ? value : number.floatValue();
            case DOUBLE -> value instanceof Double ? value : number.doubleValue();
            case DECIMAL -> {
                BigDecimal scaled = type.scale() < 0 ? number : number.setScale(type.scale());
                if (type.length() > 0 && scaled.precision() > type.length()) {
                    throw new ArithmeticException();
                }
                yield scaled;
            }
            case BOOLEAN -> inRange(number, type).signum() != 0;
            case INT -> inRange(number, type).intValue();
            case LONG -> inRange(number, type).longValue();
            default -> inRange(number, type);
        };
    }

    private static BigInteger inRange(BigDecimal number, ColumnType type) {
        int bits =
                switch (type.name()) {
                    case TINYINT -> 8;
                    case SMALLINT, YEAR -> 16;
                    case MEDIUMINT -> 24;
                    case INT -> 32;
                    case BIT -> Math.max(1, type.length());
                    default -> 64;
                };
        BigInteger whole = number.toBigIntegerExact();
        boolean unsigned = type.unsigned() || type.name() == MySqlType.BIT;
        if (unsigned ? whole.signum() < 0 || whole.bitLength() > bits : whole.bitLength() >= bits) {
            throw new DoesNotFit("The value is outside the range of " + type.name() + ".");
        }
        return whole;
    }

    private static Object date(Object value, ValueKind kind) {
        if (value instanceof String text) {
            return TimeText.date(text, kind);
        } else if (kind == ValueKind.DATETIME && value instanceof LocalDate date) {
            return date.atStartOfDay();
        } else if (kind == ValueKind.TIMESTAMP
                && value instanceof TemporalAccessor time
                && time.isSupported(ChronoField.INSTANT_SECONDS)) {
            return Instant.from(time);
        }
        return value;
    }

    private static Object time(Object value) {
        if (value instanceof LocalTime time) {
            return Duration.ofNanos(time.toNanoOfDay());
        }
        return value instanceof String text ? TimeText.time(text) : value;
    }

    /** A document as MySQL prints it: on one line, with shorter keys first. */
    private static String json(JsonNode node) throws IOException {
        if (node.isMissingNode()) {
            throw new IOException();
        }
        return print(node);
    }

    private static String print(JsonNode node) {
        if (node.isObject()) {
            return node.properties().stream()
                    .sorted(Map.Entry.comparingByKey(KEY_ORDER))
                    .map(
                            member ->
                                    TextBuffer.quote(member.getKey())
                                            + ": "
                                            + print(member.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        } else if (node.isArray()) {
            return Streams.stream(node)
                    .map(ModelValues::print)
                    .collect(Collectors.joining(", ", "[", "]"));
        } else if (node.isDouble()) {
            String text = ValueText.of(node.doubleValue(), ColumnType.of(MySqlType.DOUBLE));
            return text.matches("-?\\d+") ? text + ".0" : text;
        }
        return node.toString();
    }
}
