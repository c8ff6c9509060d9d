package io.cdckit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.testkit.internal.Jvms;
import java.io.BufferedReader;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TailAndCheckITCase {
    private static final String PASSWORD = "s3cret";

    private TestDatabase db;

    private record Result(int status, String out, String err) {}

    @BeforeEach
    void createAccount() {
        db = LocalMySql.shared().createDatabase("cli");
        db.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, name TEXT); INSERT INTO t VALUES (1, '张三')",
                "CREATE USER %s IDENTIFIED BY '%s'".formatted(db.name(), PASSWORD),
                "GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + db.name());
    }

    @AfterEach
    void dropAccount() {
        db.execute("DROP USER " + db.name());
        db.close();
    }

    @Test
    void tailPrintsLinesAndEndsWithItsReader(@TempDir Path directory) throws Exception {
        Path errors = directory.resolve("errors");
        Path leftByAKill = Files.createDirectory(directory.resolve("cdc-run-1"));
        Files.createFile(leftByAKill.resolve("lock"));
        ProcessBuilder command =
                new ProcessBuilder(
                                Jvms.small(
                                        List.of("-Xmx1g", "-Djava.io.tmpdir=" + directory),
                                        Launcher.class,
                                        "tail",
                                        "--source",
                                        db.server().url(),
                                        "--source-user",
                                        db.name(),
                                        "--tables",
                                        db.name() + ".*",
                                        "--format",
                                        "Flat"))
                        .redirectError(errors.toFile());
        command.environment().put("CDC_SOURCE_PASSWORD", PASSWORD);
        Process tail = command.start();
        try {
            try (BufferedReader lines = tail.inputReader(UTF_8)) {
                assertThat(lines.readLine())
                        .contains("\"type\":\"read\"", "{\"id\":1,\"name\":\"张三\"}");
                db.execute("DELETE FROM t");
                assertThat(lines.readLine()).contains("\"type\":\"delete\"");
                while (!Files.readString(errors).endsWith("\n") && tail.isAlive()) {
                    Thread.sleep(50);
                }
            }
            db.execute("INSERT INTO t VALUES (2, 'unread')");
            assertThat(tail.waitFor(60, TimeUnit.SECONDS)).isTrue();
            assertThat(tail.exitValue()).isZero();
            assertThat(errors).hasContent("Snapshot done: 1 row. Following the log.");
            assertThat(directory.toFile().list()).containsExactly("errors");
        } finally {
            tail.destroyForcibly();
        }
    }

    @Test
    void checkExitsByWhatItFinds() {
        assertThat(run("check", "t"))
                .isEqualTo(new Result(0, "Preflight passed: 1 table, 0 errors, 0 warnings.", ""));
        Result failed =
                run(
                        "check",
                        "T",
                        "--server-ids",
                        "7",
                        "--parallelism",
                        "2",
                        "--reader",
                        "Connector");
        assertThat(failed.status).isEqualTo(1);
        assertThat(failed.out).contains("2 errors", "Letter case matters", "Use 7-8");
        db.execute("CREATE TABLE keyless (n INT)");
        assertThat(run("check", "*").status).isZero();
        assertThat(run("check", "*", "--strict").status).isEqualTo(1);
    }

    @Test
    void mistakesAreOneMessageWithNoPassword() {
        assertThat(run("tail", "t", "--format", "debezum").err)
                .startsWith("Error:")
                .contains("'debezium'")
                .hasLineCount(1);
        assertThat(run("tail", "t", "--formt", "json").err)
                .startsWith("Error: Unknown option: '--formt'\n");
        assertThat(run("tail", "t", "--start", "lates").err).contains("'latest'").hasLineCount(1);
        assertThat(run("tail", "t", "--source-user", "nobody").err)
                .contains("nobody@", "Check the user")
                .doesNotContain("\tat ", PASSWORD);
        assertThat(run("tail", "t", "--format", "json", url()).err)
                .contains("Unmatched argument")
                .doesNotContain(PASSWORD);
        for (String stray : List.of("cdc:it's-s3cret@db", "db?user=cdc&password=it's-s3cret")) {
            assertThat(run("check", "t", "--strict", stray).err)
                    .contains("Unmatched argument")
                    .doesNotContain(PASSWORD);
        }
        for (String option :
                List.of(
                        "--password " + PASSWORD,
                        "--source-password=" + PASSWORD,
                        "-p" + PASSWORD)) {
            assertThat(run("tail", "t", option.split(" ")).err)
                    .contains("Set CDC_SOURCE_PASSWORD")
                    .doesNotContain(PASSWORD);
        }
        assertThat(run("tail", "t", url()).err).doesNotContain(PASSWORD);
        assertThat(run("check", "t", url()).out).doesNotContain(PASSWORD);
        assertThat(run("check", "t", "--start", "latest", url()).err).doesNotContain(PASSWORD);
    }

    @Test
    void inputIsTakenAsPeopleTypeIt() {
        db.execute("CREATE TABLE u LIKE t");
        String typed =
                "CHECK --Source %s/%s --tables %2$s.t, u !x* --start 2025/6/14 8:50 AM --reader Connector"
                        .formatted(url().replace("jdbc:mysql://", ""), db.name());
        assertThat(run(List.of(typed.split(" "))))
                .isEqualTo(new Result(0, "Preflight passed: 2 tables, 0 errors, 0 warnings.", ""));
    }

    private String url() {
        return "jdbc:mysql://%s:%s@%s:%d"
                .formatted(db.name(), PASSWORD, db.server().host(), db.server().port());
    }

    private Result run(String command, String table, String... more) {
        List<String> arguments =
                new ArrayList<>(
                        List.of(command, "--source", url(), "--tables", db.name() + "." + table));
        arguments.addAll(List.of(more));
        return run(arguments);
    }

    private static Result run(List<String> arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status =
                Launcher.commandLine()
                        .setOut(new PrintWriter(out))
                        .setErr(new PrintWriter(err))
                        .execute(arguments.toArray(String[]::new));
        return new Result(status, out.toString().strip(), err.toString().strip());
    }
}
