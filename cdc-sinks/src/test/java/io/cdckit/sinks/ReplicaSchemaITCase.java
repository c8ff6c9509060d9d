package io.cdckit.sinks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cdckit.model.DataChangeInfo;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ReplicaSchemaITCase {
    private static final String[] START = {
        "CREATE TABLE t (id INT PRIMARY KEY, a INT NOT NULL, b INT, price DECIMAL(6,3), label VARCHAR(9), UNIQUE KEY (a))",
        "INSERT INTO t VALUES (1, 10, 100, 1.255, 'x '), (2, 20, NULL, 2.5, 'longer')"
    };

    private static final String[] CHANGES = {
        "ALTER TABLE t ADD tier VARCHAR(20) NOT NULL DEFAULT 'it''s; \\\\ 🙂' AFTER id, ADD n INT NOT NULL, ADD e ENUM('p','q') NOT NULL",
        "ALTER TABLE t ADD d DATE DEFAULT 20200131, ADD at TIMESTAMP(3) NULL DEFAULT '2020-01-01 08:00:00.5', ADD bits BIT(5) DEFAULT b'101', ADD span TIME DEFAULT '-10:00:00'",
        "ALTER TABLE t RENAME COLUMN a TO b, RENAME COLUMN b TO a",
        "ALTER TABLE t DROP n, ADD n INT DEFAULT 4 FIRST",
        "ALTER TABLE t MODIFY price DECIMAL(8,1), CHANGE label title CHAR(7), MODIFY b BIGINT UNSIGNED NOT NULL AFTER n",
        "ALTER TABLE t MODIFY e ENUM('r','q','p') NOT NULL, ADD INDEX two (title, e), DROP INDEX a",
        "ALTER TABLE t DROP PRIMARY KEY, ADD PRIMARY KEY (id, b)",
        "ALTER TABLE t DROP d, RENAME TO u",
        "RENAME TABLE u TO t",
        "TRUNCATE t"
    };

    @ParameterizedTest
    @EnumSource
    void followsEachChangeAndSkipsItsReplay(Target kind) throws Exception {
        try (Feed feed = new Feed(kind)) {
            try (Driven<DataChangeInfo> sink = Driven.start(feed.replica().build())) {
                sink.write(feed.run(START));
                for (String change : CHANGES) {
                    sink.write(feed.run(change));
                    feed.assertEqual();
                }
                sink.write(
                        feed.run(
                                "INSERT INTO t (id, b, e) VALUES (3, 18000000000000000000, 'r')",
                                "CREATE TABLE gone (id INT)",
                                "DROP TABLE gone"));
            }
            try (Driven<DataChangeInfo> sink = Driven.restore(feed.replica().build())) {
                sink.write(feed.log);
                assertThat(sink.count("replaysSkipped")).isEqualTo(feed.log.size());
            }
            feed.assertEqual();
            assertThat(feed.targetTables()).containsExactly("t");
        }
    }

    /** The DDL reaches the target, and the job dies before it can store the position. */
    @ParameterizedTest
    @EnumSource
    void settlesACrashJustAfterEachChange(Target kind) throws Exception {
        try (Feed feed = new Feed(kind);
                FaultyLink link = new FaultyLink(feed.target)) {
            try (Driven<DataChangeInfo> sink = Driven.start(feed.replica().build())) {
                sink.write(feed.run(START));
            }
            for (String change : CHANGES) {
                List<DataChangeInfo> changes = feed.run(change);
                link.cutAfter(
                        Stream.of("TRUNCATE", "RENAME T", "DROP INDEX")
                                .filter(change::contains)
                                .findFirst()
                                .orElse("ALTER TABLE"));
                try (Driven<DataChangeInfo> sink =
                        Driven.restore(feed.replica(link.url()).retryFor(Duration.ZERO).build())) {
                    assertThatThrownBy(() -> sink.write(changes)).hasMessageContaining("Gave up");
                }
                try (Driven<DataChangeInfo> sink = Driven.restore(feed.replica().build())) {
                    sink.write(changes);
                }
                feed.assertEqual();
            }
        }
    }

    @Test
    void followsPartitionsAndComputedColumnsOnMySql() throws Exception {
        try (Feed feed = new Feed(Target.MYSQL);
                Driven<DataChangeInfo> sink = Driven.start(feed.replica().build())) {
            sink.write(
                    feed.run(
                            "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9) CHARSET latin1) PARTITION BY RANGE (id) (PARTITION a VALUES LESS THAN (10), PARTITION b VALUES LESS THAN (20))",
                            "INSERT INTO t VALUES (1, 'é'), (11, '12x')",
                            "ALTER TABLE t ADD PARTITION (PARTITION c VALUES LESS THAN (30))",
                            "INSERT INTO t VALUES (21, '7')",
                            "ALTER TABLE t CONVERT TO CHARACTER SET utf8mb4",
                            "ALTER TABLE t DROP PARTITION a",
                            "ALTER TABLE t ADD twice INT AS (id * 2), ADD doc JSON DEFAULT (JSON_ARRAY()), MODIFY v INT",
                            "ALTER TABLE t REMOVE PARTITIONING",
                            "INSERT INTO t (id) VALUES (99)"));
            feed.assertEqual();
        }
    }

    @Test
    void keepsWhatMySqlWouldComputeOrDeclareDifferently() throws Exception {
        try (Feed feed = new Feed(Target.MYSQL);
                Driven<DataChangeInfo> sink = Driven.start(feed.replica().build())) {
            sink.write(
                    feed.run(
                            "CREATE TABLE t (id INT PRIMARY KEY, at TIMESTAMP NULL, day DATE AS (DATE(at)) STORED, next DATE AS (day + INTERVAL 1 DAY) STORED, twice INT AS (id * 2) STORED, e ENUM('a', '?', '?', 'A', 'z'))",
                            "INSERT INTO t (id, at, e) VALUES (1, '2025-01-01 01:00:00', 'z')",
                            "ALTER TABLE t MODIFY e ENUM('a', '?', '?', 'A', 'z', 'Z')"));
            feed.assertEqual();
            assertThat(feed.lines("SELECT day, CAST(e AS UNSIGNED) FROM t"))
                    .containsExactly("2025-01-01 5");
            assertThat(
                            feed.lines(
                                    "SELECT column_name FROM information_schema.columns WHERE table_schema = DATABASE() AND extra LIKE 'STORED%'"))
                    .containsExactly("twice");
            assertThatThrownBy(
                            () ->
                                    sink.write(
                                            feed.run(
                                                    "ALTER TABLE t ADD hour INT AS (HOUR(at)) STORED")))
                    .hasMessageContaining("binlog does not have");
        }
    }

    @ParameterizedTest
    @EnumSource
    void followsAnOnlineSchemaChangeWhoseShadowIsNotCaptured(Target kind) throws Exception {
        try (Feed feed = new Feed(kind);
                Driven<DataChangeInfo> sink = Driven.start(feed.replica().build())) {
            sink.write(feed.run(START));
            for (String shadow : List.of("_t_gho", "_t_new")) {
                sink.write(
                        feed.run(
                                "CREATE TABLE " + shadow + " LIKE t",
                                "ALTER TABLE "
                                        + shadow
                                        + " ADD by"
                                        + shadow
                                        + " INT NOT NULL DEFAULT 5 AFTER id",
                                "INSERT INTO "
                                        + shadow
                                        + " (id, a, b, price, label) SELECT id, a, b, price, label FROM t",
                                "RENAME TABLE t TO _t_old, " + shadow + " TO t",
                                "DROP TABLE _t_old",
                                "UPDATE t SET b = a WHERE id = 2"));
                feed.assertEqual();
            }
            assertThat(feed.targetTables()).containsExactly("t");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "MYSQL    | ALTER TABLE t ADD at DATETIME(6) DEFAULT NOW(6)       | binlog does not have",
                "MYSQL    | ALTER TABLE t ADD n INT AUTO_INCREMENT UNIQUE         | binlog does not have",
                "MYSQL    | RENAME TABLE t TO _old, _other TO t                   | took its name",
                "MYSQL    | RENAME TABLE t TO taken                               | not part of the copy",
                "POSTGRES | ALTER TABLE t ADD twice INT AS (id * 2)               | binlog does not have",
                "POSTGRES | ALTER TABLE t ADD d DATE NOT NULL                     | cannot store",
                "POSTGRES | ALTER TABLE t MODIFY label VARCHAR(3)                 | make them fit",
                "POSTGRES | ALTER TABLE t MODIFY label INT                        | MySQL's rules"
            })
    void stopsWhereItCannotFollow(Target kind, String change, String reason) throws Exception {
        try (Feed feed = new Feed(kind);
                Driven<DataChangeInfo> sink = Driven.start(feed.replica().build())) {
            feed.target.execute("CREATE TABLE taken (mine INT)");
            sink.write(feed.run(START)).write(feed.run("CREATE TABLE _other LIKE t"));
            List<String> before = feed.lines("SELECT * FROM t ORDER BY id");
            assertThatThrownBy(() -> sink.write(feed.run(change)))
                    .isInstanceOf(SinkException.class)
                    .hasMessageContainingAll("cannot be followed", reason);
            assertThat(feed.lines("SELECT * FROM t ORDER BY id")).isEqualTo(before);
            assertThat(feed.lines("SELECT mine FROM taken")).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void additiveOnlyGains(Target kind) throws Exception {
        try (Feed feed = new Feed(kind);
                Driven<DataChangeInfo> sink =
                        Driven.start(
                                feed.replica().schemaChanges(SchemaChanges.ADDITIVE).build())) {
            sink.write(feed.run(START))
                    .write(
                            feed.run(
                                    "ALTER TABLE t DROP a, RENAME COLUMN b TO c, MODIFY label VARCHAR(30), ADD tier INT NOT NULL DEFAULT 7",
                                    "INSERT INTO t VALUES (3, 300, 3, 'a much longer label', 8)",
                                    "DROP TABLE t"));
            assertThat(feed.lines("SELECT id, a, b, c, tier, label FROM t ORDER BY id"))
                    .containsExactly(
                            "1 10 100 100 7 x ",
                            "2 20 null null 7 longer",
                            "3 null null 300 8 a much longer label");
        }
    }

    @ParameterizedTest
    @EnumSource
    void ignoreLeavesTheShapeAlone(Target kind) throws Exception {
        try (Feed feed = new Feed(kind);
                Driven<DataChangeInfo> sink =
                        Driven.start(feed.replica().schemaChanges(SchemaChanges.IGNORE).build())) {
            sink.write(feed.run(START))
                    .write(
                            feed.run(
                                    "ALTER TABLE t DROP a, ADD tier INT",
                                    "INSERT INTO t VALUES (3, 300, 3, 'c', 8)"));
            assertThat(feed.lines("SELECT * FROM t WHERE id = 3"))
                    .containsExactly("3 null 300 3.000 c");
            assertThat(feed.differences(feed.replica().schemaChanges(SchemaChanges.IGNORE)))
                    .isEmpty();
        }
    }

    @Test
    void failStopsAtColumnsButNotAtIndexesAndCanBeResumed() throws Exception {
        try (Feed feed = new Feed(Target.MYSQL)) {
            try (Driven<DataChangeInfo> sink =
                    Driven.start(feed.replica().schemaChanges(SchemaChanges.FAIL).build())) {
                sink.write(feed.run(START)).write(feed.run("CREATE INDEX by_b ON t (b)"));
                assertThatThrownBy(() -> sink.write(feed.run("ALTER TABLE t DROP b")))
                        .isInstanceOf(SinkException.class)
                        .hasMessageContaining("fail on schema changes");
            }
            try (Driven<DataChangeInfo> sink = Driven.restore(feed.replica().build())) {
                sink.write(feed.log);
            }
            feed.assertEqual();
        }
    }
}
