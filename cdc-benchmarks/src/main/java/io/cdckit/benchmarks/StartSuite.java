package io.cdckit.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.cdckit.connect.Database;
import io.cdckit.connect.SourceBuilder;
import io.cdckit.deserializers.ConnectorCdc;
import io.cdckit.preflight.PreflightReport;
import io.cdckit.source.MySqlCdc;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.testkit.internal.Jvms;
import io.cdckit.transform.Transforms;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** What a user waits for before the first row: preflight, and the launcher's start. */
final class StartSuite implements Suite {
    private static final String FEW = "preflight-200";
    private static final String MANY = "preflight-2000";
    private static final String CHECK = "start-check";
    private static final String TAIL = "start-tail";
    private static final int ROUNDS = 3;

    @Override
    public List<String> names() {
        return List.of(FEW, MANY, CHECK, TAIL);
    }

    @Override
    public void run(Run run) throws Exception {
        try (LocalMySql server = LocalMySql.start()) {
            if (run.wants(CHECK) || run.wants(TAIL)) {
                launcher(run, server.createDatabase("start"));
            }
            TestDatabase shop = server.createDatabase("shop");
            preflight(run, FEW, shop, run.scaled(200));
            preflight(run, MANY, shop, run.scaled(2_000));
        }
    }

    private static void preflight(Run run, String name, TestDatabase shop, int tables)
            throws Exception {
        if (!run.wants(name)) {
            return;
        }
        shop.execute(
                IntStream.range(0, tables)
                        .mapToObj(
                                i ->
                                        "CREATE TABLE IF NOT EXISTS t"
                                                + i
                                                + " ("
                                                + Orders.COLUMNS
                                                + ")")
                        .toArray(String[]::new));
        run.print("%s: %,d tables", name, tables);
        Database database = shop.database();
        String all = shop.name() + ".*";
        double ours =
                time(run, "MySqlCdc", () -> passes(MySqlCdc.from(database).tables(all), tables));
        time(run, "ConnectorCdc", () -> passes(ConnectorCdc.from(database).tables(all), tables));
        Transforms mask = Transforms.builder().mask(all, "note").build();
        time(
                run,
                "MySqlCdc, trying a mask on each table",
                () -> passes(MySqlCdc.from(database).tables(all).transform(mask), tables));
        time(run, "its floor: SHOW CREATE TABLE of each", () -> showEach(shop, tables));
        double floor =
                time(
                        run,
                        "floor: connect, and list the columns",
                        () ->
                                shop.query(
                                        "SELECT TABLE_NAME, COLUMN_NAME, COLUMN_KEY FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = DATABASE()"));
        run.ratio(name, floor / ours);
    }

    private static int showEach(TestDatabase shop, int tables) throws SQLException {
        try (Connection connection = shop.database().connect();
                Statement statement = connection.createStatement()) {
            for (int i = 0; i < tables; i++) {
                statement.execute("SHOW CREATE TABLE t" + i);
            }
        }
        return tables;
    }

    private static PreflightReport passes(SourceBuilder<?> source, int tables) {
        PreflightReport report = source.check();
        checkState(report.passed() && report.tables().size() == tables, "%s", report);
        return report;
    }

    private static void launcher(Run run, TestDatabase shop) throws Exception {
        new Orders(shop, "orders").insert(1, 1, 1);
        firstLine(shop, "check"); // which builds the launcher if need be
        if (run.wants(CHECK)) {
            run.print("%s: to the report", CHECK);
            String url = shop.url();
            double ours = time(run, "./cdc check", () -> firstLine(shop, "check"));
            double floor =
                    time(
                            run,
                            "floor: a JVM that makes one query",
                            () -> firstLine(Floor.command(url)));
            run.ratio(CHECK, floor / ours);
        }
        if (run.wants(TAIL)) {
            run.print("%s: to the first row", TAIL);
            double ours = time(run, "./cdc tail", () -> firstLine(shop, "tail"));
            time(
                    run,
                    "./cdc tail --reader connector",
                    () -> firstLine(shop, "tail", "--reader=connector"));
            double floor =
                    time(
                            run,
                            "floor: a local Flink job that prints 1",
                            () -> firstLine(Floor.command()));
            run.ratio(TAIL, floor / ours);
        }
    }

    private static Process firstLine(TestDatabase shop, String... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("cdckit.root"), "cdc").toString());
        command.addAll(List.of(arguments));
        command.addAll(List.of("--source", shop.url(), "--tables", shop.name() + ".*"));
        return firstLine(command);
    }

    /** Starts a command, and returns it, still running, once it has printed a line. */
    private static Process firstLine(List<String> command) throws IOException {
        Process process =
                new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
        checkState(
                process.inputReader(UTF_8).readLine() != null,
                "%s printed nothing",
                command.get(0));
        return process;
    }

    /** Prints and returns the median time in milliseconds. A process that results is then ended. */
    private static double time(Run run, String contender, Callable<?> work) throws Exception {
        double[] millis = new double[ROUNDS];
        for (int i = 0; i < ROUNDS; i++) {
            long start = System.nanoTime();
            Object result = work.call();
            millis[i] = (System.nanoTime() - start) / 1e6;
            if (result instanceof Process process) {
                process.destroy();
                process.waitFor();
            }
        }
        Arrays.sort(millis);
        run.print("  %-44s %,10.0f ms", contender, millis[ROUNDS / 2]);
        return millis[ROUNDS / 2];
    }

    /** The least that a program on Flink, or on the driver, does before its first line. */
    static final class Floor {
        private Floor() {}

        static List<String> command(String... arguments) {
            return Jvms.command(List.of("-XX:+UseParallelGC"), Floor.class, arguments);
        }

        /** Queries the server at a URL or, given none, runs a job. */
        public static void main(String[] arguments) throws Exception {
            if (arguments.length == 0) {
                StreamExecutionEnvironment env = LocalJob.environment(1);
                env.fromSequence(1, 1).print();
                env.execute();
                return;
            }
            try (Connection connection = DriverManager.getConnection(arguments[0], "root", "");
                    Statement statement = connection.createStatement()) {
                System.out.println(statement.execute("SELECT 1"));
            }
        }
    }
}
