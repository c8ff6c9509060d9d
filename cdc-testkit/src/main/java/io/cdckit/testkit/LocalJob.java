package io.cdckit.testkit;

import com.google.common.util.concurrent.Uninterruptibles;
import io.cdckit.internal.LocalFlink;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A Flink job that runs in this JVM while a test acts on it. Closing cancels it. */
public final class LocalJob implements AutoCloseable {
    private static final Duration USUAL_LIMIT = Duration.ofSeconds(90);

    private final JobClient client;
    private final CompletableFuture<JobExecutionResult> result;

    private LocalJob(JobClient client) {
        this.client = client;
        this.result = client.getJobExecutionResult();
    }

    /** An environment with Kryo forbidden, frequent checkpoints and no restarts. */
    public static StreamExecutionEnvironment environment(int parallelism) {
        return environment(parallelism, new Configuration());
    }

    /** Like {@link #environment(int)}, restoring from a savepoint or a retained checkpoint. */
    public static StreamExecutionEnvironment environment(int parallelism, String savepoint) {
        Configuration restore = new Configuration();
        restore.setString("execution.state-recovery.path", savepoint);
        return environment(parallelism, restore);
    }

    /** Like {@link #environment(int)}, with settings that win over the kit's. */
    public static StreamExecutionEnvironment environment(int parallelism, Configuration overrides) {
        Configuration settings = LocalFlink.loopback();
        settings.setString("parallelism.default", Integer.toString(parallelism));
        settings.setString("pipeline.generic-types", "false");
        settings.setString("pipeline.auto-watermark-interval", "50 ms");
        settings.setString("execution.checkpointing.interval", "300 ms");
        settings.setString("restart-strategy.type", "none");

        settings.addAll(overrides);
        return StreamExecutionEnvironment.getExecutionEnvironment(settings);
    }

    /** Starts the job that was built in the environment. */
    public static LocalJob start(StreamExecutionEnvironment env) throws Exception {
        return new LocalJob(env.executeAsync());
    }

    /** Flink's own handle on the job. */
    public JobClient client() {
        return client;
    }

    /** Waits up to 90 s for a condition. If the job ends first, its failure is thrown at once. */
    public void await(String what, Callable<Boolean> condition) throws Exception {
        await(what, USUAL_LIMIT, condition);
    }

    /** Like {@link #await(String, Callable)}, with another limit. */
    public void await(String what, Duration limit, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + limit.toNanos();
        while (true) {
            boolean ended = result.isDone();
            if (condition.call()) {
                return;
            }
            if (ended) {
                result.join();
                throw new AssertionError("The job finished while waiting for " + what);
            }
            if (System.nanoTime() > deadline) {
                throw new AssertionError("Waited " + limit.toSeconds() + " s for " + what);
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
        }
    }

    /** Waits for a bounded job to finish, and throws its failure if it fails. */
    public JobExecutionResult awaitFinished() throws Exception {
        await("the job to finish", result::isDone);
        return result.join();
    }

    /** Waits for the job to fail, and returns the failure. */
    public Throwable awaitFailure() throws Exception {
        await("the job to fail", result::isCompletedExceptionally);
        return result.handle((ignored, failure) -> failure).join();
    }

    /** Stops the job with a savepoint under this directory, and returns the savepoint's path. */
    public String stopWithSavepoint(Path directory) {
        return LocalFlink.stop(client, directory.toUri().toString()).join();
    }

    /** Takes a savepoint under this directory, and returns its path. The job goes on. */
    public String savepoint(Path directory) {
        return client.triggerSavepoint(directory.toUri().toString(), SavepointFormatType.CANONICAL)
                .join();
    }

    @Override
    public void close() {
        try {
            if (!result.isDone()) {
                client.cancel().join();
            }
        } catch (CompletionException | IllegalStateException e) {
            // The job ended by itself meanwhile, and took its cluster with it.
        }
        result.handle((ignored, failure) -> ignored).join();
    }
}
