package io.cdckit.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cdckit.model.InvalidDate;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalServersITCase {

    @Test
    void mySqlKeepsItsDataAcrossACrashAndLeavesNothingBehind() {
        LocalMySql server = LocalMySql.start("--max-connections=33");
        try (server) {
            TestDatabase database = server.createDatabase("Kept rows");
            database.execute("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2)");
            server.kill();
            server.restart();

            assertThat(database.number("SELECT COUNT(*) FROM t")).isEqualTo(2);
            assertThat(server.number("SELECT @@max_connections")).isEqualTo(33);
        }
        assertThat(server.dataDirectory()).doesNotExist();
        assertThatThrownBy(() -> server.execute("DO 1")).hasMessageContaining("link failure");
    }

    @Test
    void postgresKeepsItsDataAcrossARestart() {
        try (LocalPostgres server = LocalPostgres.start();
                TestDatabase database = server.createDatabase("kept")) {
            database.execute("CREATE TABLE t (id INT); INSERT INTO t VALUES (7)");
            server.restart();

            assertThat(database.column("SELECT id FROM t")).containsExactly("7");
        }
    }

    @Test
    void aFailureLateInAScriptIsThrown() {
        assertThatThrownBy(() -> LocalMySql.shared().execute("DO 1; DO 2; SELECT * FROM no.such"))
                .hasMessageContaining("no");
    }

    @Test
    void aServerNamedInTheEnvironmentIsUsedAndNeverStopped() {
        LocalMySql running = LocalMySql.shared();
        try (LocalMySql named =
                LocalMySql.find(
                        Map.of(
                                "CDC_MYSQL_URL",
                                running.url(),
                                "CDC_MYSQL_USER",
                                running.user(),
                                "CDC_MYSQL_PASSWORD",
                                running.password()))) {
            assertThat(named.column("SELECT @@server_uuid"))
                    .isEqualTo(running.column("SELECT @@server_uuid"));
            assertThatThrownBy(named::kill).hasMessageContaining("named in the environment");
        }
        assertThat(running.number("SELECT 1")).isEqualTo(1);
    }

    @Test
    void withNoWayToGetMySqlTheErrorListsTheWays(@TempDir Path empty) {
        assertThatThrownBy(
                        () ->
                                LocalMySql.find(
                                        Map.of(
                                                "PATH",
                                                empty.toString(),
                                                "XDG_CACHE_HOME",
                                                empty.toString())))
                .hasMessageContainingAll("micromamba", "mysqld", "docker run", "CDC_MYSQL_URL");
    }

    @Test
    void theOracleReadsWhatDriversGetWrong() {
        try (TestDatabase database = LocalMySql.shared().createDatabase("oracle")) {
            database.execute(
                    """
                    SET sql_mode = '';
                    CREATE TABLE t (f FLOAT, t TIME(1), d DATE, y YEAR, b BIT(40));
                    INSERT INTO t VALUES (16777215, '-00:45:10.5', '1987-06-00', 0, 258)""");

            assertThat(MySqlOracle.rows(database, "t"))
                    .containsExactly(
                            Map.of(
                                    "f",
                                    16777215f,
                                    "t",
                                    Duration.ofMillis(-2_710_500),
                                    "d",
                                    new InvalidDate(1987, 6, 0, 0, 0, 0, 0),
                                    "y",
                                    0,
                                    "b",
                                    258L));
        }
    }
}
