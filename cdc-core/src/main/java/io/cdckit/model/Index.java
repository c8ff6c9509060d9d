package io.cdckit.model;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An index other than the primary key. Its name is absent where a statement left it to MySQL. */
public record Index(@Nullable String name, Kind kind, List<Part> parts) implements Serializable {

    public Index {
        parts = List.copyOf(parts);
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
    public record Part(@Nullable String column, int prefix, @Nullable String expression)
            implements Serializable {}
}
