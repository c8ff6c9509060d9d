package io.cdckit.transform;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One thing a user asked for.
 *
 * @param columns absent for a rule about whole tables or rows
 * @param argument what the kind needs: see {@link Kind}
 */
record Rule(Kind kind, Scope tables, @Nullable ColumnGlob columns, @Nullable Serializable argument)
        implements Serializable {

    /** The kinds of rule. Their method names are stored in state. */
    enum Kind {
        KEEP_TABLES("keepTables"),
        DROP_TABLES("dropTables"),
        /** Takes a {@link TableTemplate}. */
        ROUTE("route"),
        /** Takes a {@link TransformBuilder.RowFilter}. */
        FILTER_ROWS("filterRows"),
        KEEP_COLUMNS("keepColumns"),
        DROP_COLUMNS("dropColumns"),
        /** Takes a {@link Mask}. */
        MASK("mask"),
        REVEAL("reveal"),
        ALLOW_CHANGED("allowChangedRules"),
        /** Takes a {@link Mapping}. */
        MAP_VALUE("mapValue"),
        /** Takes a {@link Mapping}. Its glob is for the column's type. */
        MAP_TYPE("mapType"),
        /** Takes the new name. */
        RENAME_COLUMN("renameColumn");

        private final String method;

        Kind(String method) {
            this.method = method;
        }
    }

    /** Whether the rule keeps something secret, and so errs on the side of matching. */
    boolean hides() {
        return kind == Kind.MASK || kind == Kind.DROP_COLUMNS;
    }

    /** Whether data would be wrong or exposed if the rule silently stopped matching. */
    boolean followsRenames() {
        return hides()
                || kind == Kind.KEEP_COLUMNS
                || kind == Kind.MAP_VALUE
                || kind == Kind.FILTER_ROWS;
    }

    <T> T argument(Class<T> type) {
        return type.cast(requireNonNull(argument));
    }

    /** The rule as it was written, which is also its identity in state. */
    @Override
    public String toString() {
        if (kind == Kind.MAP_TYPE) {
            return kind.method + "(" + columns + ")";
        }
        return kind.method + "(" + tables + (columns == null ? "" : ", " + columns) + ")";
    }
}
