package io.cdckit.source.internal.server;

import com.google.common.collect.MapMaker;
import io.cdckit.connect.Database;
import io.cdckit.connect.SetupException;
import io.cdckit.connect.internal.Faults;
import io.cdckit.connect.internal.MySqlServer;
import io.cdckit.ddl.DdlSession;
import io.cdckit.ddl.Definitions;
import io.cdckit.ddl.MySqlText;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.source.internal.log.Collations;
import io.cdckit.source.internal.log.Dump;
import io.cdckit.source.internal.log.LogOffset;
import io.cdckit.source.internal.log.LogPoint;
import io.cdckit.source.internal.log.LogStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One session on one server, with the binlog connections opened from it. It only reads, and never
 * reconnects: after a failure the address may lead to another server. It belongs to one thread, but
 * any thread may close it.
 */
public final class SourceServer implements LogStream.Files, Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(SourceServer.class);
    private static final Set<Integer> NO_SUCH_TABLE = Set.of(1049, 1146);
    private static final int ATTEMPTS_PER_WARNING = 300;
    private static final String SESSION =
            "SET time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES', character_set_results = NULL,"
                    + " transaction_isolation = 'REPEATABLE-READ', transaction_read_only = ON,"
                    + " sql_select_limit = 18446744073709551615, sql_big_selects = ON,"
                    + " max_execution_time = 0, lock_wait_timeout = 30, net_write_timeout = 600,"
                    + " wait_timeout = 2000000";

    /** Makes one item of a result from its current row. */
    @FunctionalInterface
    public interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    private final Database database;
    private final int replicaId;
    private final Connection connection;
    private final Set<Closeable> opened =
            Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());
    private final String uuid;
    private final boolean commitsInOrder;
    private @Nullable Collations collations;
    private @Nullable DdlSession ddlSession;
    private @Nullable TableDefinition lastHeld;
    private String lastText = "";

    public SourceServer(Database database, int replicaId) throws SQLException {
        this.database = database;
        this.replicaId = replicaId;
        Properties driver = new Properties();
        driver.setProperty("socketTimeout", "600000");
        driver.setProperty("characterEncoding", "UTF-8");
        driver.setProperty("useCursorFetch", "false");
        driver.setProperty("useServerPrepStmts", "false");
        driver.setProperty("autoReconnect", "false");
        connection = database.connect(driver);
        try {
            execute(SESSION);
            uuid = value("SELECT @@server_uuid");
            commitsInOrder = value("SELECT @@binlog_order_commits").equals("1");
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** A second session on the same server. */
    public SourceServer another() throws SQLException, IOException {
        SourceServer other = new SourceServer(database, replicaId);
        opened.add(other);
        if (!other.uuid.equals(uuid)) {
            throw new ConnectException(database + " leads to more than one server");
        }
        return other;
    }

    /** The server's UUID. */
    public String uuid() {
        return uuid;
    }

    /** The connection, in UTC and with no conversion of text. */
    public Connection connection() {
        return connection;
    }

    /** A statement that sends its text as it is. */
    public Statement statement() throws SQLException {
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        return statement;
    }

    /** Runs a statement. */
    public void execute(String sql) throws SQLException {
        try (Statement statement = statement()) {
            statement.execute(sql);
        }
    }

    /** Runs a statement, and says whether its table exists. */
    public boolean tryOnTable(String sql) throws SQLException {
        try {
            execute(sql);
            return true;
        } catch (SQLException e) {
            if (NO_SUCH_TABLE.contains(e.getErrorCode())) {
                return false;
            }
            throw e;
        }
    }

    /** Ends the open transaction, unless the connection has gone and taken it along. */
    public void endTransaction() throws SQLException {
        if (!connection.isClosed()) {
            execute("ROLLBACK");
        }
    }

    /** A query's rows. */
    public <T> List<T> query(String sql, RowMapper<T> mapper) throws SQLException {
        try (Statement statement = statement();
                ResultSet result = statement.executeQuery(sql)) {
            List<T> rows = new ArrayList<>();
            while (result.next()) {
                rows.add(mapper.map(result));
            }
            return rows;
        }
    }

    /** A query's first value. */
    public String value(String sql) throws SQLException {
        return query(sql, row -> row.getString(1)).get(0);
    }

    /** A table's definition now, or null if there is no such table. */
    public @Nullable TableDefinition definition(TableId table) throws SQLException {
        return Definitions.read(connection, table);
    }

    /**
     * The same, for a table that the open transaction holds. While its chunks follow each other,
     * the definition is read again only if its text changes: reading one can take a table scan.
     */
    public @Nullable TableDefinition heldDefinition(TableId table) throws SQLException {
        if (lastHeld == null || !lastHeld.id().equals(table) || !lastText.equals(text(table))) {
            lastHeld = definition(table);
            lastText = lastHeld == null ? "" : text(table);
        }
        return lastHeld;
    }

    private String text(TableId table) throws SQLException {
        return query("SHOW CREATE TABLE " + MySqlText.name(table), row -> row.getString(2))
                .get(0)
                .replaceFirst("(?m)^(\\) ENGINE=\\w+) AUTO_INCREMENT=\\d+", "$1");
    }

    /** Whether a transaction sees the table as of one moment. */
    public boolean isTransactional(TableId table) throws SQLException {
        String sql =
                "SELECT 1 FROM information_schema.TABLES JOIN information_schema.ENGINES USING (ENGINE)"
                        + " WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND TRANSACTIONS = 'YES'";
        return !MySqlServer.query(connection, sql, table.database(), table.table()).isEmpty();
    }

    /** About how many bytes a row of the table takes. */
    public long rowSize(TableId table) throws SQLException {
        String sql =
                "SELECT IFNULL(AVG_ROW_LENGTH, 0) FROM information_schema.TABLES"
                        + " WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";
        return MySqlServer.query(connection, sql, table.database(), table.table()).stream()
                .mapToLong(row -> Long.parseLong(row.get(0)))
                .sum();
    }

    /** Whether foreign keys change rows without a trace in the log, as they do before 9.6. */
    public boolean hidesCascades() throws SQLException {
        return !query("SHOW VARIABLES LIKE 'innodb_native_foreign_keys'", row -> row.getString(2))
                .contains("OFF");
    }

    /** The server's collations. */
    public Collations collations() throws SQLException {
        if (collations == null) {
            Map<Integer, Collations.Collation> byId = new HashMap<>();
            String sql =
                    "SELECT ID, COLLATION_NAME, CHARACTER_SET_NAME, MAXLEN FROM information_schema.COLLATIONS"
                            + " JOIN information_schema.CHARACTER_SETS USING (CHARACTER_SET_NAME)";
            for (List<String> row : MySqlServer.query(connection, sql)) {
                byId.put(
                        Integer.valueOf(row.get(0)),
                        new Collations.Collation(
                                row.get(1), row.get(2), Integer.parseInt(row.get(3))));
            }
            collations = new Collations(byId);
        }
        return collations;
    }

    /** The settings that all of the server's logged statements share. */
    DdlSession ddlSession() throws SQLException {
        if (ddlSession == null) {
            ddlSession =
                    DdlSession.read(connection)
                            .withGeneratedPrimaryKeys(false)
                            .withDatabaseCollation(null);
        }
        return ddlSession;
    }

    /** The end of the log. Its GTIDs lack those of transactions that are still committing. */
    public LogPoint head() throws SQLException {
        MySqlServer.LogEnd end = MySqlServer.logEnd(connection);
        return new LogPoint(uuid, new LogOffset(end.file(), end.offset()), end.gtids());
    }

    /** At least the number of transactions that are in the log and not yet visible. */
    int unsettledTransactions() throws SQLException {
        String[] state =
                value("SELECT CONCAT(@@gtid_mode, ' ', @@global.gtid_owned)").split(" ", 2);
        int owned = (int) state[1].chars().filter(c -> c == '#').count();
        if (state[0].equals("ON")) {
            return owned;
        }
        String anonymous = "SHOW GLOBAL STATUS LIKE 'Ongoing_anonymous_transaction_count'";
        return owned + query(anonymous, row -> row.getInt(2)).get(0);
    }

    boolean commitsInOrder() {
        return commitsInOrder;
    }

    /** The binlog files and their sizes, oldest first. */
    Map<String, Long> files() throws SQLException {
        Map<String, Long> sizes = new LinkedHashMap<>();
        query("SHOW BINARY LOGS", row -> sizes.put(row.getString(1), row.getLong(2)));
        return sizes;
    }

    @Override
    public List<String> names() throws IOException {
        try {
            return List.copyOf(files().keySet());
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    @Override
    public InputStream open(LogOffset from) throws IOException {
        return dump().from(from);
    }

    private Dump dump() throws IOException {
        Socket socket = new Socket();
        opened.add(socket);
        return new Dump(socket, database, replicaId, uuid);
    }

    /** This server's log from an offset on, for a short look. */
    LogStream look(LogOffset from) throws IOException {
        return new LogStream(open(from), new LogPoint(uuid, from, ""), this, false);
    }

    /** The log from a point on: by offset if this server has it, and else by GTID. */
    public LogStream follow(LogPoint from) throws IOException, SQLException {
        boolean sameServer = from.server().equals(uuid);
        if (sameServer && files().containsKey(from.offset().file())) {
            return new LogStream(open(from.offset()), from, this, true);
        }
        if (!value("SELECT @@gtid_mode").equals("ON") || (sameServer && from.gtids().isEmpty())) {
            throw sameServer
                    ? purged(from.toString())
                    : new SetupException(
                            ("%s has no GTIDs, and is not the server whose log was read up to %s."
                                            + " Point the job at that server, or start it without its state.")
                                    .formatted(database, from));
        }
        String purged = subtract("@@gtid_purged", "'" + from.gtids() + "'");
        if (!purged.isEmpty()) {
            throw purged(from + " (the transactions " + purged + ")");
        }
        String lacking = subtract("'" + from.gtids() + "'", "@@global.gtid_executed");
        if (!lacking.isEmpty()) {
            // A replica that is being promoted may yet apply them, so this is tried again.
            throw new ConnectException(
                    ("%s lacks the transactions %s, which the job has read. If they are lost for"
                                    + " good, start the job without its state.")
                            .formatted(database, lacking));
        }
        LogPoint here = new LogPoint(uuid, LogOffset.startOf(""), from.gtids());
        return new LogStream(dump().after(from.gtids()), here, this, true);
    }

    private String subtract(String set, String other) throws SQLException {
        return value("SELECT GTID_SUBTRACT(" + set + ", " + other + ")").replace("\n", "");
    }

    SetupException purged(String place) {
        return new SetupException(
                "The binlog from %s has been purged from %s. %s"
                        .formatted(place, database, Faults.PURGED_FIX));
    }

    /** Waits a little longer with each attempt, and says so if that goes on. */
    public void pause(int attempt, String awaited) throws InterruptedIOException {
        if (attempt % ATTEMPTS_PER_WARNING == ATTEMPTS_PER_WARNING - 1) {
            LOG.warn("Still waiting, after {} attempts, for {}", attempt + 1, awaited);
        }
        sleep(Math.min(attempt / 2, 100));
    }

    /** Waits, and takes an interrupt for the end of the session. */
    public static void sleep(long millis) throws InterruptedIOException {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    /** Cuts every connection at once, so that a thread that waits on one fails. */
    @Override
    public void close() throws IOException {
        for (Closeable other : opened) {
            other.close();
        }
        try {
            connection.abort(Runnable::run);
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }
}
