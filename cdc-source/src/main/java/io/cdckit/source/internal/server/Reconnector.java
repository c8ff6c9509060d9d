package io.cdckit.source.internal.server;

import com.github.shyiko.mysql.binlog.network.ServerException;
import com.google.common.base.Throwables;
import io.cdckit.connect.Database;
import io.cdckit.connect.SetupException;
import io.cdckit.connect.internal.Faults;
import io.cdckit.source.internal.log.LogFault;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs work on a session, and again on a new one when the connection fails. */
public final class Reconnector implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Reconnector.class);
    private static final long FIRST_WAIT_MILLIS = 100;
    private static final long LONGEST_WAIT_MILLIS = 3_000;
    private static final int CANNOT_SEND_LOG = 1236;
    private static final int LOCK_WAIT_TIMEOUT = 1205;

    /** Too many connections, shutdown, deadlock, killed, table changed, offline, idle too long. */
    private static final Set<Integer> PASSING =
            Set.of(1040, 1053, 1203, 1213, 1317, 1412, 3032, 3169, 4031, LOCK_WAIT_TIMEOUT);

    /** Work that can be run again from its start. */
    @FunctionalInterface
    public interface Work<T> {
        T run(SourceServer server) throws SQLException, IOException, InterruptedException;
    }

    private final Database database;
    private final int replicaId;
    private final Duration patience;
    private volatile @Nullable SourceServer server;
    private volatile boolean closed;
    private int failures;
    private long failingSince;

    public Reconnector(Database database, int replicaId, Duration patience) {
        this.database = database;
        this.replicaId = replicaId;
        this.patience = patience;
    }

    /** The work's result. A fault that no attempt can cure is a {@link SetupException}. */
    public <T> T run(Work<T> work) throws IOException, InterruptedException {
        while (true) {
            try {
                T result = work.run(session());
                madeProgress();
                return result;
            } catch (LogFault fault) {
                throw new SetupException(database + ": " + fault.getMessage(), fault);
            } catch (SQLException | IOException failure) {
                boolean lost = isLost(server);
                disconnect();
                if (closed) {
                    throw new InterruptedException();
                }
                awaitNextAttempt(failure, lost);
            }
        }
    }

    /** Long work says so whenever it gets on, which ends the present outage. */
    public void madeProgress() {
        failures = 0;
    }

    private SourceServer session() throws SQLException, InterruptedException {
        SourceServer session = server;
        if (session == null) {
            session = new SourceServer(database, replicaId);
            server = session;
        }
        if (closed) {
            throw new SQLException("The source was closed");
        }
        return session;
    }

    /** The driver reports some uses of a broken connection as mistakes of the caller's. */
    private static boolean isLost(@Nullable SourceServer session) {
        try {
            return session != null && session.connection().isClosed();
        } catch (SQLException e) {
            return true;
        }
    }

    private void awaitNextAttempt(Exception failure, boolean lost)
            throws IOException, InterruptedException {
        Optional<SetupException> fault = Faults.setupFault(database, failure);
        if (fault.isPresent()) {
            throw fault.get();
        }
        int code = failure instanceof ServerException refusal ? refusal.getErrorCode() : 0;
        if (code == CANNOT_SEND_LOG) {
            throw new SetupException(
                    ("%s cannot send its binlog: %s. The log may have been reset, or cut short by a"
                                    + " crash. Start the job without its state.")
                            .formatted(database, failure.getMessage()),
                    failure);
        }
        if (failure instanceof SQLException sql) {
            code = sql.getErrorCode();
            if (!lost
                    && !PASSING.contains(code)
                    && !String.valueOf(sql.getSQLState()).startsWith("08")) {
                throw Faults.explain(database, sql);
            }
        }
        // Waiting for DDL to finish is no outage, however long it takes.
        if (failures++ == 0 || code == LOCK_WAIT_TIMEOUT) {
            failingSince = System.nanoTime();
        }
        String cause = Throwables.getRootCause(failure).toString();
        if (System.nanoTime() - failingSince >= patience.toNanos()) {
            throw new IOException(
                    "%s could not be read for %s s: %s"
                            .formatted(database, patience.toSeconds(), cause),
                    failure);
        }
        if (Integer.bitCount(failures) == 1) {
            LOG.warn("Reconnecting to {} (attempt {}) after {}", database, failures, cause);
        }
        Thread.sleep(Math.min(FIRST_WAIT_MILLIS << Math.min(failures - 1, 8), LONGEST_WAIT_MILLIS));
    }

    /** Ends the session. The next work gets a new one. */
    public void disconnect() throws IOException {
        SourceServer session = server;
        server = null;
        if (session != null) {
            session.close();
        }
    }

    /** Makes the work that runs, on whatever thread, end soon. */
    @Override
    public void close() throws IOException {
        closed = true;
        disconnect();
    }
}
