package io.cdckit.model;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;

/**
 * How a column's values are held in Java. A {@code DATE}, {@code DATETIME} or {@code TIMESTAMP}
 * column may also hold an {@link InvalidDate}.
 */
public enum ValueKind {
    INT(Integer.class),
    LONG(Long.class),
    BIG_INTEGER(BigInteger.class),
    DECIMAL(BigDecimal.class),
    FLOAT(Float.class),
    DOUBLE(Double.class),
    BOOLEAN(Boolean.class),
    DATE(LocalDate.class),
    DATETIME(LocalDateTime.class),
    TIMESTAMP(Instant.class),
    TIME(Duration.class),
    TEXT(String.class),
    /** JSON text, as MySQL prints it. */
    JSON(String.class),
    BYTES(byte[].class),
    GEOMETRY(Geometry.class);

    private final Class<?> javaType;

    ValueKind(Class<?> javaType) {
        this.javaType = javaType;
    }

    /** The class of the values. */
    public Class<?> javaType() {
        return javaType;
    }

    /** Whether a column of this kind can hold the value. */
    public boolean holds(Object value) {
        return javaType.isInstance(value)
                || (value instanceof InvalidDate
                        && (this == DATE || this == DATETIME || this == TIMESTAMP));
    }
}
