package io.cdckit.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import io.cdckit.connect.Database;
import io.cdckit.testkit.internal.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A server process with a port and a scratch directory. Neither outlives this JVM. */
final class ServerProcess {
    private static final Duration START_LIMIT = Duration.ofMinutes(2);

    /** A JVM that is killed runs no shutdown hook, but its end of this shell's input closes. */
    private static final String WATCHDOG = "read line; kill -9 \"$0\"; sleep 1; rm -rf \"$1\"";

    private final Path directory;
    private final int port;
    private @Nullable Process server;
    private @Nullable Process watchdog;

    ServerProcess(String name) throws IOException {
        directory = Files.createTempDirectory("cdc-kit-" + name);
        port = Ports.free();
        Runtime.getRuntime().addShutdownHook(new Thread(this::destroy, "stop " + name));
    }

    Path directory() {
        return directory;
    }

    int port() {
        return port;
    }

    /** Starts the server, and returns once the account can connect. */
    synchronized void start(List<String> command, Database account) throws IOException {
        Path log = directory.resolve("server.log");
        server =
                new ProcessBuilder(command)
                        .directory(directory.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile())
                        .start();
        watchdog =
                new ProcessBuilder(
                                "sh",
                                "-c",
                                WATCHDOG,
                                Long.toString(server.pid()),
                                directory.toString())
                        .start();
        long deadline = System.nanoTime() + START_LIMIT.toNanos();
        while (true) {
            try {
                account.connect().close();
                return;
            } catch (SQLException e) {
                if (!server.isAlive() || System.nanoTime() > deadline) {
                    throw new IOException(
                            "The server did not start:\n"
                                    + new String(Files.readAllBytes(log), UTF_8),
                            e);
                }
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
            }
        }
    }

    /** Sends the server a signal, such as {@code TERM}, and waits for it to end. */
    synchronized void stop(String signal) throws IOException {
        if (watchdog != null) {
            // Process.destroy would close the watchdog's input, which sets it off.
            watchdog.toHandle().destroyForcibly();
            watchdog.onExit().join();
        }
        if (server != null && server.isAlive()) {
            Programs.run(List.of("sh", "-c", "kill -" + signal + " " + server.pid() + " || true"));
            server.onExit().join();
        }
    }

    /** Kills the server, and deletes its data. */
    synchronized void destroy() {
        try {
            List<ProcessHandle> children =
                    server == null ? List.of() : server.descendants().toList();
            stop("KILL");
            children.forEach(ProcessHandle::destroyForcibly);
            Programs.delete(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
