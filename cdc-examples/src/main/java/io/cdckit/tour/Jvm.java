package io.cdckit.tour;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cdckit.connect.SetupException;
import io.cdckit.testkit.internal.Jvms;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A JVM that a tour has started. It ends with its {@link Stage}, or else with this JVM. */
public final class Jvm {
    private final Path output;
    private final Process process;

    Jvm(Path output, Map<String, String> environment, List<String> arguments) throws IOException {
        this.output = output;
        List<String> command = Jvms.small();
        command.addAll(
                List.of(
                        "-Dfile.encoding=UTF-8",
                        "-Dstdout.encoding=UTF-8",
                        "-Djava.io.tmpdir=" + output.getParent()));
        command.addAll(arguments);
        ProcessBuilder builder =
                new ProcessBuilder(command)
                        .redirectErrorStream(true)
                        .redirectOutput(output.toFile());
        builder.environment().putAll(environment);
        process = builder.start();
    }

    /** The whole lines it has printed so far. */
    public List<String> lines() throws IOException {
        String text = new String(Files.readAllBytes(output), UTF_8);
        return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
    }

    /** Whether a line has this text. If none has and the JVM has ended, that is an error. */
    public boolean printed(String text) throws IOException {
        boolean alive = process.isAlive();
        if (lines().stream().anyMatch(line -> line.contains(text))) {
            return true;
        } else if (!alive) {
            throw new SetupException("A process has ended early:\n" + String.join("\n", lines()));
        }
        return false;
    }

    /** The processes that it has started, and that run now. */
    public List<ProcessHandle> descendants() {
        return process.descendants().toList();
    }

    /** Sends it SIGTERM, and waits for it to end. */
    void stop() {
        process.destroy();
        process.onExit().join();
    }

    /** Ends it as a crash would. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** Waits for it to end by itself, and gives its exit status. */
    public int awaitExit() throws InterruptedException {
        return process.waitFor();
    }
}
