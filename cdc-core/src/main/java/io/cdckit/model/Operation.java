package io.cdckit.model;

/** What a {@link DataChangeInfo} says happened. */
public enum Operation {
    /** A row read from the table rather than from the log. */
    SNAPSHOT(0),
    INSERT(1),
    /** A changed row. Its primary key may have changed too. */
    UPDATE(2),
    DELETE(3),
    TRUNCATE(4),
    /** Any other statement that changes a table: see {@link DataChangeInfo#schemaChange()}. */
    DDL(5),
    /** A note from the source about its own progress: see {@link DataChangeInfo#mark()}. */
    MARK(5);

    private final int operatorType;

    Operation(int operatorType) {
        this.operatorType = operatorType;
    }

    /** Whether changes of this kind carry a row image. */
    public boolean isRow() {
        return operatorType <= DELETE.operatorType;
    }

    int operatorType() {
        return operatorType;
    }
}
