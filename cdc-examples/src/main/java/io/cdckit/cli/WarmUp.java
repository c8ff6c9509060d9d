package io.cdckit.cli;

import java.io.File;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/**
 * Loads the classes that the commands need, so that {@code ./cdc} can put them in a class data
 * archive. It uses none of the project's own, so the archive outlasts changes to them.
 */
final class WarmUp {
    /** What only a real server would make a job load. */
    private static final Pattern WANTED =
            Pattern.compile(
                    "(com/mysql/cj/(?!x)|org/postgresql/|com/github/shyiko/|net/sf/jsqlparser/"
                            + "|com/fasterxml/jackson/(core|databind|annotation)/"
                            + "|com/google/common/(base|cache|collect|hash|net|util)/"
                            + "|io/debezium/|org/antlr/|com/zaxxer/|org/apache/kafka/connect/"
                            + "|org/apache/flink/(cdc/(connectors|debezium)|connector/base)/"
                            + "|sun/security/(ssl|x509|util|provider|rsa|ec|jca|validator)/"
                            + "|com/sun/crypto/|javax/(crypto|net)/|java/(sql|security|time)/)"
                            + "[\\w/$]+\\.class");

    private WarmUp() {}

    /** Takes the directory to work in. */
    public static void main(String[] arguments) throws Exception {
        runJob(Path.of(arguments[0]).toAbsolutePath());
        for (String jar : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            try (ZipFile entries = new ZipFile(jar)) {
                load(entries.stream().map(ZipEntry::getName));
            }
        }
        Path jdk = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules");
        try (Stream<Path> files = Files.walk(jdk)) {
            load(files.map(file -> file.toString().replaceFirst("/modules/[^/]+/", "")));
        }
        System.exit(0);
    }

    private static void runJob(Path directory) throws Exception {
        Configuration settings =
                Configuration.fromMap(
                        Map.of(
                                "parallelism.default", "1",
                                "execution.checkpointing.interval", "100 ms",
                                "execution.checkpointing.dir", "file:" + directory,
                                "restart-strategy.type", "exponential-delay",
                                "restart-strategy.exponential-delay.attempts-before-reset-backoff",
                                        "1",
                                "web.submit.enable", "false",
                                "rest.bind-address", "127.0.0.1",
                                "jobmanager.bind-host", "127.0.0.1",
                                "taskmanager.bind-host", "127.0.0.1"));
        StreamExecutionEnvironment env =
                StreamExecutionEnvironment.getExecutionEnvironment(settings);
        env.fromSequence(1, 1000).sinkTo(new DiscardingSink<>());
        env.execute();
    }

    private static void load(Stream<String> files) {
        files.filter(WANTED.asMatchPredicate())
                .map(file -> file.substring(0, file.lastIndexOf('.')).replace('/', '.'))
                .forEach(
                        name -> {
                            try {
                                Class.forName(name, false, WarmUp.class.getClassLoader());
                            } catch (ClassNotFoundException | LinkageError e) {
                                // It needs an optional library, so no command loads it either.
                            }
                        });
    }
}
