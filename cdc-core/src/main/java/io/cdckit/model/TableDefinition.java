package io.cdckit.model;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import io.cdckit.internal.NearMatch;
import io.cdckit.model.internal.ModelTypes;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/**
 * A table's shape at one moment. Definitions are interned: equal ones are the same object, so they
 * compare with {@code ==} and make cheap cache keys.
 */
@TypeInfo(ModelTypes.Factory.class)
public final class TableDefinition implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final Interner<TableDefinition> INTERNED = Interners.newWeakInterner();

    /** The stored form. Its component names, and those of the records in it, are a format. */
    record Shape(
            TableId id,
            List<Column> columns,
            List<String> primaryKey,
            List<Integer> keyPrefixes,
            List<Index> indexes,
            List<ForeignKey> foreignKeys,
            @Nullable String charset,
            @Nullable String collation,
            @Nullable String partitioning)
            implements Serializable {}

    private final Shape shape;
    private final transient int hash;
    private final transient Map<String, Integer> positions = new HashMap<>();
    private final transient int[] keyIndexes;
    private final transient int keyEnd;

    private TableDefinition(Shape shape) {
        this.shape = shape;
        this.hash = shape.hashCode();
        for (int i = 0; i < shape.columns.size(); i++) {
            String name = shape.columns.get(i).name();
            checkArgument(
                    positions.put(fold(name), i) == null,
                    "Table %s has two columns named '%s'. Rename or drop one of them.",
                    shape.id,
                    name);
        }
        this.keyIndexes = shape.primaryKey.stream().mapToInt(this::require).toArray();
        this.keyEnd = Arrays.stream(keyIndexes).max().orElse(-1) + 1;
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static TableDefinition of(Shape shape) {
        return INTERNED.intern(new TableDefinition(shape));
    }

    /** Starts a definition of this table. */
    public static Builder builder(TableId id) {
        return new Builder(id);
    }

    /** Starts a definition that equals this one. */
    public Builder toBuilder() {
        return builder(id())
                .columns(columns())
                .primaryKey(primaryKey())
                .keyPrefixes(keyPrefixes())
                .indexes(indexes())
                .foreignKeys(foreignKeys())
                .charset(charset(), collation())
                .partitioning(partitioning());
    }

    @JsonValue
    Shape shape() {
        return shape;
    }

    /** The table's name. */
    public TableId id() {
        return shape.id;
    }

    /** The columns in the table's order, invisible and generated ones included. */
    public List<Column> columns() {
        return shape.columns;
    }

    /** The names of the primary key's columns, in key order; empty for a keyless table. */
    public List<String> primaryKey() {
        return shape.primaryKey;
    }

    /**
     * How much of each key column is indexed, 0 meaning all of it. Empty unless the key has a
     * prefix, as in {@code PRIMARY KEY (url(100))}.
     */
    public List<Integer> keyPrefixes() {
        return shape.keyPrefixes;
    }

    /** The other indexes, where the source knows them. */
    public List<Index> indexes() {
        return shape.indexes;
    }

    /** The foreign keys, where the source knows them. */
    public List<ForeignKey> foreignKeys() {
        return shape.foreignKeys;
    }

    /** The default character set of new columns. */
    public @Nullable String charset() {
        return shape.charset;
    }

    /** The default collation of new columns. */
    public @Nullable String collation() {
        return shape.collation;
    }

    /** The table's {@code PARTITION BY} clause, as MySQL SQL. */
    public @Nullable String partitioning() {
        return shape.partitioning;
    }

    /** A column's index, or -1. As in MySQL, letter case does not matter. */
    public int indexOf(String column) {
        return positions.getOrDefault(fold(column), -1);
    }

    /** A column's index. A name the table lacks is an error that suggests the nearest. */
    public int require(String column) {
        int index = indexOf(column);
        if (index < 0) {
            List<String> names = columns().stream().map(Column::name).toList();
            throw new IllegalArgumentException(
                    "Table "
                            + id()
                            + " has no column '"
                            + column
                            + "'. "
                            + NearMatch.hint(column, names));
        }
        return index;
    }

    int[] keyIndexes() {
        return keyIndexes;
    }

    /** The number of columns up to the last one of the key. */
    int keyEnd() {
        return keyEnd;
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private Object readResolve() {
        return of(shape);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof TableDefinition definition
                        && hash == definition.hash
                        && shape.equals(definition.shape));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return id() + columns().stream().map(Column::name).toList().toString();
    }

    /** Collects the parts of a definition. */
    public static final class Builder {
        private TableId id;
        private List<Column> columns = List.of();
        private List<String> primaryKey = List.of();
        private List<Integer> keyPrefixes = List.of();
        private List<Index> indexes = List.of();
        private List<ForeignKey> foreignKeys = List.of();
        private @Nullable String charset;
        private @Nullable String collation;
        private @Nullable String partitioning;

        private Builder(TableId id) {
            this.id = id;
        }

        /** Sets the table's name. */
        public Builder id(TableId value) {
            id = value;
            return this;
        }

        /** Sets the columns. */
        public Builder columns(List<Column> value) {
            columns = List.copyOf(value);
            return this;
        }

        /** Sets the primary key. */
        public Builder primaryKey(List<String> value) {
            primaryKey = List.copyOf(value);
            return this;
        }

        /** Sets the key's prefix lengths. They count only if there is one for each key column. */
        public Builder keyPrefixes(List<Integer> value) {
            keyPrefixes = value.stream().allMatch(n -> n == 0) ? List.of() : List.copyOf(value);
            return this;
        }

        /** Sets the other indexes. */
        public Builder indexes(List<Index> value) {
            indexes = List.copyOf(value);
            return this;
        }

        /** Sets the foreign keys. */
        public Builder foreignKeys(List<ForeignKey> value) {
            foreignKeys = List.copyOf(value);
            return this;
        }

        /** Sets the defaults of new text columns. */
        public Builder charset(@Nullable String newCharset, @Nullable String newCollation) {
            charset = newCharset;
            collation = newCollation;
            return this;
        }

        /** Sets the {@code PARTITION BY} clause. */
        public Builder partitioning(@Nullable String value) {
            partitioning = value;
            return this;
        }

        /** The interned definition. Column names must be distinct and include the key's. */
        public TableDefinition build() {
            return of(
                    new Shape(
                            id,
                            columns,
                            primaryKey,
                            keyPrefixes.size() == primaryKey.size() ? keyPrefixes : List.of(),
                            indexes,
                            foreignKeys,
                            charset,
                            collation,
                            partitioning));
        }
    }
}
