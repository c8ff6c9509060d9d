package io.cdckit.cli;

import static com.google.common.base.Preconditions.checkArgument;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Runs a command's job in this JVM, with its progress on standard error. */
final class LocalRun {
    private static final long TICK_MILLIS = 250;

    private LocalRun() {}

    /** An environment that listens on the loopback interface only. */
    static StreamExecutionEnvironment environment(int parallelism) {
        checkArgument(parallelism > 0, "The parallelism must be positive, and is %s", parallelism);
        Configuration settings = new Configuration();
        settings.setString("parallelism.default", Integer.toString(parallelism));
        settings.setString("pipeline.generic-types", "false");
        settings.setString("pipeline.object-reuse", "true");
        settings.setString("io.tmp.dirs", Scratch.directory().toString());
        settings.setString("web.tmpdir", Scratch.directory().toString());
        settings.setString("web.submit.enable", "false");
        settings.setString("web.cancel.enable", "false");
        settings.setString("security.delegation.tokens.enabled", "false");
        settings.setString("rest.bind-address", "127.0.0.1");
        settings.setString("jobmanager.bind-host", "127.0.0.1");
        settings.setString("taskmanager.bind-host", "127.0.0.1");
        settings.setString("metrics.reporter.progress.factory.class", JobMetrics.class.getName());
        return StreamExecutionEnvironment.getExecutionEnvironment(settings);
    }

    /** A directory for checkpoints that need not outlive the command. */
    static Path temporaryState() throws IOException {
        return Files.createTempDirectory(Scratch.directory(), "state-");
    }

    /** Runs the job of an {@link #environment} until it ends, and throws its failure. */
    static void execute(StreamExecutionEnvironment env, String name) throws Exception {
        follow(env.executeAsync(name));
    }

    /** Like {@link #execute}, for a job that has been started. */
    static void follow(JobClient job) throws ExecutionException, InterruptedException {
        CompletableFuture<?> result = job.getJobExecutionResult();
        Progress progress = new Progress(System.err::println);
        while (true) {
            try {
                result.get(TICK_MILLIS, TimeUnit.MILLISECONDS);
                progress.finish(JobMetrics.read(), now());
                return;
            } catch (TimeoutException running) {
                progress.update(JobMetrics.read(), now());
            }
        }
    }

    private static long now() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }
}
