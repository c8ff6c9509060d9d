package io.cdckit.embedded;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cdckit.connect.Database;
import io.cdckit.connect.SetupException;
import io.cdckit.connect.SourceBuilder;
import io.cdckit.connect.StartMode;
import io.cdckit.deserializers.ConnectorCdc;
import io.cdckit.format.Formats;
import io.cdckit.source.MySqlCdc;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.testkit.internal.Ports;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedCdcITCase {
    public record Message(int id) {}

    private static final String TABLE = "CREATE TABLE messages (id INT PRIMARY KEY)";

    private final BlockingQueue<Integer> received = new LinkedBlockingQueue<>();
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
    private TestDatabase chat;
    private Path state;

    @BeforeEach
    void createTable(@TempDir Path directory) {
        state = directory.resolve("it's a 状态; 100%");
        chat = LocalMySql.shared().createDatabase("chat");
        chat.execute(TABLE);
    }

    @AfterEach
    void dropTable() {
        chat.close();
    }

    private EmbeddedCdc.Builder<Message> runner(SourceBuilder<?> source) {
        return EmbeddedCdc.of(source.tables(chat.name() + ".messages"), Formats.pojo(Message.class))
                .stateIn(state)
                .onFailure(failure::complete);
    }

    private EmbeddedCdc.Builder<Message> runner(StartMode start) {
        return runner(MySqlCdc.from(chat.database()).start(start));
    }

    /** The callback holds this test, which cannot be serialized. */
    private void receive(Message message) {
        received.add(message.id());
    }

    private List<Integer> take(int count) throws InterruptedException {
        List<Integer> ids = new ArrayList<>();
        while (ids.size() < count) {
            Integer id = received.poll(90, SECONDS);
            assertThat(id)
                    .as("the record after %s; failure: %s", ids.size(), failure.getNow(null))
                    .isNotNull();
            ids.add(id);
        }
        return ids;
    }

    private void insert(int first, int last) {
        chat.execute(
                IntStream.rangeClosed(first, last)
                        .mapToObj(id -> "INSERT INTO messages VALUES (" + id + ")")
                        .toArray(String[]::new));
    }

    @Test
    void startReturnsWhileTheServerHasNotAnswered() throws Exception {
        EmbeddedCdc cdc;
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Database server = Database.at("jdbc:mysql://127.0.0.1:" + silent.getLocalPort());
            cdc = runner(MySqlCdc.from(server)).start(this::receive);
            try (Socket waiting = silent.accept()) {
                assertThat(waiting.isConnected()).isTrue();
                assertThat(cdc.started()).isNotDone();
                assertThat(cdc.isRunning()).isFalse();
            }
        }

        assertThat(failure.get()).hasMessageContaining("Check the host and port");
        assertThatThrownBy(cdc.started()::get).hasCause(failure.get());
    }

    @Test
    void flinksOptionsReachItsCluster() throws Exception {
        int port = Ports.free();
        try (EmbeddedCdc cdc =
                runner(StartMode.latest())
                        .flinkOption("rest.bind-port", Integer.toString(port))
                        .start(this::receive)) {
            cdc.started().get();
            try (Socket rest = new Socket("127.0.0.1", port)) {
                assertThat(rest.isConnected()).isTrue();
            }
        }
    }

    @Test
    void eachChangeComesOnceAcrossStopsInTheMiddleOfABacklog() throws Exception {
        stopsAndResumes(MySqlCdc.from(chat.database()), MySqlCdc.from(chat.database()));
    }

    @Test
    @Tag("long")
    void theConnectorResumesToo() throws Exception {
        stopsAndResumes(ConnectorCdc.from(chat.database()), ConnectorCdc.from(chat.database()));
    }

    private void stopsAndResumes(SourceBuilder<?> first, SourceBuilder<?> second) throws Exception {
        insert(1, 1);
        List<Integer> ids = new ArrayList<>();
        EmbeddedCdc cdc =
                runner(first)
                        .start(
                                message -> {
                                    receive(message);
                                    Thread.sleep(1);
                                });
        try (cdc) {
            ids.addAll(take(1));
            cdc.started().get();
            assertThat(cdc.isRunning()).isTrue();
            insert(2, 2);
            ids.addAll(take(1));
            chat.execute(
                    "INSERT INTO messages WITH RECURSIVE n (i) AS"
                            + " (SELECT 3 UNION ALL SELECT i + 1 FROM n WHERE i < 900) SELECT i FROM n");
            ids.addAll(take(10));
        }
        assertThat(cdc.isRunning()).isFalse();
        assertThat(cdc.ended()).isCompleted();
        received.drainTo(ids);
        insert(901, 910);

        try (EmbeddedCdc again = runner(second).start(this::receive)) {
            again.started().get();
            insert(911, 911);
            ids.addAll(take(911 - ids.size()));
        }

        assertThat(received).isEmpty();
        assertThat(ids).isEqualTo(IntStream.rangeClosed(1, 911).boxed().toList());
        assertThat(failure).isNotDone();
    }

    @Test
    void aRecordWhoseCallbackThrewComesAgainThoughNoCheckpointWasTaken() throws Exception {
        insert(1, 1);
        Exception thrown = new Exception("the cache is down");
        try (EmbeddedCdc cdc =
                runner(StartMode.latest())
                        .checkpointEvery(Duration.ofDays(1))
                        .start(
                                message -> {
                                    throw thrown;
                                })) {
            cdc.started().get();
            insert(2, 3);

            assertThatThrownBy(cdc.ended()::get).cause().isSameAs(thrown);
            assertThat(failure.get()).isSameAs(thrown);
            assertThat(cdc.isRunning()).isFalse();
        }

        try (EmbeddedCdc cdc = runner(StartMode.latest()).start(this::receive)) {
            assertThat(take(2)).containsExactly(2, 3);

            EmbeddedCdc second = runner(StartMode.latest()).start(this::receive);
            assertThatThrownBy(second.started()::get)
                    .hasCauseInstanceOf(SetupException.class)
                    .hasMessageContaining("Another runner is using");
            assertThat(cdc.isRunning()).isTrue();
        }
    }

    @Test
    void aStuckCallbackIsInterruptedAndItsRecordComesAgain() throws Exception {
        insert(1, 1);
        try (EmbeddedCdc cdc =
                runner(StartMode.initial())
                        .stopWithin(Duration.ofMillis(200))
                        .start(
                                message -> {
                                    receive(message);
                                    new CountDownLatch(1).await();
                                })) {
            take(1);
            cdc.close();
            assertThat(cdc.ended()).isCompleted();
        }

        CompletableFuture<EmbeddedCdc> self = new CompletableFuture<>();
        self.complete(
                runner(StartMode.initial())
                        .start(
                                message -> {
                                    receive(message);
                                    self.get().close(); // which must not wait for itself
                                }));
        self.get().ended().get();

        assertThat(received).containsExactly(1);
        assertThat(failure).isNotDone();
    }

    @Test
    void aWrongPasswordIsReportedWithoutIt() {
        Database wrong = chat.database().password("not-the-password");

        EmbeddedCdc cdc =
                runner(MySqlCdc.from(wrong).start(StartMode.latest())).start(this::receive);

        assertThatThrownBy(cdc.started()::get)
                .isInstanceOf(ExecutionException.class)
                .hasCauseInstanceOf(SetupException.class)
                .hasMessageContaining("Check the user, the password")
                .hasMessageNotContaining("not-the-password");
    }

    @Test
    void aRunnerNeedsADirectory() {
        assertThatThrownBy(() -> EmbeddedCdc.of(MySqlCdc.from(chat.database())).start(change -> {}))
                .hasMessageContaining("stateIn");
    }

    @Test
    @Tag("long")
    void aSnapshotOnlyRunnerEndsByItself() throws Exception {
        insert(1, 3);

        runner(StartMode.snapshotOnly()).start(this::receive).ended().get();

        assertThat(received).containsExactlyInAnyOrder(1, 2, 3);
    }

    @Test
    @Tag("long")
    void manyStartsOutliveTheFirstLogAndLeaveNoThreadsOrFiles() throws Exception {
        chat.close();
        try (LocalMySql server = LocalMySql.start()) {
            chat = server.createDatabase("chat");
            chat.execute(TABLE);
            List<Long> files = new ArrayList<>();
            List<Integer> threads = new ArrayList<>();
            for (int round = 1; round <= 6; round++) {
                try (EmbeddedCdc cdc =
                        runner(StartMode.latest())
                                .checkpointEvery(Duration.ofMillis(round % 2 == 0 ? 20 : 60_000))
                                .start(this::receive)) {
                    cdc.started().get();
                    server.execute("FLUSH BINARY LOGS");
                    insert(round, round);
                    assertThat(take(1)).containsExactly(round);
                }
                List<String> logs = server.column("SHOW BINARY LOGS");
                server.execute("PURGE BINARY LOGS TO '" + logs.get(logs.size() - 1) + "'");
                try (Stream<Path> all = Files.walk(state)) {
                    files.add(all.filter(Files::isRegularFile).count());
                }
                threads.add(Thread.getAllStackTraces().size());
            }

            assertThat(failure).isNotDone();
            assertThat(files).containsOnly(files.get(0));
            assertThat(threads.get(5)).as("threads: %s", threads).isLessThan(threads.get(1) + 4);
        } finally {
            chat = LocalMySql.shared().createDatabase("chat");
        }
    }

    @Test
    @Tag("long")
    void aRestartOfTheServerLosesNothing() throws Exception {
        chat.close();
        try (LocalMySql server = LocalMySql.start()) {
            chat = server.createDatabase("chat");
            chat.execute(TABLE);
            try (EmbeddedCdc cdc = runner(StartMode.latest()).start(this::receive)) {
                cdc.started().get();
                insert(1, 1);
                assertThat(take(1)).containsExactly(1);
                server.restart();
                insert(2, 2);

                assertThat(take(1)).containsExactly(2);
                server.stop();
            }
            assertThat(failure).isNotDone();
        } finally {
            chat = LocalMySql.shared().createDatabase("chat");
        }
    }
}
