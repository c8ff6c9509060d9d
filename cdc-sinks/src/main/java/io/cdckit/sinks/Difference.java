package io.cdckit.sinks;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.cdckit.model.TableId;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a copy differs from its source.
 *
 * @param table the source table
 * @param key the row's key as a JSON object; for a keyless table, the whole row
 * @param columns the columns that differ, or that the target lacks
 */
public record Difference(TableId table, Kind kind, @Nullable String key, List<String> columns) {

    /** The kinds of difference. */
    public enum Kind {
        /** The target has no such table. */
        MISSING_TABLE,
        /** The target's table lacks columns. */
        MISSING_COLUMNS,
        /** The target lacks the row, or has fewer copies of it. */
        MISSING_ROW,
        /** The source lacks the row, or has fewer copies of it. */
        EXTRA_ROW,
        /** Both have the row, with other values. */
        DIFFERENT_VALUES
    }

    /** The difference as one line of JSON. */
    public String toJson() {
        ObjectNode node = JsonNodeFactory.instance.objectNode();
        node.put("database", table.database())
                .put("table", table.table())
                .put("difference", kind.name().toLowerCase(Locale.ROOT));
        if (key != null) {
            node.putRawValue("key", new RawValue(key));
        }
        if (!columns.isEmpty()) {
            columns.forEach(node.putArray("columns")::add);
        }
        return node.toString();
    }

    /** Without the key, so it is safe to log. */
    @Override
    public String toString() {
        return kind + " in " + table + (columns.isEmpty() ? "" : " " + columns);
    }
}
