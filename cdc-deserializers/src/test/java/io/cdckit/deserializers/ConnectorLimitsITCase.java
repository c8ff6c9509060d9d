package io.cdckit.deserializers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cdckit.format.ConversionException;
import io.cdckit.testkit.CaseFile;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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
        List<CaseFile> cases = Stream.of("compressed-transactions", "xa-commit-and-rollback",
                        "create-if-not-exists-like", "convert-character-set", "foreign-key-cascade")
                .map(CaseFile::named)
                .toList();

        Map<String, String> wrong = ValueCases.wrongValues(cases, Connector.MENDED);

        assertThat(wrong)
                .containsEntry("compressed-transactions messages#3", "lost")
                .containsEntry("xa-commit-and-rollback balances#5", "invented")
                .containsEntry("create-if-not-exists-like ledger.debit#2", "2")
                .containsKey("convert-character-set converted.title#3")
                .containsEntry("foreign-key-cascade orders#10", "invented");
    }

    @Test
    void onStockSettingsAColumnThatStartsToAllowNullGetsNone() throws Exception {
        CaseFile modify = new CaseFile("modify", "CREATE TABLE t (id INT PRIMARY KEY, n INT NOT NULL)",
                "ALTER TABLE t MODIFY n INT DEFAULT NULL; INSERT INTO t VALUES (1, NULL)");

        assertThat(ValueCases.wrongValues(List.of(modify), Connector.stock())).isEqualTo(Map.of("modify t.n#1", "0"));
    }

    @Test
    void aValueUnderALostDefinitionIsAnErrorThatNamesItsPlace() {
        CaseFile drift = new CaseFile("drift",
                "CREATE TABLE t (id INT PRIMARY KEY, a INT, b DATE); CREATE TABLE u (id INT PRIMARY KEY, b DATE, a INT)",
                "CREATE TABLE IF NOT EXISTS t LIKE u; INSERT INTO t VALUES (1, 987654, '2020-01-01')");

        assertThatThrownBy(() -> ValueCases.wrongValues(List.of(drift), Connector.MENDED))
                .rootCause()
                .isInstanceOf(ConversionException.class)
                .hasMessageMatching(".*column 'b' of drift_\\w+\\.t at \\S+:\\d+#\\d+: .*new snapshot.")
                .hasMessageNotContaining("987654");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', value = {
        "DO 1 | SET sql_mode = ''; CREATE TABLE t (id INT PRIMARY KEY, at TIMESTAMP DEFAULT '0000-00-00 0:0:0') | Cannot parse the date",
        "CREATE TABLE t (id INT PRIMARY KEY, `a``b` INT); INSERT INTO t VALUES (1, 2) | DO 1 | a`b",
        "DO 1 | CREATE TABLE t (id INT PRIMARY KEY, n INT, CHECK (n > 0) NOT ENFORCED); INSERT INTO t VALUES (1, 2) | schema isn't known"
    })
    void someDefinitionsFailTheJob(String before, String live, String error) {
        assertThatThrownBy(() -> ValueCases.wrongValues(List.of(new CaseFile("odd", before, live)), Connector.MENDED))
                .hasStackTraceContaining(error);
    }

    @Test
    @Tag("long")
    void taggedGtidsFailTheJob() {
        try (LocalMySql server = LocalMySql.startVersion("8.4.2");
                TestDatabase database = server.createDatabase("tagged")) {
            database.execute("SET gtid_next = 'AUTOMATIC:tag'; CREATE TABLE t (id INT PRIMARY KEY)");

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
                    .hasStackTraceContaining("vector(2)");
        }
    }
}
