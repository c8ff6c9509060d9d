package io.cdckit.model;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Arrays;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A row's values, with the definition they were written under. Each value is null or of its
 * column's {@link ValueKind}. Byte arrays are shared, and must not be modified.
 */
public final class RowImage {
    private final TableDefinition definition;
    private final @Nullable Object[] values;

    private RowImage(TableDefinition definition, @Nullable Object[] values) {
        this.definition = definition;
        this.values = values;
    }

    /** A row of these values, one for each column and of its kind. */
    public static RowImage of(TableDefinition definition, @Nullable Object... values) {
        checkArgument(
                values.length == definition.columns().size(),
                "Table %s has %s columns, but %s values were given",
                definition.id(),
                definition.columns().size(),
                values.length);
        for (int i = 0; i < values.length; i++) {
            Column column = definition.columns().get(i);
            ValueKind kind = column.type().kind();
            Object value = values[i];
            if (value != null && !kind.holds(value)) {
                throw new IllegalArgumentException(
                        "Column %s.%s is %s and takes a %s, not a %s"
                                .formatted(
                                        definition.id(),
                                        column.name(),
                                        column.type().name(),
                                        kind.javaType().getSimpleName(),
                                        value.getClass().getSimpleName()));
            }
        }
        return new RowImage(definition, values.clone());
    }

    /** Like {@link #of}, with no check and no copy: the caller gives the array up. */
    @Internal
    public static RowImage wrap(TableDefinition definition, @Nullable Object[] values) {
        return new RowImage(definition, values);
    }

    /** The definition the row was written under. */
    public TableDefinition definition() {
        return definition;
    }

    /** The number of columns. */
    public int size() {
        return values.length;
    }

    /** The value at a column index. */
    public @Nullable Object get(int index) {
        return values[index];
    }

    /** The value of a column, named in any letter case. */
    public @Nullable Object get(String column) {
        return values[definition.require(column)];
    }

    /** The row's table and primary key. All rows of a keyless table share one key. */
    public RowKey key() {
        int[] indexes = definition.keyIndexes();
        @Nullable Object[] key = new Object[indexes.length];
        for (int i = 0; i < key.length; i++) {
            key[i] = values[indexes[i]];
        }
        return new RowKey(definition.id(), key);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RowImage row
                && definition == row.definition
                && Arrays.deepEquals(values, row.values);
    }

    @Override
    public int hashCode() {
        return 31 * definition.id().hashCode() + Arrays.deepHashCode(values);
    }

    /** The table and the values. Keep it out of logs. */
    @Override
    public String toString() {
        return definition.id() + Arrays.deepToString(values);
    }
}
