package io.cdckit.sinks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.cdckit.testkit.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.apache.flink.util.function.ThrowingRunnable;

/** Passes a test's connections on to its own database, and cuts one at a chosen statement. */
final class FaultyLink implements AutoCloseable {
    private record Cut(String text, boolean after) {}

    private final TestDatabase database;
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final AtomicReference<Cut> planned = new AtomicReference<>();

    FaultyLink(TestDatabase database) throws IOException {
        this.database = database;
        start(
                () -> {
                    while (true) {
                        Socket client = listener.accept();
                        Socket server =
                                new Socket(database.database().host(), database.database().port());
                        client.setTcpNoDelay(true);
                        server.setTcpNoDelay(true);
                        AtomicBoolean deaf = new AtomicBoolean();
                        start(() -> pass(client, server, text -> request(text, deaf)));
                        start(() -> pass(server, client, text -> !deaf.get()));
                    }
                });
    }

    /** Unencrypted, and with every statement sent as text. */
    String url() {
        String place = "://127.0.0.1:" + listener.getLocalPort() + "/" + database.name();
        return database.database().isMySql()
                ? "jdbc:mysql" + place + "?sslMode=DISABLED&allowPublicKeyRetrieval=true"
                : "jdbc:postgresql" + place + "?sslmode=disable&prepareThreshold=0";
    }

    /** The next statement with this text never reaches the server. */
    void cutBefore(String text) {
        planned.set(new Cut(text, false));
    }

    /** The next statement with this text runs, and its reply is lost. */
    void cutAfter(String text) {
        planned.set(new Cut(text, true));
    }

    private boolean request(String text, AtomicBoolean deaf) {
        Cut cut = planned.get();
        if (cut == null
                || !text.toUpperCase(Locale.ROOT).contains(cut.text)
                || !planned.compareAndSet(cut, null)) {
            return true;
        }
        deaf.set(true);
        return cut.after;
    }

    private static void pass(Socket from, Socket to, Predicate<String> goesOn) throws IOException {
        try (from;
                to) {
            byte[] buffer = new byte[1 << 16];
            for (int size;
                    (size = from.getInputStream().read(buffer)) > 0
                            && goesOn.test(new String(buffer, 0, size, ISO_8859_1)); ) {
                to.getOutputStream().write(buffer, 0, size);
            }
        }
    }

    private static void start(ThrowingRunnable<IOException> work) {
        Thread thread =
                new Thread(
                        () -> {
                            try {
                                work.run();
                            } catch (IOException closed) {
                                // That is how each of these threads ends.
                            }
                        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
