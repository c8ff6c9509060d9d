package io.cdckit.deserializers;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.network.DefaultSSLSocketFactory;
import com.github.shyiko.mysql.binlog.network.SSLMode;
import io.cdckit.connect.Database;
import io.cdckit.connect.SetupException;
import io.cdckit.connect.internal.MySqlServer;
import io.cdckit.connect.internal.TlsSupport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.GeneralSecurityException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLContext;

/** Finds the binlog file for a start time. The connector's own search never uses TLS. */
final class LogSearch {

    private LogSearch() {}

    /**
     * The last file that was begun before the time.
     *
     * @throws SetupException if that file has been purged
     */
    static String fileAt(Database database, Connection connection, Instant time)
            throws SQLException {
        List<String> files =
                MySqlServer.query(connection, "SHOW BINARY LOGS").stream()
                        .map(row -> row.get(0))
                        .toList();
        // Events carry whole seconds, so a file begun within the time's second may be too late.
        long second = time.getEpochSecond();
        int low = 0;
        int high = files.size() - 1;
        while (low < high) {
            int middle = (low + high + 1) / 2;
            if (begun(database, files.get(middle)).getEpochSecond() < second) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        String file = files.get(low);
        if (low == 0 && !file.matches(".*\\.0*1")) {
            Instant oldest = begun(database, file);
            if (oldest.isAfter(time)) {
                throw new SetupException(
                        "The log of %s has been purged: the oldest file, %s, begins at %s."
                                .formatted(time, file, oldest));
            }
        }
        return file;
    }

    private static Instant begun(Database database, String file) throws SQLException {
        BinaryLogClient client =
                new BinaryLogClient(
                        database.host(),
                        database.port(),
                        database.user(),
                        database.password().resolve());
        client.setSSLMode(SSLMode.valueOf(database.tls().mode().name()));
        if (database.tls().mode().verifies()) {
            client.setSslSocketFactory(
                    new DefaultSSLSocketFactory("TLS") {
                        @Override
                        protected void initSSLContext(SSLContext context)
                                throws GeneralSecurityException {
                            context.init(null, TlsSupport.trustManagers(database.tls()), null);
                        }
                    });
        }
        client.setBlocking(false); // so it takes no server id
        client.setKeepAlive(false);
        client.setBinlogFilename(file);
        client.setBinlogPosition(4);
        AtomicLong first = new AtomicLong();
        client.registerEventListener(
                event -> {
                    long millis = event.getHeader().getTimestamp();
                    if (millis > 0 && first.compareAndSet(0, millis)) {
                        disconnect(client);
                    }
                });
        try {
            client.connect();
        } catch (IOException e) {
            throw new SQLException("The start of " + file + " cannot be read: " + e.getMessage(), e);
        }
        if (first.get() == 0) {
            throw new SQLException("The server sent no event of " + file);
        }
        return Instant.ofEpochMilli(first.get());
    }

    private static void disconnect(BinaryLogClient client) {
        try {
            client.disconnect();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
