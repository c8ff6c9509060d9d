package io.cdckit.format.internal;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Splitter;
import com.google.common.primitives.Primitives;
import io.cdckit.format.ConversionException;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.InvalidDate;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.ValueKind;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The conversions from a column's values to other Java classes. None of them loses anything. */
public final class JavaValues {
    private static final Converter SAME = value -> value;

    private static final ClassValue<Map<String, Object>> CONSTANTS =
            new ClassValue<>() {
                @Override
                protected Map<String, Object> computeValue(Class<?> type) {
                    return constants(type);
                }
            };

    /** Converts one value, which is never null. */
    public interface Converter {
        /**
         * The converted value, or null for an {@link InvalidDate}.
         *
         * @throws DoesNotFit if the class cannot hold this value
         */
        @Nullable Object convert(Object value);
    }

    /** Says why one value cannot be converted, without the value. */
    public static final class DoesNotFit extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public DoesNotFit(String why) {
            super(why, null, false, false);
        }
    }

    private JavaValues() {}

    /** One value of a row as a class, for the typed getters. */
    public static <T> @Nullable T read(
            TableDefinition table, int index, @Nullable Object value, Class<T> type) {
        Class<T> boxed = Primitives.wrap(type);
        if (boxed.isInstance(value)) {
            return boxed.cast(value);
        }
        Column column = table.columns().get(index);
        Converter converter = find(column.type(), boxed, null);
        try {
            if (converter == null) {
                throw new DoesNotFit(mismatch(column.type(), boxed));
            }
            return value == null ? null : boxed.cast(converter.convert(value));
        } catch (DoesNotFit e) {
            throw new ConversionException(
                    table.id(),
                    column.name(),
                    null,
                    "it cannot be read as %s. %s".formatted(type.getSimpleName(), e.getMessage()));
        }
    }

    /** Says what to use where {@link #find} has no converter. */
    public static String mismatch(ColumnType from, Class<?> to) {
        boolean needsZone = find(from, to, ZoneOffset.UTC) != null;
        return "The column is %s: use %s%s."
                .formatted(
                        from.name(),
                        from.kind().javaType().getSimpleName(),
                        needsZone ? ", or give the format a zone(...)" : "");
    }

    /** Whether the converter returns each value as it is. */
    public static boolean isIdentity(Converter converter) {
        return converter == SAME;
    }

    /**
     * The converter from a column type to a class that is not primitive, if there is one.
     *
     * @param zone relates wall-clock times and instants; without it, neither becomes the other
     */
    public static @Nullable Converter find(ColumnType from, Class<?> to, @Nullable ZoneId zone) {
        ValueKind kind = from.kind();
        if (to == String.class && kind != ValueKind.BYTES && kind != ValueKind.GEOMETRY) {
            ZoneId shown = zone == null ? ZoneOffset.UTC : zone;
            return kind.javaType() == to ? SAME : value -> ValueText.of(value, from, shown);
        }
        if (kind == ValueKind.DATE || kind == ValueKind.DATETIME || kind == ValueKind.TIMESTAMP) {
            Converter valid = kind.javaType() == to ? SAME : fromDate(kind, to, zone);
            return valid == null
                    ? null
                    : value -> value instanceof InvalidDate ? null : valid.convert(value);
        }
        if (kind.javaType() == to) {
            return SAME;
        }
        return switch (kind) {
            case INT, LONG, BIG_INTEGER, DECIMAL, FLOAT, DOUBLE -> fromNumber(kind, to);
            case BOOLEAN -> {
                Converter number = to == Integer.class ? SAME : fromNumber(ValueKind.INT, to);
                yield number == null ? null : value -> number.convert((Boolean) value ? 1 : 0);
            }
            case TEXT -> fromText(to);
            case TIME -> to == LocalTime.class ? value -> timeOfDay((Duration) value) : null;
            case BYTES -> to == UUID.class ? value -> uuid((byte[]) value) : null;
            default -> null;
        };
    }

    /** The labels that a {@code SET} value holds. */
    public static List<String> labels(String set) {
        return set.isEmpty() ? List.of() : Splitter.on(',').splitToList(set);
    }

    private static @Nullable Converter fromNumber(ValueKind kind, Class<?> to) {
        if (to == Long.class) {
            return value -> whole(value, Long.MIN_VALUE, Long.MAX_VALUE);
        } else if (to == Integer.class) {
            return value -> (int) whole(value, Integer.MIN_VALUE, Integer.MAX_VALUE);
        } else if (to == Short.class) {
            return value -> (short) whole(value, Short.MIN_VALUE, Short.MAX_VALUE);
        } else if (to == Byte.class) {
            return value -> (byte) whole(value, Byte.MIN_VALUE, Byte.MAX_VALUE);
        } else if (to == Boolean.class) {
            return value -> whole(value, 0, 1) == 1;
        } else if (to == Year.class) {
            return value -> Year.of((int) whole(value, 0, 9999));
        } else if (to == BigDecimal.class) {
            return JavaValues::decimal;
        } else if (to == BigInteger.class) {
            return JavaValues::integer;
        } else if (to == Double.class) {
            return kind == ValueKind.INT
                    ? value -> ((Integer) value).doubleValue()
                    : value -> printsTheSame(value, BigDecimal::doubleValue);
        } else if (to == Float.class) {
            return value -> printsTheSame(value, BigDecimal::floatValue);
        }
        return null;
    }

    /** Any number as a decimal; a floating one with the digits it prints with. */
    public static BigDecimal decimal(Object number) {
        if (number instanceof BigDecimal decimal) {
            return decimal;
        } else if (number instanceof BigInteger integer) {
            return new BigDecimal(integer);
        } else if (number instanceof Double || number instanceof Float) {
            if (!Double.isFinite(((Number) number).doubleValue())) {
                throw new DoesNotFit("The value is not a finite number.");
            }
            return new BigDecimal(ValueText.shortest((Number) number));
        }
        return BigDecimal.valueOf(((Number) number).longValue());
    }

    private static BigInteger integer(Object number) {
        try {
            return decimal(number).toBigIntegerExact();
        } catch (ArithmeticException e) {
            throw new DoesNotFit("The value has a fraction: use BigDecimal.");
        }
    }

    private static long whole(Object number, long least, long most) {
        long value;
        boolean fits = true;
        if (number instanceof Integer || number instanceof Long) {
            value = ((Number) number).longValue();
        } else {
            BigInteger integer = number instanceof BigInteger big ? big : integer(number);
            value = integer.longValue();
            fits = integer.bitLength() < Long.SIZE;
        }
        if (!fits || value < least || value > most) {
            throw new DoesNotFit(
                    "The value is outside %d to %d: use %s."
                            .formatted(least, most, number.getClass().getSimpleName()));
        }
        return value;
    }

    private static Number printsTheSame(Object number, Function<BigDecimal, Number> narrow) {
        BigDecimal exact = decimal(number);
        Number near = narrow.apply(exact);
        if (!Double.isFinite(near.doubleValue()) || decimal(near).compareTo(exact) != 0) {
            throw new DoesNotFit(
                    "The value would lose digits: use " + number.getClass().getSimpleName() + ".");
        }
        return near;
    }

    private static @Nullable Converter fromDate(
            ValueKind kind, Class<?> to, @Nullable ZoneId zone) {
        if (kind == ValueKind.DATE) {
            return to == LocalDateTime.class
                    ? value -> ((LocalDate) value).atStartOfDay()
                    : to == java.sql.Date.class ? value -> sqlDate((LocalDate) value) : null;
        }
        if (kind == ValueKind.TIMESTAMP) {
            if (to == LocalDateTime.class) {
                return zone == null
                        ? null
                        : value -> LocalDateTime.ofInstant((Instant) value, zone);
            }
            return fromInstant(to, zone == null ? ZoneOffset.UTC : zone);
        }
        Converter instant = zone == null ? null : fromInstant(to, zone);
        return instant == null
                ? null
                : value -> instant.convert(((LocalDateTime) value).atZone(zone).toInstant());
    }

    private static @Nullable Converter fromInstant(Class<?> to, ZoneId zone) {
        if (to == Instant.class) {
            return SAME;
        } else if (to == OffsetDateTime.class) {
            return value -> OffsetDateTime.ofInstant((Instant) value, zone);
        } else if (to == ZonedDateTime.class) {
            return value -> ZonedDateTime.ofInstant((Instant) value, zone);
        } else if (to == java.sql.Timestamp.class) {
            return value -> java.sql.Timestamp.from((Instant) value);
        } else if (to == Date.class) {
            return value -> {
                if (((Instant) value).getNano() % 1_000_000 != 0) {
                    throw new DoesNotFit("The value has microseconds: use Instant.");
                }
                return Date.from((Instant) value);
            };
        }
        return null;
    }

    private static java.sql.Date sqlDate(LocalDate date) {
        java.sql.Date converted = java.sql.Date.valueOf(date);
        if (!converted.toLocalDate().equals(date)) {
            throw new DoesNotFit("The day is not in java.sql.Date's calendar: use LocalDate.");
        }
        return converted;
    }

    private static LocalTime timeOfDay(Duration time) {
        try {
            return LocalTime.ofNanoOfDay(time.toNanos());
        } catch (DateTimeException e) {
            throw new DoesNotFit("The value is negative or 24 hours or more: use Duration.");
        }
    }

    private static UUID uuid(byte[] bytes) {
        if (bytes.length != 2 * Long.BYTES) {
            throw new DoesNotFit("The value is not 16 bytes long: use byte[].");
        }
        ByteBuffer halves = ByteBuffer.wrap(bytes);
        return new UUID(halves.getLong(), halves.getLong());
    }

    private static UUID uuid(String text) {
        try {
            UUID uuid = UUID.fromString(text);
            if (uuid.toString().equalsIgnoreCase(text)) {
                return uuid;
            }
        } catch (IllegalArgumentException e) {
            // Its message holds the value.
        }
        throw new DoesNotFit("The value is not a UUID: use String.");
    }

    private static @Nullable Converter fromText(Class<?> to) {
        if (to.isEnum()) {
            Map<String, Object> constants = CONSTANTS.get(to);
            return value -> constant(to, constants, (String) value);
        } else if (to == UUID.class) {
            return value -> uuid((String) value);
        } else if (to == Character.class) {
            return value -> {
                if (((String) value).length() != 1) {
                    throw new DoesNotFit("The value is not one character long: use String.");
                }
                return ((String) value).charAt(0);
            };
        }
        return null;
    }

    private static Object constant(Class<?> type, Map<String, Object> constants, String label) {
        Object constant = constants.get(label);
        if (constant == null) {
            constant = constants.get(loose(label));
        }
        if (constant == null) {
            throw new DoesNotFit(
                    "The value is none of %s. Add a constant, or name its label with @JsonProperty."
                            .formatted(List.of(type.getEnumConstants())));
        }
        return constant;
    }

    /** An enum's constants by their labels, and by each loose spelling that only one has. */
    private static Map<String, Object> constants(Class<?> type) {
        Map<String, Object> exact = new HashMap<>();
        for (Object constant : type.getEnumConstants()) {
            exact.put(((Enum<?>) constant).name(), constant);
        }
        for (Field field : type.getDeclaredFields()) {
            JsonProperty named = field.getAnnotation(JsonProperty.class);
            if (field.isEnumConstant() && named != null) {
                exact.put(named.value(), exact.remove(field.getName()));
            }
        }
        Map<String, Object> all = new HashMap<>();
        exact.forEach(
                (label, constant) -> {
                    if (exact.keySet().stream()
                                    .map(JavaValues::loose)
                                    .filter(loose(label)::equals)
                                    .count()
                            == 1) {
                        all.put(loose(label), constant);
                        all.put(label.toLowerCase(Locale.ROOT), constant);
                    }
                });
        all.putAll(exact);
        return all;
    }

    /** A name without its letter case, spaces, hyphens and underscores. */
    public static String loose(String name) {
        return name.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "").replace(" ", "");
    }
}
