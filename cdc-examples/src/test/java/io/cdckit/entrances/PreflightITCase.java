package io.cdckit.entrances;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cdckit.connect.Checkpoints;
import io.cdckit.connect.Database;
import io.cdckit.connect.SetupException;
import io.cdckit.connect.SourceBuilder;
import io.cdckit.connect.StartMode;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.preflight.PreflightReport;
import io.cdckit.preflight.Problem;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.time.EventTime;
import io.cdckit.transform.Transforms;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PreflightITCase {
    private static final Pattern SQL = Pattern.compile("(SET PERSIST|GRANT) [^;]+;");

    private static LocalMySql server;
    private TestDatabase db;

    @BeforeAll
    static void startServer() {
        server = LocalMySql.start("--binlog-ignore-db=unlogged");
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @BeforeEach
    void createTables() {
        db = server.createDatabase("check");
        db.execute("CREATE TABLE Orders (id INT PRIMARY KEY); CREATE VIEW recent AS SELECT 1");
    }

    @ParameterizedTest
    @EnumSource(Entrance.class)
    void everyProblemComesAtOnceAndItsSqlMendsIt(Entrance entrance) {
        db.execute(
                "CREATE USER %s IDENTIFIED BY 'x'; GRANT INSERT ON %1$s.* TO %1$s"
                        .formatted(db.name()),
                "SET GLOBAL binlog_format = MIXED, GLOBAL binlog_row_image = MINIMAL,"
                        + " GLOBAL binlog_row_value_options = PARTIAL_JSON,"
                        + " GLOBAL binlog_expire_logs_seconds = 3600");
        SourceBuilder<?> source =
                entrance.from(db.database().user(db.name()).password("x")).tables(db.name() + ".*");

        PreflightReport report = source.check();
        assertThat(report.problems())
                .extracting(Problem::check)
                .containsExactlyInAnyOrder(
                        "binlog_format",
                        "binlog_row_image",
                        "binlog_row_value_options",
                        "binlog_expire_logs_seconds",
                        "grant",
                        "grant",
                        "grant");
        assertThat(report.toString())
                .contains("is MIXED", "is MINIMAL", "is PARTIAL_JSON", "is 3600")
                .contains("lacks SELECT", "lacks REPLICATION CLIENT", "lacks REPLICATION SLAVE");
        assertThatThrownBy(() -> source.read(LocalJob.environment(1)))
                .isInstanceOf(SetupException.class)
                .hasMessage(report.toString());

        SQL.matcher(report.toString()).results().forEach(sql -> db.execute(sql.group()));
        assertThat(source.check()).hasToString("Preflight passed: 1 table, 0 errors, 0 warnings.");
    }

    @Test
    void grantsThroughARoleCount() {
        db.execute(
                "CREATE DATABASE hidden; CREATE ROLE reader; GRANT SELECT ON %s.* TO reader"
                        .formatted(db.name()),
                "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO reader",
                "CREATE USER %s DEFAULT ROLE reader".formatted(db.name()));
        Database account = server.database().user(db.name());
        assertThat(check(account, db.name() + ".*").problems()).isEmpty();
        assertThat(only(check(account, "hidden.*"))).contains("GRANT SELECT ON `hidden`.*");
    }

    @Test
    void grantsOnSingleTablesCount() {
        db.execute(
                "CREATE TABLE other (id INT PRIMARY KEY); CREATE USER " + db.name(),
                "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + db.name(),
                "GRANT SELECT ON Orders TO %s; GRANT INSERT ON other TO %1$s".formatted(db.name()));
        Database account = server.database().user(db.name());
        assertThat(check(account, db.name() + ".Orders").problems()).isEmpty();
        assertThat(only(check(account, db.name() + ".*")))
                .contains("lacks SELECT on " + db.name() + ".other.");
    }

    @Test
    void patternThatMatchesNothingGetsTheNearMatch() {
        String name = db.name();
        Database root = server.database();
        assertThat(only(check(root, name + ".orders")))
                .contains("Letter case matters. Did you mean '" + name + ".Orders'?");
        assertThat(only(check(root, name.toUpperCase(Locale.ROOT) + ".ord*")))
                .contains("Letter case");
        assertThat(only(check(root, name + ".Orders," + name + ".Ordres")))
                .contains("Ordres' matches no", "Did you mean '" + name + ".Orders'?");
        assertThat(only(check(root, name + ".payments")))
                .contains("Choose from " + name + ".Orders");
        assertThat(only(check(root, name + "x.*")))
                .contains("no database", "Did you mean '" + name + "'?");
        assertThat(only(check(root, name + ".Orders.*")))
                .contains("rather than a regular expression");
        assertThat(only(check(root, name + ".Orders " + name + ".b"))).contains("comma");
        assertThat(only(check(root, name + ".recent"))).contains("view");
    }

    @Test
    void tablesThatNeedCareAreNamed() {
        db.execute(
                "CREATE TABLE visits (page INT NOT NULL); CREATE TABLE notes (text TEXT)",
                "CREATE DATABASE unlogged; CREATE TABLE unlogged.t (id INT PRIMARY KEY)");
        PreflightReport keyless = check(db.database(), db.name() + ".visits");
        assertThat(only(keyless))
                .contains(
                        "WARNING", "No primary key on " + db.name() + ".visits", "ADD PRIMARY KEY");
        assertThat(keyless.passed()).isTrue();
        assertThat(check(db.database(), db.name() + ".notes").toString())
                .contains("ERROR primary-key", "would miss rows");
        assertThat(only(check(db.database(), "unlogged.*")))
                .contains("ERROR", "binlog-ignore-db 'unlogged'");
    }

    @ParameterizedTest
    @EnumSource(Entrance.class)
    void onlyTheConnectorRefusesCompression(Entrance entrance) {
        db.execute("SET GLOBAL binlog_transaction_compression = ON");
        try {
            assertThat(entrance.tables(db, "*").check().problems())
                    .extracting(Problem::check)
                    .isEqualTo(
                            entrance == Entrance.CONNECTOR
                                    ? List.of("binlog_transaction_compression")
                                    : List.of());
        } finally {
            db.execute("SET GLOBAL binlog_transaction_compression = OFF");
        }
    }

    @ParameterizedTest
    @EnumSource(Entrance.class)
    void transformsAndTheTimeColumnAreTriedInOrder(Entrance entrance) {
        db.execute("ALTER TABLE Orders ADD tel TEXT, ADD made DATETIME");
        Transforms mask = Transforms.builder().mask("*.*", "phone").build();
        Transforms rename =
                Transforms.builder()
                        .renameColumn("*.*", "tel", "phone")
                        .renameColumn("*.*", "made", "made_at")
                        .build();
        EventTime<DataChangeInfo> time = EventTime.column("made_at");
        assertThat(only(entrance.tables(db, "*").transform(mask).check()))
                .contains("ERROR transforms", "phone");
        assertThat(only(entrance.tables(db, "*").eventTime(time).check()))
                .contains("ERROR event-time", "Did you mean 'made'?");
        SourceBuilder<?> both = entrance.tables(db, "*").transform(rename).transform(mask);
        assertThat(both.eventTime(time).check().problems()).isEmpty();
        assertThat(only(both.transform(Transforms.builder().mask("*.*", "tel").build()).check()))
                .contains("ERROR transforms", "tel");
    }

    @Test
    void serverIdsMustBeEnoughAndFree() throws Exception {
        assertThat(only(source().serverIds("5400-5401").parallelism(4).check()))
                .contains("2 id(s) for 4 readers", "5400-5403");
        assertThat(only(source().serverIds("" + server.port()).check()))
                .contains("the server itself");
        try (Job job =
                new Job(
                        2,
                        (env, outputs) ->
                                outputs.collectRows(
                                        "rows", source().serverIds("5400-5401").read(env)))) {
            job.awaitCaughtUp();
            assertThat(only(source().serverIds("5401").check()))
                    .contains("5401 is in use by another job");
        }
        assertThat(source().serverIds("5401").check().problems()).isEmpty();
    }

    @Tag("long")
    @Test
    void serverIdOfAReplicaIsInUse() throws Exception {
        try (LocalMySql replica = LocalMySql.start("--server-id=6001")) {
            replica.execute(
                    "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '%s', SOURCE_PORT = %d, SOURCE_USER = 'root'"
                            .formatted(server.host(), server.port()),
                    "START REPLICA IO_THREAD");
            while (server.query("SHOW REPLICAS").isEmpty()) {
                Thread.sleep(50);
            }
            assertThat(only(source().serverIds("6000-6001").parallelism(2).check()))
                    .contains("6001 is in use by a replica");
        }
    }

    @Test
    void checkpointsMustBeOnAndWritable(@TempDir Path directory) throws Exception {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        assertThat(only(source().check(env.setParallelism(1))))
                .contains("WARNING checkpoints", "Checkpoints.enable");
        assertThat(only(source().check(env.setParallelism(2)))).contains("ERROR checkpoints");
        Checkpoints.enable(
                env, Files.createFile(directory.resolve("a file")).resolve("state").toString());
        assertThat(only(source().check(env))).contains("a file/state cannot be written");
        Checkpoints.enable(env, directory.resolve("new state").toString());
        assertThat(source().check(env).problems()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(Entrance.class)
    void startMustStillBeInTheLog(Entrance entrance) {
        String gtids = db.column("SELECT @@gtid_executed").get(0);
        String purged = db.column("SHOW BINARY LOGS").get(0);
        Instant then = Instant.now().minusSeconds(5);
        db.execute(
                "INSERT INTO Orders VALUES (1); FLUSH BINARY LOGS; INSERT INTO Orders VALUES (2)");
        List<String> files = db.column("SHOW BINARY LOGS");
        String kept = files.get(files.size() - 1);
        db.execute("PURGE BINARY LOGS TO '" + kept + "'");
        SourceBuilder<?> source = entrance.tables(db, "*");

        assertThat(only(source.start(StartMode.afterGtids(gtids)).check()))
                .contains("have been purged", "'initial'");
        assertThat(only(source.start(StartMode.at(then)).check()))
                .contains("start-position", "purged");
        assertThat(only(source.start(StartMode.at(purged, 4)).check()))
                .contains(purged + " has been purged", kept);
        assertThat(source.check(LocalJob.environment(1, "/a/savepoint")).problems()).isEmpty();
        for (List<String> event : db.query("SHOW BINLOG EVENTS IN '" + kept + "'")) {
            boolean inside = List.of("Table_map", "Write_rows", "Xid").contains(event.get(2));
            assertThat(
                            source.start(StartMode.at(kept, Long.parseLong(event.get(1))))
                                    .check()
                                    .passed())
                    .as(event.get(2))
                    .isEqualTo(!inside);
        }
        assertThat(only(source.start(StartMode.at(kept, 9)).check()))
                .contains("No transaction starts at offset 9");
        assertThat(only(source.start(StartMode.at(kept, 1 << 30)).check()))
                .contains("No transaction starts");
    }

    @Test
    void binlogOffGtidsOffAndNoServerAreExplained() {
        Database gone;
        try (LocalMySql bare = LocalMySql.start("--skip-log-bin", "--gtid-mode=OFF")) {
            gone = bare.database();
            bare.execute("CREATE DATABASE d; CREATE TABLE d.t (id INT PRIMARY KEY)");
            assertThat(check(gone, "d.t").toString())
                    .contains("ERROR log_bin", "my.cnf", "WARNING gtid_mode: gtid_mode is OFF");
            StartMode gtids = StartMode.afterGtids(db.column("SELECT @@gtid_executed").get(0));
            assertThat(Entrance.CONNECTOR.from(gone).tables("d.t").start(gtids).check().toString())
                    .contains("ERROR gtid_mode");
        }
        assertThat(only(check(gone, "d.t"))).contains("Connection refused", "host and port");
    }

    @ParameterizedTest
    @EnumSource(Entrance.class)
    void queriesDoNotGrowWithTheTables(Entrance entrance) {
        long few = queriesOf(entrance);
        for (int i = 0; i < 20; i++) {
            db.execute("CREATE TABLE t%d (id INT PRIMARY KEY)".formatted(i));
        }
        assertThat(queriesOf(entrance)).isCloseTo(few, Offset.offset(3L));
    }

    private long queriesOf(Entrance entrance) {
        String sql =
                "SELECT VARIABLE_VALUE FROM performance_schema.global_status WHERE VARIABLE_NAME = 'Questions'";
        long before = db.number(sql);
        entrance.tables(db, "*").check();
        return db.number(sql) - before;
    }

    private SourceBuilder<?> source() {
        return Entrance.CONNECTOR.tables(db, "*");
    }

    private static PreflightReport check(Database database, String tables) {
        return Entrance.CONNECTOR.from(database).tables(tables).check();
    }

    private static String only(PreflightReport report) {
        assertThat(report.problems()).hasSize(1);
        return report.problems().get(0).toString();
    }
}
