package io.cdckit.model;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;

/**
 * A table's exact name. Either part may contain dots, so the two are never parsed from one text.
 */
public record TableId(String database, String table) implements Serializable {

    public TableId {
        requireNonNull(database, "database");
        requireNonNull(table, "table");
    }

    /** A hash that is the same in every JVM, as Flink's key groups need. */
    @Override
    public int hashCode() {
        return 31 * database.hashCode() + table.hashCode();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof TableId id
                && table.equals(id.table)
                && database.equals(id.database);
    }

    @Override
    public String toString() {
        return database + "." + table;
    }
}
