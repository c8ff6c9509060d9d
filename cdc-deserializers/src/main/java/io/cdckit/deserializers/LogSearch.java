package io.cdckit.deserializers;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventHeaderV4Deserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.NullEventDataDeserializer;
import com.github.shyiko.mysql.binlog.network.DefaultSSLSocketFactory;
import com.github.shyiko.mysql.binlog.network.SSLMode;
import io.cdckit.connect.Database;
import io.cdckit.connect.SetupException;
import io.cdckit.connect.StartMode;
import io.cdckit.connect.internal.Faults;
import io.cdckit.connect.internal.LogFiles;
import io.cdckit.connect.internal.MySqlServer;
import io.cdckit.connect.internal.TlsSupport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.GeneralSecurityException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Finds a start time in the log. The connector's own search never uses TLS, and stops at the file,
 * so it would replay that file's earlier DDL.
 */
final class LogSearch {

    private static final Set<EventType> TRANSACTION_STARTS =
            Set.of(EventType.GTID, EventType.ANONYMOUS_GTID);

    private record Found(String file, EventHeaderV4 header) {}

    private LogSearch() {}

    /** The first transaction made at or after the time, or else the end of the log. */
    static StartMode positionAt(Database database, Connection connection, Instant time)
            throws SQLException {
        MySqlServer.LogEnd end = MySqlServer.logEnd(connection);
        String file =
                LogFiles.at(MySqlServer.logFiles(connection), time, name -> begun(database, name));
        if (file == null) {
            throw new SetupException(
                    "The log of " + time + " has been purged. " + Faults.PURGED_FIX);
        }
        Found found =
                first(
                        database,
                        file,
                        header ->
                                TRANSACTION_STARTS.contains(header.getEventType())
                                        && header.getTimestamp() >= time.getEpochSecond() * 1000);
        return found == null
                ? StartMode.at(end.file(), end.offset())
                : StartMode.at(found.file, found.header.getPosition());
    }

    /** The epoch second in which a file was begun. */
    static long begun(Database database, String file) throws SQLException {
        Found found = first(database, file, header -> header.getTimestamp() > 0);
        if (found == null) {
            throw new SQLException("The server sent no event of " + file);
        }
        return found.header.getTimestamp() / 1000;
    }

    /** Reads headers from the start of a file on, until one is wanted or the log ends. */
    private static @Nullable Found first(
            Database database, String file, Predicate<EventHeaderV4> wanted) throws SQLException {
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
        client.setEventDeserializer(
                new EventDeserializer(
                        new EventHeaderV4Deserializer(),
                        new NullEventDataDeserializer(),
                        new HashMap<>(),
                        new HashMap<>()));
        CompletableFuture<@Nullable Found> found = new CompletableFuture<>();
        client.registerEventListener(
                event -> {
                    EventHeaderV4 header = event.getHeader();
                    if (wanted.test(header)) {
                        found.complete(new Found(client.getBinlogFilename(), header));
                        disconnect(client);
                    }
                });
        client.registerLifecycleListener(
                new BinaryLogClient.AbstractLifecycleListener() {
                    @Override
                    public void onCommunicationFailure(BinaryLogClient ignored, Exception e) {
                        found.completeExceptionally(e);
                    }
                });
        try {
            client.connect();
            return found.getNow(null);
        } catch (IOException | CompletionException e) {
            throw new SQLException(file + " cannot be read: " + e.getMessage(), e);
        }
    }

    private static void disconnect(BinaryLogClient client) {
        try {
            client.disconnect();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
