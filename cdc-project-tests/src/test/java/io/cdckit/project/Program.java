package io.cdckit.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.internal.Jvms;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** A process that a test has started. Its output is kept under target/logs. */
final class Program implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Path log;
    private final Process process;

    Program(Path directory, Map<String, String> environment, List<?> command) throws IOException {
        Path logs = Files.createDirectories(Checkout.TARGET.resolve("logs"));
        log = Files.createTempFile(logs, directory.getFileName() + "-", ".log");
        ProcessBuilder builder =
                new ProcessBuilder(command.stream().map(Object::toString).toList())
                        .directory(directory.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile());
        builder.environment().keySet().removeIf(name -> name.matches("GIT_.*|MAVEN_.*"));
        builder.environment().putAll(environment);
        process = builder.start();
        process.getOutputStream().close();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** Runs a command that must succeed, and returns its output. */
    static String run(Path directory, Object... command) throws Exception {
        return new Program(directory, Map.of(), List.of(command)).awaitSuccess();
    }

    /** Starts a small JVM that has the local MySQL's password in its environment. */
    static Program java(Path directory, Map<String, String> environment, Object... arguments)
            throws IOException {
        List<Object> command = new ArrayList<>(Jvms.small());
        command.add("-Djava.io.tmpdir=" + directory);
        command.addAll(List.of(arguments));
        var all = new HashMap<>(environment);
        all.put("CDC_PASSWORD", LocalMySql.shared().password());
        return new Program(directory, all, command);
    }

    /** Returns one array of these arguments, with each array among them spread out. */
    static Object[] join(Object... arguments) {
        return Stream.of(arguments)
                .flatMap(one -> one instanceof Object[] many ? Stream.of(many) : Stream.of(one))
                .toArray();
    }

    String output() throws IOException {
        return new String(Files.readAllBytes(log), UTF_8);
    }

    String awaitSuccess() throws Exception {
        if (process.waitFor() != 0) {
            throw failure("A process failed");
        }
        return output();
    }

    String awaitFailure() throws Exception {
        await("the process to end", () -> !process.isAlive());
        if (process.exitValue() == 0) {
            throw failure("A process should have failed");
        }
        return output();
    }

    /** Waits for a condition, for as long as this process lives. */
    void await(String what, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            boolean ended = !process.isAlive();
            if (condition.call()) {
                return;
            }
            if (ended || System.nanoTime() > deadline) {
                throw failure("Waited in vain for " + what);
            }
            Thread.sleep(200);
        }
    }

    void awaitOutput(String text) throws Exception {
        await(text, () -> output().contains(text));
    }

    private AssertionError failure(String what) throws IOException {
        String output = output();
        return new AssertionError(
                what
                        + ". "
                        + log
                        + " ends:\n"
                        + output.substring(Math.max(0, output.length() - 6000)));
    }

    /** Kills it and its children, as a crash would. */
    @Override
    public void close() {
        Stream.concat(process.descendants(), Stream.of(process.toHandle()))
                .toList()
                .forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }
}
