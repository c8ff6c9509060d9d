package io.cdckit.embedded;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.cdckit.connect.Checkpoints;
import io.cdckit.connect.Database;
import io.cdckit.connect.SetupException;
import io.cdckit.connect.StartMode;
import io.cdckit.connect.internal.Faults;
import io.cdckit.connect.internal.MySqlServer;
import io.cdckit.internal.LocalFlink;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.FileUtils;

/**
 * What a runner keeps between starts: Flink's checkpoints, the savepoint of a clean stop, and where
 * the log ended at the very first start.
 */
final class StateDirectory implements AutoCloseable {
    private static final String POSITION_FORMAT = "cdc-kit first position 1";

    /** Closing any channel to a file would release this JVM's lock on it. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path root;
    private final FileChannel lock;

    private StateDirectory(Path root, FileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    static StateDirectory lock(Path directory) {
        try {
            synchronized (HELD) {
                Path root = Files.createDirectories(directory).toRealPath();
                if (!HELD.contains(root)) {
                    FileChannel channel = FileChannel.open(root.resolve("lock"), CREATE, WRITE);
                    if (channel.tryLock() != null) {
                        HELD.add(root);
                        return new StateDirectory(root, channel);
                    }
                    channel.close();
                }
            }
        } catch (IOException e) {
            throw new SetupException(
                    "The state directory %s cannot be written (%s). Choose another."
                            .formatted(directory, e),
                    e);
        }
        throw new SetupException(
                "Another runner is using the state directory %s. Stop it, or give each its own."
                        .formatted(directory));
    }

    Path scratch() {
        return root.resolve("scratch");
    }

    String savepoints() {
        return "file:" + root.resolve("stopped");
    }

    /**
     * A savepoint goes before any checkpoint. Flink deletes it once a newer checkpoint is complete,
     * and until then to start from it loses nothing.
     */
    void resume(StreamExecutionEnvironment env, Duration interval) throws IOException {
        Path checkpoints = Files.createDirectories(root.resolve("checkpoints"));
        usable(checkpoints);
        Checkpoints.resume(env, checkpoints, interval);
        List<Path> savepoints = usable(Files.createDirectories(root.resolve("stopped")));
        if (!savepoints.isEmpty()) {
            env.configure(LocalFlink.claiming(savepoints.get(0)));
            for (Path older : savepoints.subList(1, savepoints.size())) {
                FileUtils.deleteDirectory(older.toFile());
            }
        }
    }

    /** Deletes what earlier runs left with no state in it, and lists the rest, newest first. */
    private static List<Path> usable(Path parent) throws IOException {
        for (Path run : list(parent)) {
            try (Stream<Path> files = Files.walk(run)) {
                if (files.noneMatch(file -> file.endsWith("_metadata"))) {
                    FileUtils.deleteFileOrDirectory(run.toFile());
                }
            }
        }
        return list(parent);
    }

    private static List<Path> list(Path parent) throws IOException {
        try (Stream<Path> entries = Files.list(parent)) {
            return entries.filter(
                            entry ->
                                    entry.getFileName()
                                            .toString()
                                            .matches("\\p{XDigit}{32}|savepoint-.*"))
                    .sorted(Comparator.comparingLong(entry -> -entry.toFile().lastModified()))
                    .toList();
        }
    }

    /** "Latest" as of the first start, so that a failure before any checkpoint skips nothing. */
    StartMode firstPosition(Database server) throws IOException {
        Path file = root.resolve("first-position");
        if (!Files.exists(file)) {
            try (Connection connection = server.connect()) {
                MySqlServer.LogEnd end = MySqlServer.logEnd(connection);
                List<String> lines =
                        List.of(POSITION_FORMAT, end.file(), Long.toString(end.offset()));
                Path draft = root.resolve("first-position.new");
                Files.write(draft, lines, CREATE, WRITE, TRUNCATE_EXISTING, SYNC);
                Files.move(draft, file, ATOMIC_MOVE);
            } catch (SQLException e) {
                throw Faults.explain(server, e);
            }
        }
        List<String> lines = Files.readAllLines(file);
        if (lines.size() != 3
                || !lines.get(0).equals(POSITION_FORMAT)
                || !lines.get(2).matches("\\d{1,18}")) {
            throw new SetupException(file + " is damaged, or was written by a newer CDC Kit.");
        }
        return StartMode.at(lines.get(1), Long.parseLong(lines.get(2)));
    }

    @Override
    public void close() throws IOException {
        try {
            lock.close();
        } finally {
            HELD.remove(root);
        }
    }
}
