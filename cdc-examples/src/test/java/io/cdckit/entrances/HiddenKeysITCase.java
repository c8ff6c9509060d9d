package io.cdckit.entrances;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.cdckit.connect.Secret;
import io.cdckit.connect.SetupException;
import io.cdckit.connect.SourceBuilder;
import io.cdckit.connect.StartMode;
import io.cdckit.model.Mark;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.transform.ChangeTransform;
import io.cdckit.transform.Mask;
import io.cdckit.transform.Transforms;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Chunks are cut at key values, which must not give a hidden column away. */
class HiddenKeysITCase {
    private static final String SECRET = "Hidden7c1Value";
    private static final String OPEN = "Open52bValue";
    private static final Map<String, Integer> CHUNKS = new ConcurrentHashMap<>();

    private final TestDatabase db = LocalMySql.shared().createDatabase("hidden");

    @BeforeEach
    void createTables() {
        db.execute(
                "CREATE TABLE alone (mail VARCHAR(40) PRIMARY KEY, id INT)",
                "CREATE TABLE second (shop VARCHAR(40), mail VARCHAR(40), id INT, PRIMARY KEY (shop, mail))",
                "INSERT INTO second WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 99)"
                        + " SELECT CONCAT('%s', i DIV 5), CONCAT('%s', i), i FROM n"
                                .formatted(OPEN, SECRET),
                "INSERT INTO alone SELECT mail, id FROM second");
        CHUNKS.clear();
    }

    @AfterEach
    void dropTables() {
        db.close();
    }

    /** The mask is in a later transform, under the name that the first gives. */
    private static SourceBuilder<?> hashing(SourceBuilder<?> source) {
        return source.transform(Transforms.builder().renameColumn("*", "mail", "address").build())
                .transform(
                        Transforms.builder()
                                .mask("*", "address", Mask.hash(Secret.of("k")))
                                .build());
    }

    @Test
    void theExactSourceCutsOnlyByOpenColumns(@TempDir Path checkpoints) throws Exception {
        ChangeTransform slowly =
                (change, out) -> {
                    if (change.mark() instanceof Mark.CopyTable) {
                        CHUNKS.merge(change.getTableName(), 1, Integer::sum);
                        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
                    }
                    out.collect(change);
                };
        // With two readers, a checkpoint has to cover the chunks before the log is read.
        Map<String, String> keepAll =
                Map.of(
                        "execution.checkpointing.dir", checkpoints.toUri().toString(),
                        "execution.checkpointing.interval", "100 ms",
                        "execution.checkpointing.num-retained", "1000",
                        "execution.checkpointing.externalized-checkpoint-retention",
                                "RETAIN_ON_CANCELLATION");
        SourceBuilder<?> source =
                hashing(Entrance.EXACT.inChunksOf(10, db.database()).tables(db.name() + ".*"))
                        .transform(slowly);
        try (Job job =
                new Job(
                        2,
                        keepAll,
                        (env, outputs) -> outputs.collectRows("rows", source.read(env)))) {
            job.awaitCaughtUp();
            assertThat(job.await("rows", 200)).hasSize(200);
        }

        assertThat(SecretsITCase.find(checkpoints, OPEN)).isNotEmpty();
        assertThat(SecretsITCase.find(checkpoints, SECRET)).isEmpty();
        assertThat(CHUNKS).containsEntry("alone", 1).containsEntry("second", 11);
    }

    @Test
    void theConnectorRefusesToCutByAHiddenColumn() throws Exception {
        db.execute("CREATE TABLE keyless (card BIGINT NOT NULL, note TEXT)");
        Transforms drop = Transforms.builder().dropColumns("*", "card").build();
        assertThatThrownBy(
                        () ->
                                hashing(Entrance.CONNECTOR.tables(db, "*"))
                                        .transform(drop)
                                        .read(LocalJob.environment(1)))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll(".alone.mail", ".keyless.card", "Read with MySqlCdc")
                .hasMessageNotContaining(".second.");

        for (SourceBuilder<?> harmless :
                List.of(
                        Entrance.CONNECTOR.tables(db, "second"),
                        Entrance.CONNECTOR.tables(db, "alone").start(StartMode.latest()))) {
            assertThat(hashing(harmless).check().passed()).isTrue();
        }

        SourceBuilder<?> unchecked =
                hashing(Entrance.CONNECTOR.tables(db, "alone")).skipPreflight();
        try (Job job =
                new Job(
                        1,
                        Job.restarting(),
                        (env, outputs) -> outputs.collectRows("rows", unchecked.read(env)))) {
            assertThat(job.running().awaitFailure())
                    .hasStackTraceContaining(".alone.mail, which a transform hides");
        }
    }
}
