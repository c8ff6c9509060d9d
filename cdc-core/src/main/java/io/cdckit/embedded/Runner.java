package io.cdckit.embedded;

import com.google.common.base.Throwables;
import io.cdckit.connect.SourceBuilder;
import io.cdckit.connect.StartMode;
import io.cdckit.connect.internal.SourceSettings;
import io.cdckit.format.ChangeFormat;
import io.cdckit.internal.LocalFlink;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The life of one {@link EmbeddedCdc}, on a thread of its own. */
final class Runner<T> {
    private static final Logger LOG = LoggerFactory.getLogger(EmbeddedCdc.class);
    private static final long RETRY_MILLIS = 100;

    record Settings<T>(
            SourceBuilder<?> source,
            ChangeFormat<T> format,
            Path directory,
            Duration interval,
            Duration stopWithin,
            Configuration flink,
            @Nullable Consumer<Throwable> onFailure) {}

    final CompletableFuture<Void> started = new CompletableFuture<>();
    final CompletableFuture<Void> ended = new CompletableFuture<>();

    /** Comes before the failure listener, which may well close the application and so this. */
    final CompletableFuture<Void> released = new CompletableFuture<>();

    private final CompletableFuture<Void> stopAsked = new CompletableFuture<>();
    private final Settings<T> settings;
    private final SourceSettings source;
    private final Delivery<T> delivery;
    private final Thread thread;

    Runner(Settings<T> settings, ChangeCallback<? super T> callback) {
        this.settings = settings;
        source = settings.source.settings();
        delivery = new Delivery<>(callback);
        thread = new Thread(this::run, "embedded-cdc " + source.tables());
    }

    void start() {
        thread.setDaemon(false);
        thread.start();
    }

    void close() {
        stopAsked.complete(null);
        if (Thread.currentThread() != thread && !delivery.isCallingBack()) {
            released.join();
        }
    }

    private void run() {
        Throwable failure = null;
        try (StateDirectory state = StateDirectory.lock(settings.directory);
                LocalCluster cluster = new LocalCluster(state.scratch());
                delivery) {
            StreamExecutionEnvironment env = cluster.environment();
            state.resume(env, settings.interval);
            env.configure(restarts());
            env.configure(settings.flink);
            if (source.start() instanceof StartMode.Latest) {
                settings.source.start(state.firstPosition(source.database()));
            }
            settings.source
                    .read(env, settings.format)
                    .sinkTo(delivery.sink())
                    .name("Callback")
                    .uid("callback")
                    .setParallelism(1);
            if (!stopAsked.isDone()) {
                follow(env.executeAsync("Embedded CDC of " + source.tables()), state);
            }
        } catch (Throwable e) {
            failure = explanation(e);
        }
        finish(delivery.failure() != null ? delivery.failure() : failure);
    }

    /** A fault that outlasts some minutes of restarts is one for the caller to hear of. */
    private static Configuration restarts() {
        Configuration restarts = new Configuration();
        String prefix = "restart-strategy.exponential-delay.";
        restarts.setString(prefix + "attempts-before-reset-backoff", "15");
        restarts.setString(prefix + "reset-backoff-threshold", "15 min");
        return restarts;
    }

    private void follow(JobClient job, StateDirectory state) throws Exception {
        CompletableFuture<?> result = job.getJobExecutionResult();
        quietly(CompletableFuture.anyOf(result, stopAsked, delivery.opened)).join();
        if (delivery.opened.isDone()) {
            started.complete(null);
        }
        quietly(CompletableFuture.anyOf(result, stopAsked)).join();
        if (save(job, result, state)) {
            quietly(result).join(); // the position is stored, however the job ends
            return;
        }
        if (result.isDone()) {
            result.get();
            return;
        }
        if (delivery.opened.isDone()) {
            LOG.warn(
                    "The position in {} could not be stored while stopping. The next start repeats"
                            + " the changes since the last checkpoint.",
                    source.tables());
        }
        // Closing the cluster suspends the job, interrupts the callback, and keeps the checkpoint.
    }

    /** Whether it was stored. Flink refuses a savepoint until it knows that all tasks run. */
    private boolean save(JobClient job, CompletableFuture<?> result, StateDirectory state)
            throws InterruptedException {
        long deadline = System.nanoTime() + settings.stopWithin.toNanos();
        while (delivery.opened.isDone() && !result.isDone() && System.nanoTime() < deadline) {
            try {
                if (job.getJobStatus().get() == JobStatus.RESTARTING) {
                    break;
                }
                LocalFlink.stop(job, state.savepoints())
                        .get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                return true;
            } catch (ExecutionException | TimeoutException | IllegalStateException e) {
                LOG.debug("No savepoint yet", e);
                Thread.sleep(RETRY_MILLIS);
            }
        }
        return false;
    }

    private void finish(@Nullable Throwable failure) {
        if (failure == null) {
            if (delivery.opened.isDone()) {
                started.complete(null);
            } else {
                started.completeExceptionally(new CancellationException("Closed while starting"));
            }
            ended.complete(null);
            released.complete(null);
            return;
        }
        released.complete(null);
        try {
            if (settings.onFailure == null) {
                LOG.error("Reading {} has failed, and has stopped.", source.tables(), failure);
            } else {
                settings.onFailure.accept(failure);
            }
        } finally {
            ended.completeExceptionally(failure);
            started.completeExceptionally(failure);
        }
    }

    /** The kit's own exception, without the layers that Flink wraps around it. */
    private static Throwable explanation(Throwable failure) {
        return Throwables.getCausalChain(failure).stream()
                .filter(cause -> cause.getClass().getName().startsWith("io.cdckit."))
                .findFirst()
                .orElse(failure);
    }

    private static CompletableFuture<Boolean> quietly(CompletableFuture<?> future) {
        return future.handle((value, failure) -> true);
    }
}
