package io.cdckit.sinks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import io.cdckit.connect.Database;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.RowImage;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.LocalPostgres;
import io.cdckit.testkit.LocalServer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.util.IOUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Causes each kind of fault, on servers of its own. The tables have no key, so a repeat would show.
 */
class FaultsITCase {
    private static LocalMySql mysql;
    private static LocalPostgres postgres;

    /** Each kind of sink, set to end up with one row in the table {@code t} for each insert. */
    enum Kind {
        STATEMENT,
        REPLICA,
        AUDIT;

        Sink<DataChangeInfo> sink(Feed feed, Database target, Duration retryFor) {
            return switch (this) {
                case STATEMENT ->
                        JdbcSinks.<DataChangeInfo>statement(
                                        target,
                                        "INSERT INTO t VALUES (?)",
                                        (statement, change) ->
                                                statement.setObject(1, change.row().get(0)))
                                .controlDatabase(feed.control())
                                .retryFor(retryFor)
                                .build();
                case REPLICA ->
                        JdbcSinks.replica(target)
                                .route("*.t", feed.kind.pick(feed.target.name(), "public") + ".t")
                                .controlDatabase(feed.control())
                                .retryFor(retryFor)
                                .build();
                case AUDIT ->
                        JdbcSinks.audit(target, "t")
                                .controlDatabase(feed.control())
                                .retryFor(retryFor)
                                .build();
            };
        }

        Driven<DataChangeInfo> start(Feed feed, Database target) throws Exception {
            feed.run("CREATE TABLE t (v INT)");
            if (this == STATEMENT) {
                feed.target.execute("CREATE TABLE t (v INT)");
            }
            return Driven.start(sink(feed, target, Duration.ofSeconds(30))).write(insert(feed));
        }
    }

    static Stream<Arguments> everySink() {
        return Stream.of(Target.values())
                .flatMap(
                        target -> Stream.of(Kind.values()).map(kind -> Arguments.of(target, kind)));
    }

    @BeforeAll
    static void startServers() {
        mysql =
                LocalMySql.start(
                        "--sql-mode=",
                        "--max-allowed-packet=2M",
                        "--innodb-lock-wait-timeout=1",
                        "--innodb-flush-log-at-trx-commit=1");
        postgres = LocalPostgres.start("--lock_timeout=700", "--deadlock_timeout=200");
    }

    @AfterAll
    static void stopServers() {
        mysql.close();
        postgres.close();
    }

    private static Feed feed(Target target) {
        return new Feed(target, target.<LocalServer>pick(mysql, postgres));
    }

    private static List<DataChangeInfo> insert(Feed feed) {
        return feed.run("INSERT INTO t VALUES (1), (2)");
    }

    private static void assertEachOnce(Feed feed) {
        assertThat(feed.target.number("SELECT COUNT(*) FROM t"))
                .isEqualTo(feed.source.number("SELECT COUNT(*) FROM t"));
        assertThat(feed.letters().list()).isEmpty();
    }

    private static void await(Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + Duration.ofSeconds(30).toNanos();
        while (!condition.call()) {
            assertThat(System.nanoTime()).as("the time waited").isLessThan(deadline);
            Thread.sleep(20);
        }
    }

    @ParameterizedTest
    @MethodSource("everySink")
    void aConnectionLostAroundACommitWritesOnce(Target target, Kind kind) throws Exception {
        try (Feed feed = feed(target);
                FaultyLink link = new FaultyLink(feed.target);
                Driven<DataChangeInfo> sink =
                        kind.start(
                                feed, Database.at(link.url()).user(feed.target.server().user()))) {
            sink.write(List.of());
            link.cutBefore("COMMIT");
            sink.write(insert(feed));
            link.cutAfter("COMMIT");
            sink.write(insert(feed));
            link.cutAfter("INSERT INTO");
            sink.write(insert(feed)).write(insert(feed));
            assertThat(sink.count("retries")).isEqualTo(3);
            assertThat(sink.count("rowsWritten")).isEqualTo(10);
            assertEachOnce(feed);
        }
    }

    @ParameterizedTest
    @EnumSource
    void outlastsAnIdleTimeoutAndARestart(Target target) throws Exception {
        String impatient =
                target.pick(
                        "?sessionVariables=wait_timeout=1",
                        "?options=-c%20idle_session_timeout=1000");
        LocalServer server = target.pick(mysql, postgres);
        Map<Feed, Driven<DataChangeInfo>> sinks = new LinkedHashMap<>();
        try {
            for (Kind kind : Kind.values()) {
                Feed feed = feed(target);
                sinks.put(
                        feed,
                        kind.start(
                                feed,
                                Database.at(feed.target.url() + impatient).user(server.user())));
            }
            for (Feed feed : sinks.keySet()) {
                String connections =
                        target.pick(
                                        "SELECT COUNT(*) FROM information_schema.processlist WHERE db = '%s'",
                                        "SELECT COUNT(*) FROM pg_stat_activity WHERE datname = '%s'")
                                .formatted(feed.target.name());
                await(() -> server.number(connections) == 0);
                assertThat(sinks.get(feed).write(insert(feed)).count("retries")).isPositive();
            }

            server.stop();
            List<CompletableFuture<Void>> waiting = new ArrayList<>();
            for (Feed feed : sinks.keySet()) {
                Driven<DataChangeInfo> sink = sinks.get(feed);
                long retries = sink.count("retries");
                waiting.add(sink.writeLater(insert(feed)));
                await(() -> sink.count("retries") > retries + 1);
            }
            server.restart();
            for (CompletableFuture<Void> write : waiting) {
                write.get(60, TimeUnit.SECONDS);
            }
            sinks.keySet().forEach(FaultsITCase::assertEachOnce);
        } finally {
            IOUtils.closeAll(sinks.values());
            sinks.keySet().forEach(Feed::close);
        }
    }

    @ParameterizedTest
    @MethodSource("everySink")
    void aLockThatTimesOutIsRetried(Target target, Kind kind) throws Exception {
        try (Feed feed = feed(target);
                Driven<DataChangeInfo> sink = kind.start(feed, feed.target.database());
                Connection rival = feed.target.connect()) {
            hold(rival, wholeTable(target));
            CompletableFuture<Void> waiting = sink.writeLater(insert(feed));
            await(() -> sink.count("retries") > 0);
            rival.rollback();
            waiting.get(30, TimeUnit.SECONDS);
            assertEachOnce(feed);
        }
    }

    /**
     * The sink has written its rows and wants its row of {@code writers}; the rival has that and
     * wants the table.
     */
    @ParameterizedTest
    @MethodSource("everySink")
    void aDeadlockIsRetried(Target target, Kind kind) throws Exception {
        String patient =
                target.pick(
                        "?sessionVariables=innodb_lock_wait_timeout=60",
                        "?options=-c%20lock_timeout=0");
        try (Feed feed = feed(target);
                Driven<DataChangeInfo> sink =
                        kind.start(
                                feed,
                                Database.at(feed.target.url() + patient)
                                        .user(feed.target.server().user()));
                Connection rival = feed.target.connect();
                Connection gate = feed.target.connect()) {
            String writers = feed.control() + ".writers";
            String waits =
                    target.pick(
                            "SELECT COUNT(*) FROM performance_schema.data_lock_waits",
                            "SELECT COUNT(*) FROM pg_locks WHERE NOT granted");
            // MySQL rolls the smaller transaction back, and PostgreSQL the one that looks first.
            feed.target.execute("CREATE TABLE ballast (n INT)");
            hold(rival, "INSERT INTO ballast VALUES " + "(1),".repeat(100) + "(1)");
            hold(
                    rival,
                    target.pick(
                            "SET innodb_lock_wait_timeout = 60",
                            "SET deadlock_timeout = '60s'; SET lock_timeout = 0"));
            hold(rival, "SELECT * FROM " + writers + " FOR UPDATE");
            hold(gate, target.pick("DO 0", "LOCK " + writers + " IN SHARE MODE"));
            CompletableFuture<Void> waiting = sink.writeLater(insert(feed));
            await(() -> feed.target.number(waits) > 0);
            CompletableFuture<Void> crossing =
                    CompletableFuture.runAsync(() -> hold(rival, wholeTable(target)));
            await(() -> crossing.isDone() || feed.target.number(waits) > 1);
            gate.rollback();

            crossing.get(30, TimeUnit.SECONDS);
            rival.rollback();
            waiting.get(30, TimeUnit.SECONDS);
            assertThat(sink.count("retries")).isOne();
            assertEachOnce(feed);
        }
    }

    private static String wholeTable(Target target) {
        return target.pick("SELECT * FROM t FOR UPDATE", "LOCK t IN SHARE MODE");
    }

    private static void hold(Connection connection, String sql) {
        try (Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    void aTargetThatStaysAwayIsLeftToFlinksRestarts() throws Exception {
        try (Feed feed = feed(Target.MYSQL);
                FaultyLink link = new FaultyLink(feed.target);
                Driven<DataChangeInfo> sink =
                        Driven.start(
                                Kind.AUDIT.sink(
                                        feed, Database.at(link.url()), Duration.ofMillis(300)))) {
            sink.write(feed.run("CREATE TABLE t (v INT)"));
            link.close();
            link.cutBefore("INSERT");
            assertThatThrownBy(() -> sink.write(insert(feed)))
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining("Gave up");
        }
    }

    @ParameterizedTest
    @MethodSource("everySink")
    void aMissingTableFailsTheJob(Target target, Kind kind) throws Exception {
        try (Feed feed = feed(target);
                Driven<DataChangeInfo> sink = kind.start(feed, feed.target.database())) {
            feed.target.execute("DROP TABLE t");
            assertThatThrownBy(() -> sink.write(insert(feed)))
                    .isInstanceOf(SinkException.class)
                    .hasMessageContaining("Create the table");
            assertThat(feed.letters().list()).isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource("everySink")
    void aMissingGrantOrAReadOnlyTargetFailsTheJob(Target target, Kind kind) throws Exception {
        try (Feed feed = feed(target)) {
            String user = "u" + feed.target.name();
            kind.start(feed, feed.target.database()).close();
            feed.target.execute(
                    target.pick(
                                    "CREATE USER %1$s IDENTIFIED BY 'hush'",
                                    "CREATE USER %1$s; GRANT USAGE ON SCHEMA cdckit TO %1$s")
                            .formatted(user),
                    "GRANT SELECT ON t TO " + user);
            for (String own : feed.ownTables()) {
                feed.target.execute(
                        "GRANT SELECT, INSERT, UPDATE, DELETE ON %s.%s TO %s"
                                .formatted(feed.control(), own, user));
            }
            Database limited = feed.target.database().user(user).password("hush");
            assertFails(feed, kind, limited, "GRANT that privilege");

            feed.target.execute("GRANT INSERT, UPDATE ON t TO " + user);
            try (Driven<DataChangeInfo> sink =
                    Driven.restore(kind.sink(feed, limited, Duration.ZERO))) {
                sink.write(feed.log.subList(3, feed.log.size()));
            }
            assertEachOnce(feed);

            feed.target.execute(
                    target.pick(
                            "SET GLOBAL read_only = ON",
                            "ALTER USER " + user + " SET default_transaction_read_only = on"));
            try {
                assertFails(feed, kind, limited, "read-only");
            } finally {
                mysql.execute("SET GLOBAL read_only = OFF");
            }
            assertFails(feed, kind, limited.user("nobody"), "Check the user");
        }
    }

    private static void assertFails(Feed feed, Kind kind, Database target, String fix)
            throws Exception {
        try (Driven<DataChangeInfo> sink =
                Driven.restore(kind.sink(feed, target, Duration.ofSeconds(5)))) {
            assertThatThrownBy(() -> sink.write(insert(feed)))
                    .isInstanceOf(SinkException.class)
                    .hasMessageContaining(fix)
                    .hasMessageNotContaining("hush");
        }
    }

    @ParameterizedTest
    @MethodSource("everySink")
    void aBrokenConstraintIsADeadLetterUntilEveryRowBreaksIt(Target target, Kind kind)
            throws Exception {
        try (Feed feed = feed(target);
                Driven<DataChangeInfo> sink = kind.start(feed, feed.target.database())) {
            feed.target.execute(
                    "ALTER TABLE t ADD CONSTRAINT lucky CHECK (%s)"
                            .formatted(
                                    kind == Kind.AUDIT
                                            ? "CONCAT(after_row) NOT LIKE '%13%'"
                                            : "v <> 13"));
            sink.write(feed.run("INSERT INTO t VALUES (12), (13), (14)"));
            assertThat(feed.target.number("SELECT COUNT(*) FROM t")).isEqualTo(4);
            assertThat(feed.letters().list())
                    .singleElement()
                    .extracting(DeadLetter::error)
                    .asString()
                    .contains("lucky");

            assertThatThrownBy(
                            () ->
                                    sink.write(
                                            feed.run(
                                                    "INSERT INTO t VALUES "
                                                            + "(13),".repeat(100)
                                                            + "(13)")))
                    .isInstanceOf(SinkException.class)
                    .hasMessageContainingAll("More than 100 rows in a row", "lucky");
            feed.target.execute("ALTER TABLE t DROP CONSTRAINT lucky");
            assertThat(feed.letters().replay()).isEqualTo(new DeadLetters.Replayed(1, 0, 0));
            assertThat(feed.target.number("SELECT COUNT(*) FROM t")).isEqualTo(5);
        }
    }

    @ParameterizedTest
    @EnumSource
    void eachKindOfBadParameterIsADeadLetterEvenOnALaxServer(Target target) throws Exception {
        try (Feed feed = feed(target);
                Driven<List<Object>> sink =
                        Driven.start(
                                JdbcSinks.<List<Object>>statement(
                                                feed.target.database(),
                                                "INSERT INTO t VALUES (?, ?, ?, ?)",
                                                (statement, row) -> {
                                                    for (int i = 0; i < row.size(); i++) {
                                                        statement.setObject(i + 1, row.get(i));
                                                    }
                                                })
                                        .controlDatabase(feed.control())
                                        .build())) {
            feed.target.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR(3), n SMALLINT, day DATE)");
            String day = "2025-06-14";
            sink.write(
                    List.<List<Object>>of(
                            List.of(1, "ok", 1, day),
                            List.of(2, "too long", 1, day),
                            List.of(3, "ok", 70_000, day),
                            List.of(4, "ok", "many", day),
                            List.of(5, "ok", 1, "2025-02-30"),
                            List.of(6, "a\0b", 1, day),
                            List.of(7, "ok", 1, "0000-00-00"),
                            List.of(8, "x".repeat(3 << 20), 1, day),
                            List.of(9, "ok", Double.NaN, day),
                            List.of(1, "two", 1, day)));

            assertThat(feed.target.column("SELECT id FROM t ORDER BY id"))
                    .isEqualTo(target.pick(List.of("1", "6", "7"), List.of("1")));
            assertThat(feed.letters().list()).hasSize(target.pick(7, 9));
        }
    }

    @Test
    void aChangeLargerThanThePacketLimitIsTheAuditSinksDeadLetter() throws Exception {
        try (Feed feed = feed(Target.MYSQL);
                Driven<DataChangeInfo> sink = Kind.AUDIT.start(feed, feed.target.database())) {
            sink.write(
                    feed.run(
                            "CREATE TABLE big (v LONGTEXT)",
                            "INSERT INTO big VALUES (REPEAT('x', 3000000)), ('small')"));
            assertThat(feed.target.number("SELECT COUNT(*) FROM t")).isEqualTo(4);
            assertThat(feed.letters().list())
                    .singleElement()
                    .extracting(DeadLetter::error)
                    .asString()
                    .contains("max_allowed_packet");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRunOfRejectedRowsFailsTheJob(Target target) throws Exception {
        try (Feed feed = feed(target);
                Driven<DataChangeInfo> sink = Driven.start(feed.replica().batchSize(60).build())) {
            feed.target.execute("CREATE TABLE t (v VARCHAR(2))");
            sink.write(feed.run("CREATE TABLE t (v VARCHAR(20))"));
            List<DataChangeInfo> rows =
                    IntStream.range(0, 120)
                            .mapToObj(
                                    i ->
                                            DataChangeInfo.insert(
                                                    RowImage.of(
                                                            feed.definition("t"), "private " + i)))
                            .toList();
            assertThatThrownBy(() -> sink.write(rows))
                    .isInstanceOf(SinkException.class)
                    .hasMessageContainingAll(
                            "More than 100 rows in a row", "too long", "maxDeadLettersInARow")
                    .hasMessageNotContaining("private");
        }
    }

    @ParameterizedTest
    @EnumSource
    void eachKindOfBadRowIsADeadLetterEvenOnALaxServer(Target target) throws Exception {
        try (Feed feed = feed(target);
                Driven<DataChangeInfo> sink = Driven.start(feed.replica().build())) {
            feed.target.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR(3), n SMALLINT CHECK (n <> 13), must INT NOT NULL, price DECIMAL(6,1), at %s)"
                            .formatted(target.pick("DATETIME", "TIMESTAMP(0)")));
            sink.write(
                    feed.run(
                            "CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR(9), n INT, must INT DEFAULT 0, price DECIMAL(6,3), at DATETIME(3))",
                            "INSERT INTO t (id, s) VALUES (1, 'ok'), (2, 'too long'), (3, 'abc   '), (4, 'a\\0b')",
                            "INSERT INTO t (id, n) VALUES (5, 70000), (6, 13)",
                            "INSERT INTO t (id, must) VALUES (7, NULL), (8, 1)",
                            "INSERT INTO t (id, price) VALUES (9, 1.25), (10, 1.5)",
                            "INSERT INTO t (id, at) VALUES (11, '2025-01-01 00:00:00.5'), (12, '0000-00-00')"));
            assertThat(feed.target.column("SELECT id FROM t ORDER BY id"))
                    .isEqualTo(
                            target.pick(
                                    List.of("1", "4", "8", "10", "12"), List.of("1", "8", "10")));
            assertThat(feed.letters().list())
                    .hasSize(target.pick(7, 9))
                    .allMatch(letter -> letter.position() != null);

            sink.write(feed.run("DELETE FROM t"));
            feed.assertEqual();
        }
    }

    @Test
    void aRowLargerThanThePacketLimitIsKeptWholeAndReplayed() throws Exception {
        try (Feed feed = feed(Target.MYSQL);
                Driven<DataChangeInfo> sink = Driven.start(feed.replica().build())) {
            sink.write(
                    feed.run(
                            "CREATE TABLE t (id INT PRIMARY KEY, content LONGBLOB, notes LONGTEXT)"));
            byte[] huge = new byte[3 << 20];
            new Random(1).nextBytes(huge);
            byte[] large = Arrays.copyOf(huge, 1_900_000);
            sink.write(
                    DataChangeInfo.insert(RowImage.of(feed.definition("t"), 1, huge, null)),
                    DataChangeInfo.insert(
                            RowImage.of(feed.definition("t"), 2, large, "'\\🙂".repeat(100_000))));
            assertThat(feed.lines("SELECT id, CRC32(content), CHAR_LENGTH(notes) FROM t"))
                    .containsExactly("2 " + crc(large) + " 300000");
            DeadLetter letter = feed.letters().list().get(0);
            assertThat(letter.error()).contains("max_allowed_packet");
            assertThat(((DeadLetter.Row) letter.write()).change().row().getBytes("content"))
                    .isEqualTo(huge);

            mysql.execute("SET GLOBAL max_allowed_packet = 8388608");
            try {
                assertThat(feed.letters().replay()).isEqualTo(new DeadLetters.Replayed(1, 0, 0));
            } finally {
                mysql.execute("SET GLOBAL max_allowed_packet = 2097152");
            }
            assertThat(feed.lines("SELECT CRC32(content) FROM t WHERE id = 1"))
                    .containsExactly("" + crc(huge));
            assertThat(feed.target.number("SELECT COUNT(*) FROM dead_letter_parts")).isZero();
        }
    }

    private static long crc(byte[] bytes) {
        return Hashing.crc32().hashBytes(bytes).padToLong();
    }
}
