package io.cdckit.sinks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.sinks.Driven.Checkpoint;
import java.util.List;
import org.apache.flink.api.connector.sink2.Sink;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Which states a replica resumes from, once a table's copy has been started over or moved. */
class StaleStateITCase {
    private Feed feed;

    private Sink<DataChangeInfo> job(Target kind) {
        feed = new Feed(kind);
        feed.run(
                "CREATE TABLE a (id INT PRIMARY KEY)",
                "CREATE TABLE b LIKE a",
                "INSERT INTO a VALUES (1), (2)",
                "INSERT INTO b VALUES (3), (4)");
        return feed.replica().build();
    }

    @AfterEach
    void drop() {
        feed.close();
    }

    /** A new copy that ends before its last row. */
    private List<DataChangeInfo> half(String table) {
        return feed.snapshot(table).subList(0, 3);
    }

    private void assertRefused(Driven<DataChangeInfo> resumed, String table) throws Exception {
        try (resumed) {
            assertThatThrownBy(() -> resumed.write(List.of()))
                    .isInstanceOf(SinkException.class)
                    .hasMessageContainingAll(
                            feed.source.name() + "." + table,
                            "was started over",
                            "newest checkpoint");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSavepointThatTheJobFellBehindIsRefusedAndItsLaterCheckpointIsNot(Target kind)
            throws Exception {
        Sink<DataChangeInfo> job = job(kind);
        Checkpoint first;
        Checkpoint savepoint;
        Checkpoint last;
        try (Driven<DataChangeInfo> sink = Driven.start(job)) {
            first = sink.write(feed.snapshot("a")).checkpoint(1);
            savepoint = sink.write(feed.snapshot("b")).checkpoint(2);
        }
        try (Driven<DataChangeInfo> sink = Driven.restore(job, first)) {
            last = sink.checkpoint(3);
        }
        try (Driven<DataChangeInfo> sink = Driven.restore(feed.replica().build(), savepoint)) {
            sink.write(List.of()); // nothing has been started over yet
            feed.assertEqual();
        }
        try (Driven<DataChangeInfo> sink = Driven.restore(job, last)) {
            sink.write(half("b"));
        }
        assertThat(feed.lines("SELECT id FROM b")).containsExactly("3");

        assertRefused(Driven.restore(feed.replica().build(), savepoint), "b");
        try (Driven<DataChangeInfo> sink = Driven.restore(feed.replica().build(), last)) {
            last = sink.checkpoint(4);
        }
        try (Driven<DataChangeInfo> sink = Driven.restore(feed.replica().build(), last)) {
            sink.write(feed.snapshot("b"));
        }
        feed.assertEqual();
    }

    @ParameterizedTest
    @EnumSource
    void aFreshStartOutdatesASavepointOnlyIfItClearsRows(Target kind) throws Exception {
        Checkpoint savepoint;
        try (Driven<DataChangeInfo> sink = Driven.start(job(kind))) {
            savepoint = sink.write(feed.snapshot("a", "b")).checkpoint(2);
        }
        try (Driven<DataChangeInfo> sink = Driven.start(feed.replica().build())) {
            assertThatThrownBy(() -> sink.write(half("a")))
                    .hasMessageContaining("already has rows");
        }
        try (Driven<DataChangeInfo> sink = Driven.restore(feed.replica().build(), savepoint)) {
            savepoint = sink.checkpoint(3);
        }
        try (Driven<DataChangeInfo> sink =
                Driven.start(feed.replica().existingRows(ExistingRows.CLEAR).build())) {
            sink.write(half("a"));
        }
        assertRefused(Driven.restore(feed.replica().build(), savepoint), "a");
    }

    @Test
    void aCopyThatFollowsFromTheStateOrBelongsToAnotherJobIsNoObstacle() throws Exception {
        Checkpoint savepoint;
        try (Driven<DataChangeInfo> sink = Driven.start(job(Target.MYSQL));
                Driven<DataChangeInfo> namesake = Driven.start(feed.replica().build())) {
            savepoint = sink.write(feed.snapshot("a")).checkpoint(1);
            sink.write(half("a"));
            namesake.write(half("b")).write(feed.snapshot("b"));
        }
        try (Driven<DataChangeInfo> sink = Driven.restore(feed.replica().build(), savepoint)) {
            sink.write(feed.snapshot("a"));
        }
        feed.assertEqual();
    }

    @Test
    void eachWriterAnswersForTheCopiesThatItsSubtaskStartsOver() throws Exception {
        Sink<DataChangeInfo> job = job(Target.MYSQL);
        Checkpoint ofFirst;
        Checkpoint ofSecond;
        try (Driven<DataChangeInfo> first = Driven.ofTwo(job, 0, null);
                Driven<DataChangeInfo> second = Driven.ofTwo(job, 1, null)) {
            ofFirst = first.write(feed.snapshot("a", "b")).checkpoint(1);
            ofSecond = second.write(feed.snapshot("b")).checkpoint(1);
        }
        try (Driven<DataChangeInfo> first = Driven.ofTwo(job, 0, ofFirst);
                Driven<DataChangeInfo> second = Driven.ofTwo(job, 1, ofSecond)) {
            first.write(List.of());
            second.write(List.of());
        }
        feed.assertEqual();

        try (Driven<DataChangeInfo> second = Driven.ofTwo(job, 1, null)) {
            second.write(half("a"));
        }
        assertRefused(Driven.ofTwo(job, 1, ofSecond), "a");
    }

    @Test
    void aTableThatANewRouteSendsElsewhereIsRefused() throws Exception {
        Checkpoint savepoint;
        try (Driven<DataChangeInfo> sink = Driven.start(job(Target.MYSQL))) {
            savepoint = sink.write(feed.snapshot("a")).checkpoint(1);
        }
        Sink<DataChangeInfo> routed =
                feed.replica().route(feed.source.name() + ".*", "ods_*").build();
        try (Driven<DataChangeInfo> sink = Driven.restore(routed, savepoint)) {
            sink.write(feed.snapshot("b"));
            assertThatThrownBy(() -> sink.write(feed.run("INSERT INTO a VALUES (5)")))
                    .isInstanceOf(SinkException.class)
                    .hasMessageContainingAll("ods_a", "would lack all earlier rows");
        }
        assertThat(feed.targetTables()).containsExactly("a", "ods_b");
    }
}
