package io.cdckit.tour;

import static org.slf4j.helpers.NOPLogger.NOP_LOGGER;

import com.google.common.io.Closer;
import io.cdckit.connect.SetupException;
import io.cdckit.testkit.Collected;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.LocalPostgres;
import io.cdckit.testkit.TestDatabase;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.ShutdownHookUtil;

/** What every tour needs: databases, jobs, processes and output. Closing it undoes them all. */
public final class Stage implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final String BINLOG_READERS =
            "SELECT COALESCE(MAX(id), 0) FROM information_schema.processlist"
                    + " WHERE command LIKE 'Binlog Dump%'";

    private final PrintWriter out;
    private final Closer closer = Closer.create();
    private final Closer leftovers = Closer.create();
    private final List<LocalJob> jobs = new ArrayList<>();
    private final List<CompletableFuture<?>> results = new ArrayList<>();

    /** A stage that tells its story here. */
    public Stage(PrintWriter out) {
        this.out = out;
        Thread hook = ShutdownHookUtil.addShutdownHook(this::sweep, "stage", NOP_LOGGER);
        closer.register(() -> ShutdownHookUtil.removeShutdownHook(hook, "stage", NOP_LOGGER));
        closer.register(this::sweep);
    }

    private synchronized void leaveNothing(Closeable undo) {
        leftovers.register(undo);
    }

    /** Ends the processes and deletes the directories, which would outlast an interrupted JVM. */
    private synchronized void sweep() throws IOException {
        leftovers.close();
    }

    /** A new MySQL database in which this script has run. */
    public TestDatabase mysql(String name, String script) {
        TestDatabase database = LocalMySql.shared().createDatabase(name);
        closer.register(database::close);
        database.execute(script);
        return database;
    }

    /** A new, empty PostgreSQL database. */
    TestDatabase postgres(String name) {
        TestDatabase database = LocalPostgres.shared().createDatabase(name);
        closer.register(database::close);
        return database;
    }

    /** A new, empty directory. */
    public Path directory() throws IOException {
        Path directory = Files.createTempDirectory("cdc-kit-example");
        leaveNothing(() -> FileUtils.deleteDirectory(directory.toFile()));
        return directory;
    }

    /** Adds an example to an environment. */
    public interface Definition {
        /** Adds it. */
        void addTo(StreamExecutionEnvironment env) throws Exception;
    }

    /** Runs a job in this JVM. */
    public void start(Definition job) throws Exception {
        StreamExecutionEnvironment env = LocalJob.environment(1);
        job.addTo(env);
        start(env);
    }

    /** Like {@link #start(Definition)}, and waits until the job reads the binlog. */
    public void startReading(Definition job) throws Exception {
        StreamExecutionEnvironment env = LocalJob.environment(1);
        job.addTo(env);
        startReading(env);
    }

    private void start(StreamExecutionEnvironment env) throws Exception {
        LocalJob job = LocalJob.start(env);
        closer.register(job::close);
        jobs.add(job);
        results.add(job.client().getJobExecutionResult());
    }

    /** Runs the job in an environment, and waits until it reads the binlog. */
    public void startReading(StreamExecutionEnvironment env) throws Exception {
        long earlier = LocalMySql.shared().number(BINLOG_READERS);
        start(env);
        await(
                "the job to read the binlog",
                () -> LocalMySql.shared().number(BINLOG_READERS) > earlier);
    }

    /** Cancels the jobs so far. */
    void stopJobs() {
        jobs.forEach(LocalJob::close);
        jobs.clear();
        results.clear();
    }

    /** Starts a JVM with these arguments and further environment variables. */
    public Jvm launch(Map<String, String> environment, String... arguments) throws IOException {
        Jvm jvm = new Jvm(directory().resolve("output"), environment, List.of(arguments));
        leaveNothing(jvm::kill);
        return jvm;
    }

    /** Waits for a condition. A job that fails meanwhile throws its failure. */
    public void await(String what, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.call()) {
            results.forEach(result -> result.getNow(null));
            if (System.nanoTime() > deadline) {
                throw new SetupException("Waited " + PATIENCE.toSeconds() + " s for " + what + ".");
            }
            Thread.sleep(50);
        }
    }

    /** Waits until a query gives a row. Its table or column need not exist yet. */
    public void awaitRow(TestDatabase database, String query) throws Exception {
        await(
                "a row from " + query,
                () -> {
                    try {
                        return !database.query(query).isEmpty();
                    } catch (IllegalStateException notYet) {
                        return false;
                    }
                });
    }

    /** Acts, waits for so many more records, and shows each one after a prefix. */
    public void showNext(Collected<?> records, int count, String prefix, Runnable action)
            throws Exception {
        int seen = records.size();
        action.run();
        await("the job's output", () -> records.size() >= seen + count);
        records.list().stream().skip(seen).forEach(record -> print(prefix + record));
    }

    /** Starts a paragraph. */
    public void say(String text) {
        out.println();
        print(text);
    }

    /** Prints a line. */
    public void print(String line) {
        out.println(line);
        out.flush();
    }

    /** Shows statements and runs them. */
    public void execute(TestDatabase database, String... statements) {
        for (String statement : statements) {
            print("  > " + statement);
            database.execute(statement);
        }
    }

    /** Shows the result of a query, in columns. */
    public void show(TestDatabase database, String query) throws SQLException {
        List<List<String>> columns = new ArrayList<>();
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                columns.add(new ArrayList<>(List.of(result.getMetaData().getColumnLabel(i))));
            }
            while (result.next()) {
                for (int i = 0; i < columns.size(); i++) {
                    columns.get(i).add(Objects.toString(result.getString(i + 1), "NULL"));
                }
            }
        }
        for (int row = 0; row < columns.get(0).size(); row++) {
            StringBuilder line = new StringBuilder();
            for (List<String> column : columns) {
                int width = column.stream().mapToInt(String::length).max().orElseThrow();
                line.append(("  %-" + width + "s").formatted(column.get(row)));
            }
            print(line.toString().stripTrailing());
        }
    }

    @Override
    public void close() throws IOException {
        closer.close();
    }
}
