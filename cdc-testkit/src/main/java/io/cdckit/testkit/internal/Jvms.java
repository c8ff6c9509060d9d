package io.cdckit.testkit.internal;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Commands that start further JVMs from this one's JDK. Each list is new, and can be added to. */
public final class Jvms {
    private Jvms() {}

    /** The path of one of the JDK's programs, such as {@code keytool}. */
    public static String tool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    /** The start of a command for a small, short-lived JVM. A later {@code -Xmx} wins. */
    public static List<String> small() {
        return new ArrayList<>(
                List.of(tool("java"), "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    }

    /** Like {@link #command}, in a {@link #small()} JVM. */
    public static List<String> small(List<String> options, Class<?> main, String... arguments) {
        return running(small(), options, main, arguments);
    }

    /** Runs a class on this JVM's class path, with these JVM options and no others. */
    public static List<String> command(List<String> options, Class<?> main, String... arguments) {
        return running(List.of(tool("java")), options, main, arguments);
    }

    private static List<String> running(
            List<String> java, List<String> options, Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>(java);
        command.addAll(options);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(arguments));
        return command;
    }
}
