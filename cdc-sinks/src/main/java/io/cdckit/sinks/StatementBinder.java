package io.cdckit.sinks;

import java.io.Serializable;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/**
 * Sets a statement's parameters from a record.
 *
 * @param <T> the type of the records
 */
@FunctionalInterface
public interface StatementBinder<T> extends Serializable {

    /**
     * Calls the statement's {@code set} methods, and no others. It runs once for each record, when
     * the record arrives; the sink keeps the values, not the record.
     */
    void bind(PreparedStatement statement, T record) throws SQLException;
}
