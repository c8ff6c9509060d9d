package io.cdckit.sinks.internal.writer;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The types that a statement's parameters are kept as. Dead letters store them by name. */
public enum ParameterType {
    BOOLEAN(Boolean.class, Boolean::valueOf),
    INT(Integer.class, Integer::valueOf),
    LONG(Long.class, Long::valueOf),
    BIG_INTEGER(BigInteger.class, BigInteger::new),
    DECIMAL(BigDecimal.class, BigDecimal::new),
    FLOAT(Float.class, Float::valueOf),
    DOUBLE(Double.class, Double::valueOf),
    TEXT(String.class, text -> text),
    BYTES(byte[].class, text -> Base64.getDecoder().decode(text)),
    DATE(LocalDate.class, LocalDate::parse),
    TIME(LocalTime.class, LocalTime::parse),
    DATETIME(LocalDateTime.class, LocalDateTime::parse),
    INSTANT(Instant.class, Instant::parse);

    private static final Map<Class<?>, ParameterType> BY_CLASS =
            Arrays.stream(values()).collect(Collectors.toMap(type -> type.javaType, type -> type));

    private final Class<?> javaType;
    private final Function<String, Object> parser;

    ParameterType(Class<?> javaType, Function<String, Object> parser) {
        this.javaType = javaType;
        this.parser = parser;
    }

    /** The type of a value, if it has one of these. */
    public static @Nullable ParameterType of(Object value) {
        return BY_CLASS.get(value.getClass());
    }

    static String print(Object value) {
        return value instanceof byte[] bytes
                ? Base64.getEncoder().encodeToString(bytes)
                : value.toString();
    }

    Object parse(String text) {
        return parser.apply(text);
    }
}
