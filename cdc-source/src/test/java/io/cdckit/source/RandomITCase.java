package io.cdckit.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.model.Operation;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Random schemas, values, writes and DDL, during the snapshot and through failures. */
class RandomITCase {
    @TempDir Path savepoints;

    @ParameterizedTest
    @ValueSource(longs = {2})
    void streamIsExact(long seed) throws Exception {
        run(LocalMySql.shared(), seed, savepoints);
    }

    /** Set {@code -Dseeds.from} for others. */
    static LongStream manySeeds() {
        return LongStream.iterate(Long.getLong("seeds.from", 100), seed -> seed + 1)
                .limit(Long.getLong("seeds", 12));
    }

    @Tag("long")
    @ParameterizedTest
    @MethodSource("manySeeds")
    void streamIsExactOnManySeeds(long seed) throws Exception {
        run(LocalMySql.shared(), seed, savepoints);
    }

    /** Tasks fail five times, and once the job is restored at another parallelism. */
    static void run(LocalMySql server, long seed, Path savepoints) throws Exception {
        Random random = new Random(seed * 7919);
        AtomicInteger untilFailure = new AtomicInteger(random.nextInt(900));
        AtomicInteger failures = new AtomicInteger();
        // A failure after the savepoint could fall back behind it, and so make it a stale one.
        AtomicBoolean stopping = new AtomicBoolean();
        try (TestDatabase database = server.createDatabase("random");
                Recording recording = new Recording().restarting()) {
            recording.set("execution.checkpointing.interval", "100 ms");
            recording.hook(
                    change -> {
                        if (!stopping.get()
                                && untilFailure.decrementAndGet() == -1
                                && failures.incrementAndGet() <= 5) {
                            untilFailure.set(100 + random.nextInt(900));
                            throw new IOException("A failure on purpose");
                        }
                    });
            try (Workload workload = new Workload(database, seed, (int) (seed % 3) * 8)) {
                workload.start();
                recording.start(source(database), 1 + random.nextInt(3));
                int stopAt = random.nextInt(3000);
                recording.await("changes", () -> recording.all().size() > stopAt);
                stopping.set(true);
                recording.stop(savepoints);
                stopping.set(false);
                recording.start(source(database), 1 + random.nextInt(3));
                recording.await("failures", () -> failures.get() > 5);
                recording.await(
                        "the log",
                        () ->
                                recording.kept().stream()
                                        .anyMatch(change -> change.position() != null));
            }
            recording.drain(database);
            recording.assertExact(database);
            assertThat(recording.kept())
                    .anyMatch(change -> change.operation() == Operation.SNAPSHOT);
        }
    }

    private static MySqlCdc source(TestDatabase database) {
        return Recording.source(database).chunkRows(40).snapshotRowsPerSecond(3000);
    }
}
