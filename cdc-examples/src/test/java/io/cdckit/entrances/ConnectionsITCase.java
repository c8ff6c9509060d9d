package io.cdckit.entrances;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import io.cdckit.connect.Database;
import io.cdckit.connect.SetupException;
import io.cdckit.connect.SourceBuilder;
import io.cdckit.connect.StartMode;
import io.cdckit.connect.Tls;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.testkit.internal.Jvms;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An account with three grants and REQUIRE SSL, on a server whose certificate names localhost. */
class ConnectionsITCase {
    private static final String PASSWORD = "p@ss w&rd=密-7f3a";

    @TempDir static Path files;
    private static LocalMySql server;
    private static Path certificate;
    private static Path passwordFile;
    private TestDatabase db;

    @BeforeAll
    static void startServer() throws Exception {
        certificate = makeCertificate();
        passwordFile = Files.writeString(files.resolve("password"), PASSWORD + "\n");
        server =
                LocalMySql.start(
                        "--ssl-cert=" + certificate, "--ssl-key=" + files.resolve("key.pem"));
    }

    private static Path makeCertificate() throws Exception {
        Path store = files.resolve("server.p12");
        List<String> command = new ArrayList<>();
        command.add(Jvms.tool("keytool"));
        command.addAll(List.of("-genkeypair", "-keystore", store.toString()));
        command.addAll(
                List.of(
                        "-storepass secret -alias a -keyalg RSA -dname CN=localhost -ext san=dns:localhost"
                                .split(" ")));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        keytool.getInputStream().transferTo(OutputStream.nullOutputStream());
        assertThat(keytool.waitFor()).isZero();
        char[] secret = "secret".toCharArray();
        KeyStore keys = KeyStore.getInstance(store.toFile(), secret);
        pem("key.pem", "PRIVATE KEY", keys.getKey("a", secret).getEncoded());
        return pem("cert.pem", "CERTIFICATE", keys.getCertificate("a").getEncoded());
    }

    private static Path pem(String file, String kind, byte[] bytes) throws Exception {
        String text = Base64.getMimeEncoder().encodeToString(bytes);
        return Files.writeString(
                files.resolve(file),
                "-----BEGIN %s-----\n%s\n-----END %1$s-----\n".formatted(kind, text));
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @BeforeEach
    void createAccount() {
        db = server.createDatabase("tls");
        db.execute(
                "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)",
                "CREATE USER %s IDENTIFIED BY '%s' REQUIRE SSL".formatted(db.name(), PASSWORD),
                "GRANT SELECT ON %s.* TO %1$s".formatted(db.name()),
                "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + db.name());
    }

    private Database account(String host) {
        return Database.at("jdbc:mysql://" + host + ":" + server.port())
                .user(db.name())
                .passwordFromFile(passwordFile);
    }

    private SourceBuilder<?> source(Entrance entrance, Database account) {
        return entrance.from(account).tables(db.name() + ".t");
    }

    @ParameterizedTest
    @EnumSource(Entrance.class)
    void defaultsAndVerifiedTlsReadOnAcrossARestart(Entrance entrance) throws Exception {
        Database verified = account("localhost").tls(Tls.verifyIdentity(certificate));
        Instant start = Instant.now().minusSeconds(1);
        try (Job job =
                new Job(
                        1,
                        Job.restarting(),
                        (env, outputs) -> {
                            outputs.collectRows(
                                    "default", source(entrance, account("127.0.0.1")).read(env));
                            outputs.collectRows(
                                    "verified",
                                    source(entrance, verified)
                                            .start(StartMode.at(start))
                                            .read(env));
                        })) {
            job.await("default", 1);
            db.execute("INSERT INTO t VALUES (2)");
            job.await(
                    "row 2",
                    () ->
                            job.output("default").contains("INSERT 2")
                                    && job.output("verified").contains("INSERT 2"));
            job.awaitCheckpoint();

            server.restart();
            db.execute("INSERT INTO t VALUES (3)");
            job.await(
                    "row 3",
                    () ->
                            job.output("default").contains("INSERT 3")
                                    && job.output("verified").contains("INSERT 3"));
            assertThat(job.output("default").stream().distinct())
                    .containsExactly("SNAPSHOT 1", "INSERT 2", "INSERT 3");
            assertThat(job.output("verified")).doesNotContain("SNAPSHOT 1");
        }
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource(Entrance.class)
    void verifiedCaReadsOnAcrossACrash(Entrance entrance) throws Exception {
        Database account = account("127.0.0.1").tls(Tls.verifyCa(certificate));
        try (Job job =
                new Job(
                        2,
                        Job.restarting(),
                        (env, outputs) ->
                                outputs.collectRows("rows", source(entrance, account).read(env)))) {
            job.awaitCaughtUp();
            db.execute("INSERT INTO t VALUES (2); FLUSH LOGS");
            job.await("rows", 2);
            server.kill();
            Thread.sleep(5000); // long enough for restarts of the job to fail too
            server.restart();
            db.execute("INSERT INTO t VALUES (3)");
            job.await("row 3", () -> job.output("rows").contains("INSERT 3"));
            assertThat(job.output("rows").stream().distinct())
                    .containsExactly("SNAPSHOT 1", "INSERT 2", "INSERT 3");
        }
    }

    @Test
    void badTlsSettingsAreExplained() {
        Database byAddress = account("127.0.0.1");
        Path stranger = LocalMySql.shared().dataDirectory().resolve("ca.pem");
        assertThat(check(byAddress.tls(Tls.verifyCa(certificate)))).startsWith("Preflight passed");
        assertThat(check(byAddress.tls(Tls.required()))).startsWith("Preflight passed");
        assertThat(check(byAddress.tls(Tls.verifyIdentity(certificate))))
                .contains("Connect by a host name that the server's certificate holds");
        assertThat(check(byAddress.tls(Tls.verifyCa(stranger))))
                .contains("is not trusted", "CA file");
        assertThat(check(byAddress.tls(Tls.verifyCa(files.resolve("none.pem")))))
                .contains("none.pem cannot be read");
        assertThat(check(byAddress.tls(Tls.disabled()))).contains("Access denied", "REQUIRE SSL");
    }

    private String check(Database account) {
        return source(Entrance.CONNECTOR, account).check().toString();
    }

    @ParameterizedTest
    @EnumSource(Entrance.class)
    void passwordFromAFileStaysOutOfTheJobGraph(Entrance entrance) throws Exception {
        assertThat(jobGraph(entrance, account("localhost"))).doesNotContain("7f3a");
        assertThat(jobGraph(entrance, account("localhost").password(PASSWORD))).contains("7f3a");
    }

    private String jobGraph(Entrance entrance, Database account) throws Exception {
        StreamExecutionEnvironment env = LocalJob.environment(1);
        source(entrance, account).read(env).print();
        return new String(
                InstantiationUtil.serializeObject(env.getStreamGraph().getJobGraph()), ISO_8859_1);
    }

    @ParameterizedTest
    @EnumSource(Entrance.class)
    void wrongPasswordFailsOnce(Entrance entrance) throws Exception {
        Database wrong = account("localhost").password("wrong-9c1d");
        assertThatThrownBy(() -> source(entrance, wrong).read(LocalJob.environment(1)))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("Access denied")
                .hasMessageContaining("the password");
        assertThat(failure(source(entrance, wrong), SourceBuilder::skipPreflight))
                .contains("Access denied", "the password")
                .doesNotContain("9c1d");
    }

    @ParameterizedTest
    @EnumSource(Entrance.class)
    void missingGrantFailsOnce(Entrance entrance) throws Exception {
        db.execute("REVOKE REPLICATION SLAVE ON *.* FROM " + db.name());
        assertThat(
                        failure(
                                source(entrance, account("localhost")),
                                SourceBuilder::preflightOnCluster))
                .contains("GRANT REPLICATION SLAVE ON *.* TO '" + db.name() + "'@'%';");
        assertThat(failure(source(entrance, account("localhost")), SourceBuilder::skipPreflight))
                .contains("REPLICATION SLAVE");
    }

    /** Runs a job that would restart for ever, and gives the failure that ends it. */
    private static String failure(SourceBuilder<?> source, UnaryOperator<SourceBuilder<?>> setting)
            throws Exception {
        try (Job job =
                new Job(
                        1,
                        Job.restarting(),
                        (env, outputs) ->
                                outputs.collectRows("rows", setting.apply(source).read(env)))) {
            Throwable failure = job.running().awaitFailure();
            assertThat(Throwables.getCausalChain(failure))
                    .hasAtLeastOneElementOfType(SetupException.class);
            return Throwables.getStackTraceAsString(failure);
        }
    }
}
