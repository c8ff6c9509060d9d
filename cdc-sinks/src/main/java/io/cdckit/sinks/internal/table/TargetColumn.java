package io.cdckit.sinks.internal.table;

import io.cdckit.model.ColumnType;
import org.jspecify.annotations.Nullable;

/**
 * A column as the target has it.
 *
 * @param type the MySQL type that holds the same values, if there is one
 * @param castType on PostgreSQL, the type's name without its limits, so that a cast cuts nothing
 * @param stamped whether it has {@code ON UPDATE CURRENT_TIMESTAMP}
 */
public record TargetColumn(
        String name,
        @Nullable ColumnType type,
        String castType,
        boolean nullable,
        boolean generated,
        boolean stamped) {}
