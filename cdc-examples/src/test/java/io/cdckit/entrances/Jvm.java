package io.cdckit.entrances;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Commands that run a class in a JVM of its own, on the tests' class path. */
public final class Jvm {
    private Jvm() {}

    /** The command, with these JVM options. */
    public static ProcessBuilder command(List<String> options, Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
        command.addAll(options);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command);
    }
}
