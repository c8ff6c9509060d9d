package io.cdckit.sinks;

/** What a replica does when it starts afresh and finds rows in a target table. */
public enum ExistingRows {
    /** The job stops, and the table is left as it is. */
    REFUSE,
    /** The rows are deleted. */
    CLEAR,
    /** The rows stay, until the source writes or deletes their keys. */
    MERGE
}
