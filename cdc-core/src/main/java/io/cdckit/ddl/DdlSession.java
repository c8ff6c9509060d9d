package io.cdckit.ddl;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The settings of the connection that ran a statement, as far as they change its meaning. What is
 * not set is as on a new MySQL 8.4 server, except that default collations and the time zone are
 * unknown. Immutable.
 */
public final class DdlSession {
    /** The parts of {@code sql_mode} that matter here, with their bits in the binlog. */
    enum Mode {
        REAL_AS_FLOAT(0),
        PIPES_AS_CONCAT(1),
        ANSI_QUOTES(2),
        IGNORE_SPACE(3),
        NO_BACKSLASH_ESCAPES(20),
        HIGH_NOT_PRECEDENCE(29),
        TIME_TRUNCATE_FRACTIONAL(32);

        private final long mask;

        Mode(int bit) {
            mask = 1L << bit;
        }
    }

    private static final long ANSI = 0b1111;

    private @Nullable String database;
    private long sqlMode;
    private boolean explicitDefaultsForTimestamp = true;
    private boolean generatesPrimaryKeys;
    private @Nullable String timeZone;
    private @Nullable String serverCollation;
    private @Nullable String databaseCollation;
    private String utf8mb4Collation = "utf8mb4_0900_ai_ci";
    private int lowerCaseTableNames;
    private int serverVersion = 80499;
    private boolean converts;

    private DdlSession() {}

    /** A session with this default database, or with none if it is null or empty. */
    public static DdlSession of(@Nullable String database) {
        return new DdlSession().withDatabase(database);
    }

    /** The present settings of a connection. */
    public static DdlSession read(Connection connection) throws SQLException {
        boolean generatesKeys;
        try (Statement statement = connection.createStatement()) {
            // Older servers lack this variable, and only SHOW passes over an unknown name.
            try (ResultSet rows =
                    statement.executeQuery(
                            "SHOW VARIABLES LIKE 'sql_generate_invisible_primary_key'")) {
                generatesKeys = rows.next() && rows.getString(2).equals("ON");
            }
            try (ResultSet row =
                    statement.executeQuery(
                            "SELECT DATABASE(), @@sql_mode, @@explicit_defaults_for_timestamp, @@time_zone,"
                                    + " @@collation_server, @@collation_database,"
                                    + " @@default_collation_for_utf8mb4, @@lower_case_table_names")) {
                row.next();
                List<String> version =
                        Splitter.onPattern("\\D")
                                .splitToList(connection.getMetaData().getDatabaseProductVersion());
                return of(row.getString(1))
                        .withSqlMode(row.getString(2))
                        .withExplicitDefaultsForTimestamp(row.getBoolean(3))
                        .withTimeZone(row.getString(4))
                        .withServerCollation(row.getString(5))
                        .withDatabaseCollation(row.getString(6))
                        .withUtf8mb4Collation(row.getString(7))
                        .withLowerCaseTableNames(row.getInt(8))
                        .withGeneratedPrimaryKeys(generatesKeys)
                        .withServerVersion(
                                version.stream()
                                        .limit(3)
                                        .mapToInt(Integer::parseInt)
                                        .reduce(0, (sum, part) -> sum * 100 + part));
            }
        }
    }

    /** Sets the default database; null or empty for none. */
    public DdlSession withDatabase(@Nullable String name) {
        return with(copy -> copy.database = name == null || name.isEmpty() ? null : name);
    }

    /** Sets {@code sql_mode} as the binlog holds it. */
    public DdlSession withSqlMode(long bits) {
        return with(copy -> copy.sqlMode = bits);
    }

    /** Sets {@code sql_mode} from its comma-separated names. */
    public DdlSession withSqlMode(String names) {
        List<String> set =
                Splitter.on(',').trimResults().splitToList(names.toUpperCase(Locale.ROOT));
        long bits = set.contains("ANSI") ? ANSI : 0;
        for (Mode mode : Mode.values()) {
            bits |= set.contains(mode.name()) ? mode.mask : 0;
        }
        return withSqlMode(bits);
    }

    /** Sets {@code explicit_defaults_for_timestamp}. */
    public DdlSession withExplicitDefaultsForTimestamp(boolean value) {
        return with(copy -> copy.explicitDefaultsForTimestamp = value);
    }

    /**
     * Sets {@code sql_generate_invisible_primary_key}. Leave it off for statements from the binlog,
     * where MySQL has written the generated key out.
     */
    public DdlSession withGeneratedPrimaryKeys(boolean value) {
        return with(copy -> copy.generatesPrimaryKeys = value);
    }

    /**
     * Sets the zone of {@code TIMESTAMP} defaults: an offset or a region. {@code SYSTEM} is
     * unknown.
     */
    public DdlSession withTimeZone(@Nullable String zone) {
        return with(copy -> copy.timeZone = "SYSTEM".equalsIgnoreCase(zone) ? null : zone);
    }

    /** Sets {@code collation_server}, which new databases inherit. */
    public DdlSession withServerCollation(@Nullable String name) {
        return with(copy -> copy.serverCollation = Charsets.canonical(name));
    }

    /** Sets the default database's collation, for a catalog that does not know it. */
    public DdlSession withDatabaseCollation(@Nullable String name) {
        return with(copy -> copy.databaseCollation = Charsets.canonical(name));
    }

    /** Sets {@code default_collation_for_utf8mb4}. */
    public DdlSession withUtf8mb4Collation(String name) {
        return with(copy -> copy.utf8mb4Collation = name.toLowerCase(Locale.ROOT));
    }

    /** Sets {@code lower_case_table_names}. */
    public DdlSession withLowerCaseTableNames(int value) {
        checkArgument(
                value >= 0 && value <= 2, "lower_case_table_names is 0, 1 or 2, not %s", value);
        return with(copy -> copy.lowerCaseTableNames = value);
    }

    /** Sets the server's version as version comments write it: 80402 for 8.4.2. */
    public DdlSession withServerVersion(int value) {
        return with(copy -> copy.serverVersion = value);
    }

    /** Sets whether the statement being read has a {@code CONVERT TO}. */
    DdlSession withConversion(boolean value) {
        return with(copy -> copy.converts = value);
    }

    boolean converts() {
        return converts;
    }

    private DdlSession with(Consumer<DdlSession> change) {
        DdlSession copy = new DdlSession();
        copy.database = database;
        copy.sqlMode = sqlMode;
        copy.explicitDefaultsForTimestamp = explicitDefaultsForTimestamp;
        copy.generatesPrimaryKeys = generatesPrimaryKeys;
        copy.timeZone = timeZone;
        copy.serverCollation = serverCollation;
        copy.databaseCollation = databaseCollation;
        copy.utf8mb4Collation = utf8mb4Collation;
        copy.lowerCaseTableNames = lowerCaseTableNames;
        copy.serverVersion = serverVersion;
        copy.converts = converts;
        change.accept(copy);
        return copy;
    }

    boolean has(Mode mode) {
        return (sqlMode & mode.mask) != 0;
    }

    @Nullable String database() {
        return database == null ? null : stored(database);
    }

    /** A table's or database's name as the server stores it. */
    String stored(String name) {
        return lowerCaseTableNames == 1 ? name.toLowerCase(Locale.ROOT) : name;
    }

    /** Whether names keep their letter case but match without it. */
    boolean matchesAnyCase() {
        return lowerCaseTableNames == 2;
    }

    boolean explicitDefaultsForTimestamp() {
        return explicitDefaultsForTimestamp;
    }

    boolean generatesPrimaryKeys() {
        return generatesPrimaryKeys;
    }

    @Nullable String timeZone() {
        return timeZone;
    }

    @Nullable String serverCollation() {
        return serverCollation;
    }

    @Nullable String databaseCollation() {
        return databaseCollation;
    }

    String utf8mb4Collation() {
        return utf8mb4Collation;
    }

    int serverVersion() {
        return serverVersion;
    }
}
