package io.cdckit.entrances;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.cdckit.connect.ChangeStreams;
import io.cdckit.connect.Checkpoints;
import io.cdckit.connect.SetupException;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.RowKey;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.time.EventTime;
import io.cdckit.transform.ChangeTransform;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RunningITCase {
    private static final Semaphore GATE = new Semaphore(0);

    private TestDatabase db;

    @BeforeEach
    void createTables() {
        db = LocalMySql.shared().createDatabase("run");
        db.execute(
                "CREATE TABLE a (id INT PRIMARY KEY, n INT); CREATE TABLE b LIKE a",
                "INSERT INTO a VALUES (1, 0), (2, 0); INSERT INTO b VALUES (1, 0); ANALYZE TABLE a, b");
    }

    @AfterEach
    void dropTables() {
        db.close();
    }

    @ParameterizedTest
    @EnumSource(Entrance.class)
    void metricsAndKeysFollowTheChanges(Entrance entrance) throws Exception {
        ChangeTransform gated =
                (change, out) -> {
                    if (change.operation().isRow() && change.row().get("id").equals(99)) {
                        Uninterruptibles.tryAcquireUninterruptibly(GATE, Duration.ofSeconds(60));
                    }
                    out.collect(change);
                };
        try (Job job =
                new Job(
                        2,
                        (env, outputs) ->
                                outputs.collect(
                                        "keyed",
                                        ChangeStreams.keyByRow(
                                                        entrance.tables(db, "*")
                                                                .transform(gated)
                                                                .read(env))
                                                .process(new CountPerKey())))) {
            job.awaitCaughtUp();
            db.execute(
                    "UPDATE a SET n = 1 WHERE id = 1; UPDATE a SET id = 3 WHERE id = 2; DELETE FROM b");
            assertThat(job.await("keyed", 7))
                    .containsExactlyInAnyOrder(
                            "a[1] #1 SNAPSHOT",
                            "a[1] #2 UPDATE",
                            "a[2] #1 SNAPSHOT",
                            "a[2] #2 DELETE",
                            "a[3] #1 INSERT",
                            "b[1] #1 SNAPSHOT",
                            "b[1] #2 DELETE");
            String tables = "cdc.database." + db.name() + ".table.";
            assertThat(Metrics.sum(tables + "a.operation.snapshot.changes")).isEqualTo(2);
            assertThat(Metrics.sum(tables + "a.operation.update.changes")).isEqualTo(2);
            assertThat(Metrics.sum(tables + "b.operation.delete.changes")).isEqualTo(1);
            assertThat(Metrics.sum("cdc.snapshotRows")).isEqualTo(3);
            assertThat(Metrics.sum("cdc.snapshotRowsEstimated")).isEqualTo(3);
            assertThat(Metrics.values("cdc.phase")).containsExactly(1L, 1L);

            // The lag stays small while the last change grows old.
            Instant lastChange = Instant.now();
            job.await(
                    "a small lag on a quiet table",
                    () ->
                            Instant.now().isAfter(lastChange.plusSeconds(2))
                                    && Metrics.max("cdc.lagMillis") < 1500);
            db.execute("INSERT INTO a VALUES (99, 0)");
            job.await("the lag of a stalled job", () -> Metrics.max("cdc.lagMillis") > 2000);
            GATE.release();
            job.awaitCaughtUp();
        }
    }

    @ParameterizedTest
    @EnumSource(Entrance.class)
    void resumesFromADirectoryThoughTheJobChanged(Entrance entrance, @TempDir Path state)
            throws Exception {
        List<Boolean> resumed = new ArrayList<>();
        for (int run = 0; run < 2; run++) {
            boolean changed = run > 0;
            try (Job job =
                    new Job(
                            run + 1,
                            (env, outputs) -> {
                                resumed.add(
                                        Checkpoints.resume(
                                                env,
                                                state.resolve("my state"),
                                                Duration.ofMillis(100)));
                                var changes = entrance.tables(db, changed ? "b*" : "b").read(env);
                                outputs.collectRows(
                                        "rows", changed ? changes.map(c -> c) : changes);
                            })) {
                assertThat(job.await("rows", 1))
                        .containsExactly(changed ? "INSERT 2" : "SNAPSHOT 1");
                job.awaitCaughtUp();
                job.awaitCheckpoint();
            }
            db.execute("INSERT INTO b VALUES (%d, 0)".formatted(run + 2));
        }
        assertThat(resumed).containsExactly(false, true);
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource(Entrance.class)
    void purgedLogFailsARestoreOnce(Entrance entrance, @TempDir Path savepoints) throws Exception {
        try (LocalMySql server = LocalMySql.start()) {
            TestDatabase own = server.createDatabase("purged");
            own.execute("CREATE TABLE t (id INT PRIMARY KEY)");
            try (Job job =
                    new Job(
                            1,
                            Job.restarting(),
                            (env, outputs) ->
                                    outputs.collectRows(
                                            "rows", entrance.tables(own, "t").read(env)))) {
                job.awaitCaughtUp();
                job.restore(
                        savepoints,
                        1,
                        () -> {
                            own.execute("INSERT INTO t VALUES (1)");
                            server.restart(); // which also ends the connection that holds the file
                            own.execute(
                                    "PURGE BINARY LOGS TO '"
                                            + Iterables.getLast(own.column("SHOW BINARY LOGS"))
                                            + "'");
                        });
                assertThat(job.running().awaitFailure())
                        .hasStackTraceContaining("Start afresh, with no state");
            }
        }
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource(Entrance.class)
    void sharedServerIdFailsOnceOrDoesNoHarm(Entrance entrance) throws Exception {
        try (Job job =
                new Job(
                        1,
                        Job.restarting(),
                        (env, outputs) -> {
                            outputs.collectRows(
                                    "a", entrance.tables(db, "a").serverIds("77").read(env));
                            outputs.collectRows(
                                    "b", entrance.tables(db, "b").serverIds("77").read(env));
                        })) {
            if (entrance == Entrance.CONNECTOR) {
                assertThat(job.running().awaitFailure())
                        .hasStackTraceContaining("uses this server id");
                return;
            }
            job.await("both logs", () -> Metrics.sum("cdc.phase") == 2);
            db.execute("INSERT INTO a VALUES (3, 0); INSERT INTO b VALUES (4, 0)");
            assertThat(job.await("a", 3)).endsWith("INSERT 3");
            assertThat(job.await("b", 2)).endsWith("INSERT 4");
            assertThat(Metrics.max("numRestarts")).isZero();
        }
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource(Entrance.class)
    void tableThatARestoreAddsIsReadOrRefused(Entrance entrance, @TempDir Path savepoints)
            throws Exception {
        AtomicReference<String> glob = new AtomicReference<>("a");
        try (Job job =
                new Job(
                        1,
                        Job.restarting(),
                        (env, outputs) ->
                                outputs.collectRows(
                                        "rows", entrance.tables(db, glob.get()).read(env)))) {
            job.awaitCaughtUp();
            glob.set("*");
            job.restore(savepoints, 1);
            if (entrance == Entrance.CONNECTOR) {
                assertThat(job.running().awaitFailure())
                        .hasStackTraceContaining("cannot add " + db.name() + ".b to it");
                return;
            }
            job.await("rows", 3);
            db.execute("INSERT INTO b VALUES (8, 0)");
            assertThat(job.await("rows", 4)).endsWith("SNAPSHOT 1", "INSERT 8").hasSize(4);
        }
    }

    @Test
    void uidsAreStableAndDistinct() {
        StreamExecutionEnvironment env = LocalJob.environment(1);
        assertThat(
                        Stream.of(
                                        Entrance.CONNECTOR.tables(db, "a"),
                                        Entrance.CONNECTOR.tables(db, "a").uid("mine"),
                                        Entrance.CONNECTOR.tables(db, "b"))
                                .map(source -> source.read(env).getTransformation().getUid()))
                .containsExactly("connector-cdc", "mine", "connector-cdc-2");
    }

    @Test
    void misspeltTimeColumnFailsOnceWithTheNearMatch() throws Exception {
        db.execute("ALTER TABLE a ADD create_time DATETIME");
        try (Job job =
                new Job(
                        1,
                        Job.restarting(),
                        (env, outputs) ->
                                outputs.collectRows(
                                        "rows",
                                        Entrance.CONNECTOR
                                                .tables(db, "a")
                                                .eventTime(EventTime.column("createTime"))
                                                .skipPreflight()
                                                .read(env)))) {
            assertThat(Throwables.getCausalChain(job.running().awaitFailure()))
                    .filteredOn(SetupException.class::isInstance)
                    .singleElement()
                    .asString()
                    .contains(".a has no column 'createTime'. Did you mean 'create_time'?");
        }
    }

    private static final class CountPerKey
            extends KeyedProcessFunction<RowKey, DataChangeInfo, String> {
        @Override
        public void processElement(DataChangeInfo change, Context context, Collector<String> out)
                throws Exception {
            ValueState<Integer> seen =
                    getRuntimeContext().getState(new ValueStateDescriptor<>("seen", Types.INT));
            seen.update(seen.value() == null ? 1 : seen.value() + 1);
            RowKey key = context.getCurrentKey();
            out.collect(
                    key.table().table()
                            + key.values()
                            + " #"
                            + seen.value()
                            + " "
                            + change.operation());
        }
    }
}
