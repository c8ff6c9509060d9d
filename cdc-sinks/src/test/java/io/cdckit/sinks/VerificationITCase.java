package io.cdckit.sinks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.testkit.TestDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class VerificationITCase {
    private static final String NUMBERS =
            "WITH RECURSIVE s (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 300) ";

    private static Verification verification(Feed feed) {
        return feed.replica().verification(feed.source.database(), feed.source.name() + ".*");
    }

    @ParameterizedTest
    @EnumSource
    void listsTheKeysAndColumnsThatDiffer(Target kind) throws Exception {
        try (Feed feed = new Feed(kind);
                Driven<DataChangeInfo> sink = Driven.start(feed.replica().build())) {
            sink.write(
                    feed.run(
                            "CREATE TABLE t (id INT PRIMARY KEY, f FLOAT, doc JSON, at TIMESTAMP(3) NULL)",
                            "CREATE TABLE words (kind ENUM('z','a'), word VARCHAR(9), v INT, PRIMARY KEY (kind, word))",
                            "CREATE TABLE keyless (v INT, w VARCHAR(9))",
                            "CREATE TABLE narrow (id INT PRIMARY KEY, v INT)",
                            "CREATE TABLE lost (id INT)",
                            "INSERT INTO t "
                                    + NUMBERS
                                    + "SELECT n, 16777215, JSON_OBJECT('long', 1e100, 'b', n), '2025-01-01 00:00:00.12' FROM s",
                            "INSERT INTO words "
                                    + NUMBERS
                                    + "SELECT 1 + n % 2, CONCAT(ELT(1 + n % 5, 'a', 'B', 'é', '_', 'z'), n), n FROM s",
                            "INSERT INTO keyless VALUES (1, 'a'), (1, 'a'), (NULL, 'b')"));
            assertThat(verification(feed).run(difference -> {}))
                    .isEqualTo(new Verification.Result(5, 603, 0, 0, List.of()));

            feed.target.execute(
                    "UPDATE t SET f = 16777214, at = NULL WHERE id = 250",
                    "DELETE FROM t WHERE id = 17",
                    "INSERT INTO t (id) VALUES (0)",
                    "UPDATE words SET word = 'A290' WHERE v = 290",
                    "UPDATE keyless SET w = 'B' WHERE w = 'b'",
                    "INSERT INTO keyless VALUES (1, 'a')",
                    "ALTER TABLE narrow DROP COLUMN v",
                    "DROP TABLE lost");
            assertThat(feed.differences(feed.replica()))
                    .map(
                            difference ->
                                    difference.table().table()
                                            + " "
                                            + difference.kind()
                                            + " "
                                            + difference.key()
                                            + " "
                                            + difference.columns())
                    .containsExactlyInAnyOrder(
                            "t DIFFERENT_VALUES {\"id\":250} [f, at]",
                            "t MISSING_ROW {\"id\":17} []",
                            "t EXTRA_ROW {\"id\":0} []",
                            "words MISSING_ROW {\"kind\":\"z\",\"word\":\"a290\"} []",
                            "words EXTRA_ROW {\"kind\":\"z\",\"word\":\"A290\"} []",
                            "keyless MISSING_ROW {\"v\":null,\"w\":\"b\"} []",
                            "keyless EXTRA_ROW {\"v\":null,\"w\":\"B\"} []",
                            "keyless EXTRA_ROW {\"v\":1,\"w\":\"a\"} []",
                            "narrow MISSING_COLUMNS null [v]",
                            "lost MISSING_TABLE null []");
            assertThat(
                            verification(feed)
                                    .patience(Duration.ZERO)
                                    .limit(2)
                                    .run(difference -> {})
                                    .cutShort())
                    .hasSize(2);
        }
    }

    @Test
    void findsTheLeastDifferenceInAnyRangeOfALargeTable() throws Exception {
        try (Feed feed = new Feed(Target.MYSQL)) {
            for (TestDatabase side : List.of(feed.source, feed.target)) {
                side.execute(
                        "CREATE TABLE t (a INT, b VARCHAR(9), x INT, y INT, s VARCHAR(9), f FLOAT, PRIMARY KEY (a, b))",
                        "INSERT INTO t "
                                + NUMBERS
                                + "SELECT p.n, q.n, q.n, NULL, 'a', 16777215 FROM s p, s q");
            }
            assertThat(verification(feed).run(difference -> {}))
                    .isEqualTo(new Verification.Result(1, 90_000, 0, 0, List.of()));

            feed.target.execute(
                    "UPDATE t SET x = 3 - x WHERE a = 1 AND x < 3",
                    "UPDATE t SET y = x, x = NULL WHERE a = 100 AND b = '1'",
                    "UPDATE t SET s = 'A' WHERE a = 150 AND b = '1'",
                    "UPDATE t SET f = 16777214 WHERE a = 250 AND b = '1'",
                    "INSERT INTO t (a, b) VALUES (999, '1')");
            assertThat(feed.differences(feed.replica()))
                    .map(difference -> difference.key() + difference.columns())
                    .containsExactly(
                            "{\"a\":1,\"b\":\"1\"}[x]",
                            "{\"a\":1,\"b\":\"2\"}[x]",
                            "{\"a\":100,\"b\":\"1\"}[x, y]",
                            "{\"a\":150,\"b\":\"1\"}[s]",
                            "{\"a\":250,\"b\":\"1\"}[f]",
                            "{\"a\":999,\"b\":\"1\"}[]");
        }
    }

    @Test
    void aTargetThatOnlyLagsIsEqual() throws Exception {
        try (Feed feed = new Feed(Target.MYSQL);
                Driven<DataChangeInfo> sink = Driven.start(feed.replica().build())) {
            sink.write(
                    feed.run(
                            "CREATE TABLE t (id INT PRIMARY KEY, v INT)",
                            "CREATE TABLE k (v INT)",
                            "INSERT INTO t VALUES (1, 1), (2, 2)"));
            List<DataChangeInfo> late =
                    feed.run(
                            "UPDATE t SET v = 3 WHERE id = 1",
                            "DELETE FROM t WHERE id = 2",
                            "INSERT INTO k VALUES (1)",
                            "CREATE TABLE u (v INT)");
            assertThat(feed.differences(feed.replica())).hasSize(4);

            List<Difference> found = new ArrayList<>();
            FutureTask<Verification.Result> result =
                    new FutureTask<>(
                            () ->
                                    verification(feed)
                                            .patience(Duration.ofSeconds(60))
                                            .run(found::add));
            Thread verifier = new Thread(result);
            verifier.start();
            while (verifier.isAlive()
                    && Arrays.stream(verifier.getStackTrace())
                            .noneMatch(frame -> frame.getMethodName().equals("settle"))) {
                Thread.sleep(10);
            }
            sink.write(late);
            assertThat(result.get(50, TimeUnit.SECONDS).equal()).isTrue();
            assertThat(found).isEmpty();
        }
    }

    @Test
    void aPatternThatMatchesNothingIsAnError() {
        try (Feed feed = new Feed(Target.MYSQL)) {
            assertThatThrownBy(() -> verification(feed).run(difference -> {}))
                    .isInstanceOf(SinkException.class)
                    .hasMessageContaining("nothing to compare");
        }
    }
}
