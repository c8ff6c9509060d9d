package io.cdckit.model;

import io.cdckit.model.internal.ModelTypes;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/**
 * What one DDL statement did to one table. A statement that names several tables gives one change
 * for each, in the order MySQL applies them.
 *
 * @param statement the statement as the source ran it; transforms do not rewrite it
 * @param actions what it did. As in MySQL, the old names in them all refer to the table as it was
 *     before the statement.
 * @param before the table before the statement, where it existed and the source knows it
 * @param after the table after the statement, where it exists and the source knows it
 * @param timeZone the zone of the connection that ran it, where it matters and the source knows it
 */
@TypeInfo(ModelTypes.Factory.class)
public record SchemaChange(
        String statement,
        List<SchemaAction> actions,
        @Nullable TableDefinition before,
        @Nullable TableDefinition after,
        @Nullable String timeZone) {

    public SchemaChange {
        actions = List.copyOf(actions);
    }
}
