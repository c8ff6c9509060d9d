package io.cdckit.examples.kafka;

import static org.apache.kafka.common.IsolationLevel.READ_COMMITTED;
import static org.apache.kafka.common.IsolationLevel.READ_UNCOMMITTED;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMultiset;
import io.cdckit.testkit.CaseFile;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.MySqlOracle;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.tour.Stage;
import io.cdckit.tour.kafka.Broker;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class KafkaRelayITCase {
    private static Stage stage;
    private static Broker broker;

    @TempDir Path savepoints;
    private final TestDatabase shop = stage.mysql("shop", "");
    private final TestDatabase copy = stage.mysql("copy", "");

    @BeforeAll
    static void startBroker() throws Exception {
        stage = new Stage(new PrintWriter(Writer.nullWriter()));
        broker = Broker.start(stage);
    }

    @AfterAll
    static void stopBroker() throws Exception {
        stage.close();
    }

    private LocalJob toKafka(StreamExecutionEnvironment env) throws Exception {
        KafkaRelay.toKafka(env, shop.database(), broker.address());
        return LocalJob.start(env);
    }

    private LocalJob toReplica(StreamExecutionEnvironment env) throws Exception {
        KafkaRelay.toReplica(env, broker.address(), shop.name(), copy.database());
        return LocalJob.start(env);
    }

    @Test
    void messagesThatAFailedRunSentAreSeenOnce() throws Exception {
        shop.execute("CREATE TABLE orders (id INT PRIMARY KEY)");
        insert(1, 100);
        String savepoint;
        try (LocalJob job = toKafka(LocalJob.environment(2))) {
            job.await("the snapshot", () -> keys(READ_COMMITTED).size() >= 100);
            insert(101, 101);
            job.await("the log", () -> keys(READ_COMMITTED).size() >= 101);
            savepoint = job.stopWithSavepoint(savepoints);
        }
        Configuration noCheckpoint =
                Configuration.fromMap(
                        Map.of(
                                "execution.state-recovery.path", savepoint,
                                "execution.checkpointing.interval", "1 h",
                                "execution.checkpointing.min-pause", "1 h"));
        try (LocalJob job = toKafka(LocalJob.environment(2, noCheckpoint))) {
            insert(102, 200);
            job.await("the open transaction", () -> keys(READ_UNCOMMITTED).size() >= 200);
            assertThat(keys(READ_COMMITTED)).hasSize(101);
        }

        try (LocalJob job = toKafka(LocalJob.environment(1, savepoint))) {
            insert(201, 201);
            job.await("the last row", () -> keys(READ_COMMITTED).contains("{\"id\":201}"));
        }

        assertThat(keys(READ_UNCOMMITTED)).hasSize(300);
        assertThat(keys(READ_COMMITTED))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.rangeClosed(1, 201)
                                .mapToObj(id -> "{\"id\":" + id + "}")
                                .toList());
    }

    @Test
    void typesNamesAndDdlReachTheReplicaThroughATopicEach() throws Exception {
        List<String> names =
                List.of(
                        "odd-names",
                        "date-and-time-extremes",
                        "rename-modify-and-reorder-columns",
                        "truncate-table");
        List<CaseFile> cases =
                Stream.concat(names.stream().map(CaseFile::named), Stream.of(FOREIGN_KEY)).toList();
        for (CaseFile file : cases) {
            TestDatabase source = stage.mysql(file.name(), file.before());
            TestDatabase target = stage.mysql("copy", "");
            StreamExecutionEnvironment env = LocalJob.environment(1);
            KafkaRelay.toKafka(env, source.database(), broker.address());
            StreamExecutionEnvironment second = LocalJob.environment(1);
            KafkaRelay.toReplica(second, broker.address(), source.name(), target.database());
            try (LocalJob writer = LocalJob.start(env);
                    LocalJob reader = LocalJob.start(second)) {
                awaitEqual(source, target, writer, reader);
                source.execute(file.live());
                awaitEqual(source, target, writer, reader);
            }
        }
    }

    private static final CaseFile FOREIGN_KEY =
            new CaseFile(
                    "foreign-key",
                    """
                    CREATE TABLE z_parent (id INT PRIMARY KEY);
                    CREATE TABLE a_child (id INT PRIMARY KEY, p INT, FOREIGN KEY (p) REFERENCES z_parent (id));
                    INSERT INTO z_parent VALUES (1); INSERT INTO a_child VALUES (1, 1)""",
                    """
                    BEGIN; INSERT INTO z_parent VALUES (2); INSERT INTO a_child VALUES (2, 2);
                    DELETE FROM a_child WHERE id = 1; DELETE FROM z_parent WHERE id = 1; COMMIT""");

    @Test
    void aReplicaRestoredToBeforeTwoCopiesEndsEqual() throws Exception {
        shop.execute("CREATE TABLE log (line VARCHAR(10)); INSERT INTO log VALUES ('a'), ('a')");
        try (LocalJob writer = toKafka(LocalJob.environment(1))) {
            String early;
            try (LocalJob reader = toReplica(LocalJob.environment(1))) {
                awaitEqual(shop, copy, writer, reader);
                early = reader.savepoint(savepoints);
                for (String column : List.of("one", "two")) {
                    // The source copies a table again to learn the values of a computed column.
                    shop.execute(
                            "ALTER TABLE log ADD " + column + " INT AS (LENGTH(line)) STORED",
                            "INSERT INTO log (line) VALUES ('" + column + "')");
                    awaitEqual(shop, copy, writer, reader);
                }
            }

            try (LocalJob reader = toReplica(LocalJob.environment(1, early))) {
                shop.execute("INSERT INTO log (line) VALUES ('last')");
                awaitEqual(shop, copy, writer, reader);
            }
        }
        assertThat(copy.column("SELECT line FROM log"))
                .containsExactlyInAnyOrder("a", "a", "one", "two", "last");
    }

    private static void awaitEqual(
            TestDatabase source, TestDatabase target, LocalJob writer, LocalJob reader)
            throws Exception {
        for (String table : MySqlOracle.tables(source)) {
            var rows = ImmutableMultiset.copyOf(MySqlOracle.rows(source, table));
            reader.await(
                    "the copy of " + source.name() + "." + table,
                    () -> {
                        writer.client().getJobExecutionResult().getNow(null);
                        try {
                            return rows.equals(
                                    ImmutableMultiset.copyOf(MySqlOracle.rows(target, table)));
                        } catch (IllegalStateException notCreatedYet) {
                            return false;
                        }
                    });
        }
    }

    private void insert(int first, int last) {
        shop.execute(
                IntStream.rangeClosed(first, last)
                        .mapToObj(id -> "INSERT INTO orders VALUES (" + id + ")")
                        .toArray(String[]::new));
    }

    private List<String> keys(IsolationLevel level) {
        return broker.read("cdc." + shop.name() + ".orders", level).stream()
                .map(ConsumerRecord::key)
                .filter(Objects::nonNull)
                .toList();
    }
}
