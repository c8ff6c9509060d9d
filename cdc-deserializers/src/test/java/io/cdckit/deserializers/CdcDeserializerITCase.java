package io.cdckit.deserializers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.cdckit.format.ConversionException;
import io.cdckit.format.ConversionFailure;
import io.cdckit.format.Formats;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.testkit.Collected;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.transform.Changes;
import io.cdckit.transform.Routed;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The one-line change: a user's own {@code MySqlSource}, with our deserializer. */
public class CdcDeserializerITCase {
    public record Item(int id, byte stock) {}

    private final TestDatabase database = LocalMySql.shared().createDatabase("own_source");
    private final StreamExecutionEnvironment env = LocalJob.environment(1);

    @AfterEach
    void drop() {
        database.close();
    }

    @Test
    void tellsOperationsApartAndPassesOverOtherRecords() throws Exception {
        database.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, n INT DEFAULT 7); INSERT INTO t VALUES (1, NULL)");
        Instant start = Instant.now().minusSeconds(1);
        List<DataChangeInfo> changes;
        try (Connector connector =
                new Connector(
                        List.of(database),
                        builder ->
                                Connector.stock()
                                        .apply(builder)
                                        .includeSchemaChanges(true)
                                        .heartbeatInterval(Duration.ofMillis(20)))) {
            database.execute(
                    """
                    BEGIN; INSERT INTO t VALUES (2, 2), (3, 3); UPDATE t SET n = 4 WHERE id = 2;
                    UPDATE t SET id = 5 WHERE id = 3; DELETE FROM t WHERE id = 1; COMMIT;
                    DO SLEEP(0.2); CREATE VIEW v AS SELECT 1; TRUNCATE t; ALTER TABLE t ADD m INT""");
            changes = connector.drain();
        }

        assertThat(changes)
                .extracting(
                        DataChangeInfo::getOperatorType,
                        DataChangeInfo::getBeforeData,
                        DataChangeInfo::getAfterData)
                .containsExactly(
                        tuple(0, "{}", "{\"id\":1,\"n\":null}"),
                        tuple(1, "{}", "{\"id\":2,\"n\":2}"),
                        tuple(1, "{}", "{\"id\":3,\"n\":3}"),
                        tuple(2, "{\"id\":2,\"n\":2}", "{\"id\":2,\"n\":4}"),
                        tuple(3, "{\"id\":3,\"n\":3}", "{}"),
                        tuple(1, "{}", "{\"id\":5,\"n\":3}"),
                        tuple(3, "{\"id\":1,\"n\":null}", "{}"),
                        tuple(4, "{}", "{}"),
                        tuple(5, "{}", "{}"));
        assertThat(changes)
                .allSatisfy(
                        change -> {
                            assertThat(change.getDatabase()).isEqualTo(database.name());
                            assertThat(change.getTableName()).isEqualTo("t");
                            assertThat(change.getOperatorTime())
                                    .isBetween(start.toEpochMilli(), System.currentTimeMillis());
                            assertThat(change.changeTime().isPresent())
                                    .isEqualTo(
                                            change.operation().isRow()
                                                    && change.operation() != Operation.SNAPSHOT);
                        });
        assertThat(changes.subList(1, 9).stream().map(DataChangeInfo::position).toList())
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(
                        changes.subList(1, 7).stream()
                                .map(change -> change.position().ordinal())
                                .toList())
                .isSorted()
                .doesNotHaveDuplicates();
    }

    @Test
    void aValueThatDoesNotFitFailsTheJobWithItsPlace() throws Exception {
        Collected<Item> items = Collected.from(items(CdcDeserializer.of(Formats.pojo(Item.class))));
        try (LocalJob job = LocalJob.start(env)) {
            job.await("the snapshot", () -> items.size() == 1);
            database.execute("INSERT INTO items VALUES (2, 98765)");

            assertThat(job.awaitFailure())
                    .rootCause()
                    .isInstanceOf(ConversionException.class)
                    .hasMessageContainingAll("'stock'", database.name() + ".items", " at ")
                    .hasMessageNotContaining("98765");
        }
    }

    @Test
    void orGoesToAStreamOfItsOwn() throws Exception {
        Routed<Item> routed =
                Changes.split(
                        items(CdcDeserializer.of(Formats.pojo(Item.class)).routingFailures()));
        Collected<Item> items = Collected.from(routed.records());
        Collected<ConversionFailure> failures = Collected.from(routed.failures());
        try (LocalJob job = LocalJob.start(env)) {
            job.await("the snapshot", () -> items.size() == 1);
            database.execute("INSERT INTO items VALUES (2, 98765), (3, 3)");
            job.await("the row after the bad one", () -> items.size() == 2);
        }

        assertThat(items.list()).containsExactly(new Item(1, (byte) 1), new Item(3, (byte) 3));
        assertThat(failures.list())
                .singleElement()
                .satisfies(
                        failure -> {
                            assertThat(failure.column()).isEqualTo("stock");
                            assertThat(failure.position()).isNotNull();
                            assertThat(failure.change().getData())
                                    .isEqualTo("{\"id\":2,\"stock\":98765}");
                        });
    }

    @Test
    void rawIsTheConnectorsOwnText() throws Exception {
        Collected<String> records = Collected.from(items(CdcDeserializer.raw()));
        try (LocalJob job = LocalJob.start(env)) {
            job.await("the snapshot", () -> records.size() == 1);
        }

        assertThat(records.list().get(0))
                .startsWith("SourceRecord{")
                .contains("after=Struct{id=1,stock=1}");
    }

    private <T> DataStream<T> items(DebeziumDeserializationSchema<T> deserializer) {
        database.execute(
                "CREATE TABLE items (id INT PRIMARY KEY, stock INT); INSERT INTO items VALUES (1, 1)");
        return env.fromSource(
                Connector.<T>builder(List.of(database)).deserializer(deserializer).build(),
                WatermarkStrategy.noWatermarks(),
                "mysql");
    }
}
