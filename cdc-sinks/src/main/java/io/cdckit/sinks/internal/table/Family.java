package io.cdckit.sinks.internal.table;

import io.cdckit.model.ColumnType;

/** Groups of types among which a value keeps its meaning. */
public enum Family {
    /** Integers, {@code YEAR} and {@code DECIMAL}. */
    EXACT,
    APPROXIMATE,
    BITS,
    /** {@code DATE}. */
    DAY,
    /** {@code DATETIME}. */
    WALL_CLOCK,
    /** {@code TIMESTAMP}. */
    INSTANT,
    /** {@code TIME}. */
    SPAN,
    TEXT,
    JSON,
    BYTES,
    SPATIAL;

    public static Family of(ColumnType type) {
        return switch (type.name()) {
            case BIT -> BITS;
            default ->
                    switch (type.kind()) {
                        case INT, LONG, BIG_INTEGER, DECIMAL -> EXACT;
                        case FLOAT, DOUBLE -> APPROXIMATE;
                        case BOOLEAN -> BITS;
                        case DATE -> DAY;
                        case DATETIME -> WALL_CLOCK;
                        case TIMESTAMP -> INSTANT;
                        case TIME -> SPAN;
                        case TEXT -> TEXT;
                        case JSON -> JSON;
                        case BYTES -> BYTES;
                        case GEOMETRY -> SPATIAL;
                    };
        };
    }
}
