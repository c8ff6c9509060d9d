package io.cdckit.relay;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMultiset;
import io.cdckit.format.KeyedMessage;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Mark;
import io.cdckit.sinks.JdbcSinks;
import io.cdckit.sinks.ReplicaSinkBuilder;
import io.cdckit.source.MySqlCdc;
import io.cdckit.testkit.CaseFile;
import io.cdckit.testkit.Collected;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.MySqlOracle;
import io.cdckit.testkit.Outputs;
import io.cdckit.testkit.TestDatabase;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The case files, from MySQL to messages and back, as if through one partition of a broker. */
class RelayITCase {
    private final Map<CaseFile, TestDatabase> sources = new LinkedHashMap<>();
    private final StreamExecutionEnvironment env = LocalJob.environment(1);

    @AfterEach
    void dropDatabases() {
        sources.values().forEach(TestDatabase::close);
    }

    private MySqlCdc source(List<CaseFile> cases) {
        for (CaseFile file : cases) {
            sources.put(file, LocalMySql.shared().createDatabase(file.name()));
            sources.get(file).execute(file.before());
        }
        return MySqlCdc.from(LocalMySql.shared().database())
                .tables(
                        sources.values().stream()
                                .map(db -> db.name() + ".*")
                                .toArray(String[]::new));
    }

    @Test
    void everyTypeAndStatementReadsBackAsItWasWritten() throws Exception {
        List<CaseFile> cases =
                CaseFile.all().stream().filter(file -> !file.name().equals("large-rows")).toList();
        Collected<DataChangeInfo> changes = Collected.from(source(cases).read(env));
        try (LocalJob job = LocalJob.start(env)) {
            job.await(
                    "the snapshot",
                    () ->
                            changes.list().stream()
                                    .anyMatch(
                                            change ->
                                                    change.mark()
                                                            instanceof Mark.SnapshotFinished));
            sources.forEach((file, database) -> database.execute(file.live()));
            sources.get(cases.get(0)).execute("CREATE TABLE the_end (id INT)");
            job.await(
                    "the log",
                    () ->
                            changes.list().stream()
                                    .anyMatch(change -> change.getTableName().equals("the_end")));
        }
        DataChangeInfo[] written =
                changes.list().stream()
                        .filter(change -> change.mark() == null)
                        .toArray(DataChangeInfo[]::new);
        MessageReader reader = DebeziumMessages.reader();

        assertThat(
                        Outputs.of(DebeziumMessages.format(), written).stream()
                                .map(message -> reader.read(message.value()))
                                .filter(Objects::nonNull))
                .hasSizeGreaterThan(500)
                .containsExactly(written);
    }

    @Test
    @Tag("long")
    void aReplicaFedFromTheMessagesEqualsMySql() throws Exception {
        MySqlCdc source = source(CaseFile.all());
        try (LocalMySql target = LocalMySql.start()) {
            ReplicaSinkBuilder replica = JdbcSinks.replica(target.database());
            Map<TestDatabase, TestDatabase> copies = new LinkedHashMap<>();
            for (TestDatabase database : sources.values()) {
                copies.put(database, target.createDatabase(database.name()));
                replica.route(database.name() + ".*", copies.get(database).name() + ".*");
            }
            source.read(env, DebeziumMessages.format())
                    .flatMap(new Partition())
                    .sinkTo(replica.build());

            try (LocalJob job = LocalJob.start(env)) {
                awaitEqual(job, copies);
                sources.forEach((file, database) -> database.execute(file.live()));
                awaitEqual(job, copies);
            }
        }
    }

    private static void awaitEqual(LocalJob job, Map<TestDatabase, TestDatabase> copies)
            throws Exception {
        for (var pair : copies.entrySet()) {
            for (String table : MySqlOracle.tables(pair.getKey())) {
                var rows = ImmutableMultiset.copyOf(MySqlOracle.rows(pair.getKey(), table));
                job.await(
                        "the copy of " + pair.getKey().name() + "." + table,
                        () -> {
                            try {
                                return rows.equals(
                                        ImmutableMultiset.copyOf(
                                                MySqlOracle.rows(pair.getValue(), table)));
                            } catch (IllegalStateException notCreatedYet) {
                                return false;
                            }
                        });
            }
        }
    }

    private static final class Partition implements FlatMapFunction<KeyedMessage, DataChangeInfo> {
        private static final long serialVersionUID = 1L;
        private final MessageReader reader = DebeziumMessages.reader();
        private long offset;

        @Override
        public void flatMap(KeyedMessage message, Collector<DataChangeInfo> out) {
            DataChangeInfo change = reader.readForReplica("cdc", 0, offset++, message.value());
            if (change != null) {
                out.collect(change);
            }
        }
    }
}
