package io.cdckit.entrances;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Throwables;
import io.cdckit.connect.ChangeStreams;
import io.cdckit.connect.Checkpoints;
import io.cdckit.connect.Database;
import io.cdckit.connect.Secret;
import io.cdckit.connect.SetupException;
import io.cdckit.connect.SourceBuilder;
import io.cdckit.connect.StartMode;
import io.cdckit.connect.internal.MySqlServer;
import io.cdckit.internal.LocalFlink;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.sinks.JdbcSinks;
import io.cdckit.testkit.LocalJob;
import io.cdckit.time.EventTime;
import io.cdckit.transform.Mask;
import io.cdckit.transform.Transforms;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * The process that {@link SecretsITCase} watches. It takes jobs through a dead letter, cut
 * connections and several failures, and leaves their state, exceptions and REST replies in files.
 */
final class WatchedRun {
    static final String PASSWORD = "Pw7f3aQz91";
    static final String WRONG_PASSWORD = "Wr0ng5c2eXk";
    static final String HASH_KEY = "Key4d8bMn37";
    static final String PHONE = "13855519876";
    static final String CARD = "4929731650284417";
    static final String OPEN_VALUE = "OpenValue6e1";
    static final String VARIABLE = "WATCHED_PASSWORD";

    private static final Logger JDK = Logger.getLogger("jdk");

    /** The ways to give a password. */
    enum Way {
        URL,
        URL_OPTION,
        TEXT,
        VARIABLE,
        FILE
    }

    private final Entrance entrance;
    private final Database admin;
    private final String name;
    private final Path passwordFile;
    private final Path evidence;
    private final MiniCluster cluster;
    private final HttpClient http = HttpClient.newHttpClient();

    /** The name is that of the source database and the account, and the prefix of the targets. */
    private WatchedRun(String[] arguments) {
        entrance = Entrance.valueOf(arguments[0]);
        admin = Database.at(arguments[1]).user(arguments[2]).passwordFromEnv("ADMIN_PASSWORD");
        name = arguments[3];
        passwordFile = Path.of(arguments[4]);
        evidence = Path.of(arguments[5]);
        Configuration settings = LocalFlink.loopback();
        settings.setString("rest.bind-port", "0");
        cluster =
                new MiniCluster(
                        new MiniClusterConfiguration.Builder()
                                .setConfiguration(settings)
                                .setNumSlotsPerTaskManager(4)
                                .build());
    }

    public static void main(String[] arguments) {
        Logger.getLogger("").setLevel(Level.FINE);
        JDK.setLevel(Level.INFO); // whose HTTP client is this class's own
        Stream.of(Logger.getLogger("").getHandlers()).forEach(h -> h.setLevel(Level.FINE));
        try {
            new WatchedRun(arguments).run();
            System.exit(0);
        } catch (Throwable e) {
            e.printStackTrace();
            System.exit(1);
        }
    }

    private void run() throws Exception {
        cluster.start();
        insert(1, 30, "1");
        JobID job = submit(env -> Stream.of(Way.values()).forEach(way -> pipeline(env, way)));
        awaitCopies(job, 1);
        insert(2, -1, "1"); // which the targets reject
        sql("UPDATE %s.people SET id = 3, age = 31 WHERE id = 1", name);
        sql("ALTER TABLE %s.people ADD note TEXT", name);
        awaitCopies(job, 3);
        cluster.triggerSavepoint(
                        job,
                        evidence.resolve("savepoint").toUri().toString(),
                        false,
                        SavepointFormatType.CANONICAL)
                .get();
        askEverything(job);

        for (List<String> id :
                sql("SELECT id FROM information_schema.PROCESSLIST WHERE user = '%s'", name)) {
            try {
                sql("KILL %s", id.get(0));
            } catch (SQLException e) {
                // It had ended already.
            }
        }
        insert(4, 40, "1");
        awaitCopies(job, 4);
        insert(5, 50, "one"); // which a transform cannot map
        recordFailure(job);

        Database wrong = Database.at(url(name + ":" + WRONG_PASSWORD + "@", Way.URL));
        try {
            source(wrong).read(LocalJob.environment(1));
        } catch (SetupException e) {
            record("exceptions", Throwables.getStackTraceAsString(e));
        }
        recordFailure(submit(env -> source(wrong).skipPreflight().read(env).print()));
        recordFailure(
                submit(
                        env ->
                                source(account(Way.TEXT))
                                        .start(StartMode.snapshotOnly())
                                        .read(env)
                                        .sinkTo(JdbcSinks.replica(wrong).build())));
    }

    private void pipeline(StreamExecutionEnvironment env, Way way) {
        Database account = account(way);
        DataStream<DataChangeInfo> changes =
                source(account)
                        .transform(
                                Transforms.builder()
                                        .mapValue(
                                                "*.*",
                                                "level",
                                                String.class,
                                                "INT",
                                                Integer::valueOf)
                                        .build())
                        .eventTime(EventTime.column("born"))
                        .read(env);
        changes.sinkTo(JdbcSinks.replica(account).controlDatabase(target(way)).build());
        changes.sinkTo(JdbcSinks.audit(account, "history").controlDatabase(target(way)).build());
        ChangeStreams.keyByRow(changes).process(new SavepointsITCase.PreviousRow());
    }

    private SourceBuilder<?> source(Database account) {
        return entrance.from(account)
                .tables(name + ".people")
                .transform(
                        Transforms.builder()
                                .mask("*.*", "phone")
                                .mask("*.*", "card", Mask.hash(Secret.of(HASH_KEY)))
                                .build());
    }

    private Database account(Way way) {
        Database named = Database.at(url("", way)).user(name);
        return switch (way) {
            case URL -> Database.at(url(name + ":" + PASSWORD + "@", way));
            case URL_OPTION -> Database.at(url("", way) + "?password=" + PASSWORD).user(name);
            case TEXT -> named.password(PASSWORD);
            case VARIABLE -> named.passwordFromEnv(VARIABLE);
            case FILE -> named.passwordFromFile(passwordFile);
        };
    }

    private String url(String account, Way way) {
        return "jdbc:mysql://%s%s:%d/%s"
                .formatted(account, admin.host(), admin.port(), target(way));
    }

    private String target(Way way) {
        return name + "_" + way.ordinal();
    }

    private void insert(int id, int age, String level) throws SQLException {
        sql(
                "INSERT INTO %s.people (id, name, phone, card, age, level) VALUES (%d, '%s', '%s', %s, %d, '%s')",
                name, id, OPEN_VALUE, PHONE, CARD, age, level);
    }

    private List<List<String>> sql(String template, Object... arguments) throws SQLException {
        String sql = template.formatted(arguments);
        try (Connection connection = admin.connect();
                Statement statement = connection.createStatement()) {
            if (sql.startsWith("SELECT")) {
                return MySqlServer.query(connection, sql);
            }
            statement.execute(sql);
            return List.of();
        }
    }

    private JobID submit(Consumer<StreamExecutionEnvironment> graph) throws Exception {
        StreamExecutionEnvironment env = LocalJob.environment(1);
        Checkpoints.enable(env, evidence.resolve("checkpoints").toString(), Duration.ofSeconds(1));
        env.configure(
                Configuration.fromMap(Map.of("execution.checkpointing.num-retained", "1000")));
        graph.accept(env);
        JobGraph job = env.getStreamGraph().getJobGraph();
        cluster.submitJob(job).get();
        return job.getJobID();
    }

    private void awaitCopies(JobID job, int id) throws Exception {
        for (Way way : Way.values()) {
            while (sql("SELECT id FROM %s.people WHERE id = %d", target(way), id).isEmpty()) {
                if (cluster.getJobStatus(job).get().isTerminalState()) {
                    cluster.requestJobResult(job)
                            .get()
                            .toJobExecutionResult(getClass().getClassLoader());
                }
                Thread.sleep(100);
            }
        }
    }

    private void recordFailure(JobID job) throws Exception {
        Throwable failure =
                cluster.requestJobResult(job).get().getSerializedThrowable().orElseThrow();
        record("exceptions", Throwables.getStackTraceAsString(failure));
        askEverything(job);
    }

    private void askEverything(JobID job) throws Exception {
        askAll(
                "",
                "config overview jobs/overview jobmanager/config jobmanager/environment jobmanager/metrics jobmanager/thread-dump");
        for (JsonNode worker : ask("taskmanagers").path("taskmanagers")) {
            ask("taskmanagers/" + worker.path("id").asText());
        }
        String root = "jobs/" + job;
        askAll(
                root + "/",
                "config plan exceptions accumulators execution-result metrics checkpoints checkpoints/config jobmanager/config jobmanager/environment");
        for (JsonNode vertex : ask(root).path("vertices")) {
            String path = root + "/vertices/" + vertex.path("id").asText();
            ask(path);
            askAll(path + "/", "metrics accumulators subtasks/0");
        }
    }

    private void askAll(String prefix, String paths) throws Exception {
        for (String path : paths.split(" ")) {
            ask(prefix + path);
        }
    }

    private JsonNode ask(String path) throws Exception {
        HttpRequest request =
                HttpRequest.newBuilder(cluster.getRestAddress().get().resolve("/" + path)).build();
        HttpResponse<String> reply = http.send(request, HttpResponse.BodyHandlers.ofString());
        record("rest", reply.statusCode() + " " + path + "\n" + reply.body());
        return new ObjectMapper().readTree(reply.body());
    }

    private void record(String file, String text) throws IOException {
        Files.writeString(
                evidence.resolve(file),
                text + "\n",
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
    }
}
