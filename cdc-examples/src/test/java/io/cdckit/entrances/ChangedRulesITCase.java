package io.cdckit.entrances;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.connect.SourceBuilder;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.transform.Changes;
import io.cdckit.transform.TransformBuilder;
import io.cdckit.transform.Transforms;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Restores under other transforms. {@code EffectsTest} has each kind of rule. */
class ChangedRulesITCase {
    private final TestDatabase db = LocalMySql.shared().createDatabase("rules");
    private final String users = db.name() + ".users";
    private final Map<String, String> settings = new HashMap<>(Job.restarting());

    @TempDir Path savepoints;

    @BeforeEach
    void createTables() {
        db.execute(
                "CREATE TABLE users (id INT PRIMARY KEY, phone TEXT, card TEXT)",
                "INSERT INTO users (id) VALUES (1), (2), (3), (4), (5), (6)");
    }

    @AfterEach
    void dropTables() {
        db.close();
    }

    private Job start(Entrance entrance, boolean inSource, int readers, TransformBuilder rules)
            throws Exception {
        return new Job(
                readers,
                settings,
                (env, outputs) -> {
                    SourceBuilder<?> source = entrance.inChunksOf(1, db.database()).tables(users);
                    DataStream<DataChangeInfo> changes =
                            inSource
                                    ? source.transform(rules.build()).read(env)
                                    : Changes.transform(source.read(env), rules.build())
                                            .uid("rules");
                    outputs.collect(
                            "rows",
                            changes.filter(change -> change.operation().isRow())
                                    .map(
                                            change -> change.table() + " " + change.getData(),
                                            Types.STRING));
                });
    }

    private void stop(Job job) {
        settings.put("execution.state-recovery.path", job.running().stopWithSavepoint(savepoints));
    }

    @ParameterizedTest
    @CsvSource({"EXACT, true", "CONNECTOR, true", "EXACT, false"})
    void aNewRouteIsRefusedUntilItIsAllowed(Entrance entrance, boolean inSource) throws Exception {
        try (Job job = start(entrance, inSource, 1, Transforms.builder().route(users, "dw.old"))) {
            job.awaitCaughtUp();
            stop(job);
        }
        db.execute("INSERT INTO users (id) VALUES (7)");

        TransformBuilder rerouted = Transforms.builder().route(users, "dw.new");
        try (Job job = start(entrance, inSource, 2, rerouted)) {
            assertThat(job.running().awaitFailure())
                    .hasStackTraceContaining("Table " + users + " was sent as dw.old")
                    .hasStackTraceContaining("would now be sent as dw.new")
                    .hasStackTraceContaining("allowChangedRules(\"" + users + "\")");
            assertThat(job.output("rows")).isEmpty();
        }
        try (Job job = start(entrance, inSource, 1, rerouted.allowChangedRules(users))) {
            assertThat(job.await("rows", 1))
                    .containsExactly("dw.new {\"id\":7,\"phone\":null,\"card\":null}");
        }
    }

    /** One of the readers has seen only the snapshot, and so the old columns. */
    @Test
    void rulesMayCatchUpWithDdl() throws Exception {
        try (Job job =
                start(Entrance.EXACT, true, 2, Transforms.builder().mask(users, "phone", "card"))) {
            job.awaitCaughtUp();
            db.execute(
                    "ALTER TABLE users RENAME COLUMN phone TO mobile, DROP card",
                    "INSERT INTO users VALUES (7, '13812345678')");
            job.await("rows", 7);
            stop(job);
        }
        db.execute("INSERT INTO users VALUES (8, '13812345678')");

        try (Job job =
                start(Entrance.EXACT, true, 2, Transforms.builder().mask(users, "phone|mobile"))) {
            assertThat(job.await("rows", 1))
                    .containsExactly(users + " {\"id\":8,\"mobile\":\"****\"}");
        }
    }
}
