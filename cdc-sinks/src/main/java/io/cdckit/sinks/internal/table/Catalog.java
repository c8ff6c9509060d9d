package io.cdckit.sinks.internal.table;

import io.cdckit.model.ColumnType;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.sinks.internal.jdbc.Session;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What differs between databases in describing, creating and altering tables. */
public interface Catalog {

    /** The catalog of a session's server. */
    static Catalog of(Session session) {
        return session.isMySql() ? new MySqlCatalog(session) : new PostgresCatalog(session);
    }

    /** A table as it is now, or null if there is none. */
    @Nullable TargetTable describe(TableId table) throws SQLException;

    /** The type that {@link #describe} reports of a column created with this one. */
    ColumnType stored(ColumnType type);

    /** The statements that create a table, marked as {@link TargetTable#own()}. */
    List<String> creation(TableDefinition table);

    /** Runs the {@link #creation} of a table, unless it exists, and commits. */
    void create(TableDefinition table) throws SQLException;

    /** Alters a table in one atomic step. MySQL also takes a clause about partitions. */
    void alter(AlterPlan plan, String partitions) throws SQLException;

    /** Renames a table, into a database that exists. */
    void rename(TableId from, TableId to) throws SQLException;

    /**
     * Text that changes whenever {@link #alter} changes the table; null where DDL is part of a
     * transaction, and so can never be left in doubt.
     */
    @Nullable String fingerprint(TableId table) throws SQLException;
}
