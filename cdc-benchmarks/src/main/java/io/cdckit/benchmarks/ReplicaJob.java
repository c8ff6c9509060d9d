package io.cdckit.benchmarks;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;

/** A running replica sink, whose source sends what it is handed. There is one at a time. */
final class ReplicaJob implements AutoCloseable {
    private static final BlockingQueue<Changes> WAITING = new LinkedBlockingQueue<>();
    private static final AtomicLong SENT = new AtomicLong();

    /** Makes changes, which the job gives their positions. */
    interface Changes {
        void make(Consumer<DataChangeInfo> out);
    }

    private final TestDatabase copy;
    private final Path savepoints = Files.createTempDirectory("cdc-kit-savepoints");
    private LocalJob job;

    ReplicaJob(TestDatabase copy) throws Exception {
        this.copy = copy;
        this.job = start(LocalJob.environment(1));
    }

    private LocalJob start(StreamExecutionEnvironment env) throws Exception {
        env.getCheckpointConfig().disableCheckpointing();
        env.getConfig().enableObjectReuse();
        env.fromSequence(0, Long.MAX_VALUE)
                .flatMap(
                        (Long ignored, Collector<DataChangeInfo> out) -> {
                            Changes changes = WAITING.poll(1, TimeUnit.MILLISECONDS);
                            if (changes != null) {
                                changes.make(
                                        change ->
                                                out.collect(
                                                        Shop.logged(
                                                                change, SENT.incrementAndGet())));
                            }
                        },
                        DataChangeInfo.typeInfo())
                .sinkTo(
                        Replicator.replica("shop", copy.database())
                                .maxDeadLettersInARow(Integer.MAX_VALUE)
                                .build());
        return LocalJob.start(env);
    }

    /** Sends changes, and returns when a savepoint shows that they are committed. */
    void write(Changes changes) throws Exception {
        CompletableFuture<Object> sent = new CompletableFuture<>();
        WAITING.add(
                out -> {
                    changes.make(out);
                    sent.complete(true);
                });
        CompletableFuture.anyOf(sent, job.client().getJobExecutionResult()).get();
        job.savepoint(savepoints);
    }

    /** Stops with a savepoint, and starts from it. */
    void restart() throws Exception {
        String savepoint = job.stopWithSavepoint(savepoints);
        job.close();
        job = start(LocalJob.environment(1, savepoint));
    }

    @Override
    public void close() throws IOException {
        job.close();
        MoreFiles.deleteRecursively(savepoints, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
