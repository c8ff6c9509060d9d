package io.cdckit.sinks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Mark;
import io.cdckit.model.Position;
import io.cdckit.model.RowImage;
import io.cdckit.model.RowKey;
import io.cdckit.model.TableDefinition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ReplicaRowsITCase {
    private static final Queue<String> REPORTED = new ConcurrentLinkedQueue<>();

    /**
     * Random batches and restores, into tables that the sink makes and into ones with constraints.
     */
    @ParameterizedTest
    @CsvSource({"MYSQL,false,1", "MYSQL,true,2", "POSTGRES,false,3", "POSTGRES,true,4"})
    void randomChangesEndEqual(Target kind, boolean existing, long seed) throws Exception {
        Random random = new Random(seed);
        try (Feed feed = new Feed(kind)) {
            String[] tables = {
                "CREATE TABLE seats (id INT PRIMARY KEY, holder INT UNIQUE, note VARCHAR(9))",
                "CREATE TABLE names (name VARCHAR(9), n INT, v INT, PRIMARY KEY (name, n))",
                "CREATE TABLE visits (page INT, who VARCHAR(9))"
            };
            if (existing) {
                feed.target.execute(tables);
            }
            feed.run(tables);
            for (int i = 0; i < 150; i++) {
                try {
                    feed.run(statement(random));
                } catch (IllegalStateException e) {
                    assertThat(e).hasStackTraceContaining("Duplicate entry");
                }
            }
            int done = 0;
            while (done < feed.log.size()) {
                int from = random.nextInt(done + 1);
                done = Math.min(feed.log.size(), done + 1 + random.nextInt(40));
                try (Driven<DataChangeInfo> sink =
                        Driven.restore(feed.replica().batchSize(1 + random.nextInt(40)).build())) {
                    sink.write(feed.log.subList(from, done));
                }
            }
            feed.assertEqual();
        }
    }

    private static String statement(Random random) {
        int a = random.nextInt(6);
        int b = random.nextInt(6);
        String[] names = {"a", "A", "á", "b", "B", "o''k"};
        return switch (random.nextInt(12)) {
            case 0, 1 -> "INSERT INTO seats VALUES (%s, %s, 'new')".formatted(a, b);
            case 2 -> "UPDATE seats SET holder = %s WHERE id = %s".formatted(a, b);
            case 3 -> "UPDATE seats SET id = %s WHERE id = %s".formatted(a, b);
            case 4 -> "DELETE FROM seats WHERE id = " + a;
            case 5, 6 -> "INSERT INTO names VALUES ('%s', %s, %s)".formatted(names[a], b % 2, b);
            case 7 ->
                    "UPDATE names SET name = '%s', v = v + 1 WHERE name = '%s' LIMIT 1"
                            .formatted(names[a], names[b]);
            case 8 -> "DELETE FROM names WHERE name = '%s'".formatted(names[a]);
            case 9 ->
                    "INSERT INTO visits VALUES (NULLIF(%1$s, 0), '%2$s'), (NULLIF(%1$s, 0), '%2$s')"
                            .formatted(a % 2, names[b]);
            case 10 ->
                    "UPDATE visits SET page = %s WHERE who = '%s' LIMIT 1"
                            .formatted(a % 2, names[b]);
            default -> "DELETE FROM visits WHERE BINARY who = '%s' LIMIT 1".formatted(names[a]);
        };
    }

    @ParameterizedTest
    @EnumSource
    void cascadesAsTheSourceDid(Target kind) throws Exception {
        try (Feed feed = new Feed(kind);
                Driven<DataChangeInfo> sink = Driven.start(feed.replica().build())) {
            sink.write(
                    feed.run(
                            "CREATE TABLE shops (id INT PRIMARY KEY)",
                            "CREATE TABLE orders (shop INT, n INT, touched TIMESTAMP NULL ON UPDATE NOW(), PRIMARY KEY (shop, n),"
                                    + " FOREIGN KEY (shop) REFERENCES shops (id) ON DELETE CASCADE ON UPDATE CASCADE)",
                            "CREATE TABLE items (id INT PRIMARY KEY, shop INT, n INT,"
                                    + " FOREIGN KEY (shop, n) REFERENCES orders (shop, n) ON DELETE SET NULL ON UPDATE CASCADE)",
                            "INSERT INTO shops VALUES (1), (2), (3), (4), (5)",
                            "INSERT INTO orders (shop, n) SELECT id, 1 FROM shops",
                            "INSERT INTO items SELECT id, id, 1 FROM shops",
                            "DELETE FROM shops WHERE id < 3",
                            "INSERT INTO shops VALUES (1)",
                            "INSERT INTO orders (shop, n) VALUES (1, 2)",
                            "UPDATE shops SET id = 33 WHERE id = 3",
                            "SET foreign_key_checks = 0; DELETE FROM shops WHERE id = 4",
                            "RENAME TABLE shops TO stores",
                            "ALTER TABLE stores RENAME COLUMN id TO store",
                            "DELETE FROM stores WHERE store = 5"));
            feed.assertEqual();

            List<DataChangeInfo> tree =
                    feed.run(
                            "CREATE TABLE tree (id INT PRIMARY KEY, up INT, FOREIGN KEY (up) REFERENCES tree (id) ON DELETE CASCADE)",
                            "INSERT INTO tree VALUES (1, NULL), (2, 1), (3, 2), (4, 3), (5, NULL)");
            sink.write(tree).write(feed.run("DELETE FROM tree WHERE id = 1").subList(0, 1));
            assertThat(feed.lines("SELECT id FROM tree")).containsExactly("5");
        }
    }

    @ParameterizedTest
    @EnumSource
    void mergesShardsThatTouchOnlyTheirOwnRows(Target kind) throws Exception {
        try (Feed feed = new Feed(kind)) {
            ReplicaSinkBuilder merged = feed.replica().merge("*.part_*", "whole");
            try (Driven<DataChangeInfo> sink = Driven.start(merged.build())) {
                sink.write(
                        feed.run(
                                "CREATE TABLE part_1 (id INT PRIMARY KEY, v VARCHAR(2) NOT NULL)",
                                "CREATE TABLE part_2 (id BIGINT PRIMARY KEY, v VARCHAR(9), extra INT)",
                                "CREATE TABLE part_3 LIKE part_1",
                                "CREATE TABLE part_4 LIKE part_1",
                                "INSERT INTO part_1 VALUES (1, 'a')",
                                "INSERT INTO part_2 VALUES (1, 'wide one', 5), (5000000000, NULL, 6)",
                                "INSERT INTO part_3 VALUES (1, 'c')",
                                "INSERT INTO part_4 VALUES (1, 'd')",
                                "TRUNCATE part_3",
                                "DROP TABLE part_4",
                                "ALTER TABLE part_1 ADD tier INT NOT NULL DEFAULT 7",
                                "ALTER TABLE part_2 RENAME COLUMN extra TO more",
                                "RENAME TABLE part_2 TO part_9",
                                "UPDATE part_9 SET id = 2 WHERE id = 1"));
            }
            assertThat(feed.targetTables()).containsExactly("whole");
            assertThat(
                            feed.lines(
                                    "SELECT _source_table, id, v, tier, extra, more FROM whole ORDER BY 1, 2"))
                    .containsExactly(
                            "part_1 1 a 7 null null",
                            "part_9 2 wide one null null 5",
                            "part_9 5000000000 null null null 6");
            assertThat(feed.differences(merged)).isEmpty();
        }
    }

    @Test
    void routesTablesAndRefusesTwoInOnePlace() throws Exception {
        try (Feed feed = new Feed(Target.MYSQL);
                Driven<DataChangeInfo> sink =
                        Driven.start(
                                feed.replica()
                                        .route("*.a", "ods_*")
                                        .route("*.b,*.c", "same")
                                        .build())) {
            sink.write(
                    feed.run(
                            "CREATE TABLE a (id INT)",
                            "CREATE TABLE b (id INT)",
                            "INSERT INTO a VALUES (1)"));
            assertThat(feed.targetTables()).containsExactly("ods_a", "same");
            assertThatThrownBy(() -> sink.write(feed.run("CREATE TABLE c (id INT)")))
                    .hasMessageContainingAll("Both", "merge them");
        }
    }

    @ParameterizedTest
    @EnumSource
    void marksDeletedRows(Target kind) throws Exception {
        try (Feed feed = new Feed(kind)) {
            ReplicaSinkBuilder soft = feed.replica().softDelete("gone");
            try (Driven<DataChangeInfo> sink = Driven.start(soft.build())) {
                sink.write(
                        feed.run(
                                "CREATE TABLE t (id INT PRIMARY KEY, v INT)",
                                "CREATE TABLE keyless (v INT)",
                                "INSERT INTO t VALUES (1, 1), (2, 2), (3, 3)",
                                "DELETE FROM t WHERE id < 3",
                                "INSERT INTO t VALUES (2, 22)",
                                "UPDATE t SET id = 4 WHERE id = 3",
                                "ALTER TABLE t ADD w INT DEFAULT 9",
                                "INSERT INTO keyless VALUES (1), (1), (2)",
                                "DELETE FROM keyless WHERE v = 1 LIMIT 1",
                                "UPDATE keyless SET v = 3 WHERE v = 2"));
                String gone = kind.pick("gone + 0", "gone::int");
                assertThat(feed.lines("SELECT id, v, w, " + gone + " FROM t ORDER BY id"))
                        .containsExactly("1 1 9 1", "2 22 9 0", "3 3 9 1", "4 3 9 0");
                assertThat(feed.lines("SELECT v, " + gone + " FROM keyless ORDER BY 1, 2"))
                        .containsExactly("1 0", "1 1", "3 0");
                assertThat(feed.differences(soft)).isEmpty();

                sink.write(feed.run("TRUNCATE t", "DROP TABLE keyless"));
                assertThat(
                                feed.lines(
                                        "SELECT "
                                                + gone
                                                + " FROM t UNION ALL SELECT "
                                                + gone
                                                + " FROM keyless"))
                        .hasSize(7)
                        .containsOnly("1");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aFreshStartRespectsRowsThatAreNotItsOwnHalfWrittenCopy(Target kind) throws Exception {
        try (Feed feed = new Feed(kind)) {
            feed.run(
                    "CREATE TABLE t (id INT PRIMARY KEY, v INT)",
                    "INSERT INTO t VALUES (1, 1), (2, 2)");
            feed.target.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, mine INT DEFAULT 5)",
                    "INSERT INTO t VALUES (2, 6), (9, 6)");
            assertThatThrownBy(() -> copy(feed, feed.replica(), 1))
                    .isInstanceOf(SinkException.class)
                    .hasMessageContainingAll("already has rows", "CLEAR");

            copy(feed, feed.replica().existingRows(ExistingRows.MERGE), 1);
            assertThat(feed.lines("SELECT id, v, mine FROM t ORDER BY id"))
                    .containsExactly("1 1 5", "2 2 6", "9 null 6");
            assertThatThrownBy(() -> copy(feed, feed.replica(), 1))
                    .hasMessageContaining("already has rows");

            copy(feed, feed.replica().existingRows(ExistingRows.CLEAR), 1);
            feed.run("DELETE FROM t WHERE id = 1");
            copy(feed, feed.replica(), 2);
            assertThat(feed.lines("SELECT id, v, mine FROM t")).containsExactly("2 2 5");
            assertThatThrownBy(() -> copy(feed, feed.replica(), 1))
                    .hasMessageContaining("already has rows");
        }
    }

    private static void copy(Feed feed, ReplicaSinkBuilder replica, int checkpoints)
            throws Exception {
        try (Driven<DataChangeInfo> sink = Driven.start(replica.build())) {
            sink.write(feed.snapshot("t"));
            for (int i = 1; i < checkpoints; i++) {
                sink.write(List.of());
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aNewCopyReplacesTheOldAndAStaleRowGoes(Target kind) throws Exception {
        try (Feed feed = new Feed(kind);
                Driven<DataChangeInfo> sink = Driven.start(feed.replica().build())) {
            sink.write(
                    feed.run(
                            "CREATE TABLE t (k VARCHAR(5) PRIMARY KEY, a INT, b INT, KEY (a))",
                            "INSERT INTO t VALUES ('A', 1, 1), ('b', 2, 2), ('c', 3, 3)"));
            feed.run(
                    "DELETE FROM t WHERE k = 'c'",
                    "ALTER TABLE t DROP a, MODIFY b TEXT, ADD id CHAR(36) DEFAULT 'x', ADD KEY (id)");
            sink.write(feed.snapshot("t"));
            feed.assertEqual();

            TableDefinition table = feed.definition("t");
            for (String key : List.of("a", "b")) {
                sink.write(
                        DataChangeInfo.mark(new Mark.StaleRow(table, RowKey.of(table.id(), key))));
            }
            assertThat(feed.lines("SELECT k FROM t")).containsExactly("A");
        }
    }

    @ParameterizedTest
    @EnumSource
    void keepsColumnsOfItsOwnAndNeverOverwritesAnotherRow(Target kind) throws Exception {
        try (Feed feed = new Feed(kind);
                Driven<DataChangeInfo> sink = Driven.start(feed.replica().build())) {
            feed.target.execute("CREATE TABLE t (id INT PRIMARY KEY, u INT UNIQUE, mine INT)");
            sink.write(
                    feed.run(
                            "CREATE TABLE t (id INT PRIMARY KEY, u INT)",
                            "INSERT INTO t VALUES (1, 1)"));
            feed.target.execute("UPDATE t SET mine = 7");
            sink.write(feed.run("UPDATE t SET id = 2", "INSERT INTO t VALUES (3, 1)"));
            assertThat(feed.lines("SELECT * FROM t")).containsExactly("2 1 7");
            assertThat(feed.letters().list())
                    .singleElement()
                    .extracting(DeadLetter::sqlState)
                    .isEqualTo(kind.pick("23000", "23505"));

            sink.write(feed.run("UPDATE t SET u = 5 WHERE id = 2"));
            assertThat(feed.lines("SELECT * FROM t ORDER BY id"))
                    .containsExactly("2 5 7", "3 1 null");
            assertThat(feed.letters().list()).isEmpty();
        }
    }

    @Test
    void refusesATableThatCannotTellRowsApart() throws Exception {
        for (String table :
                List.of(
                        "(k VARCHAR(5))",
                        "(k VARCHAR(5) PRIMARY KEY)",
                        "(k VARCHAR(5) COLLATE utf8mb4_bin PRIMARY KEY) ENGINE=MyISAM")) {
            try (Feed feed = new Feed(Target.MYSQL);
                    Driven<DataChangeInfo> sink = Driven.start(feed.replica().build())) {
                feed.target.execute("CREATE TABLE t " + table);
                assertThatThrownBy(
                                () ->
                                        sink.write(
                                                feed.run(
                                                        "CREATE TABLE t (k VARCHAR(5) COLLATE utf8mb4_bin PRIMARY KEY)")))
                        .isInstanceOf(SinkException.class)
                        .hasMessageMatching(".*(Give it that key|source's collation|InnoDB)\\.");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void sharesLargeBatchesBetweenConnections(Target kind) throws Exception {
        try (Feed feed = new Feed(kind);
                Driven<DataChangeInfo> sink = Driven.start(feed.replica().connections(3).build())) {
            feed.target.execute("CREATE TABLE t (id INT PRIMARY KEY, v INT CHECK (v <> 7900))");
            sink.write(feed.run("CREATE TABLE t (id INT PRIMARY KEY, v INT)"));
            for (int offset : new int[] {0, 0, 4_000}) {
                sink.write(
                        IntStream.range(0, 4_000)
                                .mapToObj(
                                        i ->
                                                DataChangeInfo.snapshot(
                                                        RowImage.of(
                                                                feed.definition("t"),
                                                                i,
                                                                i + offset)))
                                .toList());
            }
            assertThat(feed.lines("SELECT id FROM t WHERE v <> id + 4000")).containsExactly("3900");
            assertThat(feed.target.number("SELECT COUNT(*) FROM t")).isEqualTo(4_000);
            assertThat(feed.letters().list()).hasSize(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void eachConnectionIsolatesItsBadRows(Target kind) throws Exception {
        rejectsAndReplays(kind, 100);
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource
    void keepsMoreLettersThanItHoldsKeysInMemory(Target kind) throws Exception {
        rejectsAndReplays(kind, 2);
    }

    private static void rejectsAndReplays(Target kind, int every) throws Exception {
        try (Feed feed = new Feed(kind);
                Driven<DataChangeInfo> sink = Driven.start(feed.replica().connections(3).build())) {
            feed.target.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, v INT, CONSTRAINT good CHECK (v > 0))");
            sink.write(feed.run("CREATE TABLE t (id INT PRIMARY KEY, v INT)"));
            IntFunction<DataChangeInfo> first =
                    i -> DataChangeInfo.snapshot(RowImage.of(feed.definition("t"), i, i % every));
            sink.write(IntStream.range(0, 10_400).mapToObj(first).toList());
            assertThat(sink.count("deadLetters")).isEqualTo(10_400 / every);
            assertThat(feed.target.number("SELECT COUNT(*) FROM t"))
                    .isEqualTo(10_400 - 10_400 / every);

            sink.write(
                    IntStream.range(8_000, 10_400)
                            .mapToObj(
                                    i ->
                                            DataChangeInfo.snapshot(
                                                    RowImage.of(feed.definition("t"), i, 500)))
                            .toList());
            sink.write(feed.run("ALTER TABLE t ADD w INT DEFAULT 7"));
            feed.target.execute("ALTER TABLE t DROP CONSTRAINT good");
            assertThat(feed.letters().replay())
                    .isEqualTo(new DeadLetters.Replayed(8_000 / every, 0, 0));
            assertThat(
                            feed.target.number(
                                    "SELECT COUNT(*) FROM t WHERE w = 7 AND v = CASE WHEN id < 8000 THEN id % "
                                            + every
                                            + " ELSE 500 END"))
                    .isEqualTo(10_400);
        }
    }

    @Test
    void knowsReplaysByGtidAcrossAFailoverAndChangesThatShareAPosition() throws Exception {
        try (Feed feed = new Feed(Target.MYSQL)) {
            List<DataChangeInfo> created = feed.run("CREATE TABLE t (v INT)");
            TableDefinition table = feed.definition("t");
            List<DataChangeInfo> first = new ArrayList<>(created);
            first.addAll(
                    List.of(insert(table, 1, 900, "server:8"), insert(table, 2, 950, "server:9")));
            try (Driven<DataChangeInfo> sink = Driven.start(feed.replica().build())) {
                sink.write(first);
            }
            try (Driven<DataChangeInfo> sink = Driven.restore(feed.replica().build())) {
                sink.write(
                        insert(table, 1, 10, "server:8"),
                        insert(table, 2, 20, "server:9"),
                        insert(table, 3, 20, "server:9"),
                        insert(table, 4, 30, "other:1"));
                assertThat(sink.count("replaysSkipped")).isEqualTo(2);
            }
            assertThat(feed.lines("SELECT v FROM t ORDER BY v"))
                    .containsExactly("1", "2", "3", "4");
        }
    }

    private static DataChangeInfo insert(
            TableDefinition table, int value, long offset, String gtid) {
        return DataChangeInfo.insert(RowImage.of(table, value))
                .at(
                        new Position(
                                1, offset > 100 ? "binlog.000001" : "another.001", offset, 0, gtid),
                        null,
                        Instant.EPOCH);
    }

    @Test
    void theFirstOfTwoJobsFails() throws Exception {
        try (Feed feed = new Feed(Target.MYSQL);
                Driven<DataChangeInfo> first = Driven.start(feed.replica().build());
                Driven<DataChangeInfo> second = Driven.restore(feed.replica().build())) {
            first.write(feed.run("CREATE TABLE t (v INT)", "INSERT INTO t VALUES (1)"));
            List<DataChangeInfo> next = feed.run("INSERT INTO t VALUES (2)");
            second.write(next);
            assertThatThrownBy(() -> first.write(next))
                    .isInstanceOf(SinkException.class)
                    .hasMessageContaining("taken over");
            feed.assertEqual();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aDryRunOnlyReports(Target kind) throws Exception {
        REPORTED.clear();
        try (Feed feed = new Feed(kind);
                Driven<DataChangeInfo> sink =
                        Driven.start(feed.replica().dryRun(line -> REPORTED.add(line)).build())) {
            sink.write(
                    feed.run(
                            "CREATE TABLE t (id INT PRIMARY KEY)",
                            "INSERT INTO t VALUES (1), (2)",
                            "ALTER TABLE t ADD v INT"));
            assertThat(String.join("\n", REPORTED))
                    .containsSubsequence("CREATE TABLE", "insert, 2 rows", "ADD v INT");
            assertThat(
                            feed.target.number(
                                    "SELECT COUNT(*) FROM information_schema.tables WHERE table_schema IN ('public', '"
                                            + feed.control()
                                            + "')"))
                    .isZero();
        }
    }
}
