package io.cdckit.sinks;

/**
 * What a replica does when a source table changes shape. Under every policy it creates missing
 * tables, and {@code TRUNCATE} empties the copy.
 */
public enum SchemaChanges {
    /** The target follows the source, also where that drops columns and tables. */
    FOLLOW,
    /**
     * The target only gains: columns are added and widened. A dropped column or table stays, and a
     * renamed column gets a twin under its new name.
     */
    ADDITIVE,
    /** Existing tables are never altered, and values of columns that they lack are left out. */
    IGNORE,
    /** The job stops at a change of a table's columns, key or name. */
    FAIL
}
