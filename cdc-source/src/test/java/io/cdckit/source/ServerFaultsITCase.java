package io.cdckit.source;

import static io.cdckit.source.SnapshotITCase.fill;
import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.connect.Database;
import io.cdckit.connect.StartMode;
import io.cdckit.connect.Tls;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a server with no GTIDs, which the tests restart, purge and slow down. */
class ServerFaultsITCase {
    private static LocalMySql server;

    private final TestDatabase db = server.createDatabase("faults");
    private final Recording recording = new Recording();
    @TempDir Path savepoints;

    @BeforeAll
    static void startServer() {
        server =
                LocalMySql.start(
                        "--gtid-mode=OFF",
                        "--enforce-gtid-consistency=OFF",
                        "--net-write-timeout=1");
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @AfterEach
    void close() {
        recording.close();
        db.close();
    }

    @Test
    void followsRestartsOnTheLeastGrantsOverVerifiedTls() throws Exception {
        db.execute(
                "CREATE USER cdc IDENTIFIED BY 'pa$$ word' REQUIRE SSL",
                "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO cdc",
                "GRANT SELECT ON " + db.name() + ".* TO cdc",
                "CREATE TABLE t (id INT PRIMARY KEY, v INT)",
                fill("t", 1000, "i, 0"),
                "CREATE TABLE volatile_rows (id INT) ENGINE MEMORY");
        Database account =
                Database.at(server.url())
                        .user("cdc")
                        .password("pa$$ word")
                        .tls(Tls.verifyCa(server.dataDirectory().resolve("ca.pem")));
        recording.start(
                MySqlCdc.from(account)
                        .tables(db.name() + ".*")
                        .chunkRows(50)
                        .snapshotRowsPerSecond(500),
                2);
        recording.awaitChange("a row", change -> change.operation().isRow());
        server.restart();
        db.execute(
                "UPDATE t SET v = 1 WHERE id % 10 = 0; INSERT INTO volatile_rows VALUES (1)",
                "XA START 'x'; DELETE FROM t WHERE id = 7; XA END 'x'; XA PREPARE 'x'");
        recording.drain(db);
        server.restart();
        db.execute("XA COMMIT 'x'", "ALTER TABLE t ADD w INT DEFAULT (id * 2)");

        recording.assertExact(db);
        assertThat(recording.kept()).isEqualTo(recording.all());
    }

    @Test
    void failsOnceItHasWaitedLongEnoughForTheServer() throws Exception {
        db.execute("CREATE TABLE t (id INT PRIMARY KEY)");
        recording
                .start(Recording.source(db).reconnectFor(Duration.ofSeconds(1)), 1)
                .awaitSnapshot();
        server.stop();
        try {
            assertThat(recording.job().awaitFailure())
                    .hasStackTraceContaining("could not be read for 1 s");
        } finally {
            server.restart();
        }
    }

    @Test
    void outlastsAStalledSinkAndACutConnection() throws Exception {
        db.execute("CREATE TABLE t (id INT PRIMARY KEY, v TEXT)");
        recording.start(Recording.source(db), 1).awaitSnapshot();
        CountDownLatch stall = new CountDownLatch(1);
        recording.hook(change -> stall.await());
        db.execute(fill("t", 4000, "i, REPEAT('x', 10000)"));
        String dumps =
                "SELECT id FROM information_schema.processlist WHERE command = 'Binlog Dump'";
        Thread.sleep(2500);
        assertThat(db.column(dumps)).as("connections past the server's write timeout").hasSize(1);
        db.execute("KILL " + db.column(dumps).get(0));
        stall.countDown();

        recording.drain(db);
        assertThat(recording.rows()).hasSize(4000).doesNotHaveDuplicates();
    }

    @Test
    void aPurgedLogIsOneClearFailure() throws Exception {
        db.execute("CREATE TABLE t (id INT PRIMARY KEY)");
        Instant before = Instant.now().minusSeconds(2);
        recording.restarting().start(Recording.source(db), 1).awaitSnapshot();
        recording.stop(savepoints);
        db.execute("INSERT INTO t VALUES (1); FLUSH BINARY LOGS");
        purge();

        assertThat(LogITCase.fault(recording.start(Recording.source(db), 1)))
                .contains("The binlog from binlog.", "has been purged", "Start afresh");
        try (Recording fresh = new Recording().restarting()) {
            assertThat(
                            LogITCase.fault(
                                    fresh.start(
                                            Recording.source(db)
                                                    .start(StartMode.at(before))
                                                    .skipPreflight(),
                                            1)))
                    .contains("has been purged");
        }
    }

    /** MySQL keeps a file until it notices that its reader has gone. */
    private void purge() throws InterruptedException {
        for (List<String> files;
                (files = db.column("SHOW BINARY LOGS")).size() > 1;
                Thread.sleep(100)) {
            db.execute("PURGE BINARY LOGS TO '" + files.get(files.size() - 1) + "'");
        }
    }

    @Test
    void rowsThatAreLoggedAndThenRolledBackDoNotStay() throws Exception {
        db.execute(
                "CREATE TABLE t (id INT PRIMARY KEY); CREATE TABLE journal (id INT) ENGINE MyISAM",
                "CREATE TRIGGER noted AFTER INSERT ON t FOR EACH ROW INSERT INTO journal SELECT NEW.id FROM DUAL WHERE NEW.id < 5");
        recording.start(Recording.source(db), 1).awaitSnapshot();
        db.execute(
                "BEGIN; INSERT INTO t VALUES (1); SAVEPOINT s; INSERT INTO t VALUES (2); ROLLBACK TO s; INSERT INTO t VALUES (3); COMMIT");
        recording.drain(db);
        assertThat(recording.rows())
                .filteredOn(row -> row.contains(" t "))
                .containsExactly("INSERT t 1", "INSERT t 3");

        db.execute(
                "BEGIN; SAVEPOINT s; INSERT INTO t VALUES (4)",
                fill("t", 9000, "i + 10"),
                "ROLLBACK TO s; INSERT INTO t VALUES (9); COMMIT");
        recording.drain(db);
        recording.assertExact(db);
    }

    @Test
    void isExactWhileCommitsAreLoggedLongBeforeTheyAreVisible() throws Exception {
        hotTables(db, recording);
    }

    /** Writers never pause, and each commit waits 20 ms between the log and the tables. */
    static void hotTables(TestDatabase db, Recording recording) throws Exception {
        db.execute(
                "CREATE TABLE keyed (id INT PRIMARY KEY, n INT); CREATE TABLE keyless (id INT, n INT)",
                fill("keyed", 300, "i, 0"),
                fill("keyless", 300, "i % 100, 0"),
                "SET GLOBAL sync_binlog = 1, GLOBAL binlog_group_commit_sync_delay = 20000");
        AtomicBoolean stop = new AtomicBoolean();
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Future<?>> writers = new ArrayList<>();
        try {
            for (int i = 0; i < 4; i++) {
                int writer = i;
                writers.add(threads.submit(() -> write(db, writer, stop)));
                Thread.sleep(7);
            }
            recording.start(Recording.source(db).chunkRows(30), 2).awaitSnapshot();
        } finally {
            stop.set(true);
            threads.shutdown();
            db.execute("SET GLOBAL sync_binlog = 0, GLOBAL binlog_group_commit_sync_delay = 0");
        }
        for (Future<?> writer : writers) {
            writer.get();
        }
        recording.drain(db);
        recording.assertExact(db);
    }

    private static Void write(TestDatabase db, int writer, AtomicBoolean stop) throws SQLException {
        try (Connection connection = db.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("SET transaction_isolation = 'READ-COMMITTED'");
            while (!stop.get()) {
                statement.execute(
                        ("BEGIN; UPDATE keyed SET n = n + 1 WHERE id %% 20 = %1$s;"
                                        + " UPDATE keyless SET n = n + 1 WHERE id = %1$s LIMIT 2; COMMIT")
                                .formatted(writer));
            }
        }
        return null;
    }
}
