package io.cdckit.source;

import static io.cdckit.source.SnapshotITCase.fill;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import io.cdckit.connect.SetupException;
import io.cdckit.connect.StartMode;
import io.cdckit.connect.internal.MySqlServer;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LogITCase {
    private final TestDatabase db = LocalMySql.shared().createDatabase("log");
    private final Recording recording = new Recording();
    @TempDir Path savepoints;

    @BeforeEach
    void createTable() {
        db.execute("CREATE TABLE t (id INT PRIMARY KEY, v TEXT, doc JSON)");
    }

    @AfterEach
    void close() {
        recording.close();
        db.close();
    }

    private MySqlServer.LogEnd end() throws SQLException {
        try (Connection connection = db.connect()) {
            return MySqlServer.logEnd(connection);
        }
    }

    private Instant now() {
        return Instant.EPOCH.plusNanos(
                1000 * db.number("SELECT FLOOR(UNIX_TIMESTAMP(NOW(6)) * 1000000)"));
    }

    private StartMode here() throws SQLException {
        return StartMode.at(end().file(), end().offset());
    }

    /** The message of the fault that stopped a job, which was free to restart. */
    static String fault(Recording recording) throws Exception {
        return Throwables.getCausalChain(recording.job().awaitFailure()).stream()
                .filter(SetupException.class::isInstance)
                .findFirst()
                .orElseThrow()
                .getMessage();
    }

    @ParameterizedTest
    @ValueSource(strings = {"position", "gtids", "time", "earliest"})
    void startsInThePastUnderTheColumnsOfThatTime(String mode) throws Exception {
        db.execute(
                "INSERT INTO t (id) VALUES (1); FLUSH BINARY LOGS; INSERT INTO t (id) VALUES (2)");
        StartMode start =
                switch (mode) {
                    case "position" -> here();

                    case "gtids" -> StartMode.afterGtids(end().gtids());
                    case "time" -> StartMode.at(now());
                    default -> StartMode.earliest();
                };
        db.execute(
                "INSERT INTO t (id, v) VALUES (3, 'three'); FLUSH BINARY LOGS",
                "ALTER TABLE t ADD w TEXT AFTER id, ADD INDEX (v(5)); ALTER TABLE t RENAME COLUMN v TO x",
                "INSERT INTO t (id, w) VALUES (4, 'four')");
        recording.start(Recording.source(db).start(start), 1).drain(db);

        assertThat(recording.rows())
                .endsWith("INSERT t 3", "INSERT t 4")
                .hasSize(mode.equals("earliest") ? 4 : 2);
        assertThat(
                        recording.kept().stream()
                                .filter(change -> change.operation().isRow())
                                .map(DataChangeInfo::getData))
                .endsWith(
                        "{\"id\":3,\"v\":\"three\",\"doc\":null}",
                        "{\"id\":4,\"w\":\"four\",\"x\":null,\"doc\":null}");
    }

    @Test
    void aStartBeforeAReorderNeedsTheLogToNameTheColumns() throws Exception {
        db.execute("CREATE TABLE pair (a INT, b INT)");
        StartMode start = here();
        db.execute(
                "SET GLOBAL binlog_row_metadata = FULL; INSERT INTO pair VALUES (1, 2)",
                "SET GLOBAL binlog_row_metadata = MINIMAL; ALTER TABLE pair MODIFY b INT FIRST",
                "INSERT INTO pair VALUES (3, 4); ALTER TABLE pair MODIFY a INT FIRST");
        recording.restarting().start(Recording.source(db).start(start), 1);

        assertThat(fault(recording))
                .contains("At binlog.", db.name() + ".pair had here are not known");
        assertThat(recording.kept())
                .filteredOn(change -> change.operation().isRow())
                .extracting(DataChangeInfo::getData)
                .containsExactly("{\"a\":1,\"b\":2}");
    }

    @Test
    void latestSendsOnlyWhatFollowsWithCommitTimesAndEnds() throws Exception {
        db.execute("INSERT INTO t (id) VALUES (1)");
        try (TestDatabase other = db.server().createDatabase("other")) {
            other.execute("CREATE TABLE u (id INT)");
            recording.start(Recording.source(db).start(StartMode.latest()), 2);
            recording.await("the log", this::probe);
            Instant before = now();
            db.execute(
                    "BEGIN; INSERT INTO t (id) VALUES (2), (3); INSERT INTO "
                            + other.name()
                            + ".u VALUES (1); DO SLEEP(0.3); COMMIT");
            Instant after = now();
            recording.drain(db);

            assertThat(recording.rows()).containsExactly("INSERT t 2", "INSERT t 3");
            List<DataChangeInfo> rows =
                    recording.kept().stream().filter(change -> change.operation().isRow()).toList();
            assertThat(rows)
                    .extracting(DataChangeInfo::endsTransaction)
                    .containsExactly(false, true);
            assertThat(rows)
                    .allSatisfy(
                            row ->
                                    assertThat(row.changeTime().orElseThrow())
                                            .isBetween(before.plusMillis(300), after));
        }
    }

    private boolean probe() {
        db.execute("ALTER TABLE t COMMENT 'probe'");
        return !recording.all().isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "OFF, BEGIN, COMMIT",
        "ON, BEGIN, COMMIT",
        "OFF, XA START 'big', XA END 'big'; XA PREPARE 'big'; XA COMMIT 'big'"
    })
    void restoresInsideATransaction(String compression, String begin, String commit)
            throws Exception {
        AtomicInteger seen = new AtomicInteger();
        recording.hook(change -> Thread.sleep(seen.incrementAndGet() % 100 == 0 ? 50 : 0));
        recording.start(Recording.source(db), 1).awaitSnapshot();
        db.execute(
                "SET binlog_transaction_compression = " + compression,
                begin,
                fill("t", 20_000, "i, REPEAT('x', 1000), NULL"),
                commit);
        recording.await("rows", () -> seen.get() > 10);
        recording.stop(savepoints);
        List<DataChangeInfo> first = recording.all();

        recording.hook(change -> {}).start(Recording.source(db), 2).drain(db);
        recording.assertExact(db);
        assertThat(recording.all().size() - first.size())
                .as("changes after the restore")
                .isBetween(100, 19_990);
        assertThat(recording.kept().subList(0, first.size()))
                .extracting(DataChangeInfo::position)
                .isEqualTo(first.stream().map(DataChangeInfo::position).toList());
    }

    @Test
    void preparedXaOutlastsTheStartAndARestore() throws Exception {
        String prepare =
                "XA START '%1$s'; INSERT INTO t (id) VALUES (%2$s); XA END '%1$s'; XA PREPARE '%1$s'";
        db.execute(
                prepare.formatted("early", 1), "FLUSH BINARY LOGS", prepare.formatted("lost", 2));
        recording.start(Recording.source(db), 1).awaitSnapshot();
        db.execute(prepare.formatted("late", 3));
        recording.drain(db);
        recording.stop(savepoints);
        db.execute("XA COMMIT 'late'; XA ROLLBACK 'lost'; XA COMMIT 'early'");

        recording.start(Recording.source(db), 1).drain(db);
        assertThat(recording.rows()).containsExactly("INSERT t 3", "INSERT t 1");
    }

    @Test
    void taggedGtidsArePositionsAndAStart() throws Exception {
        String uuid = UUID.randomUUID().toString();
        String write =
                "SET gtid_next = '%s:%s'; INSERT INTO t (id) VALUES (%s); SET gtid_next = AUTOMATIC";
        db.execute(
                write.formatted(uuid, "first_tag:5", 1),
                "FLUSH BINARY LOGS",
                write.formatted(uuid, "7", 2));
        StartMode start = StartMode.afterGtids(end().gtids());
        Instant before = now();
        db.execute(write.formatted(uuid, "first_tag:6000000000", 3));
        recording.start(Recording.source(db).start(start), 1).drain(db);

        assertThat(recording.rows()).containsExactly("INSERT t 3");
        assertThat(recording.kept().get(0).position().gtid())
                .isEqualTo(uuid + ":first_tag:6000000000");
        assertThat(recording.kept().get(0).changeTime().orElseThrow()).isBetween(before, now());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SET binlog_row_image = MINIMAL; UPDATE t SET v = 'secret' | were logged without column v",
                "SET binlog_row_value_options = PARTIAL_JSON; UPDATE t SET doc = JSON_SET(doc, '$[0]', 2) | partial JSON",
                "SET binlog_format = STATEMENT; UPDATE t SET v = 'secret' | logged as a statement",
                "SET sql_log_bin = 0; ALTER TABLE t MODIFY v TEXT CHARSET latin1; SET sql_log_bin = 1; UPDATE t SET v = 'secret' | column v as TEXT in latin1"
            })
    void whatCannotBeDecodedStopsTheJobOnce(String sql, String cause) throws Exception {
        db.execute("INSERT INTO t VALUES (1, 'a', JSON_ARRAY(1, REPEAT('x', 500)))");
        recording.restarting().start(Recording.source(db), 1).awaitSnapshot();
        MySqlServer.LogEnd end = end();
        db.execute(sql);

        assertThat(fault(recording))
                .contains("At " + end.file() + ":" + end.offset(), cause)
                .doesNotContain("secret");
        assertThat(recording.rows()).containsExactly("SNAPSHOT t 1");
    }

    @Test
    void labelsThatMySqlPrintsAsQuestionMarksAreRecoveredWithoutACopy() throws Exception {
        db.execute("CREATE TABLE votes (e ENUM('👍', '👎', 'Why?'))");
        StartMode start = here();
        db.execute("INSERT INTO votes VALUES ('Why?')");
        recording.start(Recording.source(db).start(start), 1).drain(db);

        db.execute("INSERT INTO votes VALUES ('👎')");
        recording.drain(db);
        db.execute("INSERT INTO votes VALUES ('Why?'), ('👍')");
        recording.drain(db);

        assertThat(recording.rows())
                .containsExactly(
                        "INSERT votes Why?",
                        "INSERT votes 👎",
                        "INSERT votes Why?",
                        "INSERT votes 👍");
    }

    @Test
    void aTableThatStopsTheJobCanBeLeftOutAndCopiedAgain() throws Exception {
        db.execute("INSERT INTO t (id) VALUES (1)");
        recording.start(Recording.source(db), 1).awaitSnapshot();
        recording.stop(savepoints);
        db.execute(
                "SET binlog_row_image = MINIMAL; UPDATE t SET v = 'new'; CREATE TABLE kept (id INT)");

        recording
                .start(
                        MySqlCdc.from(db.database())
                                .tables(db.name() + ".kept," + db.name() + ".drained*")
                                .skipPreflight(),
                        1)
                .drain(db);
        recording.stop(savepoints);
        recording
                .start(Recording.source(db), 1)
                .eventually(() -> Fold.asReplica(recording.all(), true).assertEquals(db));
        assertThat(recording.all()).noneMatch(change -> change.operation() == Operation.UPDATE);
    }
}
