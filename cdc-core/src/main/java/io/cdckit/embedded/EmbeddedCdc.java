package io.cdckit.embedded;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.cdckit.connect.SourceBuilder;
import io.cdckit.format.ChangeFormat;
import io.cdckit.format.Formats;
import io.cdckit.model.DataChangeInfo;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.flink.configuration.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * A source of either entrance that runs in this JVM, on a Flink of its own, and calls back. It
 * needs {@code flink-clients} on the class path. Thread-safe.
 *
 * <pre>{@code
 * EmbeddedCdc cdc = EmbeddedCdc.of(MySqlCdc.from(shop).tables("shop.orders"))
 *         .stateIn(Path.of("/var/lib/shop/cdc"))
 *         .start(change -> cache.evict(change.key()));
 * }</pre>
 *
 * <p>Delivery is at least once. After {@link #close()} the next start goes on with the next change;
 * after a crash or a failure it repeats those since the last checkpoint.
 */
public final class EmbeddedCdc implements AutoCloseable {
    private final Runner<?> runner;

    private EmbeddedCdc(Runner<?> runner) {
        this.runner = runner;
    }

    /** Starts a runner that delivers every change as it is, schema changes and marks included. */
    public static Builder<DataChangeInfo> of(SourceBuilder<?> source) {
        return of(source, Formats.model());
    }

    /** Starts a runner that delivers a format's records. It takes the source's builder over. */
    public static <T> Builder<T> of(SourceBuilder<?> source, ChangeFormat<T> format) {
        return new Builder<>(requireNonNull(source, "source"), requireNonNull(format, "format"));
    }

    /**
     * Completes once preflight has passed and the job runs: no change made after that is missed. It
     * fails with the cause if the runner ends first.
     */
    public CompletableFuture<Void> started() {
        return runner.started.copy();
    }

    /**
     * Completes once the runner has ended and released its directory. It fails with the cause,
     * unless the runner was stopped or has read all of a snapshot-only source.
     */
    public CompletableFuture<Void> ended() {
        return runner.ended.copy();
    }

    /** Whether the runner has started and not ended. */
    public boolean isRunning() {
        return runner.started.isDone() && !runner.released.isDone() && !runner.ended.isDone();
    }

    /**
     * Lets the callback finish, stores the position, and waits for the runner to end. Called from
     * one of the runner's own callbacks, it does not wait. It never throws the runner's failure.
     */
    @Override
    public void close() {
        runner.close();
    }

    /**
     * The settings of a runner. Only {@link #stateIn} is required.
     *
     * @param <T> the type of the records
     */
    public static final class Builder<T> {
        private final SourceBuilder<?> source;
        private final ChangeFormat<T> format;
        private final Configuration flink = new Configuration();
        private @Nullable Path directory;
        private Duration interval = Duration.ofSeconds(1);
        private Duration stopWithin = Duration.ofSeconds(20);
        private @Nullable Consumer<Throwable> onFailure;

        private Builder(SourceBuilder<?> source, ChangeFormat<T> format) {
            this.source = source;
            this.format = format;
        }

        /** The directory that keeps the position between starts. It belongs to one runner. */
        public Builder<T> stateIn(Path value) {
            checkArgument(!value.toString().isBlank(), "Name a directory for the state");
            directory = value.toAbsolutePath();
            return this;
        }

        /** How often the position is stored. By default every second. */
        public Builder<T> checkpointEvery(Duration value) {
            checkArgument(value.toMillis() >= 10, "Checkpoints must be at least 10 ms apart");
            interval = value;
            return this;
        }

        /** How long a stop waits before it interrupts the callback. By default 20 seconds. */
        public Builder<T> stopWithin(Duration value) {
            checkArgument(!value.isNegative(), "The time to stop cannot be %s", value);
            stopWithin = value;
            return this;
        }

        /**
         * Is told once why the runner has failed: what the callback threw, or the source's fault.
         * Without it, the failure is logged.
         */
        public Builder<T> onFailure(Consumer<Throwable> listener) {
            onFailure = requireNonNull(listener, "listener");
            return this;
        }

        /** Sets an option of Flink's, such as {@code rest.bind-port}. It wins over the runner's. */
        public Builder<T> flinkOption(String key, String value) {
            flink.setString(key, value);
            return this;
        }

        /** Starts the runner and returns at once. It keeps the JVM alive until it ends. */
        public EmbeddedCdc start(ChangeCallback<? super T> callback) {
            requireNonNull(callback, "callback");
            if (directory == null) {
                throw new IllegalStateException(
                        "Name a directory with stateIn(..): without one, changes made while the"
                                + " application is down would be missed");
            }
            Runner<T> runner =
                    new Runner<>(
                            new Runner.Settings<>(
                                    source,
                                    format,
                                    directory,
                                    interval,
                                    stopWithin,
                                    new Configuration(flink),
                                    onFailure),
                            callback);
            runner.start();
            return new EmbeddedCdc(runner);
        }
    }
}
