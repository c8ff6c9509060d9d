package io.cdckit.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import io.cdckit.testkit.internal.Jvms;
import java.io.IOException;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.flink.util.InstantiationUtil;

/** Runs a contender in a JVM of its own, with this one's options, so that none warms up another. */
final class Fork {
    /** Work whose captured values and result are serializable. */
    interface Task<R> extends Callable<R>, Serializable {}

    private Fork() {}

    static <R> R run(Task<R> task) throws Exception {
        Path file = Files.createTempFile("cdc-kit-fork", ".ser");
        try {
            write(file, task);
            List<String> options = ManagementFactory.getRuntimeMXBean().getInputArguments();
            List<String> command = Jvms.command(options, Fork.class, file.toString());
            int status = new ProcessBuilder(command).inheritIO().start().waitFor();
            checkState(status == 0, "A contender's JVM exited with status %s", status);
            return read(file);
        } finally {
            Files.delete(file);
        }
    }

    /** Runs the task in a file, and replaces it with the result. */
    public static void main(String[] arguments) {
        ProcessHandle.current()
                .parent()
                .ifPresent(parent -> parent.onExit().thenRun(() -> System.exit(1)));
        try {
            Path file = Path.of(arguments[0]);
            write(file, Fork.<Task<?>>read(file).call());
            System.exit(0);
        } catch (Throwable e) {
            e.printStackTrace();
            System.exit(1);
        }
    }

    private static void write(Path file, Object value) throws IOException {
        Files.write(file, InstantiationUtil.serializeObject(value));
    }

    private static <T> T read(Path file) throws IOException, ClassNotFoundException {
        return InstantiationUtil.deserializeObject(
                Files.readAllBytes(file), Fork.class.getClassLoader());
    }
}
