package io.cdckit.model;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An index other than the primary key. Its name is absent where a statement left it to MySQL.
 *
 * @param implicit whether it is known to exist only for a foreign key. MySQL drops such an index
 *     when another can serve the key.
 */
public record Index(@Nullable String name, Kind kind, List<Part> parts, boolean implicit)
        implements Serializable {

    public Index {
        parts = List.copyOf(parts);
    }

    /** An index that was asked for. */
    public Index(@Nullable String name, Kind kind, List<Part> parts) {
        this(name, kind, parts, false);
    }

    /** This index under another name. */
    public Index withName(@Nullable String value) {
        return new Index(value, kind, parts, implicit);
    }

    /** This index on other parts. */
    public Index withParts(List<Part> value) {
        return new Index(name, kind, value, implicit);
    }

    /** The kinds of index. */
    public enum Kind {
        PLAIN,
        UNIQUE,
        FULLTEXT,
        SPATIAL
    }

    /**
     * A column, or in a functional index a MySQL expression.
     *
     * @param prefix how much of the value is indexed, or 0 for all of it
     */
    public record Part(
            @Nullable String column, int prefix, @Nullable String expression, boolean descending)
            implements Serializable {

        /** An ascending part. */
        public Part(@Nullable String column, int prefix, @Nullable String expression) {
            this(column, prefix, expression, false);
        }

        /** This part on another column. */
        public Part withColumn(String value) {
            return new Part(value, prefix, expression, descending);
        }
    }
}
