package io.cdckit.model;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A foreign key. Its name is absent where a statement left it to MySQL. */
public record ForeignKey(
        @Nullable String name,
        List<String> columns,
        TableId parent,
        List<String> parentColumns,
        Rule onDelete,
        Rule onUpdate)
        implements Serializable {

    public ForeignKey {
        columns = List.copyOf(columns);
        parentColumns = List.copyOf(parentColumns);
    }

    /** What happens to child rows. The binlog has no row events for it. */
    public enum Rule {
        RESTRICT,
        CASCADE,
        SET_NULL
    }
}
