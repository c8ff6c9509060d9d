package io.cdckit.testkit.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import io.cdckit.ddl.DdlSession;
import io.cdckit.ddl.Definitions;
import io.cdckit.ddl.MySqlText;
import io.cdckit.model.Column;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.testkit.CaseFile;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the catalog, the reader of definitions and the renderer to a real server. */
class CatalogITCase {
    static List<CaseFile> cases() {
        // The server, which is the oracle here, prints those labels as question marks.
        return CaseFile.all().stream()
                .filter(file -> !file.name().equals("labels-that-mysql-cannot-print"))
                // Only the log shows what this one's procedures and temporary tables do.
                .filter(file -> !file.name().equals("ddl-in-any-spelling"))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("cases")
    void followsTheCases(CaseFile file) throws Exception {
        try (FollowedDatabase database = new FollowedDatabase(LocalMySql.shared())) {
            for (String text :
                    (file.before() + "\n" + file.live())
                            .replaceAll("(?m)^--.*$", "")
                            .split(";\\s*(\n|$)")) {
                String sql = text.strip();
                if (sql.matches("(?s)CREATE TABLE .* AS SELECT .*")) {
                    database.follow(asLogged(database, sql));
                } else if (sql.matches(
                        "(?is)(CREATE|ALTER|DROP|RENAME|TRUNCATE|SET(?! NAMES)) .*")) {
                    database.run(sql);
                }
            }
            assertThat(database.catalog().tables()).isNotEmpty();
        }
    }

    /** Runs a CREATE TABLE ... SELECT, and returns the statement that the binlog has for it. */
    private static String asLogged(FollowedDatabase database, String sql) throws SQLException {
        List<String> start = LocalMySql.shared().query("SHOW BINARY LOG STATUS").get(0);
        FollowedDatabase.execute(database.connection(), sql);
        return LocalMySql.shared()
                .query("SHOW BINLOG EVENTS IN '" + start.get(0) + "' FROM " + start.get(1))
                .stream()
                .map(event -> event.get(5))
                .filter(info -> info.contains("CREATE TABLE"))
                .map(info -> info.substring(info.indexOf("CREATE TABLE")))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void followsHarderForms() throws Exception {
        runScript(LocalMySql.shared(), "harder.sql");
    }

    @Test
    void followsSessionSettings() throws Exception {
        runScript(LocalMySql.shared(), "sessions.sql");
    }

    /** A connection of an account that can only select from this database. */
    private static Connection readOnly(TestDatabase database) throws SQLException {
        String user = database.name();
        database.execute(
                "CREATE USER " + user + " IDENTIFIED BY 'reader'",
                "GRANT SELECT ON " + user + ".* TO " + user);
        return database.database().user(user).password("reader").connect();
    }

    private static void runScript(LocalMySql server, String name) throws Exception {
        try (FollowedDatabase database = new FollowedDatabase(server)) {
            for (String line :
                    Resources.readLines(
                            Resources.getResource("ddl/" + name), StandardCharsets.UTF_8)) {
                if (!line.startsWith("--")) {
                    database.run(line.replace("ddl_other", database.name() + "_other"));
                }
            }
        }
    }

    @Test
    void followsRandomStatements() throws Exception {
        runRandom(LocalMySql.shared(), 1, 300);
    }

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 4)).map(n -> n + Long.getLong("seed", 2));
    }

    @Tag("long")
    @ParameterizedTest
    @MethodSource("seeds")
    void followsMoreRandomStatements(long seed) throws Exception {
        try (LocalMySql server = LocalMySql.start()) {
            runRandom(server, seed, 400);
        }
    }

    private static void runRandom(LocalMySql server, long seed, int attempts) throws Exception {
        RandomDdl random = new RandomDdl(seed);
        int accepted = 0;
        try (FollowedDatabase database = new FollowedDatabase(server)) {
            for (int i = 0; i < attempts; i++) {
                accepted += database.attempt(random.next(database.catalog().tables())) ? 1 : 0;
            }
        }
        assertThat(accepted).isGreaterThan(attempts / 5);
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(strings = {"8.0.33", "9.6.0"})
    void followsOtherVersions(String version) throws Exception {
        try (LocalMySql server = LocalMySql.startVersion(version)) {
            runScript(server, "harder.sql");
            runScript(server, "sessions.sql");
            if (version.startsWith("9")) {
                runScript(server, "mysql9.sql");
            }
            runRandom(server, 1, 300);
        }
    }

    @Tag("long")
    @Test
    void followsLowerCaseTableNames() throws Exception {
        try (LocalMySql server = LocalMySql.start("--lower-case-table-names=1");
                FollowedDatabase database = new FollowedDatabase(server)) {
            database.run("CREATE TABLE Parents (Id INT PRIMARY KEY)");
            database.run("CREATE TABLE Children (p INT, FOREIGN KEY (p) REFERENCES PARENTS (Id))");
            database.run("ALTER TABLE CHILDREN ADD q INT, RENAME TO Kids");
            assertThat(database.catalog().get(new TableId(database.name(), "kids"))).isNotNull();
        }
    }

    @Test
    void saysSoWhenAConversionGarblesLabels() throws Exception {
        String create = "CREATE TABLE t (e ENUM('é')) CHARSET utf8mb4";
        String convert = "ALTER TABLE t CONVERT TO CHARSET latin1";
        try (FollowedDatabase database = new FollowedDatabase(LocalMySql.shared())) {
            TableId table = database.run(create).get(0).table();
            FollowedDatabase.execute(database.connection(), convert);

            assertThat(
                            Definitions.read(database.connection(), table)
                                    .columns()
                                    .get(0)
                                    .type()
                                    .labels())
                    .containsExactly("Ã©");
            assertThat(
                            database.catalog()
                                    .apply(convert, DdlSession.of(database.name()))
                                    .get(0)
                                    .change()
                                    .actions())
                    .singleElement()
                    .asString()
                    .contains("Unparsed", "MODIFY");
        }
    }

    @Test
    void readsWhatTheServerPrintsWithLosses() throws Exception {
        String sql =
                """
                CREATE TABLE lossy (
                  f FLOAT NOT NULL DEFAULT 16777215, g FLOAT DEFAULT 1.2345678, v VARCHAR(9) DEFAULT 'a🙂',
                  w VARCHAR(9) CHARSET utf16 DEFAULT '🙂', l CHAR(2) CHARSET latin1 DEFAULT 0x81E9,
                  b VARBINARY(4) DEFAULT 0x00FF, c BINARY(4) DEFAULT 0xC3A91A,
                  e ENUM('why?','🙂','🚀','x🎈') DEFAULT 'x🎈', s SET('a','🙂','🚀'),
                  at TIMESTAMP DEFAULT '2020-01-01 00:00:00+00:00')""";
        try (TestDatabase database = LocalMySql.shared().createDatabase("lossy");
                Connection connection = readOnly(database)) {
            database.execute(
                    sql,
                    "INSERT INTO lossy (e, s) VALUES ('🙂', 'a,🙂,🚀'), ('🚀', '')",
                    "CREATE TABLE computed (v VARCHAR(9) AS (CONCAT('🙂', 'é')))",
                    "CREATE VIEW seen AS SELECT 1");
            FollowedDatabase.execute(
                    connection,
                    "SET sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES', time_zone = '-03:00', sql_quote_show_create = 0");

            TableDefinition read =
                    Definitions.read(connection, new TableId(database.name(), "lossy"));

            DdlSession session = DdlSession.read(connection);
            assertThat(read).isEqualTo(Definitions.parse(sql, session));
            assertThat(read.columns().stream().map(MySqlText::defaultValue))
                    .containsExactly(
                            "16777215",
                            "1.2345678",
                            "'a🙂'",
                            "'🙂'",
                            "'\u0081é'",
                            "X'00FF'",
                            "X'C3A91A00'",
                            "'x🎈'",
                            "NULL",
                            "'2020-01-01 00:00:00+00:00'");
            Column computed =
                    Definitions.read(connection, new TableId(database.name(), "computed"))
                            .columns()
                            .get(0);
            assertThat(computed.generatedAs()).contains("'🙂'", "'é'");
            assertThat(Definitions.read(connection, new TableId(database.name(), "seen"))).isNull();
            assertThat(Definitions.read(connection, new TableId(database.name(), "absent")))
                    .isNull();

            try (var statement = connection.createStatement();
                    var row = statement.executeQuery("SELECT @@sql_mode, @@time_zone, 'é'")) {
                row.next();
                assertThat(row.getString(1) + row.getString(2) + row.getString(3))
                        .endsWith("NO_BACKSLASH_ESCAPES-03:00é");
            }
        }
    }
}
