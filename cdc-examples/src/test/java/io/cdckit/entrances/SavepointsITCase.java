package io.cdckit.entrances;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.cdckit.connect.ChangeStreams;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.model.RowKey;
import io.cdckit.sinks.JdbcSinks;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.time.EventTime;
import io.cdckit.transform.ChangeTransform;
import io.cdckit.transform.Mask;
import io.cdckit.transform.Transforms;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Opens the savepoints under {@code src/test/resources/savepoints}, each with the target as it was
 * then. A savepoint points into a server's log, so each test writes that same log again.
 *
 * <p>The long test writes a new set to {@code target/savepoints}. When a state format changes, copy
 * that beside the older sets, which must still open.
 */
class SavepointsITCase {
    private static final Path STORED = Path.of("src/test/resources/savepoints");
    private static final String TARGET = "cdckit_stored_copy";
    private static final String CONTROL = "cdckit_stored_control";
    private static final int ROWS = 60;
    private static final String TABLE =
            """
            CREATE DATABASE shop;
            CREATE TABLE shop.orders (id INT PRIMARY KEY, phone VARCHAR(20), made DATETIME(3));
            INSERT INTO shop.orders WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60)
            SELECT i, 13800000000 + i, '2025-06-14' + INTERVAL i * 5 - 1 MINUTE FROM n""";
    private static final String FIRST_CHANGES =
            """
            INSERT INTO shop.orders VALUES (61, '13900000061', '2025-06-14 05:04:00');
            ALTER TABLE shop.orders ADD note VARCHAR(20) AFTER id;
            UPDATE shop.orders SET note = '加急' WHERE id = 61""";
    private static final String LATER_CHANGES =
            """
            UPDATE shop.orders SET note = 'late' WHERE id = 2;
            INSERT INTO shop.orders VALUES (62, NULL, '13900000062', '2025-06-14 05:09:00');
            INSERT INTO shop.orders VALUES (63, NULL, '13900000063', '2025-06-14 07:00:00')""";

    private static final AtomicInteger SNAPSHOT_ROWS = new AtomicInteger();
    private static volatile boolean slow;
    private static LocalMySql source;
    private final LocalMySql target = LocalMySql.shared();

    enum Phase {
        SNAPSHOT,
        LOG
    }

    record Moment(Entrance entrance, Phase phase) {
        @Override
        public String toString() {
            return (entrance + "-" + phase).toLowerCase(Locale.ROOT);
        }
    }

    static Stream<Moment> moments() {
        return Stream.of(Entrance.values())
                .flatMap(e -> Stream.of(Phase.values()).map(phase -> new Moment(e, phase)));
    }

    static Stream<Arguments> stored() throws IOException {
        try (Stream<Path> sets = Files.list(STORED)) {
            return sets.sorted().toList().stream()
                    .flatMap(set -> moments().map(m -> Arguments.of(m, set.resolve(m.toString()))));
        }
    }

    @BeforeAll
    static void startServerWithTheSameIdentity() throws IOException {
        source = LocalMySql.startVersion("8.4.2", "--server-id=1");
        Files.writeString(
                source.dataDirectory().resolve("auto.cnf"),
                "[auto]\nserver-uuid=5a4e9017-0000-4000-8000-000000000001\n");
        source.restart();
    }

    @AfterAll
    static void stopServer() {
        source.close();
    }

    @AfterEach
    void dropTarget() {
        target.execute("DROP DATABASE IF EXISTS " + TARGET, "DROP DATABASE IF EXISTS " + CONTROL);
    }

    private void reset() {
        source.execute("DROP DATABASE IF EXISTS shop; RESET BINARY LOGS AND GTIDS", TABLE);
        dropTarget();
        target.execute("CREATE DATABASE " + TARGET, "CREATE DATABASE " + CONTROL);
        SNAPSHOT_ROWS.set(0);
        slow = false;
    }

    @ParameterizedTest
    @MethodSource("stored")
    void jobGoesOnFrom(Moment moment, Path stored) throws Exception {
        reset();
        target.execute(Files.readString(stored.resolve("target.sql")));
        long readBefore = audited("snapshot");
        boolean inLog = moment.phase == Phase.LOG;
        assertThat(readBefore).isBetween(inLog ? ROWS : 1L, inLog ? ROWS : ROWS - 1L);
        if (inLog) {
            source.execute(FIRST_CHANGES);
        }
        Map<String, String> restore =
                Map.of("execution.state-recovery.path", stored.toAbsolutePath().toUri().toString());
        try (Job job =
                new Job(2, restore, (env, outputs) -> graph(moment.entrance, env, outputs))) {
            if (!inLog) {
                followFirstChanges(job);
                assertThat(job.output("windows")).allMatch(window -> window.contains(" 12 ["));
            }
            source.execute(LATER_CHANGES);

            assertThat(job.await("windows", inLog ? 1 : 6))
                    .hasSize(inLog ? 1 : 6)
                    .endsWith("2025-06-14T05:00 3 [61, 61, 62]");
            assertThat(job.await("dropped", 1)).containsExactly("2");
            assertThat(job.await("remembered", inLog ? 1 : 2))
                    .contains(
                            "{\"id\":2,\"phone\":\"138****0002\",\"create_time\":\"2025-06-14 00:09:00.000\"}");
            assertThat(SNAPSHOT_ROWS.get()).isEqualTo(ROWS - readBefore);
            String copied = "SELECT COUNT(*) FROM " + TARGET + ".orders";
            job.await(
                    "the sinks", () -> audited("insert") == 3 && target.number(copied) == ROWS + 3);
            assertThat(copy())
                    .isEqualTo(
                            source.query(
                                    "SELECT id, note, INSERT(phone, 4, 4, '****'), made"
                                            + " FROM shop.orders ORDER BY id"));
            assertThat(Stream.of("snapshot", "update", "ddl").map(this::audited))
                    .containsExactly((long) ROWS, 2L, 1L);
        }
    }

    @Tag("long")
    @ParameterizedTest
    @MethodSource("moments")
    void savepointOfThisBuildOpens(Moment moment, @TempDir Path temporary) throws Exception {
        reset();
        slow = moment.phase == Phase.SNAPSHOT;
        Path written = Files.createDirectories(Path.of("target/savepoints", moment.toString()));
        Map<String, String> oneFile =
                Map.of("execution.checkpointing.data-inline-threshold", "1 mb");
        try (Job job =
                new Job(1, oneFile, (env, outputs) -> graph(moment.entrance, env, outputs))) {
            job.await("some rows", () -> SNAPSHOT_ROWS.get() > 10);
            if (moment.phase == Phase.LOG) {
                followFirstChanges(job);
                job.await("remembered", 1);
            }
            URI savepoint = URI.create(job.running().stopWithSavepoint(temporary));
            Files.write(
                    written.resolve("_metadata"),
                    Files.readAllBytes(Path.of(savepoint).resolve("_metadata")));
        }
        Files.writeString(written.resolve("target.sql"), dump(TARGET) + dump(CONTROL));
        jobGoesOnFrom(moment, written);
    }

    private static void followFirstChanges(Job job) throws Exception {
        job.awaitCaughtUp();
        source.execute(FIRST_CHANGES);
        job.await("windows", 5);
    }

    private void graph(Entrance entrance, StreamExecutionEnvironment env, Job outputs) {
        ChangeTransform counted =
                (change, out) -> {
                    if (change.operation() == Operation.SNAPSHOT) {
                        SNAPSHOT_ROWS.incrementAndGet();
                        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(slow ? 200 : 0));
                    }
                    out.collect(change);
                };
        DataStream<DataChangeInfo> changes =
                entrance.inChunksOf(10, source.database())
                        .tables("shop.orders")
                        .transform(
                                Transforms.builder()
                                        .mask("shop.orders", "phone", Mask.keepEnds(3, 4))
                                        .renameColumn("shop.orders", "made", "create_time")
                                        .build())
                        .transform(counted)
                        .eventTime(
                                EventTime.column("create_time")
                                        .quietAfter(Duration.ofDays(100_000)))
                        .read(env);
        changes.sinkTo(
                        JdbcSinks.replica(target.database())
                                .route("shop.*", TARGET + ".*")
                                .controlDatabase(CONTROL)
                                .build())
                .uid("replica");
        changes.sinkTo(
                        JdbcSinks.audit(target.database(), TARGET + ".history")
                                .controlDatabase(CONTROL)
                                .build())
                .uid("audit");
        EventTimeCases.window(changes, Duration.ofHours(1), outputs);
        outputs.collect(
                "remembered",
                ChangeStreams.keyByRow(changes).process(new PreviousRow()).uid("previous"));
    }

    private List<List<String>> copy() {
        return target.query(
                "SELECT id, note, phone, create_time FROM " + TARGET + ".orders ORDER BY id");
    }

    private long audited(String operation) {
        return target.number(
                "SELECT COUNT(*) FROM %s.history WHERE operation = '%s'"
                        .formatted(TARGET, operation));
    }

    private String dump(String database) {
        StringBuilder sql = new StringBuilder("USE " + database + ";\n");
        for (String table : target.column("SHOW TABLES FROM " + database)) {
            String name = database + "." + table;
            sql.append(target.query("SHOW CREATE TABLE " + name).get(0).get(1)).append(";\n");
            String values =
                    target.query("SHOW COLUMNS FROM " + name).stream()
                            .map(SavepointsITCase::literal)
                            .collect(Collectors.joining(", "));
            for (String row :
                    target.column("SELECT CONCAT_WS(', ', " + values + ") FROM " + name)) {
                sql.append("INSERT INTO %s VALUES (%s);\n".formatted(table, row));
            }
        }
        return sql.toString();
    }

    /** The expression that gives a column's value as SQL. */
    private static String literal(List<String> column) {
        String form =
                column.get(1).matches(".*(binary|blob).*")
                        ? "IFNULL(CONCAT('x', QUOTE(HEX(`%s`))), 'NULL')"
                        : "CONVERT(QUOTE(`%s`) USING utf8mb4)";
        return column.get(5).matches(".*(VIRTUAL|STORED).*")
                ? "'DEFAULT'"
                : form.formatted(column.get(0));
    }

    /** Keeps each key's last change in state, and gives its row when the next comes. */
    static final class PreviousRow extends KeyedProcessFunction<RowKey, DataChangeInfo, String> {
        @Override
        public void processElement(DataChangeInfo change, Context context, Collector<String> out)
                throws IOException {
            ValueState<DataChangeInfo> last =
                    getRuntimeContext()
                            .getState(
                                    new ValueStateDescriptor<>("last", DataChangeInfo.typeInfo()));
            if (last.value() != null) {
                out.collect(last.value().getData());
            }
            last.update(change);
        }
    }
}
