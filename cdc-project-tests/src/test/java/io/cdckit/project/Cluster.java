package io.cdckit.project;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.cdckit.testkit.CondaPackages;
import io.cdckit.testkit.LocalPostgres;
import io.cdckit.testkit.internal.Ports;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A standalone Flink cluster of processes on loopback, run from the lib/ of a distribution. */
final class Cluster implements AutoCloseable {
    static final String FLINK_2 = "2.2.0";
    static final String FLINK_1 = "1.20.1";

    /** The scripts of a distribution would work out these sizes. */
    private static final String SETTINGS =
            """
            jobmanager.rpc.address: 127.0.0.1
            jobmanager.rpc.port: %d
            jobmanager.bind-host: 127.0.0.1
            rest.address: 127.0.0.1
            rest.bind-address: 127.0.0.1
            rest.port: %d
            taskmanager.host: 127.0.0.1
            taskmanager.bind-host: 127.0.0.1
            taskmanager.numberOfTaskSlots: 2
            taskmanager.cpu.cores: 1
            taskmanager.memory.task.heap.size: 256m
            taskmanager.memory.task.off-heap.size: 0m
            taskmanager.memory.framework.heap.size: 128m
            taskmanager.memory.framework.off-heap.size: 128m
            taskmanager.memory.network.min: 64m
            taskmanager.memory.network.max: 64m
            taskmanager.memory.managed.size: 64m
            taskmanager.memory.jvm-metaspace.size: 256m
            taskmanager.memory.jvm-overhead.min: 192m
            taskmanager.memory.jvm-overhead.max: 192m
            heartbeat.interval: 1 s
            pipeline.generic-types: false
            """;

    private static final String LOGGING =
            """
            rootLogger.level = INFO
            rootLogger.appenderRef.out.ref = out
            logger.checkpoints.name = org.apache.flink.runtime.checkpoint
            logger.checkpoints.level = WARN
            logger.sources.name = org.apache.flink.runtime.source
            logger.sources.level = WARN
            appender.out.name = out
            appender.out.type = CONSOLE
            appender.out.layout.type = PatternLayout
            appender.out.layout.pattern = %d{HH:mm:ss} %p %c{1} %m%n
            """;

    private final Path directory;
    private final List<Path> lib;
    private final int restPort = Ports.free();
    private final Deque<Program> taskManagers = new ArrayDeque<>();
    final Program jobManager;

    /** Starts a JobManager, with these further jars in lib/. */
    Cluster(String version, Path directory, Path... moreJars) throws Exception {
        this.directory = directory;
        lib = new ArrayList<>(List.of(moreJars));
        lib.addAll(lib(version));
        Files.writeString(
                directory.resolve("config.yaml"), SETTINGS.formatted(Ports.free(), restPort));
        Files.writeString(directory.resolve("log4j.properties"), LOGGING);
        jobManager =
                java(
                        "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint",
                        "--configDir",
                        directory);
    }

    /** The jars in a distribution's lib/, with flink-dist last as its scripts put it. */
    static List<Path> lib(String version) throws IOException {
        Path dist =
                Checkout.below(CondaPackages.installed("apache-flink-libraries", version)).stream()
                        .filter(file -> file.endsWith("flink-dist-" + version + ".jar"))
                        .findFirst()
                        .orElseThrow();
        List<Path> jars = Checkout.list(dist.getParent(), "*.jar");
        jars.remove(dist);
        jars.add(dist);
        return jars;
    }

    static String classPath(List<Path> jars) {
        return jars.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
    }

    /** Adds TaskManagers of two slots each. */
    Cluster addTaskManagers(int count) throws Exception {
        for (int i = 0; i < count; i++) {
            taskManagers.add(
                    java(
                            "org.apache.flink.runtime.taskexecutor.TaskManagerRunner",
                            "--configDir",
                            directory));
        }
        jobManager.awaitOutput("Rest endpoint listening");
        return this;
    }

    /** Kills the oldest TaskManager, and starts another. */
    void replaceTaskManager() throws Exception {
        taskManagers.remove().close();
        addTaskManagers(1);
    }

    /** Starts {@code flink} with these arguments. */
    Program flink(Object... arguments) throws Exception {
        return java("org.apache.flink.client.cli.CliFrontend", arguments);
    }

    /** Runs {@code flink run -d} with these arguments. */
    Job submit(Object... arguments) throws Exception {
        String output = flink(Program.join("run", "-d", arguments)).awaitSuccess();
        return new Job(find("submitted with JobID (\\w+)", output));
    }

    /** A job on this cluster. */
    final class Job {
        private final String id;

        private Job(String id) {
            this.id = id;
        }

        /** Waits for a condition, unless the job fails. */
        void await(String what, Callable<Boolean> condition) throws Exception {
            jobManager.await(
                    what,
                    () -> {
                        if (rest("").path("state").asText().equals("FAILED")) {
                            throw new AssertionError(failure());
                        }
                        return condition.call();
                    });
        }

        /** Waits for a checkpoint that began after this call. */
        void awaitCheckpoint() throws Exception {
            long now = System.currentTimeMillis();
            await(
                    "a checkpoint",
                    () -> checkpoints().at("/latest/completed/trigger_timestamp").asLong() > now);
        }

        JsonNode checkpoints() throws IOException {
            return rest("/checkpoints");
        }

        String awaitFailure() throws Exception {
            jobManager.await(
                    "the job to fail", () -> rest("").path("state").asText().equals("FAILED"));
            return failure();
        }

        /** Runs {@code flink stop}, and returns the savepoint. */
        String stop() throws Exception {
            String output = flink("stop", "-p", directory.toUri(), id).awaitSuccess();
            return find("Savepoint completed. Path: (\\S+)", output);
        }

        private String failure() throws IOException {
            return rest("/exceptions").at("/exceptionHistory/entries/0/stacktrace").asText();
        }

        private JsonNode rest(String path) throws IOException {
            URI uri = URI.create("http://127.0.0.1:" + restPort + "/jobs/" + id + path);
            try (InputStream reply = uri.toURL().openStream()) {
                return new ObjectMapper().readTree(reply);
            }
        }
    }

    private Program java(String main, Object... arguments) throws IOException {
        return Program.java(
                directory,
                Map.of(
                        "CLASSPATH", classPath(lib),
                        "FLINK_CONF_DIR", directory.toString(),
                        "CDC_TARGET_PASSWORD", LocalPostgres.shared().password(),
                        // A distribution's config.yaml opens this and more.
                        "JDK_JAVA_OPTIONS",
                                "--add-opens=java.base/java.util=ALL-UNNAMED"
                                        + " -Dlog4j.configurationFile=log4j.properties"),
                Program.join(main, arguments));
    }

    private static String find(String regex, String output) {
        Matcher found = Pattern.compile(regex).matcher(output);
        if (!found.find()) {
            throw new AssertionError("No " + regex + " in:\n" + output);
        }
        return found.group(1);
    }

    @Override
    public void close() {
        taskManagers.forEach(Program::close);
        jobManager.close();
    }
}
