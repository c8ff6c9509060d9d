package io.cdckit.entrances;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Longs;
import io.cdckit.sinks.DeadLetter;
import io.cdckit.sinks.DeadLetters;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.testkit.internal.Jvms;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Searches all that a {@link WatchedRun} leaves behind for its passwords and masked values. */
@Tag("long")
class SecretsITCase {
    /** Debezium's loggers that print whole rows, with which a source that masks does not start. */
    private static final List<String> ROW_LOGGERS =
            List.of(
                    "io.debezium.connector.base.ChangeEventQueue",
                    "io.debezium.connector.mysql.MySqlStreamingChangeEventSource");

    private final LocalMySql server = LocalMySql.shared();
    private final List<String> targets = new ArrayList<>();
    private TestDatabase db;

    @BeforeEach
    void createTables() {
        db = server.createDatabase("secrets");
        db.execute(
                "CREATE TABLE people (id INT PRIMARY KEY, name TEXT, phone VARCHAR(20), card BIGINT,"
                        + " age INT, level VARCHAR(5), born DATETIME)",
                "CREATE USER %s IDENTIFIED BY '%s'".formatted(db.name(), WatchedRun.PASSWORD),
                "GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + db.name());
        for (WatchedRun.Way way : WatchedRun.Way.values()) {
            String target = db.name() + "_" + way.ordinal();
            targets.add(target);
            db.execute(
                    "CREATE DATABASE %s; GRANT ALL ON %1$s.* TO %s".formatted(target, db.name()),
                    "CREATE TABLE %s.people (id INT PRIMARY KEY, name TEXT, phone TEXT, card TEXT,"
                                    .formatted(target)
                            + " age INT CHECK (age > 0), level INT, born DATETIME)");
        }
    }

    @AfterEach
    void dropTables() {
        targets.forEach(target -> db.execute("DROP DATABASE " + target));
        db.execute("DROP USER " + db.name());
        db.close();
    }

    @ParameterizedTest
    @EnumSource(Entrance.class)
    void nothingHoldsAPasswordOrAMaskedValue(Entrance entrance, @TempDir Path directory)
            throws Exception {
        Path evidence = Files.createDirectory(directory.resolve("evidence"));
        assertThat(run(entrance, evidence, ROW_LOGGERS)).as(() -> complaints(evidence)).isZero();
        for (String target : targets) {
            List<DeadLetter> letters =
                    DeadLetters.in(server.database()).controlDatabase(target).list();
            assertThat(letters).hasSize(1);
            StringBuilder stored = new StringBuilder(letters.get(0).toJson());
            for (String table : server.column("SHOW TABLES FROM " + target)) {
                stored.append(server.query("SELECT * FROM " + target + "." + table));
            }
            Files.writeString(evidence.resolve(target), stored);
        }

        // The search can see: rows are in state and in the targets, and each failure was told.
        assertThat(find(evidence, WatchedRun.OPEN_VALUE))
                .anyMatch(found -> found.startsWith("savepoint"))
                .anyMatch(found -> found.startsWith("checkpoints"))
                .anyMatch(found -> found.startsWith(targets.get(0)));
        assertThat(find(evidence, "DEBUG org.apache.flink")).isNotEmpty();
        for (String failure : List.of("Access denied", "NumberFormatException")) {
            assertThat(find(evidence, failure).stream().map(found -> found.split(":")[0]))
                    .contains("log", "rest", "exceptions");
        }

        assertThat(secretsIn(evidence)).isEmpty();
    }

    @Test
    void connectorRefusesToMaskWhileDebeziumLogsRows(@TempDir Path directory) throws Exception {
        Path evidence = Files.createDirectory(directory.resolve("evidence"));
        assertThat(run(Entrance.CONNECTOR, evidence, List.of())).isOne();
        assertThat(complaints(evidence)).contains("Set the loggers under io.debezium to INFO");
        assertThat(secretsIn(evidence)).isEmpty();
    }

    private static List<String> secretsIn(Path evidence) {
        return Stream.of(
                        WatchedRun.PASSWORD,
                        WatchedRun.WRONG_PASSWORD,
                        WatchedRun.HASH_KEY,
                        WatchedRun.PHONE,
                        WatchedRun.CARD)
                .flatMap(secret -> find(evidence, secret).stream())
                .toList();
    }

    /** Runs with every logger at DEBUG but these, and gives the exit status. */
    private int run(Entrance entrance, Path evidence, List<String> atInfo) throws Exception {
        Path passwordFile =
                Files.writeString(evidence.resolveSibling("password"), WatchedRun.PASSWORD);
        List<String> settings =
                new ArrayList<>(
                        List.of(
                                "defaultLogLevel=debug",
                                "log.io.cdckit=trace",
                                "showLogName=true"));
        atInfo.forEach(logger -> settings.add("log." + logger + "=info"));
        List<String> options = new ArrayList<>(List.of("-Xmx1g"));
        settings.forEach(setting -> options.add("-Dorg.slf4j.simpleLogger." + setting));
        ProcessBuilder command =
                new ProcessBuilder(
                                Jvms.small(
                                        options,
                                        WatchedRun.class,
                                        entrance.name(),
                                        server.url(),
                                        server.user(),
                                        db.name(),
                                        passwordFile.toString(),
                                        evidence.toString()))
                        .redirectErrorStream(true)
                        .redirectOutput(evidence.resolve("log").toFile());
        command.environment().put("ADMIN_PASSWORD", server.password());
        command.environment().put(WatchedRun.VARIABLE, WatchedRun.PASSWORD);
        Process run = command.start();
        try {
            return run.waitFor(3, TimeUnit.MINUTES) ? run.exitValue() : -1;
        } finally {
            run.destroyForcibly();
        }
    }

    private static String complaints(Path evidence) {
        try (Stream<String> lines = Files.lines(evidence.resolve("log"), ISO_8859_1)) {
            return lines.filter(line -> line.matches("(WARN|ERROR|Caused by|\\S+Exception).*"))
                    .distinct()
                    .collect(Collectors.joining("\n"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Each file that holds the text, in any usual encoding, with the start of the line it is on.
     */
    static List<String> find(Path directory, String text) {
        List<String> found = new ArrayList<>();
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String content = Files.readString(file, ISO_8859_1);
                for (String form : forms(text)) {
                    int at = content.indexOf(form);
                    if (at >= 0) {
                        int line = content.lastIndexOf('\n', at) + 1;
                        found.add(
                                "%s: %s in %s"
                                        .formatted(
                                                directory.relativize(file),
                                                text,
                                                content.substring(line, Math.min(at, line + 200))));
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return found;
    }

    private static List<String> forms(String text) {
        List<byte[]> encodings =
                new ArrayList<>(
                        List.of(text.getBytes(UTF_8), text.getBytes(StandardCharsets.UTF_16BE)));
        if (text.matches("\\d+")) {
            encodings.add(Longs.toByteArray(Long.parseLong(text)));
            encodings.add(Longs.toByteArray(Long.reverseBytes(Long.parseLong(text))));
        }
        List<String> forms = new ArrayList<>();
        for (byte[] bytes : encodings) {
            forms.add(new String(bytes, ISO_8859_1));
            forms.add(HexFormat.of().formatHex(bytes));
            forms.add(HexFormat.of().withUpperCase().formatHex(bytes));
            forms.add(Arrays.toString(bytes).replaceAll("[\\[\\]]", ""));
        }
        // Base64 depends on where in a group of three bytes the text begins.
        for (int skip = 0; skip < 3; skip++) {
            String groups = text.substring(skip, skip + (text.length() - skip) / 3 * 3);
            forms.add(Base64.getEncoder().encodeToString(groups.getBytes(UTF_8)));
        }
        return forms;
    }
}
