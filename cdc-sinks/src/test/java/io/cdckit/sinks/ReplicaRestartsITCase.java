package io.cdckit.sinks;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Mark;
import io.cdckit.model.Position;
import io.cdckit.model.RowImage;
import io.cdckit.model.RowKey;
import io.cdckit.model.TableDefinition;
import io.cdckit.testkit.LocalJob;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Copies that begin again, after a restore or a start that came to nothing. */
class ReplicaRestartsITCase {
    private static final DataChangeInfo FINISHED = DataChangeInfo.mark(new Mark.SnapshotFinished());
    private static final String[] TABLES = {
        "CREATE TABLE a (id INT PRIMARY KEY)",
        "CREATE TABLE b LIKE a",
        "CREATE TABLE c LIKE a",
        "INSERT INTO a VALUES (1)",
        "INSERT INTO b VALUES (2)",
        "INSERT INTO c VALUES (3)"
    };

    @ParameterizedTest
    @EnumSource
    void aSwapIsNotMadeAgainForATableThatWasCopiedSince(Target kind) throws Exception {
        try (Feed feed = new Feed(kind)) {
            try (Driven<DataChangeInfo> sink = Driven.start(feed.replica().build())) {
                sink.write(feed.run(TABLES))
                        .write(feed.run("RENAME TABLE a TO spare, b TO a, spare TO b"))
                        .write(feed.snapshot("a"));
            }
            try (Driven<DataChangeInfo> sink = Driven.restore(feed.replica().build())) {
                sink.write(feed.log)
                        .write(feed.snapshot("a"))
                        .write(feed.run("INSERT INTO a VALUES (4)"));
            }
            feed.assertEqual();
            assertThat(feed.targetTables()).containsExactly("a", "b", "c");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aReplayedStaleRowLeavesAKeyThatHasComeBack(Target kind) throws Exception {
        try (Feed feed = new Feed(kind)) {
            List<DataChangeInfo> changes = new ArrayList<>(feed.run(TABLES));
            Position last = changes.get(changes.size() - 1).position();
            TableDefinition table = feed.definition("a");
            changes.add(
                    DataChangeInfo.mark(new Mark.StaleRow(table, RowKey.of(table.id(), 1)))
                            .at(last, null, Instant.now()));
            feed.run("DELETE FROM a");
            try (Driven<DataChangeInfo> sink = Driven.start(feed.replica().build())) {
                sink.write(changes);
                feed.assertEqual();
                List<DataChangeInfo> back = feed.run("INSERT INTO a VALUES (1)");
                sink.write(back);
                changes.addAll(back);
            }
            try (Driven<DataChangeInfo> sink = Driven.restore(feed.replica().build())) {
                sink.write(changes);
            }
            feed.assertEqual();
        }
    }

    @Test
    void aWriterInATaskOfItsOwnResumesButNotOnAnotherTarget(@TempDir Path directory)
            throws Exception {
        try (Feed feed = new Feed(Target.MYSQL)) {
            feed.run("CREATE TABLE t (v INT)");
            TableDefinition table = feed.definition("t");
            String savepoint;
            try (LocalJob job = count(LocalJob.environment(1), table, feed.replica())) {
                job.await(
                        "rows",
                        () ->
                                feed.targetTables().contains("t")
                                        && feed.target.number("SELECT COUNT(*) FROM t") > 20);
                savepoint = job.stopWithSavepoint(directory);
            }
            long rows = feed.target.number("SELECT COUNT(*) FROM t");
            try (LocalJob job = count(LocalJob.environment(1, savepoint), table, feed.replica())) {
                job.await("more rows", () -> feed.target.number("SELECT COUNT(*) FROM t") > rows);
            }
            assertThat(feed.lines("SELECT MIN(v), COUNT(*) - MAX(v) FROM t"))
                    .containsExactly("0 1");

            try (LocalJob job =
                    count(LocalJob.environment(1, savepoint), table, feed.replica().name("new"))) {
                assertThat(job.awaitFailure())
                        .hasStackTraceContaining("no positions of a sink named 'new'");
            }
        }
    }

    private static LocalJob count(
            StreamExecutionEnvironment env, TableDefinition table, ReplicaSinkBuilder replica)
            throws Exception {
        env.disableOperatorChaining();
        env.fromSource(
                        new DataGeneratorSource<>(
                                n ->
                                        DataChangeInfo.insert(RowImage.of(table, n.intValue()))
                                                .at(
                                                        new Position(
                                                                1, "binlog.000001", n, 0, null),
                                                        null,
                                                        Instant.EPOCH),
                                Long.MAX_VALUE,
                                RateLimiterStrategy.perSecond(20),
                                DataChangeInfo.typeInfo()),
                        WatermarkStrategy.noWatermarks(),
                        "numbers")
                .sinkTo(replica.build());
        return LocalJob.start(env);
    }

    @Test
    void aRelayedMarkOfAnOlderCopyIsSkipped() throws Exception {
        try (Feed feed = new Feed(Target.MYSQL)) {
            feed.run(TABLES);
            TableDefinition table = feed.definition("a");
            List<DataChangeInfo> relayed = new ArrayList<>();
            for (int copy = 1; copy <= 2; copy++) {
                for (DataChangeInfo change :
                        List.of(
                                DataChangeInfo.mark(new Mark.CopyTable(table, "copy " + copy)),
                                DataChangeInfo.insert(RowImage.of(table, copy)))) {
                    relayed.add(
                            change.at(
                                    new Position(1, "topic.000001", relayed.size(), 0, null),
                                    null,
                                    Instant.EPOCH));
                }
            }
            for (int run = 0; run < 2; run++) {
                try (Driven<DataChangeInfo> sink = Driven.restore(feed.replica().build())) {
                    sink.write(relayed);
                }
                assertThat(feed.lines("SELECT id FROM a")).containsExactly("2");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aStartWithNoCheckpointLeavesNoTableBehind(Target kind) throws Exception {
        try (Feed feed = new Feed(kind);
                Driven<DataChangeInfo> neighbour = Driven.start(feed.replica().build())) {
            feed.run(TABLES);
            feed.run("CREATE TABLE other LIKE a");
            neighbour.write(feed.snapshot("other"));
            try (Driven<DataChangeInfo> sink = Driven.start(feed.replica().build())) {
                sink.write(feed.snapshot("a", "b", "c"));
            }
            feed.run("DROP TABLE b, c");

            try (Driven<DataChangeInfo> sink = Driven.start(feed.replica().build())) {
                sink.write(feed.snapshot("a")).write(feed.run("RENAME TABLE a TO b"));
            }
            try (Driven<DataChangeInfo> sink = Driven.restore(feed.replica().build())) {
                sink.write(FINISHED);
            }
            assertThat(feed.targetTables()).containsExactly("b", "other");
            feed.assertEqual();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aCheckpointedCopyOutlivesAStartThatNoLongerReadsIt(Target kind) throws Exception {
        try (Feed feed = new Feed(kind)) {
            feed.run(TABLES);
            try (Driven<DataChangeInfo> sink = Driven.start(feed.replica().build())) {
                sink.write(feed.snapshot("a", "b", "c")).write(FINISHED);
            }
            feed.run("DROP TABLE b");
            try (Driven<DataChangeInfo> sink =
                    Driven.start(feed.replica().existingRows(ExistingRows.CLEAR).build())) {
                sink.write(feed.snapshot("a"))
                        .write(FINISHED)
                        .write(feed.run("RENAME TABLE a TO b"));
            }
            feed.assertEqual();
        }
    }
}
