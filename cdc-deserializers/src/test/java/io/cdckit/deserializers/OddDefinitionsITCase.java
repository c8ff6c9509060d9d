package io.cdckit.deserializers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cdckit.connect.SetupException;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.TableDefinition;
import io.cdckit.testkit.CaseFile;
import io.cdckit.testkit.Collected;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.MySqlOracle;
import io.cdckit.testkit.TestDatabase;
import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Names and defaults that the connector alone cannot read. */
class OddDefinitionsITCase {
    private final TestDatabase shop = LocalMySql.shared().createDatabase("odd");
    private Collected<DataChangeInfo> changes;

    @AfterEach
    void drop() {
        shop.close();
    }

    private LocalJob start() throws Exception {
        StreamExecutionEnvironment env = LocalJob.environment(1);
        changes =
                Collected.from(
                        ConnectorCdc.from(shop.database()).tables(shop.name() + ".*").read(env));

        return LocalJob.start(env);
    }

    /** Runs the live part after the snapshot, and waits for its changes. */
    private void run(String before, String live) throws Exception {
        shop.execute(before, "CREATE TABLE sentinel (id INT PRIMARY KEY)");
        try (LocalJob job = start()) {
            job.await(
                    "the snapshot",
                    () -> changes.list().stream().anyMatch(change -> change.mark() != null));
            shop.execute(live, "INSERT INTO sentinel VALUES (1)");
            job.await("the log", () -> !rows("sentinel").isEmpty());
        }
    }

    private List<Map<String, Object>> rows(String table) {
        return changes.list().stream()
                .filter(change -> change.operation().isRow() && change.getTableName().equals(table))
                .map(change -> MySqlOracle.comparable(change.row()))
                .toList();
    }

    private void assertRowsAsInMySql(String... tables) {
        for (String table : tables) {
            assertThat(rows(table))
                    .as(table)
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(MySqlOracle.rows(shop, table));
        }
    }

    private TableDefinition lastDefinition(String table) {
        List<DataChangeInfo> ddl =
                changes.list().stream()
                        .filter(
                                change ->
                                        change.schemaChange() != null
                                                && change.getTableName().equals(table))
                        .toList();
        assertThat(ddl)
                .flatMap(change -> change.schemaChange().actions())
                .noneMatch(SchemaAction.Unparsed.class::isInstance);
        return ddl.get(ddl.size() - 1).schemaChange().after();
    }

    @Test
    void backticksInNamesArriveAsMySqlHasThem() throws Exception {
        CaseFile names = CaseFile.named("odd-names");
        run(
                names.before()
                        + "DROP TABLE `商品`; CREATE TABLE altered (id INT PRIMARY KEY, `a``b` INT, `f````` FLOAT)",
                names.live().replace("UPDATE `商品` SET `价格` = 100;", "")
                        + """
                CREATE TABLE live (`k``` INT PRIMARY KEY, ```v` DATE); INSERT INTO live VALUES (1, '2025-06-14');
                ALTER TABLE altered ADD `c``d` INT FIRST, RENAME COLUMN `a``b` TO `b``a`;
                INSERT INTO altered VALUES (1, 2, 3, 4.5)""");

        assertRowsAsInMySql("back`tick", "sales.2024", "sales_2024", "live", "altered");
        assertThat(lastDefinition("altered").columns())
                .extracting(column -> column.name())
                .containsExactly("c`d", "id", "b`a", "f``");
    }

    @Test
    void preflightNamesWhatTheConnectorWouldFailOn() {
        shop.execute(
                CaseFile.named("odd-names").before(),
                "CREATE TABLE t (`k``` INT PRIMARY KEY); CREATE TABLE `u``` (id INT PRIMARY KEY)");

        assertThat(ConnectorCdc.from(shop.database()).tables(shop.name() + ".*").check().problems())
                .extracting(problem -> problem.toString().replace(shop.name(), "db"))
                .satisfiesExactlyInAnyOrder(
                        problem -> assertThat(problem).contains("cannot tell", "db.客户", "db.商品"),
                        problem -> assertThat(problem).contains("db.u` into its SQL unquoted"),
                        problem -> assertThat(problem).contains("by the column db.t.k`,"));
    }

    @Test
    void aLookalikeThatIsCreatedLaterFailsTheJobWithBothNames() {
        assertThatThrownBy(
                        () ->
                                run(
                                        "CREATE TABLE `客户` (id INT PRIMARY KEY)",
                                        "CREATE TABLE `商品` (id INT PRIMARY KEY)"))
                .hasRootCauseInstanceOf(SetupException.class)
                .hasStackTraceContaining(
                        "cannot tell %s.商品 from %s.客户".formatted(shop.name(), shop.name()));
    }

    @Test
    void defaultsAreReadHoweverTheyWereTyped() throws Exception {
        CaseFile defaults = CaseFile.named("odd-defaults");
        run(
                defaults.before() + "CREATE TABLE altered (id INT PRIMARY KEY)",
                defaults.live()
                        + """
                ALTER TABLE altered ADD d DATE DEFAULT 20200131, ADD never DATETIME NOT NULL DEFAULT '0000-00-00 0:0:0';
                INSERT INTO altered (id) VALUES (1)""");

        assertRowsAsInMySql("altered");
        assertThat(rows("created")).last().isEqualTo(MySqlOracle.rows(shop, "created").get(1));
        assertThat(lastDefinition("altered").columns().get(1).defaultValue().text())
                .isEqualTo("2020-01-31");
    }

    @Test
    void aDefaultThatDebeziumCannotHoldFailsTheJobWithItsTableAndColumn() {
        assertThatThrownBy(
                        () ->
                                run(
                                        "DO 1",
                                        "CREATE TABLE t (id INT PRIMARY KEY, since TIMESTAMP DEFAULT '2020-01-01 08:00:00+08:00')"))
                .hasRootCauseInstanceOf(SetupException.class)
                .hasStackTraceContaining("default of column 'since' of " + shop.name() + ".t.");
    }
}
