package io.cdckit.model;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table and the values of its primary key. Bytes compare by content and text exactly, whatever
 * the collation. An integer key stays equal when its column is widened.
 */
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

    @Override
    public int hashCode() {
        return 31 * table.hashCode() + Arrays.deepHashCode(values);
    }

    @Override
    public String toString() {
        return table + Arrays.deepToString(values);
    }
}
