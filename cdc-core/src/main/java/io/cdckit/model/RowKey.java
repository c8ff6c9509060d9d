package io.cdckit.model;

import io.cdckit.model.internal.ModelTypes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/**
 * A table and the values of its primary key. Bytes compare by content and text exactly, whatever
 * the collation. An integer key stays equal when its column is widened. It serves in {@code keyBy}
 * and as a key of state.
 */
@TypeInfo(ModelTypes.Factory.class)
public final class RowKey {
    private final TableId table;
    private final @Nullable Object[] values;

    RowKey(TableId table, @Nullable Object[] values) {
        this.table = table;
        this.values = values;
        for (int i = 0; i < values.length; i++) {
            if (values[i] instanceof Integer small) {
                values[i] = small.longValue();
            } else if (values[i] instanceof BigInteger big && big.bitLength() < Long.SIZE) {
                values[i] = big.longValue();
            }
        }
    }

    /** The key with these values, in key order, each of its column's {@link ValueKind}. */
    public static RowKey of(TableId table, @Nullable Object... values) {
        return new RowKey(table, Arrays.copyOf(values, values.length, Object[].class));
    }

    /** The table. */
    public TableId table() {
        return table;
    }

    /** The values in key order. Integers are {@code Long}s wherever they fit one. */
    public List<@Nullable Object> values() {
        return Collections.unmodifiableList(Arrays.asList(values));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RowKey key
                && Arrays.deepEquals(values, key.values)
                && table.equals(key.table);
    }

    /**
     * A hash that is the same in every JVM and release, because it decides where Flink keeps a
     * key's state. It uses only those hashes of the JDK whose formula is part of their contract.
     */
    @Override
    public int hashCode() {
        int hash = table.hashCode();
        for (Object value : values) {
            hash = 31 * hash + (value == null ? 0 : hash(value));
        }
        return hash;
    }

    private static int hash(Object value) {
        if (value instanceof Long
                || value instanceof String
                || value instanceof Boolean
                || value instanceof Float
                || value instanceof Double) {
            return value.hashCode();
        } else if (value instanceof byte[] bytes) {
            return Arrays.hashCode(bytes);
        } else if (value instanceof BigInteger number) {
            return Arrays.hashCode(number.toByteArray());
        } else if (value instanceof BigDecimal number) {
            return 31 * hash(number.unscaledValue()) + number.scale();
        } else if (value instanceof LocalDate date) {
            return Long.hashCode(date.toEpochDay());
        } else if (value instanceof LocalDateTime time) {
            return hash(time.toInstant(ZoneOffset.UTC));
        } else if (value instanceof Instant time) {
            return 31 * Long.hashCode(time.getEpochSecond()) + time.getNano();
        } else if (value instanceof Duration time) {
            return 31 * Long.hashCode(time.getSeconds()) + time.getNano();
        } else if (value instanceof Geometry geometry) {
            return Arrays.hashCode(geometry.toMySql());
        }
        return ((InvalidDate) value).toString().hashCode();
    }

    /** The table alone, because Flink prints keys in its errors: see {@link #values}. */
    @Override
    public String toString() {
        return "Key of " + table;
    }
}
