package io.cdckit.connect;

import static com.google.common.base.Preconditions.checkArgument;

import io.cdckit.internal.LocalFlink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Checkpoint and restart settings that suit a job on a change stream, in one call. */
public final class Checkpoints {
    private static final Duration USUAL_INTERVAL = Duration.ofSeconds(5);

    private Checkpoints() {}

    /** Like {@link #enable(StreamExecutionEnvironment, String, Duration)}, every 5 seconds. */
    public static void enable(StreamExecutionEnvironment env, String directory) {
        enable(env, directory, USUAL_INTERVAL);
    }

    /**
     * Takes exactly-once checkpoints, keeps the last when the job ends, and restarts after a
     * passing fault with a growing pause.
     *
     * @param directory a local path, or a URI such as {@code s3://bucket/orders}
     */
    public static void enable(StreamExecutionEnvironment env, String directory, Duration interval) {
        checkArgument(interval.toMillis() >= 10, "Checkpoints must be at least 10 ms apart");
        checkArgument(!directory.isBlank(), "Name a directory for the checkpoints");
        Configuration settings = new Configuration();
        String prefix = "execution.checkpointing.";
        settings.setString(
                prefix + "dir",
                directory.matches("[A-Za-z][\\w+.-]+:/.*")
                        ? directory
                        : "file:" + Path.of(directory).toAbsolutePath());
        settings.setString(prefix + "storage", "filesystem");
        settings.setString(prefix + "mode", "EXACTLY_ONCE");
        settings.setString(prefix + "interval", interval.toMillis() + " ms");
        settings.setString(prefix + "min-pause", interval.toMillis() / 5 + " ms");
        settings.setString(prefix + "tolerable-failed-checkpoints", "3");
        settings.setString(prefix + "externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION");
        settings.setString("restart-strategy.type", "exponential-delay");
        settings.setString("restart-strategy.exponential-delay.max-backoff", "30 s");
        env.configure(settings);
    }

    /** Like {@link #resume(StreamExecutionEnvironment, Path, Duration)}, every 5 seconds. */
    public static boolean resume(StreamExecutionEnvironment env, Path directory) {
        return resume(env, directory, USUAL_INTERVAL);
    }

    /**
     * Like {@link #enable}, and starts from the newest checkpoint in a local directory that belongs
     * to this job alone.
     *
     * @return whether there was one
     */
    public static boolean resume(
            StreamExecutionEnvironment env, Path directory, Duration interval) {
        enable(env, directory.toString(), interval);
        Optional<Path> newest = newest(directory);
        newest.map(LocalFlink::claiming).ifPresent(env::configure);
        return newest.isPresent();
    }

    /** Each run has its own directory, and numbers its checkpoints on from the one it restored. */
    private static Optional<Path> newest(Path directory) {
        if (!Files.isDirectory(directory)) {
            return Optional.empty();
        }
        try (Stream<Path> found = Files.walk(directory, 2)) {
            return found.filter(path -> String.valueOf(path.getFileName()).matches("chk-\\d{1,18}"))
                    .filter(path -> Files.isRegularFile(path.resolve("_metadata")))
                    .max(Comparator.comparingLong(Checkpoints::number));
        } catch (IOException e) {
            throw new SetupException(
                    "The checkpoints in " + directory + " cannot be read: " + e, e);
        }
    }

    private static long number(Path checkpoint) {
        return Long.parseLong(checkpoint.getFileName().toString().substring("chk-".length()));
    }
}
