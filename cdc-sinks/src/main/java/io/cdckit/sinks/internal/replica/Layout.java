package io.cdckit.sinks.internal.replica;

import io.cdckit.model.TableId;
import io.cdckit.sinks.SchemaChanges;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a replica puts tables, and in what shape.
 *
 * @param database where tables go that no route sends elsewhere; empty to keep the source's names
 */
public record Layout(
        List<Route> routes, String database, @Nullable String deletedColumn, SchemaChanges policy)
        implements Serializable {

    /** The place of a table, which a transform may have merged already from this shard. */
    public Member member(TableId table, @Nullable TableId shard) {
        TableId source = shard != null ? shard : table;
        String usual = database.isEmpty() ? table.database() : database;
        for (Route route : routes) {
            if (route.tables().matches(table)) {
                return new Member(
                        source, route.apply(table, usual), route.merges() || shard != null);
            }
        }
        return new Member(source, new TableId(usual, table.table()), shard != null);
    }
}
