package io.cdckit.sinks.internal.jdbc;

import com.google.common.hash.Hashing;
import io.cdckit.connect.Database;
import io.cdckit.model.TableId;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One connection, opened on demand and always inside a transaction. It belongs to one thread;
 * another may only {@link #close()} it.
 */
public final class Session implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);

    /** What a session is for. */
    public enum Use {
        /** A user's SQL, which runs under the server's own time zone and modes, but strictly. */
        STATEMENTS,
        /** Rows of the model, in UTC and exactly as they are. */
        ROWS
    }

    /** Work on a session. */
    @FunctionalInterface
    public interface Work<R> {
        R run() throws SQLException;
    }

    /** Work with no result. */
    @FunctionalInterface
    public interface Action {
        void run() throws SQLException;
    }

    /** Reads the current row of a result. */
    @FunctionalInterface
    public interface Reader<R> {
        R read(ResultSet row) throws SQLException;
    }

    private final Database database;
    private final Dialect dialect;
    private final Use use;
    private volatile @Nullable Connection connection;
    private volatile boolean closed;

    /** Whether the last connection was already lost when it was dropped. */
    private volatile boolean lost;

    private int packetLimit;
    private int savepoints;

    public Session(Database database, Use use) {
        this.database = database;
        this.dialect = Dialect.of(database);
        this.use = use;
    }

    /** As many parameter markers, with commas. */
    public static String markers(int count) {
        return String.join(",", Collections.nCopies(count, "?"));
    }

    public Dialect dialect() {
        return dialect;
    }

    public boolean isMySql() {
        return dialect instanceof MySql;
    }

    /** The connection, which is a new one after {@link #disconnect()}. */
    public Connection connection() throws SQLException {
        Connection current = connection;
        if (current == null) {
            lost = false;
            current = database.connect(dialect.driverProperties());
            connection = current;
            if (closed) {
                disconnect();
            }
            for (String setting : dialect.sessionSettings(use)) {
                execute(current, setting);
            }
            // No gap locks between parallel writers, and each read sees the latest commits.
            current.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            current.setAutoCommit(false);
            packetLimit = dialect.packetLimit(this);
        }
        return current;
    }

    /** The most bytes that one statement may have. */
    public int packetLimit() throws SQLException {
        connection();
        return packetLimit;
    }

    /** Runs SQL that has no parameters. */
    public void execute(String sql) throws SQLException {
        execute(connection(), sql);
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    /** Runs a statement, and returns the number of rows it matched. */
    public int update(String sql, @Nullable Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection().prepareStatement(sql)) {
            bind(statement, parameters);
            return statement.executeUpdate();
        }
    }

    /**
     * Runs a statement once for each set of parameters, in as few round trips as the driver can.
     */
    public void batch(String sql, List<@Nullable Object[]> rows) throws SQLException {
        try (PreparedStatement statement = connection().prepareStatement(sql)) {
            for (@Nullable Object[] row : rows) {
                statement.clearParameters();
                bind(statement, row);
                statement.addBatch();
            }
            statement.executeBatch();
        }
    }

    /** Runs a query, and reads all its rows. */
    public <R> List<R> query(String sql, Reader<R> reader, @Nullable Object... parameters)
            throws SQLException {
        try (PreparedStatement statement = connection().prepareStatement(sql)) {
            bind(statement, parameters);
            List<R> rows = new ArrayList<>();
            try (ResultSet result = statement.executeQuery()) {
                while (result.next()) {
                    rows.add(reader.read(result));
                }
            }
            return rows;
        }
    }

    /** The first value that a query returns, or 0 if there is none. */
    public long number(String sql, @Nullable Object... parameters) throws SQLException {
        List<Long> numbers = query(sql, row -> row.getLong(1), parameters);
        return numbers.isEmpty() ? 0 : numbers.get(0);
    }

    private void bind(PreparedStatement statement, @Nullable Object[] parameters)
            throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            dialect.bind(statement, i + 1, parameters[i]);
        }
    }

    /** Whether a table exists, as far as this user can see. */
    public boolean exists(TableId table) throws SQLException {
        return 0
                < number(
                        "SELECT 1 FROM information_schema.tables"
                                + " WHERE table_schema = ? AND table_name = ?",
                        table.database(),
                        table.table());
    }

    /**
     * Creates a table and its database unless they exist, and commits. It asks first, so that a
     * user who may not create them can work with ones made for them.
     */
    public void create(TableId table, List<String> statements) throws SQLException {
        if (exists(table)) {
            return;
        }
        locked(
                new TableId(table.database(), ""),
                () -> {
                    createDatabase(table.database());
                    if (!exists(table)) {
                        for (String statement : statements) {
                            execute(statement);
                        }
                    }
                });
    }

    /** Like {@link #create}, for one of the sinks' {@link Dialect#ownTable own tables}. */
    public void createOwn(TableId table, String columns) throws SQLException {
        create(table, List.of(dialect.ownTable(table, columns)));
    }

    /** Creates a database, or on PostgreSQL a schema, unless it exists. */
    public void createDatabase(String name) throws SQLException {
        if (number("SELECT 1 FROM information_schema.schemata WHERE schema_name = ?", name) == 0) {
            execute("CREATE SCHEMA IF NOT EXISTS " + dialect.quote(name));
        }
    }

    /** Does work and commits it, while no other session does so for this table. */
    public void locked(TableId table, Action action) throws SQLException {
        long name = Hashing.murmur3_128().hashUnencodedChars(table.toString()).asLong();
        dialect.lock(this, name);
        try {
            action.run();
            commit();
        } catch (SQLException | RuntimeException e) {
            disconnect(); // frees the lock
            throw e;
        }
        dialect.unlock(this, name);
        commit();
    }

    /** Does work, or if the database rejects a row of it, none of it. Returns that fault. */
    public @Nullable Fault attempt(Action action) throws SQLException {
        String savepoint = "SAVEPOINT cdckit_" + savepoints++;
        Fault fault = null;
        try {
            execute(savepoint);
            action.run();
        } catch (SQLException e) {
            fault = diagnose(e);
            if (fault.kind() != Fault.Kind.ROW) {
                throw e;
            }
            execute("ROLLBACK TO " + savepoint);
        } finally {
            savepoints--;
        }
        if (dialect.savepointsNest()) {
            execute("RELEASE " + savepoint);
        }
        return fault;
    }

    public void commit() throws SQLException {
        connection().commit();
    }

    /** Sorts an error, looking through the wrapper that a driver puts around a batch's. */
    public Fault diagnose(SQLException error) {
        SQLException cause = error;
        while (cause instanceof BatchUpdateException
                && cause.getCause() instanceof SQLException inner) {
            cause = inner;
        }
        if (cause instanceof BadValue) {
            return Fault.of(Fault.Kind.ROW, cause, Fault.message(cause));
        }
        // A driver's own clean-up can fail after a lost connection, and hide that.
        Fault fault = dialect.diagnose(cause);
        return fault.kind() == Fault.Kind.SET_UP && fault.code() == 0 && isLost()
                ? Fault.of(Fault.Kind.PASSING, cause, "The connection was lost")
                : fault;
    }

    private boolean isLost() {
        Connection current = connection;
        try {
            return current == null ? lost : current.isClosed();
        } catch (SQLException e) {
            return true;
        }
    }

    /** Ends the transaction, by any means. */
    public void reset() {
        Connection current = connection;
        try {
            if (current != null) {
                current.rollback();
            }
        } catch (SQLException e) {
            disconnect();
        }
    }

    /** Drops the connection at once, with its transaction and locks. */
    public void disconnect() {
        lost = isLost();
        Connection current = connection;
        connection = null;
        if (current != null) {
            try {
                current.abort(Runnable::run);
            } catch (SQLException e) {
                LOG.debug("Could not drop a connection: {}", diagnose(e));
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        disconnect();
    }
}
