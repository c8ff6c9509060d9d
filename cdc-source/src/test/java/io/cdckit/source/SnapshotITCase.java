package io.cdckit.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.connect.Secret;
import io.cdckit.connect.StartMode;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Mark;
import io.cdckit.model.Operation;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.transform.Mask;
import io.cdckit.transform.Transforms;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotITCase {
    private final TestDatabase db = LocalMySql.shared().createDatabase("snapshot");
    private final Recording recording = new Recording();
    @TempDir Path savepoints;

    @AfterEach
    void close() {
        recording.close();
        db.close();
    }

    /** SQL that inserts expressions of {@code i}, from 1 to a count. */
    static String fill(String table, int count, String values) {
        return ("SET cte_max_recursion_depth = %2$s; INSERT INTO %1$s WITH RECURSIVE n (i) AS"
                        + " (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %2$s) SELECT %3$s FROM n")
                .formatted(table, count, values);
    }

    private MySqlCdc source(String... tables) {
        return MySqlCdc.from(db.database())
                .tables(db.name() + "." + String.join("," + db.name() + ".", tables));
    }

    private long count(Operation operation) {
        return recording.kept().stream().filter(change -> change.operation() == operation).count();
    }

    @Test
    void chunksAreEvenForAnyKey() throws Exception {
        db.execute(
                "CREATE TABLE sparse (k BIGINT PRIMARY KEY)",
                fill("sparse", 950, "i * i * i * i * i"),
                "CREATE TABLE text (k VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY)",
                fill("text", 950, "CONCAT(ELT(1 + i % 4, 'a', 'B', 'é', '_'), i)"),
                "CREATE TABLE uuids (k BINARY(16) PRIMARY KEY)",
                fill("uuids", 950, "UNHEX(MD5(i))"),
                "CREATE TABLE composite (a ENUM('z','a'), b INT, PRIMARY KEY (a, b))",
                fill("composite", 950, "IF(i < 900, 'z', 'a'), i"));
        recording
                .start(source("*").chunkRows(100).start(StartMode.snapshotOnly()), 1)
                .job()
                .awaitFinished();

        Map<String, List<Integer>> sizes = new HashMap<>();
        for (DataChangeInfo change : recording.all()) {
            if (change.mark() instanceof Mark.CopyTable) {
                sizes.computeIfAbsent(change.getTableName(), table -> new ArrayList<>()).add(0, 0);
            } else if (change.operation().isRow()) {
                sizes.get(change.getTableName())
                        .set(0, sizes.get(change.getTableName()).get(0) + 1);
            }
        }
        assertThat(sizes).hasSize(4);
        assertThat(sizes.values())
                .containsOnly(List.of(50, 100, 100, 100, 100, 100, 100, 100, 100, 100));
        Fold.strict(recording.all(), true).assertEquals(db);
    }

    @Test
    void readersShareTheChunksAndTheRateLimit() throws Exception {
        db.execute("CREATE TABLE t (id INT PRIMARY KEY)", fill("t", 3000, "i"));
        Set<Thread> readers = ConcurrentHashMap.newKeySet();
        recording.hook(change -> readers.add(Thread.currentThread()));
        recording.start(
                source("t")
                        .chunkRows(100)
                        .snapshotRowsPerSecond(2000)
                        .start(StartMode.snapshotOnly()),
                3);
        recording.job().awaitFinished();

        var times =
                recording.all().stream()
                        .mapToLong(DataChangeInfo::readTimeMillis)
                        .summaryStatistics();
        assertThat(times.getMax() - times.getMin()).isGreaterThan(1000);
        assertThat(readers).hasSizeGreaterThan(1);
        Fold.strict(recording.all(), true).assertEquals(db);
    }

    @Test
    void theRateLimitAlsoHoldsForACopyThatStartsLater() throws Exception {
        db.execute(
                "CREATE TABLE t (id INT PRIMARY KEY); CREATE TABLE outside LIKE t",
                fill("outside", 300, "i"));
        recording.start(source("t*").chunkRows(100).snapshotRowsPerSecond(200), 1).awaitSnapshot();
        db.execute("DO SLEEP(1); RENAME TABLE outside TO taken");

        recording.await("the copy", () -> count(Operation.SNAPSHOT) == 300);

        var times =
                recording.all().stream()
                        .filter(change -> change.operation().isRow())
                        .mapToLong(DataChangeInfo::readTimeMillis)
                        .summaryStatistics();
        assertThat(times.getMax() - times.getMin()).isGreaterThan(500);
    }

    @Test
    void aRunningSumIsRightWithWritesAndDdlDuringTheSnapshot() throws Exception {
        db.execute(
                "CREATE TABLE t (k VARCHAR(9) PRIMARY KEY, n INT)",
                fill("t", 3000, "CONCAT(IF(i % 2, 'a', 'B'), i), i"));
        AtomicInteger rows = new AtomicInteger();
        recording.hook(
                change -> {
                    int seen =
                            change.operation() == Operation.SNAPSHOT ? rows.incrementAndGet() : 1;
                    if (seen % 300 == 0) {
                        db.execute(
                                "UPDATE t SET n = n + 7 WHERE n % 11 = 0",
                                "DELETE FROM t WHERE n % 97 = " + seen / 300,
                                "UPDATE t SET k = CONCAT(IF(k < 'b', 'b', 'A'), '_', n) WHERE n % 89 = "
                                        + seen / 300,
                                seen == 900
                                        ? "ALTER TABLE t ADD first INT DEFAULT 4 FIRST"
                                        : "DO 0",
                                seen == 2100 ? "RENAME TABLE t TO u, u TO t" : "DO 0");
                    }
                });
        recording.start(source("*").chunkRows(100), 1).awaitSnapshot();
        recording.drain(db);

        long sum = 0;
        for (DataChangeInfo change : recording.kept()) {
            sum += change.after() == null ? 0 : (Integer) change.after().get("n");
            sum -= change.before() == null ? 0 : (Integer) change.before().get("n");
        }
        assertThat(sum).isEqualTo(db.number("SELECT SUM(n) FROM t"));
        assertThat(count(Operation.TRUNCATE)).isZero();
        recording.assertExact(db);
    }

    @Test
    void aCrashLeavesNoDeletedRowInAReplica() throws Exception {
        db.execute("CREATE TABLE t (k VARCHAR(9) PRIMARY KEY)", fill("t", 3000, "CONCAT('k', i)"));
        recording.start(source("t").chunkRows(50).snapshotRowsPerSecond(300), 2);
        recording.awaitChange("a row", change -> change.operation().isRow());
        recording.savepoint(savepoints);
        int atSavepoint = recording.all().size();
        recording.await("more rows", () -> recording.all().size() > atSavepoint + 200);
        recording.job().close();
        db.execute(
                "DELETE FROM t WHERE k LIKE '%3'",
                "INSERT INTO t SELECT CONCAT(UPPER(k), '3') FROM t WHERE k LIKE '%2'");

        recording.start(source("*").chunkRows(50), 3).drain(db);
        recording.assertExact(db);
        assertThat(recording.kept()).anyMatch(change -> change.mark() instanceof Mark.StaleRow);
        assertThat(count(Operation.TRUNCATE)).isZero();
    }

    @Test
    void aLargeKeylessTableDoesNotHoldCheckpointsUpAndIsSentAgainIfCutShort() throws Exception {
        db.execute("CREATE TABLE t (n INT)", fill("t", 110_000, "i % 1000"));
        AtomicBoolean slow = new AtomicBoolean(true);
        AtomicInteger seen = new AtomicInteger();
        recording.hook(
                change -> Thread.sleep(slow.get() && seen.incrementAndGet() % 1000 == 0 ? 300 : 0));
        recording.start(source("*"), 1).awaitChange("a row", change -> change.operation().isRow());
        recording.stop(savepoints);
        slow.set(false);
        db.execute("DELETE FROM t WHERE n = 1");

        recording.start(source("*"), 1).awaitSnapshot();
        List<DataChangeInfo> kept = recording.kept();
        int truncate =
                kept.stream().map(DataChangeInfo::operation).toList().indexOf(Operation.TRUNCATE);
        assertThat(truncate).isBetween(1, 100_000);
        assertThat(kept.subList(truncate, kept.size()))
                .filteredOn(change -> change.operation().isRow())
                .hasSize(109_890);
    }

    @ParameterizedTest
    @ValueSource(strings = {"TRUNCATE t", "DROP TABLE t; CREATE TABLE t (n INT)"})
    void aKeylessTableThatWasEmptiedBeforeAFailureGetsNoRowTwice(String emptying) throws Exception {
        db.execute("CREATE TABLE t (n INT); INSERT INTO t VALUES (0)");
        AtomicBoolean failed = new AtomicBoolean();
        recording
                .restarting()
                .set("execution.checkpointing.interval", "1 h")
                .set("execution.checkpointing.min-pause", "1 h")
                .hook(
                        change -> {
                            if (change.operation() == Operation.INSERT && !failed.getAndSet(true)) {
                                db.execute("INSERT INTO t VALUES (2)");
                                throw new IOException("A failure on purpose");
                            }
                        });
        recording.start(source("*"), 1).awaitSnapshot();

        db.execute(emptying, "INSERT INTO t VALUES (1)");

        recording.await("the failure", failed::get);
        recording.drain(db);
        recording.assertExact(db);
    }

    /** The failed attempt passes over the table's new row, and a replica moves on without it. */
    @Test
    void aKeylessTableThatAFailedAttemptMeantToCopyIsCopiedByTheNext() throws Exception {
        db.execute(
                "CREATE TABLE a (id INT PRIMARY KEY); CREATE TABLE z LIKE a",
                "CREATE TABLE keyless (n INT)",
                fill("z", 100, "i"));
        AtomicBoolean written = new AtomicBoolean();
        AtomicBoolean saved = new AtomicBoolean();
        recording.hook(
                change -> {
                    if (change.operation() == Operation.SNAPSHOT && !written.getAndSet(true)) {
                        // Only z has chunks ahead of these, and the first ends its copy.
                        db.execute("TRUNCATE z");
                        for (int batch = 0; batch < 30; batch++) {
                            db.execute(fill("a", 600, "i + 600 * " + batch));
                        }
                        db.execute(
                                "TRUNCATE keyless; INSERT INTO keyless VALUES (1)",
                                "INSERT INTO z VALUES (1000)");
                    } else if (change.operation() == Operation.INSERT) {
                        Thread.sleep(saved.get() ? 0 : 1);
                        if (change.getTableName().equals("z")) {
                            throw new IOException("A failure on purpose");
                        }
                    }
                });
        recording.start(source("*").chunkRows(10), 1);
        recording.awaitChange("the log", change -> change.operation() == Operation.INSERT);
        recording.savepoint(savepoints);
        saved.set(true);
        assertThat(recording.job().awaitFailure()).hasStackTraceContaining("on purpose");

        recording.hook(change -> {}).start(source("*"), 1).drain(db);
        recording.assertExact(db);
    }

    /** The failed attempt had to give its chunks up. The next one cannot read them, and so tell. */
    @Test
    void aTableThatAFailedAttemptBeganAgainIsNotMerelyCompleted() throws Exception {
        db.execute(
                "CREATE TABLE a (id INT PRIMARY KEY); CREATE TABLE t (id INT PRIMARY KEY, n INT)",
                fill("t", 1000, "i, 0"));
        AtomicBoolean saved = new AtomicBoolean();
        AtomicBoolean written = new AtomicBoolean();
        recording.hook(
                change -> {
                    if (change.operation() == Operation.INSERT) {
                        throw new IOException("A failure on purpose");
                    } else if (!saved.get()) {
                        Thread.sleep(20);
                    } else if (!written.getAndSet(true)) {
                        db.execute(
                                "RENAME TABLE t TO u, u TO t; UPDATE t SET n = 1; INSERT INTO a VALUES (1)");
                    }
                });
        recording.start(source("*").chunkRows(10), 1);
        recording.awaitChange("a row", change -> change.operation().isRow());
        recording.savepoint(savepoints);
        saved.set(true);
        assertThat(recording.job().awaitFailure()).hasStackTraceContaining("on purpose");
        db.execute("ALTER TABLE t ADD note TEXT");

        recording.hook(change -> {}).start(source("*"), 1).drain(db);
        recording.assertExact(db);
    }

    @Test
    void aHiddenKeyIsNeverStaleSinceItsTableIsCopiedAgain() throws Exception {
        db.execute(
                "CREATE TABLE t (shop VARCHAR(9), phone INT, n INT, PRIMARY KEY (shop, phone))",
                fill("t", 3000, "i % 100, i, i"));
        Transforms hash =
                Transforms.builder().mask("*", "phone", Mask.hash(Secret.of("key"))).build();
        recording.start(source("t").transform(hash).chunkRows(50).snapshotRowsPerSecond(300), 2);
        recording.awaitChange("a row", change -> change.operation().isRow());
        recording.savepoint(savepoints);
        int atSavepoint = recording.all().size();
        recording.await("more rows", () -> recording.all().size() > atSavepoint + 200);
        recording.job().close();
        db.execute("DELETE FROM t WHERE n % 7 = 0; UPDATE t SET n = -n WHERE n % 3 = 0");

        recording.start(source("*").transform(hash).chunkRows(50), 3).drain(db);
        List<String> numbers = db.column("SELECT n FROM t ORDER BY n");
        recording.eventually(
                () -> {
                    for (Fold fold :
                            List.of(
                                    Fold.strict(recording.kept(), false),
                                    Fold.asReplica(recording.all(), false))) {
                        assertThat(
                                        fold.rows(db.name(), "t").stream()
                                                .map(row -> row.get("n"))
                                                .sorted()
                                                .map(Object::toString))
                                .containsExactlyElementsOf(numbers);
                    }
                });
        assertThat(recording.all()).noneMatch(change -> change.mark() instanceof Mark.StaleRow);
    }

    @Test
    void onlyTablesAddedOnRestoreAreCopied() throws Exception {
        db.execute(
                "CREATE TABLE old (id INT PRIMARY KEY); INSERT INTO old VALUES (1)",
                "CREATE TABLE gone (id INT PRIMARY KEY)",
                "CREATE TABLE added (id INT PRIMARY KEY, n INT)",
                fill("added", 500, "i, i"));
        recording.start(source("old", "gone"), 2).awaitSnapshot();
        recording.stop(savepoints);
        db.execute(
                "INSERT INTO old VALUES (2); INSERT INTO gone VALUES (1); UPDATE added SET n = 0 WHERE id < 9",
                "ALTER TABLE added ADD note TEXT FIRST; DELETE FROM added WHERE id = 20");
        AtomicInteger rows = new AtomicInteger();
        recording.hook(
                change -> {
                    if (change.operation() == Operation.SNAPSHOT
                            && rows.incrementAndGet() % 100 == 0) {
                        db.execute("UPDATE added SET n = n + 1 WHERE id % 7 = 0");
                    }
                });

        recording
                .start(source("old", "added").chunkRows(50), 1)
                .await("the copy", () -> rows.get() == 499);
        db.execute("TRUNCATE gone");
        recording.assertExact(db);
        assertThat(recording.rows())
                .filteredOn(row -> !row.contains("added"))
                .containsExactly("SNAPSHOT old 1", "INSERT old 2");
    }

    @Test
    void tablesThatOnlyAFailedAttemptCopiedDoNotStayInAReplica() throws Exception {
        for (String table : List.of("old", "dropped", "renamed", "swapped")) {
            db.execute(
                    "CREATE TABLE %s (v VARCHAR(9) PRIMARY KEY); INSERT INTO %1$s VALUES ('%1$s')"
                            .formatted(table));
        }
        recording.start(source("old"), 1).awaitSnapshot();
        recording.stop(savepoints);
        recording.start(source("*"), 1).await("the copies", () -> count(Operation.SNAPSHOT) == 4);
        recording.job().close();
        db.execute(
                "DROP TABLE IF EXISTS dropped; RENAME TABLE renamed TO moved",
                "RENAME TABLE old TO spare, swapped TO old, spare TO swapped");

        recording.start(source("*"), 1).assertExact(db);
    }

    @Test
    void aTableThatTakesACapturedNameIsCopied() throws Exception {
        db.execute(
                "CREATE TABLE users (id INT PRIMARY KEY, name TEXT); INSERT INTO users VALUES (1, 'ann'), (2, 'ben')",
                "CREATE TABLE outside (id INT PRIMARY KEY, v INT); INSERT INTO outside VALUES (7, 7)");
        recording.start(source("user*"), 1).awaitSnapshot();
        db.execute(
                "CREATE TABLE _users_gho LIKE users; ALTER TABLE _users_gho ADD credit INT",
                "INSERT INTO _users_gho SELECT *, id * 10 FROM users",
                "RENAME TABLE users TO _users_del, _users_gho TO users; DROP TABLE _users_del",
                "UPDATE users SET credit = 5 WHERE id = 1",
                "CREATE TABLE user_notes LIKE outside; INSERT INTO user_notes VALUES (1, 2)",
                "RENAME TABLE outside TO user_extras; INSERT INTO user_extras VALUES (8, 8)");
        recording.assertExact(db);
    }

    @Test
    void cascadesFromATableThatIsNotCapturedReachTheChildren() throws Exception {
        db.execute(
                "CREATE TABLE top (id INT PRIMARY KEY, v INT); INSERT INTO top VALUES (1, 0), (2, 0), (3, 0)",
                "CREATE TABLE middle (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES top (id) ON DELETE CASCADE ON UPDATE CASCADE)",
                "CREATE TABLE child (id INT PRIMARY KEY, up INT, FOREIGN KEY (up) REFERENCES middle (id) ON DELETE CASCADE ON UPDATE CASCADE)",
                "INSERT INTO middle SELECT id FROM top; INSERT INTO child SELECT id * 10, id FROM top");
        recording.start(source("child", "drained*").skipPreflight(), 1).awaitSnapshot();
        db.execute("UPDATE top SET v = 1");
        recording.drain(db);
        assertThat(count(Operation.TRUNCATE)).isZero();

        db.execute("DELETE FROM top WHERE id = 1; UPDATE top SET id = 9 WHERE id = 2");
        recording.assertExact(db, "child");
    }

    @Test
    void cascadesDuringTheSnapshotAndAFailureEndRight() throws Exception {
        db.execute(
                "CREATE TABLE shops (id INT PRIMARY KEY)",
                "CREATE TABLE orders (id INT PRIMARY KEY, shop INT, FOREIGN KEY (shop) REFERENCES shops (id) ON DELETE CASCADE ON UPDATE CASCADE)",
                "CREATE TABLE items (id INT PRIMARY KEY, o INT, FOREIGN KEY (o) REFERENCES orders (id) ON DELETE CASCADE)",
                fill("shops", 300, "i"),
                fill("orders", 600, "i, 1 + i * 7 % 300"),
                fill("items", 900, "i, 1 + i * 13 % 600"));
        AtomicInteger rows = new AtomicInteger();
        recording
                .restarting()
                .hook(
                        change -> {
                            int seen =
                                    change.operation() == Operation.SNAPSHOT
                                            ? rows.incrementAndGet()
                                            : 1;
                            if (seen % 100 == 0 && seen < 4000) {
                                db.execute(
                                        "DELETE FROM shops WHERE id = %s; UPDATE shops SET id = id + 1000 WHERE id = %s"
                                                .formatted(seen / 100 * 7, seen / 100 * 7 + 1));
                            } else if (seen == 1050 || seen == 2750) {
                                throw new IOException("A failure on purpose");
                            }
                        });
        recording.start(source("*").chunkRows(50), 2).awaitSnapshot();
        recording.assertExact(db);
    }
}
