package io.cdckit.sinks.internal.jdbc;

import static java.util.stream.Collectors.joining;

import io.cdckit.connect.Database;
import io.cdckit.model.TableId;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * What every sink needs to know about a kind of database. A {@link TableId}'s database is a schema
 * on PostgreSQL.
 */
public interface Dialect {

    /** The dialect of a server. */
    static Dialect of(Database database) {
        return database.isMySql() ? new MySql() : new Postgres();
    }

    /** The database that a server's URL names, or an empty string. */
    static String databaseOf(Database server) {
        return of(server).namedIn(server.url());
    }

    /** The database that a URL names (on PostgreSQL, its {@code currentSchema}), or nothing. */
    String namedIn(String url);

    /** The driver's settings. */
    Properties driverProperties();

    /** The statements that a new connection runs. */
    List<String> sessionSettings(Session.Use use);

    /** The statement that makes this transaction look for tables in a database. */
    String use(String database);

    /** Sorts an error. */
    Fault diagnose(SQLException error);

    /** A name as SQL. */
    String quote(String name);

    /** A table's name as SQL. */
    default String quote(TableId table) {
        return quote(table.database()) + "." + quote(table.table());
    }

    /** Names as SQL, with commas. */
    default String quote(Collection<String> names) {
        return names.stream().map(this::quote).collect(joining(", "));
    }

    /** Sets a parameter of a user's statement, or of one on the sinks' own tables. */
    void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException;

    /** What follows an {@code INSERT} to update these columns, if any, of a row that exists. */
    String onConflict(List<String> key, List<String> updated);

    /** An {@code INSERT} of one row with a marker for each column. The names need no quotes. */
    default String insert(TableId table, List<String> columns) {
        return "INSERT INTO %s (%s) VALUES (%s)"
                .formatted(
                        quote(table), String.join(", ", columns), Session.markers(columns.size()));
    }

    /**
     * The statement that creates one of the sinks' own tables. Its columns may have the types
     * {@code <id>}, {@code <bytes>}, {@code <text>}, {@code <json>} and {@code <time>}.
     */
    String ownTable(TableId table, String columns);

    /** Waits for a lock of this name, which lasts until {@link #unlock} or the session's end. */
    void lock(Session session, long name) throws SQLException;

    /** Gives a lock up. */
    void unlock(Session session, long name) throws SQLException;

    /** Makes each constraint of this transaction fail at the statement that breaks it. */
    void checkConstraintsAtOnce(Session session) throws SQLException;

    /** The statement that limits this transaction's waits for row locks to about a second. */
    String shortLockWaits();

    /**
     * Whether a savepoint takes up a lock until it is released, rather than until its name is
     * reused.
     */
    boolean savepointsNest();

    /** The most bytes that one statement may have. */
    int packetLimit(Session session) throws SQLException;
}
