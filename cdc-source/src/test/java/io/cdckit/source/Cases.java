package io.cdckit.source;

import io.cdckit.testkit.CaseFile;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.assertj.core.api.SoftAssertions;

/** Runs case files in one job, and holds the stream to MySQL. */
final class Cases implements AutoCloseable {
    private final Map<CaseFile, TestDatabase> databases = new LinkedHashMap<>();
    private final Recording recording = new Recording();

    Cases(LocalMySql server, List<CaseFile> cases) {
        for (CaseFile file : cases) {
            databases.put(file, server.createDatabase(file.name()));
            databases.get(file).execute(file.before());
        }
    }

    private MySqlCdc source() {
        return Recording.source(databases.values().toArray(TestDatabase[]::new));
    }

    /** The live sections run once the snapshot has finished. */
    void runAfterSnapshot() throws Exception {
        recording.start(source().chunkRows(5000), 2).awaitSnapshot();
        check();
        databases.forEach((file, database) -> database.execute(file.live()));
        check();
    }

    /** They run after the log's start has been fixed, and before nearly all tables are read. */
    void runDuringSnapshot() throws Exception {
        CountDownLatch live = new CountDownLatch(1);
        recording.hook(change -> live.await()).start(source(), 1);
        recording.awaitChange("the first table", change -> true);
        databases.forEach((file, database) -> database.execute(file.live()));
        live.countDown();
        recording.awaitSnapshot();
        check();
    }

    private void check() throws Exception {
        recording.drain(databases.values().iterator().next());
        SoftAssertions all = new SoftAssertions();
        databases.forEach(
                (file, database) ->
                        all.assertThatCode(() -> recording.assertExact(database))
                                .as(file.name())
                                .doesNotThrowAnyException());
        all.assertAll();
    }

    @Override
    public void close() {
        recording.close();
        databases.values().forEach(TestDatabase::close);
    }
}
