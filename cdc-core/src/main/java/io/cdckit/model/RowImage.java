package io.cdckit.model;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.cdckit.format.internal.JavaValues;
import io.cdckit.format.internal.JsonRowWriter;
import io.cdckit.model.internal.ModelTypes;
import io.cdckit.model.internal.PackedValues;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/**
 * A row's values, with the definition they were written under. Each value is null or of its
 * column's {@link ValueKind}. Byte arrays are shared, and must not be modified.
 *
 * <p>The typed getters convert only where nothing is lost, and otherwise fail with the table and
 * column. They read an {@link InvalidDate} as null.
 */
@TypeInfo(ModelTypes.Factory.class)
public final class RowImage {
    private final TableDefinition definition;
    private final @Nullable Object @Nullable [] values;
    private final @Nullable PackedValues packed;

    private RowImage(
            TableDefinition definition,
            @Nullable Object @Nullable [] values,
            @Nullable PackedValues packed) {
        this.definition = definition;
        this.values = values;
        this.packed = packed;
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
        return wrap(definition, values.clone());
    }

    /** Like {@link #of}, with no check and no copy: the caller gives the array up. */
    @Internal
    public static RowImage wrap(TableDefinition definition, @Nullable Object[] values) {
        return new RowImage(definition, values, null);
    }

    /** A row whose values are decoded when they are needed. */
    @Internal
    public static RowImage wrap(TableDefinition definition, PackedValues values) {
        return new RowImage(definition, null, values);
    }

    /** What the row was wrapped around, if that was packed. */
    @Internal
    public @Nullable PackedValues packed() {
        return packed;
    }

    private @Nullable Object[] values() {
        return values != null ? values : requireNonNull(packed).first(size());
    }

    /** Whether two values are equal, with no virtual call for the commonest classes. */
    @Internal
    public static boolean same(@Nullable Object one, @Nullable Object other) {
        if (one == other) {
            return true;
        } else if (one instanceof String text) {
            return text.equals(other);
        } else if (one instanceof Long number) {
            return number.equals(other);
        } else if (one instanceof Integer number) {
            return number.equals(other);
        } else if (one instanceof BigDecimal number) {
            return number.equals(other);
        }
        return Objects.deepEquals(one, other);
    }

    /** The definition the row was written under. */
    public TableDefinition definition() {
        return definition;
    }

    /** The number of columns. */
    public int size() {
        return values != null ? values.length : definition.columns().size();
    }

    /** The value at a column index. */
    public @Nullable Object get(int index) {
        return values()[index];
    }

    /** The value of a column, named in any letter case. */
    public @Nullable Object get(String column) {
        return get(definition.require(column));
    }

    /** The value of a column as any class that a POJO's field may have, such as an enum. */
    public <T> @Nullable T get(String column, Class<T> type) {
        int index = definition.require(column);
        return JavaValues.read(definition, index, get(index), type);
    }

    /** Text, or any other value as MySQL prints it; a {@code TIMESTAMP} in UTC. */
    public @Nullable String getString(String column) {
        return get(column, String.class);
    }

    /** A whole number that fits an {@code int}. */
    public @Nullable Integer getInt(String column) {
        return get(column, Integer.class);
    }

    /** A whole number that fits a {@code long}. */
    public @Nullable Long getLong(String column) {
        return get(column, Long.class);
    }

    /** Any number. */
    public @Nullable BigDecimal getDecimal(String column) {
        return get(column, BigDecimal.class);
    }

    /** A number that a {@code double} holds exactly, as printed. */
    public @Nullable Double getDouble(String column) {
        return get(column, Double.class);
    }

    /** A {@code BIT(1)}, or an integer that is 0 or 1. */
    public @Nullable Boolean getBoolean(String column) {
        return get(column, Boolean.class);
    }

    /** A {@code DATE}. */
    public @Nullable LocalDate getDate(String column) {
        return get(column, LocalDate.class);
    }

    /** A {@code DATETIME}, or the start of a {@code DATE}. */
    public @Nullable LocalDateTime getDateTime(String column) {
        return get(column, LocalDateTime.class);
    }

    /** A {@code TIMESTAMP}. */
    public @Nullable Instant getInstant(String column) {
        return get(column, Instant.class);
    }

    /** A {@code TIME}. */
    public @Nullable Duration getDuration(String column) {
        return get(column, Duration.class);
    }

    /** The bytes of a binary column. */
    public byte @Nullable [] getBytes(String column) {
        return get(column, byte[].class);
    }

    /** This row with one value replaced. */
    public RowImage with(String column, @Nullable Object value) {
        @Nullable Object[] copy = values().clone();
        copy[definition.require(column)] = value;
        return of(definition, copy);
    }

    /** The values by column name, in table order. */
    public Map<String, @Nullable Object> toMap() {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (int i = 0; i < size(); i++) {
            map.put(definition.columns().get(i).name(), get(i));
        }
        return map;
    }

    /** The row as a JSON object. */
    public String toJson() {
        return JsonRowWriter.toJson(this);
    }

    /** The row's table and primary key. All rows of a keyless table share one key. */
    public RowKey key() {
        int[] indexes = definition.keyIndexes();
        @Nullable Object[] head =
                values != null ? values : requireNonNull(packed).first(definition.keyEnd());
        @Nullable Object[] key = new Object[indexes.length];
        for (int i = 0; i < key.length; i++) {
            key[i] = head[indexes[i]];
        }
        return new RowKey(definition.id(), key);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RowImage row
                && definition == row.definition
                && Arrays.deepEquals(values(), row.values());
    }

    @Override
    public int hashCode() {
        return 31 * definition.id().hashCode() + Arrays.deepHashCode(values());
    }

    /** The table and its columns. It has no values, so it is safe to log: see {@link #toJson}. */
    @Override
    public String toString() {
        return "Row of " + definition;
    }
}
