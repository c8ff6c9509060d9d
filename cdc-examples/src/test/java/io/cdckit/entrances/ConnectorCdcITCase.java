package io.cdckit.entrances;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import io.cdckit.connect.Database;
import io.cdckit.connect.StartMode;
import io.cdckit.deserializers.CdcDeserializer;
import io.cdckit.deserializers.ConnectorCdc;
import io.cdckit.entrances.EventTimeCases.Order;
import io.cdckit.format.Formats;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Mark;
import io.cdckit.model.Operation;
import io.cdckit.testkit.Collected;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.time.EventTime;
import io.cdckit.transform.ChangeTransform;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is particular to the connector entrance. */
class ConnectorCdcITCase {
    private TestDatabase db;

    @BeforeEach
    void createDatabase() {
        db = LocalMySql.shared().createDatabase("wrap");
    }

    @AfterEach
    void dropDatabase() {
        db.close();
    }

    private ConnectorCdc source(String... tables) {
        return ConnectorCdc.from(db.database())
                .tables(
                        List.of(tables).stream()
                                .map(t -> t.replaceFirst("^!?", "$0" + db.name() + "."))
                                .toArray(String[]::new));
    }

    @Test
    void oddlyNamedTablesAreAnnouncedThenReadThenFollowed() throws Exception {
        List<String> wanted = List.of("a,b", "a+b (1)", "订单", "t", "log_1");
        List<String> all = List.of("a,b", "a+b (1)", "订单", "t", "log_1", "T", "aab (1)", "log_tmp");
        for (String name : all) {
            db.execute(
                    "CREATE TABLE `%s` (id INT PRIMARY KEY); INSERT INTO `%1$s` VALUES (1)"
                            .formatted(name));
        }
        db.execute(
                "CREATE TABLE log_empty (id INT PRIMARY KEY, n INT, UNIQUE KEY by_n (n))",
                "CREATE TABLE `log_no key` (a TEXT, n INT NOT NULL); INSERT INTO `log_no key` VALUES ('x', 1), ('x', 1)");
        StreamExecutionEnvironment env = LocalJob.environment(1);
        Collected<DataChangeInfo> changes =
                Collected.from(source("`a,b`", "a+b (1)", "订?", "t", "log_*", "!*_tmp").read(env));
        try (LocalJob job = LocalJob.start(env)) {
            job.await("the snapshot", () -> changes.size() >= 15);
            for (String name : Lists.reverse(all)) {
                db.execute("UPDATE `%s` SET id = 2".formatted(name));
            }
            job.await("the updates", () -> changes.size() >= 20);
        }
        List<DataChangeInfo> seen = changes.list();
        assertThat(seen.subList(0, 7))
                .allMatch(
                        change -> change.operation() == Operation.DDL && change.position() == null)
                .filteredOn(change -> change.getTableName().equals("log_empty"))
                .singleElement()
                .satisfies(empty -> assertThat(empty.schemaChange().after().indexes()).hasSize(1));
        assertThat(seen.subList(7, 14))
                .allMatch(change -> change.operation() == Operation.SNAPSHOT)
                .extracting(DataChangeInfo::getTableName)
                .containsAll(wanted)
                .containsSequence("log_no key", "log_no key");
        assertThat(seen.get(14).mark()).isEqualTo(new Mark.SnapshotFinished());
        assertThat(seen.subList(15, seen.size()))
                .allMatch(DataChangeInfo::changesKey)
                .extracting(DataChangeInfo::getTableName)
                .containsExactlyInAnyOrderElementsOf(wanted);
    }

    @Test
    void ownSourceGetsWindowsFromTheStrategy() throws Exception {
        db.execute(
                "CREATE TABLE orders (id INT PRIMARY KEY, create_time DATETIME)",
                "INSERT INTO orders VALUES (1, '2025-06-14 08:50:41'), (2, '2025-06-14 08:50:01'), (3, '2099-01-01')");
        MySqlSource<Order> own =
                source("orders")
                        .<Order>sourceBuilder()
                        .deserializer(CdcDeserializer.of(Formats.pojo(Order.class)))
                        .build();
        EventTime<Order> time =
                EventTime.of(Order::createTime)
                        .inZone(ZoneOffset.ofHours(8))
                        .delay(Duration.ofSeconds(1))
                        .quietAfter(Duration.ofSeconds(2));
        try (Job job =
                new Job(
                        3,
                        (env, outputs) -> {
                            var ids =
                                    env.fromSource(own, time.watermarks(), "orders").map(Order::id);
                            outputs.collect("ids", ids.map(Object::toString));
                            EventTimeCases.windowIds(ids, Duration.ofSeconds(20), outputs);
                        })) {
            job.await("ids", 3);
            db.execute("INSERT INTO orders VALUES (4, '2025-06-14 08:50:58')");
            assertThat(job.await("windows", 2))
                    .containsExactly("2025-06-14T08:50 1 [2]", "2025-06-14T08:50:40 2 [1, 4]");
            assertThat(job.output("dropped")).isEmpty();
        }
    }

    @Test
    void rowsLoggedAheadOfDdlInTheSnapshotKeepTheirColumns() throws Exception {
        db.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT); INSERT INTO t VALUES (1, 10, 100)");
        Database server = db.database();
        ChangeTransform alterMeanwhile =
                (change, out) -> {
                    if (change.operation() == Operation.SNAPSHOT) {
                        try (Connection connection = server.connect();
                                Statement sql = connection.createStatement()) {
                            sql.execute("INSERT INTO t VALUES (2, 20, 200)");
                            sql.execute("ALTER TABLE t DROP a");
                            sql.execute("INSERT INTO t VALUES (3, 300)");
                        } catch (SQLException e) {
                            throw new IllegalStateException(e);
                        }
                    }
                    out.collect(change);
                };
        try (Job job =
                new Job(
                        1,
                        (env, outputs) ->
                                outputs.collect(
                                        "rows",
                                        source("t")
                                                .transform(alterMeanwhile)
                                                .read(env)
                                                .filter(change -> change.operation().isRow())
                                                .map(DataChangeInfo::getData)))) {
            assertThat(job.await("rows", 3))
                    .containsExactly(
                            "{\"id\":1,\"a\":10,\"b\":100}",
                            "{\"id\":2,\"a\":20,\"b\":200}",
                            "{\"id\":3,\"b\":300}");
        }
    }

    @Test
    void startAheadOfAnAddedColumnFailsOnce() throws Exception {
        db.execute("CREATE TABLE t (id INT PRIMARY KEY)");
        StartMode before = StartMode.afterGtids(db.column("SELECT @@gtid_executed").get(0));
        db.execute("INSERT INTO t VALUES (1); ALTER TABLE t ADD n INT");
        try (Job job =
                new Job(
                        1,
                        Job.restarting(),
                        (env, outputs) ->
                                outputs.collectRows("rows", source("t").start(before).read(env)))) {
            assertThat(job.running().awaitFailure()).hasStackTraceContaining("read with MySqlCdc");
        }
    }

    @Test
    void plainBuilderRefusesToIgnoreATransform() {
        assertThatThrownBy(() -> source("t").transform((change, out) -> {}).sourceBuilder())
                .hasMessageContaining("would be ignored");
    }

    @Tag("long")
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "BIGINT UNSIGNED | CAST(id * 3 AS UNSIGNED) + 9223372036854775000",
                "DECIMAL(12, 2) | id / 4",
                "DATETIME | '2025-01-01' + INTERVAL id MINUTE",
                "BINARY(16) | UNHEX(MD5(id))",
                "VARCHAR(40) | CONCAT(IF(id % 3, 'k', 'K'), MD5(id))"
            })
    void noChangeDuringTheSnapshotIsLost(String type, String key) throws Exception {
        int rows = 30_000;
        db.execute(
                "CREATE TABLE t (k %s PRIMARY KEY, id INT NOT NULL UNIQUE, n INT)".formatted(type),
                "SET cte_max_recursion_depth = 50000; INSERT INTO t WITH RECURSIVE s(id) AS (SELECT 1 UNION ALL"
                        + " SELECT id + 1 FROM s WHERE id < %d) SELECT %s, id, 0 FROM s; ANALYZE TABLE t"
                                .formatted(rows, key));
        StreamExecutionEnvironment env = LocalJob.environment(2);
        Collected<DataChangeInfo> changes = Collected.from(source("t").read(env));
        Random random = new Random(7);
        try (LocalJob job = LocalJob.start(env);
                Connection connection = db.connect();
                Statement writer = connection.createStatement()) {
            job.await(
                    "the snapshot",
                    () -> {
                        for (int i = 0; i < 50; i++) {
                            writer.execute(
                                    "UPDATE t SET n = n + 1 WHERE id = "
                                            + (1 + random.nextInt(rows)));
                        }
                        return changes.size() > rows + 10;
                    });
            writer.execute("UPDATE t SET n = -1 WHERE id = 1");
            job.await(
                    "the last change",
                    () ->
                            changes.list().stream()
                                    .anyMatch(
                                            c ->
                                                    c.after() != null
                                                            && c.after().get("n").equals(-1)));
        }
        Map<Object, Object> folded = new HashMap<>();
        changes.list().stream()
                .filter(c -> c.after() != null)
                .forEach(c -> folded.put(c.after().get("id"), c.after().get("n")));
        assertThat(db.query("SELECT id, n FROM t"))
                .filteredOn(
                        row ->
                                !Integer.valueOf(row.get(1))
                                        .equals(folded.get(Integer.valueOf(row.get(0)))))
                .isEmpty();
    }
}
