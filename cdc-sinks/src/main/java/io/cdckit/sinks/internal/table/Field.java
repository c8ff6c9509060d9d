package io.cdckit.sinks.internal.table;

import io.cdckit.model.ColumnType;

/**
 * A column of a row, paired with the target's.
 *
 * @param index its place in the row
 * @param type its type in the row
 * @param sql the target column's quoted name
 */
public record Field(int index, ColumnType type, TargetColumn column, String sql) {}
