package io.cdckit.sinks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.model.RowImage;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DeadLettersITCase {

    private static void refuseNegatives(Feed feed, String table) {
        feed.target.execute(
                "ALTER TABLE %1$s ADD CONSTRAINT positive_%1$s CHECK (v >= 0)".formatted(table));
    }

    private static void allowNegatives(Feed feed, String table, String created) {
        feed.target.execute("ALTER TABLE %s DROP CONSTRAINT positive_%s".formatted(table, created));
    }

    @ParameterizedTest
    @EnumSource
    void lettersKeepUpWithTheirTableUntilTheyAreReplayed(Target kind) throws Exception {
        try (Feed feed = new Feed(kind)) {
            try (Driven<DataChangeInfo> sink = Driven.start(feed.replica().build())) {
                sink.write(
                        feed.run(
                                "CREATE TABLE parent (id INT PRIMARY KEY)",
                                "CREATE TABLE t (id INT PRIMARY KEY, v INT, a INT, b INT, up INT, FOREIGN KEY (up) REFERENCES parent (id) ON DELETE CASCADE ON UPDATE CASCADE)",
                                "CREATE TABLE keyless (v INT)",
                                "CREATE TABLE emptied (v INT PRIMARY KEY)",
                                "INSERT INTO parent VALUES (1), (2)"));
                List.of("t", "keyless", "emptied").forEach(table -> refuseNegatives(feed, table));
                sink.write(
                        feed.run(
                                "INSERT INTO t VALUES (1, -1, 10, 20, 1), (2, -2, 0, 0, NULL), (3, -3, 0, 0, NULL), (4, -4, 0, 0, 2), (5, 5, 0, 0, NULL)",
                                "INSERT INTO keyless VALUES (-1), (-1), (-1), (1)",
                                "INSERT INTO emptied VALUES (-1)"));
                assertThat(feed.letters().list()).hasSize(8);
                sink.write(
                        feed.run(
                                "UPDATE t SET v = 2 WHERE id = 2",
                                "DELETE FROM t WHERE id = 3",
                                "UPDATE t SET id = 6, v = -6 WHERE id = 5",
                                "DELETE FROM parent WHERE id = 2",
                                "UPDATE parent SET id = 11",
                                "DELETE FROM keyless WHERE v = -1 LIMIT 1",
                                "TRUNCATE emptied",
                                "ALTER TABLE t RENAME COLUMN a TO b, RENAME COLUMN b TO a, ADD c INT DEFAULT 7",
                                "RENAME TABLE t TO u"));
            }
            try (Driven<DataChangeInfo> sink = Driven.restore(feed.replica().build())) {
                sink.write(feed.log);
            }
            assertThat(feed.letters().list()).hasSize(4);
            assertThat(feed.letters().list())
                    .filteredOn(
                            letter ->
                                    ((DeadLetter.Row) letter.write()).change().operation()
                                            == Operation.UPDATE)
                    .singleElement()
                    .extracting(DeadLetter::toJson)
                    .asString()
                    .contains(
                            "\"table\":\"u\"",
                            "\"before\":{\"id\":5,",
                            "\"after\":{\"id\":6,\"v\":-6,",
                            "\"position\":\"binlog.000001:");
            assertThat(feed.letters().replay()).isEqualTo(new DeadLetters.Replayed(0, 4, 0));

            allowNegatives(feed, "u", "t");
            allowNegatives(feed, "keyless", "keyless");
            assertThat(feed.letters().replay()).isEqualTo(new DeadLetters.Replayed(4, 0, 0));
            feed.assertEqual();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aReplayBesideARunningJobNeverOverwritesNewerData(Target kind) throws Exception {
        try (Feed feed = new Feed(kind);
                Driven<DataChangeInfo> sink =
                        Driven.start(
                                feed.replica().batchSize(20).maxDeadLettersInARow(1_000).build())) {
            sink.write(feed.run("CREATE TABLE t (id INT PRIMARY KEY, v INT)"));
            refuseNegatives(feed, "t");
            sink.write(IntStream.range(0, 300).mapToObj(i -> put(feed, i, -1)).toList());
            allowNegatives(feed, "t", "t");

            CompletableFuture<Void> newer =
                    sink.writeLater(
                            IntStream.range(0, 300)
                                    .mapToObj(i -> put(feed, i * 7 % 300, 1))
                                    .toList());
            assertThat(feed.letters().replay().rejected()).isZero();
            newer.get(60, TimeUnit.SECONDS);
            assertThat(feed.lines("SELECT v, COUNT(*) FROM t GROUP BY v")).containsExactly("1 300");
            assertThat(feed.letters().list()).isEmpty();
        }
    }

    private static DataChangeInfo put(Feed feed, int id, int value) {
        return DataChangeInfo.insert(RowImage.of(feed.definition("t"), id, value));
    }

    @ParameterizedTest
    @EnumSource
    void aStatementIsReplayedOnlyIfThatIsSafe(Target kind) throws Exception {
        try (Feed feed = new Feed(kind)) {
            feed.target.execute("CREATE TABLE t (v INT)", "INSERT INTO t VALUES (1)");
            refuseNegatives(feed, "t");
            for (String sql : List.of("INSERT INTO t VALUES (?)", "UPDATE t SET v = ?")) {
                try (Driven<Integer> sink =
                        Driven.start(
                                JdbcSinks.<Integer>statement(
                                                feed.target.database(),
                                                sql,
                                                (statement, v) -> statement.setInt(1, v))
                                        .controlDatabase(feed.control())
                                        .build())) {
                    sink.write(-sql.length());
                }
            }
            allowNegatives(feed, "t", "t");
            assertThat(feed.letters().job("another").replay())
                    .isEqualTo(new DeadLetters.Replayed(0, 0, 0));
            assertThat(feed.letters().replay()).isEqualTo(new DeadLetters.Replayed(1, 0, 1));
            assertThat(feed.lines("SELECT v FROM t ORDER BY v")).containsExactly("-24", "1");
        }
    }

    @Test
    void refusesWhatANewerVersionStored() throws Exception {
        try (Feed feed = new Feed(Target.MYSQL)) {
            try (Driven<DataChangeInfo> sink = Driven.start(feed.replica().build())) {
                sink.write(feed.run("CREATE TABLE t (v INT)"));
                refuseNegatives(feed, "t");
                sink.write(feed.run("INSERT INTO t VALUES (-1)"));
            }
            feed.target.execute(
                    "UPDATE dead_letters SET format = 2", "UPDATE replica_tables SET format = 3");
            assertThatThrownBy(() -> feed.letters().list())
                    .isInstanceOf(SinkException.class)
                    .hasMessageContaining("format 2");
            try (Driven<DataChangeInfo> sink = Driven.restore(feed.replica().build())) {
                assertThatThrownBy(() -> sink.write(feed.log))
                        .isInstanceOf(SinkException.class)
                        .hasMessageContaining("format 3");
            }
        }
    }
}
