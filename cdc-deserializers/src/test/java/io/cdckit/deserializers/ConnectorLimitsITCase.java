package io.cdckit.deserializers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cdckit.format.ConversionException;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.testkit.CaseFile;
import io.cdckit.testkit.Collected;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Pins the entries of docs/connector-limits.md that are not about single values. If one of these
 * fails after an upgrade, the connector has been mended, and the entry goes.
 */
class ConnectorLimitsITCase {

    @Test
    void someRowsAreLostInventedOrAlteredInSilence() throws Exception {
        List<CaseFile> cases =
                Stream.of(
                                "compressed-transactions",
                                "xa-commit-and-rollback",
                                "foreign-key-cascade")
                        .map(CaseFile::named)
                        .toList();

        Map<String, String> wrong = ValueCases.wrongValues(cases, Connector.MENDED);

        assertThat(wrong)
                .containsEntry("compressed-transactions messages#3", "lost")
                .containsEntry("xa-commit-and-rollback balances#5", "invented")
                .containsEntry("foreign-key-cascade orders#10", "invented");
    }

    @Test
    void onStockSettingsSomeDdlIsMisreadInSilence() throws Exception {
        CaseFile modify =
                new CaseFile(
                        "modify",
                        "CREATE TABLE t (id INT PRIMARY KEY, n INT NOT NULL)",
                        "ALTER TABLE t MODIFY n INT DEFAULT NULL; INSERT INTO t VALUES (1, NULL)");

        List<CaseFile> cases =
                List.of(
                        modify,
                        reordering(
                                "invisible",
                                "ALTER TABLE t MODIFY b INT AFTER id, ALTER a SET INVISIBLE"),
                        reordering(
                                "unenforced",
                                "ALTER TABLE t MODIFY b INT AFTER id, ADD CHECK (a > 0) NOT ENFORCED"),
                        reordering(
                                "unlogged",
                                "SET sql_log_bin = 0; ALTER TABLE t MODIFY b INT AFTER id; SET sql_log_bin = 1"),
                        CaseFile.named("create-if-not-exists-like"),
                        CaseFile.named("convert-character-set"));

        assertThat(ValueCases.wrongValues(cases, Connector.stock()))
                .containsEntry("modify t.n#1", "0")
                .containsEntry("invisible t.a#1", "20")
                .containsEntry("unenforced t.a#1", "20")
                .containsEntry("unlogged t.a#1", "20")
                .containsEntry("create-if-not-exists-like ledger.debit#2", "2")
                .containsKey("convert-character-set converted.title#3");
    }

    private static CaseFile reordering(String name, String ddl) {
        return new CaseFile(
                name,
                "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT)",
                ddl + "; INSERT INTO t (id, a, b) VALUES (1, 10, 20)");
    }

    /** A second source, which passes over such a table, shows when the rows should have come. */
    @Test
    void onStockSettingsATableThatCannotBeParsedSilencesAllOthers() throws Exception {
        try (TestDatabase database = LocalMySql.shared().createDatabase("silenced")) {
            database.execute("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)");
            StreamExecutionEnvironment env = LocalJob.environment(1);
            Collected<DataChangeInfo> stock =
                    Connector.read(List.of(database), Connector.stock(), env);
            Collected<DataChangeInfo> control =
                    Connector.read(
                            List.of(database),
                            Connector.stock("inconsistent.schema.handling.mode", "warn"),
                            env);
            try (LocalJob job = LocalJob.start(env)) {
                job.await("the snapshots", () -> stock.size() + control.size() == 2);
                database.execute("INSERT INTO t VALUES (2)");
                job.await("the logs", () -> stock.size() + control.size() == 4);
                database.execute(
                        "CREATE TABLE u (id INT PRIMARY KEY, CHECK (id > 0) NOT ENFORCED); INSERT INTO u VALUES (1)");
                for (int id = 3; id < 10; id++) {
                    int rows = id;
                    database.execute("INSERT INTO t VALUES (" + id + ")");
                    job.await("the row", () -> control.size() == rows);
                }
            }
            assertThat(stock.size()).isEqualTo(2);
        }
    }

    @Test
    void ddlThatTheConnectorReadsRightOrNeedNotReadDoesNotStopTheJob() throws Exception {
        CaseFile harmless =
                new CaseFile(
                        "harmless",
                        "CREATE TABLE t (id INT PRIMARY KEY, s TEXT) CHARSET utf8mb3",
                        """
                ALTER TABLE t CONVERT TO CHARACTER SET utf8mb4;
                ALTER TABLE t ADD CHECK (id > 0) NOT ENFORCED;
                CREATE TABLE IF NOT EXISTS t (id INT PRIMARY KEY, other INT);
                CREATE TABLE IF NOT EXISTS u LIKE t; CREATE TABLE IF NOT EXISTS u LIKE t;
                DROP TABLE u; CREATE TABLE IF NOT EXISTS u (id INT PRIMARY KEY);
                CREATE DATABASE not_captured;
                CREATE TABLE not_captured.t (id INT, CHECK (id > 0) NOT ENFORCED);
                INSERT INTO not_captured.t VALUES (1);
                DROP DATABASE not_captured;
                INSERT INTO t VALUES (1, '咖啡 ☕'); INSERT INTO u VALUES (1);
                        ALTER TABLE u ADD a INT COMMENT 'create if not exists', ADD b INT AFTER id;
                        ALTER TABLE u CHANGE a c INT FIRST, DROP b""");

        assertThat(ValueCases.wrongValues(List.of(harmless), Connector.MENDED)).isEmpty();
    }

    @Test
    void aValueUnderALostDefinitionIsAnErrorThatNamesItsPlace() {
        CaseFile drift =
                new CaseFile(
                        "drift",
                        "CREATE TABLE t (id INT PRIMARY KEY, b DATE, a INT)",
                        "SET sql_log_bin = 0; ALTER TABLE t MODIFY a INT AFTER id; SET sql_log_bin = 1;"
                                + " INSERT INTO t VALUES (1, 987654, '2020-01-01')");

        assertThatThrownBy(() -> ValueCases.wrongValues(List.of(drift), Connector.MENDED))
                .rootCause()
                .isInstanceOf(ConversionException.class)
                .hasMessageMatching(
                        ".*column 'b' of drift_\\w+\\.t at \\S+:\\d+#\\d+: .*new snapshot.")
                .hasMessageNotContaining("987654");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "CREATE TABLE t (`a``b` INT PRIMARY KEY); INSERT INTO t VALUES (1) | DO 1 | Unknown column 'a``b'",
                "DO 1 | CREATE TABLE t (id INT PRIMARY KEY, n INT, CHECK (n > 0) NOT ENFORCED); INSERT INTO t VALUES (1, 2) | would lose its rows",
                "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT) | ALTER TABLE t MODIFY b INT FIRST, ALTER a SET INVISIBLE | wrong columns",
                "CREATE TABLE t (id INT PRIMARY KEY, a INT); CREATE TABLE u (id INT PRIMARY KEY, b INT) | CREATE TABLE IF NOT EXISTS t LIKE u | changed nothing",
                "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT) | ALTER TABLE t RENAME COLUMN a TO b, RENAME COLUMN b TO a | misreads the statement",
                "CREATE TABLE t (id INT PRIMARY KEY, s TEXT) CHARSET latin1 | ALTER TABLE t CONVERT TO CHARACTER SET utf8mb4 | would garble"
            })
    void someDefinitionsFailTheJob(String before, String live, String error) {
        assertThatThrownBy(
                        () ->
                                ValueCases.wrongValues(
                                        List.of(new CaseFile("odd", before, live)),
                                        Connector.MENDED))
                .hasStackTraceContaining(error);
    }

    @Test
    @Tag("long")
    void taggedGtidsFailTheJob() {
        try (LocalMySql server = LocalMySql.startVersion("8.4.2");
                TestDatabase database = server.createDatabase("tagged")) {
            database.execute(
                    "SET gtid_next = 'AUTOMATIC:tag'; CREATE TABLE t (id INT PRIMARY KEY)");

            assertThatThrownBy(() -> new Connector(List.of(database), Connector.MENDED).close())
                    .hasStackTraceContaining("tag");
        }
    }

    @Test
    @Tag("long")
    void aVectorColumnFailsTheJob() {
        try (LocalMySql server = LocalMySql.startVersion("9.6.0");
                TestDatabase database = server.createDatabase("vectors")) {
            database.execute("CREATE TABLE t (id INT PRIMARY KEY, v VECTOR(2))");

            assertThatThrownBy(() -> new Connector(List.of(database), Connector.MENDED).close())
                    .hasStackTraceContaining("Can't obtain schema");
        }
    }
}
