package io.cdckit.connect.internal;

import io.cdckit.connect.Database;
import io.cdckit.connect.TablePattern;
import io.cdckit.model.TableId;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Small questions to a MySQL server, which need no more than the three grants. */
public final class MySqlServer {
    private static final int ZONE_SAMPLES = 105;

    private MySqlServer() {}

    /** Where the log ends, the GTIDs in it, and the databases it is limited to or leaves out. */
    public record LogEnd(String file, long offset, String gtids, String only, String ignored) {}

    /** A query's rows as text, with an empty string for NULL. */
    public static List<List<String>> query(Connection connection, String sql, Object... arguments)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < arguments.length; i++) {
                statement.setObject(i + 1, arguments[i]);
            }
            List<List<String>> rows = new ArrayList<>();
            try (ResultSet result = statement.executeQuery()) {
                int columns = result.getMetaData().getColumnCount();
                while (result.next()) {
                    List<String> row = new ArrayList<>(columns);
                    for (int i = 1; i <= columns; i++) {
                        row.add(Objects.requireNonNullElse(result.getString(i), ""));
                    }
                    rows.add(row);
                }
            }
            return rows;
        }
    }

    /** Runs a query whose {@code %s} is a list of these databases. */
    public static List<List<String>> queryIn(
            Connection connection, String sql, Collection<String> databases) throws SQLException {
        if (databases.isEmpty()) {
            return List.of();
        }
        String marks = String.join(",", Collections.nCopies(databases.size(), "?"));
        return query(connection, sql.formatted(marks), databases.toArray());
    }

    /** Whether the server's version is this one or later. */
    private static boolean atLeast(Connection connection, int major, int minor)
            throws SQLException {
        int found = connection.getMetaData().getDatabaseMajorVersion();
        return found > major
                || (found == major && connection.getMetaData().getDatabaseMinorVersion() >= minor);
    }

    /** The end of the log. */
    public static LogEnd logEnd(Connection connection) throws SQLException {
        String sql = atLeast(connection, 8, 2) ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS";
        List<List<String>> rows = query(connection, sql);
        if (rows.isEmpty()) {
            throw new SQLException("You are not using binary logging", "HY000", 1381);
        }
        List<String> row = rows.get(0);
        return new LogEnd(
                row.get(0),
                Long.parseLong(row.get(1)),
                row.get(4).replace("\n", ""),
                row.get(2),
                row.get(3));
    }

    /** The names of the log's files, oldest first. */
    public static List<String> logFiles(Connection connection) throws SQLException {
        return query(connection, "SHOW BINARY LOGS").stream().map(row -> row.get(0)).toList();
    }

    /** The server's clock, in epoch milliseconds. */
    public static long now(Connection connection) throws SQLException {
        String sql = "SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6)) DIV 1000";
        return Long.parseLong(query(connection, sql).get(0).get(0));
    }

    /** The databases that the account can see and the pattern can match. */
    public static List<String> databases(Connection connection, TablePattern pattern)
            throws SQLException {
        return query(connection, "SHOW DATABASES").stream()
                .map(row -> row.get(0))
                .filter(pattern::matchesDatabase)
                .toList();
    }

    /** The base tables that the account can see and the pattern matches, in order of name. */
    public static List<TableId> tables(Connection connection, TablePattern pattern)
            throws SQLException {
        return describe(connection, pattern, "0").map(MySqlServer::tableOf).toList();
    }

    /** The number of rows in the pattern's tables, by the server's statistics. */
    static long estimatedRows(Connection connection, TablePattern pattern) throws SQLException {
        return describe(connection, pattern, "IFNULL(TABLE_ROWS, 0)")
                .mapToLong(row -> Long.parseLong(row.get(2)))
                .sum();
    }

    private static Stream<List<String>> describe(
            Connection connection, TablePattern pattern, String column) throws SQLException {
        String sql =
                "SELECT TABLE_SCHEMA, TABLE_NAME, "
                        + column
                        + " FROM information_schema.TABLES"
                        + " WHERE TABLE_TYPE = 'BASE TABLE' AND TABLE_SCHEMA IN (%s) ORDER BY 1, 2";
        return queryIn(connection, sql, databases(connection, pattern)).stream()
                .filter(row -> pattern.matches(tableOf(row)));
    }

    /** The table that a row's first two columns name. */
    public static TableId tableOf(List<String> row) {
        return new TableId(row.get(0), row.get(1));
    }

    /** The zone of a new session. */
    public static ZoneId zone(Database database) {
        try (Connection connection = database.connect()) {
            return zone(connection);
        } catch (SQLException e) {
            throw Faults.explain(database, e);
        }
    }

    /**
     * A name such as {@code SYSTEM} or {@code CST} says too little, so the zone is one that has the
     * server's offset in each week of the last two years.
     */
    private static ZoneId zone(Connection connection) throws SQLException {
        Instant now = Instant.now();
        List<Instant> times =
                IntStream.range(0, ZONE_SAMPLES)
                        .mapToObj(week -> now.minus(Duration.ofDays(7L * week)))
                        .toList();
        String offset = "TIMESTAMPDIFF(SECOND, '1970-01-01', FROM_UNIXTIME(%1$s)) - %1$s";
        String sql =
                times.stream()
                        .map(time -> offset.formatted(time.getEpochSecond()))
                        .collect(Collectors.joining(", ", "SELECT @@time_zone, ", ""));
        List<String> row = query(connection, sql).get(0);
        List<ZoneOffset> offsets =
                row.stream()
                        .skip(1)
                        .map(s -> ZoneOffset.ofTotalSeconds(Integer.parseInt(s)))
                        .toList();
        Stream<String> named =
                ZoneId.getAvailableZoneIds().stream().filter(row.get(0)::equalsIgnoreCase);
        Stream<String> fixed = Stream.of(offsets.get(0).getId(), ZoneId.systemDefault().getId());
        return Stream.of(named, fixed, ZoneId.getAvailableZoneIds().stream().sorted())
                .flatMap(ids -> ids)
                .map(ZoneId::of)
                .filter(
                        zone ->
                                times.stream()
                                        .map(zone.getRules()::getOffset)
                                        .toList()
                                        .equals(offsets))
                .findFirst()
                .orElse(offsets.get(0));
    }
}
