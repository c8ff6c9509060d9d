package io.cdckit.sinks.internal.jdbc;

import static java.util.stream.Collectors.joining;

import com.mysql.cj.conf.ConnectionUrl;
import io.cdckit.ddl.MySqlText;
import io.cdckit.model.TableId;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** MySQL 8.0.19 and later. */
public final class MySql implements Dialect {
    /** Takes every value that a source can hold, and alters none. */
    public static final String EXACT_MODE = "STRICT_ALL_TABLES," + MySql.LAX_MODE;

    /** As {@link #EXACT_MODE}, where a value that does not fit is only a warning. */
    public static final String LAX_MODE =
            "ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION";

    private static final DateTimeFormatter WALL_CLOCK =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

    /**
     * An instant with an offset, so that the server converts it; the driver would use the JVM's
     * zone.
     */
    static String text(Instant instant) {
        return WALL_CLOCK.format(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "+00:00";
    }

    @Override
    public String namedIn(String url) {
        return ConnectionUrl.getConnectionUrlInstance(url, null).getDatabase();
    }

    @Override
    public Properties driverProperties() {
        Properties properties = new Properties();
        properties.setProperty("characterEncoding", "UTF-8");
        properties.setProperty("characterSetResults", "UTF-8");

        properties.setProperty("useLocalSessionState", "true");
        properties.setProperty("continueBatchOnError", "false");
        properties.setProperty("jdbcCompliantTruncation", "false");
        properties.setProperty("rewriteBatchedStatements", "true");
        return properties;
    }

    @Override
    public List<String> sessionSettings(Session.Use use) {
        return List.of(
                use == Session.Use.ROWS
                        ? "SET sql_mode = '" + EXACT_MODE + "', time_zone = '+00:00'"
                        : "SET sql_mode = CONCAT_WS(',', NULLIF(@@sql_mode, ''), 'STRICT_ALL_TABLES')");
    }

    @Override
    public String use(String database) {
        return "USE " + quote(database);
    }

    @Override
    public Fault diagnose(SQLException error) {
        return MySqlFaults.diagnose(error);
    }

    @Override
    public String quote(String name) {
        return MySqlText.name(name);
    }

    @Override
    public void bind(PreparedStatement statement, int index, @Nullable Object value)
            throws SQLException {
        if ((value instanceof Double || value instanceof Float)
                && !Double.isFinite(((Number) value).doubleValue())) {
            throw new BadValue(
                    "Parameter " + index + " is NaN or infinite, which MySQL cannot store",
                    "22003");
        }
        statement.setObject(index, value instanceof Instant instant ? text(instant) : value);
    }

    @Override
    public String onConflict(List<String> key, List<String> updated) {
        return updated.isEmpty()
                ? " ON DUPLICATE KEY UPDATE %1$s = %1$s".formatted(quote(key.get(0)))
                : updated.stream()
                        .map(column -> "%1$s = cdckit_new.%1$s".formatted(quote(column)))
                        .collect(joining(", ", " AS cdckit_new ON DUPLICATE KEY UPDATE ", ""));
    }

    @Override
    public String ownTable(TableId table, String columns) {
        return "CREATE TABLE "
                + quote(table)
                + " ("
                + columns.replace("<id>", "BIGINT NOT NULL AUTO_INCREMENT")
                        .replace("<bytes>", "LONGBLOB")
                        .replace("<text>", "LONGTEXT")
                        .replace("<json>", "LONGTEXT")
                        .replace("<time>", "DATETIME(6)")
                + ") ENGINE=InnoDB CHARSET=utf8mb4 COLLATE=utf8mb4_bin";
    }

    @Override
    public void lock(Session session, long name) throws SQLException {
        if (session.number("SELECT GET_LOCK(?, 30)", "cdckit:" + name) != 1) {
            throw new SQLTransientException("Another connection is changing the table", "40001");
        }
    }

    @Override
    public void unlock(Session session, long name) throws SQLException {
        session.number("SELECT RELEASE_LOCK(?)", "cdckit:" + name);
    }

    @Override
    public void checkConstraintsAtOnce(Session session) {
        // MySQL defers none.
    }

    @Override
    public boolean savepointsNest() {
        return false;
    }

    @Override
    public int packetLimit(Session session) throws SQLException {
        return (int) session.number("SELECT @@max_allowed_packet");
    }

    @Override
    public String shortLockWaits() {
        return "SET innodb_lock_wait_timeout = 1";
    }
}
