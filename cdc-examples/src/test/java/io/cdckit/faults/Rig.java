package io.cdckit.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.cdckit.sinks.DeadLetters;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.LocalPostgres;
import io.cdckit.testkit.LocalServer;
import io.cdckit.testkit.SqlClient;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.testkit.internal.Jvms;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A source, two targets and a {@link ReplicationJob} between them, each a process of its own. */
final class Rig implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 180));

    final LocalMySql source = LocalMySql.start();
    final LocalMySql mysql = LocalMySql.start("--default-time-zone=-03:00", "--skip-log-bin");
    final LocalPostgres postgres = LocalPostgres.start();
    final TestDatabase shop = source.createDatabase("shop");

    private final boolean exact;
    private final String tables;
    private final Path directory;
    private Process job;
    private int parallelism = 2;
    private int beats;

    /** What the job holds at one moment. */
    record Footprint(long heap, long threads, long connections) {}

    Rig(boolean exact, String tableGlob, Path directory) {
        this.exact = exact;
        this.tables = shop.name() + "." + tableGlob + "," + shop.name() + ".beat";
        this.directory = directory;
        String account = "CREATE USER job IDENTIFIED BY 'job'";
        source.execute(
                account, "GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO job");
        mysql.execute(account, "GRANT ALL ON *.* TO job");
        postgres.execute("CREATE USER job SUPERUSER PASSWORD 'job'");
        shop.execute("CREATE TABLE beat (id INT PRIMARY KEY)");
    }

    List<LocalServer> targets() {
        return List.of(mysql, postgres);
    }

    /** Starts the job, from its newest checkpoint if it has one. */
    void startJob() throws IOException {
        List<String> options =
                List.of(
                        "-Duser.timezone=America/New_York",
                        "-Djava.io.tmpdir=" + directory,
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                        "-Dorg.slf4j.simpleLogger.log.org.apache.flink.runtime.checkpoint.CheckpointCoordinator=info");
        List<String> command =
                Jvms.small(
                        options,
                        ReplicationJob.class,
                        Boolean.toString(exact),
                        tables,
                        directory.resolve("state").toString(),
                        Integer.toString(parallelism),
                        source.url(),
                        mysql.url(),
                        postgres.url());
        job =
                new ProcessBuilder(command)
                        .redirectError(ProcessBuilder.Redirect.appendTo(log().toFile()))
                        .start();
    }

    void killJob() {
        checkAlive();
        job.destroyForcibly().onExit().join();
    }

    /** Gives the next start one of the other parallelisms from 1 to 3. */
    void rescale(boolean up) {
        parallelism = (parallelism + (up ? 0 : 1)) % 3 + 1;
    }

    /** Waits until the job has written something new, or has nothing left to write. */
    void awaitProgress() {
        String audited = "SELECT COALESCE(MAX(id), 0) FROM audit.history";
        long before = numberOrZero(mysql, audited);
        shop.execute("INSERT INTO beat VALUES (" + ++beats + ")");
        await("progress", () -> numberOrZero(mysql, audited) > before);
    }

    /** Waits until every sink has all that the source has now. */
    void drain() {
        // The first beat may arrive as a snapshot row; the second comes through the log.
        for (boolean logged = false; !logged; ) {
            shop.execute("INSERT INTO beat VALUES (" + ++beats + ")");
            String copied = "SELECT COUNT(*) FROM " + shop.name() + ".beat WHERE id = " + beats;
            String audited =
                    "SELECT COUNT(*) FROM audit.history WHERE source_table = 'beat'"
                            + " AND after_row ->> '$.id' = "
                            + beats;
            await(
                    "the replicas",
                    () -> targets().stream().allMatch(t -> numberOrZero(t, copied) > 0));
            await("the audit table", () -> numberOrZero(mysql, audited) > 0);
            logged = mysql.number(audited + " AND operation = 'insert'") > 0;
        }
    }

    /** Waits for a checkpoint that covers all that the source has now. */
    void awaitCheckpoint() {
        drain();
        long before = checkpoints();
        await("a checkpoint", () -> checkpoints() > before + 1);
    }

    private long checkpoints() {
        try (Stream<String> lines = Files.lines(log(), ISO_8859_1)) {
            return lines.filter(line -> line.contains("Completed checkpoint")).count();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A table that is being copied again may trail the others. */
    void assertReplicasEqual() {
        drain();
        long deadline = System.nanoTime() + Duration.ofSeconds(30).toNanos();
        for (LocalServer target : targets()) {
            while (System.nanoTime() < deadline
                    && !Comparison.differences(shop, target).isEmpty()) {
                checkAlive();
                Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(2));
            }
            assertThat(Comparison.differences(shop, target))
                    .as("%s; see %s", target.url(), log())
                    .isEmpty();
            assertThat(DeadLetters.in(target.database()).list()).isEmpty();
        }
    }

    Footprint footprint() throws IOException {
        checkAlive();
        job.getOutputStream().write('\n');
        job.getOutputStream().flush();
        String[] answer = job.inputReader(UTF_8).readLine().split(" ");
        return new Footprint(
                Long.parseLong(answer[0]),
                Long.parseLong(answer[1]),
                Stream.of(source, mysql, postgres).mapToLong(s -> connections(s).size()).sum());
    }

    /** The ids of the job's connections to a server. */
    List<String> connections(LocalServer server) {
        return server.column(
                server == postgres
                        ? "SELECT pid FROM pg_stat_activity WHERE usename = 'job'"
                        : "SELECT id FROM performance_schema.processlist WHERE user = 'job'");
    }

    /** The job creates its tables when it first needs them. */
    private static long numberOrZero(SqlClient server, String query) {
        try {
            return server.number(query);
        } catch (IllegalStateException noTableYet) {
            return 0;
        }
    }

    private void await(String what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            checkAlive();
            if (System.nanoTime() > deadline) {
                throw new AssertionError("Waited in vain for " + what + "; see " + logThreads());
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(250));
        }
    }

    private Path logThreads() {
        try {
            new ProcessBuilder(Jvms.tool("jstack"), Long.toString(job.pid()))
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(log().toFile()))
                    .start()
                    .onExit()
                    .join();
            for (LocalServer server : List.of(source, mysql)) {
                note(server.query("SHOW FULL PROCESSLIST").toString());
            }
            note(
                    postgres.query("SELECT pid, state, wait_event, query FROM pg_stat_activity")
                            .toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return log();
    }

    private void checkAlive() {
        assertThat(job.isAlive()).as("the job runs; see %s", log()).isTrue();
    }

    private Path log() {
        return directory.resolve("job.log");
    }

    /** Adds a line to the job's log. */
    void note(String text) throws IOException {
        Files.writeString(
                log(), "== " + text + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    @Override
    public void close() {
        if (job != null) {
            job.destroyForcibly().onExit().join();
        }
        Stream.of(source, mysql, postgres).forEach(LocalServer::close);
    }
}
