package io.cdckit.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the servers' programs, and installs the missing ones from conda-forge. */
final class Programs {
    /** Fills a directory that does not exist yet. */
    interface Filler {
        void fill(Path directory) throws IOException;
    }

    private final Map<String, String> environment;

    Programs(Map<String, String> environment) {
        this.environment = environment;
    }

    Optional<Path> onPath(String name) {
        return Arrays.stream(environment.getOrDefault("PATH", "").split(File.pathSeparator))
                .map(directory -> Path.of(directory, name))
                .filter(Files::isExecutable)
                .findFirst();
    }

    Path userCache() {
        String cache = environment.getOrDefault("XDG_CACHE_HOME", "");
        return (cache.isEmpty()
                        ? Path.of(System.getProperty("user.home"), ".cache")
                        : Path.of(cache))
                .resolve("cdc-kit");
    }

    /** The bin directory of a conda-forge package, installed under the cache on first use. */
    Path installed(Path cache, String name, String version, String otherWays) throws IOException {
        Filler install =
                directory -> {
                    Path conda =
                            Stream.of("micromamba", "mamba", "conda")
                                    .flatMap(tool -> onPath(tool).stream())
                                    .findFirst()
                                    .orElseThrow(() -> new IllegalStateException(otherWays));
                    System.err.printf(
                            "Installing %s %s from conda-forge into %s%n",
                            name, version, directory);
                    run(
                            List.of(
                                    conda.toString(),
                                    "create",
                                    "-y",
                                    "-q",
                                    "-p",
                                    directory.toString(),
                                    "--override-channels",
                                    "-c",
                                    "conda-forge",
                                    name + "=" + version));
                };
        return once(cache.resolve(name + "-" + version), install).resolve("bin");
    }

    /** A directory that is filled once, however many threads and processes ask for it. */
    static synchronized Path once(Path directory, Filler filler) throws IOException {
        Path complete = directory.resolveSibling(directory.getFileName() + ".complete");
        Path lockFile = directory.resolveSibling(directory.getFileName() + ".lock");
        MoreFiles.createParentDirectories(lockFile);
        try (FileChannel lock =
                FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            lock.lock();
            if (!Files.exists(complete) || !Files.exists(directory)) {
                Files.deleteIfExists(complete);
                delete(directory);
                filler.fill(directory);
                Files.createFile(complete);
            }
        }
        return directory;
    }

    static void delete(Path directory) throws IOException {
        if (Files.exists(directory)) {
            MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    /** Runs a command to its end, and returns its output. */
    static String run(List<String> command) throws IOException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        try {
            if (process.waitFor() != 0) {
                throw new IOException(String.join(" ", command) + " failed:\n" + output);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting for " + command.get(0));
        }
        return output;
    }
}
