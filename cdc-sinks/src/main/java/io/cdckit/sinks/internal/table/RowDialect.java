package io.cdckit.sinks.internal.table;

import io.cdckit.model.RowImage;
import io.cdckit.sinks.internal.jdbc.Session;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What differs between databases in reading and writing rows. An instance serves one session. */
interface RowDialect {

    /**
     * Inserts rows in their order, or with a key, inserts or updates them. It never changes a row
     * of another key.
     *
     * @param likelyNew whether the rows are expected not to exist, which may be faster
     */
    void put(Binding binding, List<RowImage> rows, boolean likelyNew) throws SQLException;

    /** A value as SQL, for the next statement. */
    String literal(@Nullable Object value, Field field) throws SQLException;

    /** The condition that a column has this very value, whatever its collation. */
    String exactly(Field field, Object value) throws SQLException;

    /** A value as SQL that compares with its column in the order of the column's index. */
    default String sortKey(@Nullable Object value, Field field) throws SQLException {
        return literal(value, field);
    }

    /** The condition that columns sort after these values, in a form that an index can serve. */
    String after(List<Field> fields, List<String> values);

    /** Whether any column could hold the value. */
    boolean canHold(Object value);

    /** The statement that deletes at most so many of the rows that match. */
    String deleteSome(Binding binding, String condition, int count);

    /** What to select so that a column's value is printed in full. */
    String printed(Field field);

    /** The fetch size under which a result is not held in memory. */
    int streamingFetchSize();

    /** Does work with foreign keys unchecked, where the database allows that. */
    void withoutForeignKeys(Session.Action action) throws SQLException;
}
