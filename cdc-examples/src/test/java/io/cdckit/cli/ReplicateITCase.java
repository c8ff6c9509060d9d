package io.cdckit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.LocalPostgres;
import io.cdckit.testkit.LocalServer;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.testkit.internal.Jvms;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Uses {@code replicate}, {@code verify} and {@code dead-letters} as processes, with a job that is
 * killed.
 */
@Tag("long")
class ReplicateITCase {
    @TempDir Path directory;

    private TestDatabase source;
    private LocalServer server;
    private TestDatabase target;

    private record Result(int status, List<String> out, String err) {}

    @AfterEach
    void drop() {
        source.close();
        target.close();
    }

    private Process start(String command, String... more) throws IOException {
        List<String> words =
                Jvms.small(
                        List.of("-Xmx1g"),
                        Launcher.class,
                        command,
                        "--target",
                        target.url(),
                        "--target-user",
                        server.user());
        if (!command.equals("dead-letters")) {
            words.addAll(
                    List.of(
                            "--source",
                            source.server().url(),
                            "--source-user",
                            source.server().user(),
                            "--tables",
                            source.name() + ".*",
                            "--route",
                            "*.*="
                                    + (server instanceof LocalMySql ? target.name() : "public")
                                    + ".*"));
        }
        if (!command.equals("verify")) {
            words.addAll(List.of("--control-database", target.name()));
        }
        words.addAll(List.of(more));
        ProcessBuilder process =
                new ProcessBuilder(words)
                        .redirectOutput(directory.resolve(command + ".out").toFile())
                        .redirectError(directory.resolve(command + ".err").toFile());
        process.environment().put("CDC_SOURCE_PASSWORD", source.server().password());
        process.environment().put("CDC_TARGET_PASSWORD", server.password());
        return process.start();
    }

    private Result run(String command, String... more) throws Exception {
        int status = start(command, more).waitFor();
        return new Result(
                status,
                Files.readAllLines(directory.resolve(command + ".out")),
                Files.readString(directory.resolve(command + ".err")));
    }

    private void await(Process job, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + Duration.ofMinutes(2).toNanos();
        while (!condition.call()) {
            assertThat(job.isAlive() && System.nanoTime() < deadline)
                    .as(Files.readString(directory.resolve("replicate.err")))
                    .isTrue();
            Thread.sleep(20);
        }
    }

    private void awaitRow(Process job, int id) throws Exception {
        await(job, () -> target.number("SELECT COUNT(*) FROM t WHERE id = " + id) == 1);
    }

    private static boolean hasCheckpoint(Path state) {
        try (Stream<Path> files = Files.walk(state)) {
            return files.anyMatch(file -> file.endsWith("_metadata"));
        } catch (IOException | UncheckedIOException changing) {
            return false;
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void killsAroundDdlLeaveAnEqualCopyAndEachLetterOnce(boolean mySql) throws Exception {
        source = LocalMySql.shared().createDatabase("source");
        server = mySql ? LocalMySql.shared() : LocalPostgres.shared();
        target = server.createDatabase("target");
        source.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, v INT)",
                "CREATE TABLE keyless (v INT)",
                "INSERT INTO t VALUES (1, 1), (2, -2)");
        target.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, v INT, CONSTRAINT good CHECK (v > 0))",
                "CREATE TABLE keyless (v INT, CONSTRAINT fine CHECK (v > 0))");
        Path state = directory.resolve("state");

        Process job = null;
        try {
            for (int round = 1; round <= 3; round++) {
                job =
                        start(
                                "replicate",
                                "--state",
                                state.toString(),
                                "--parallelism",
                                round == 2 ? "2" : "1");
                awaitRow(job, 1);
                await(job, () -> hasCheckpoint(state));
                source.execute(
                        "INSERT INTO keyless VALUES (1), (-1); INSERT INTO t (id, v) VALUES (%s, -1), (%s, 1)"
                                .formatted(10 + round, 20 + round));
                awaitRow(job, 20 + round);
                if (round < 3) {
                    source.execute("ALTER TABLE t ADD c%1$s INT DEFAULT %1$s".formatted(round));
                    job.destroyForcibly().waitFor();
                }
            }
            assertThat(Files.readString(directory.resolve("replicate.err")))
                    .contains("Resuming from");

            Result letters = run("dead-letters", "list");
            assertThat(letters.out).hasSize(7).allMatch(line -> line.contains("\"v\":-"));
            Result differences = run("verify", "--patience", "0");
            assertThat(differences.status).isOne();
            assertThat(differences.out)
                    .hasSize(5)
                    .anyMatch(
                            line ->
                                    line.endsWith(
                                            "\"table\":\"t\",\"difference\":\"missing_row\",\"key\":{\"id\":2}}"));

            target.execute(
                    "ALTER TABLE t DROP CONSTRAINT good",
                    "ALTER TABLE keyless DROP CONSTRAINT fine");
            assertThat(run("dead-letters", "replay"))
                    .isEqualTo(new Result(0, List.of(), "Written: 7. Rejected again: 0.\n"));
            assertThat(run("verify"))
                    .isEqualTo(new Result(0, List.of(), "Equal: compared 14 rows in 2 tables.\n"));
        } finally {
            if (job != null) {
                job.destroyForcibly().waitFor();
            }
        }
    }
}
