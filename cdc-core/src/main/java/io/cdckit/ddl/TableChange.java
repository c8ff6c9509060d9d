package io.cdckit.ddl;

import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableId;

/**
 * A schema change and the table it concerns.
 *
 * @param table for a rename, the old name
 */
public record TableChange(TableId table, SchemaChange change) {}
