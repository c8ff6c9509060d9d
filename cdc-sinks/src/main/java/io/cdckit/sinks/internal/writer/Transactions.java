package io.cdckit.sinks.internal.writer;

import io.cdckit.model.TableId;
import io.cdckit.sinks.internal.jdbc.Fault;
import io.cdckit.sinks.internal.jdbc.Session;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a writer's work on the target until it is committed.
 *
 * <p>A connection can be lost between a commit and its reply. So each batch also writes its number
 * into the writer's row of the table {@code writers}, and a retry first looks there. Taking that
 * row's lock waits out a commit that is still under way.
 */
public final class Transactions {
    private static final Logger LOG = LoggerFactory.getLogger(Transactions.class);
    private static final Duration FIRST_CONNECTION = Duration.ofSeconds(10);
    private static final long LONGEST_PAUSE_MILLIS = 3_000;
    private static final int DAYS_TO_KEEP_WRITERS = 7;
    private static final int CLEAN_STRETCH = 50_000;

    /** The writes of one batch. It may be run again, so it changes nothing outside the target. */
    @FunctionalInterface
    public interface BatchWork<R> {
        R run(Batch batch) throws SQLException;
    }

    private final Settings settings;
    private final Session session;
    private final Metrics metrics;
    private final LetterStore letters;
    private final Map<String, Integer> rejectedInARow = new HashMap<>();
    private final String writer = UUID.randomUUID().toString();
    private final TableId writers;
    private long batches;

    /** While all goes well there is none, and rows are sent whole and with no savepoints. */
    private @Nullable Isolation isolation;

    public Transactions(Settings settings, Session.Use use, WriterInitContext context) {
        this.settings = settings;
        this.session = new Session(settings.target(), use);
        this.metrics = new Metrics(context.metricGroup());
        this.letters = new LetterStore(session, settings.controlDatabase());
        this.writers = settings.controlTable("writers");
    }

    public Session session() {
        return session;
    }

    /** Connects, and creates the tables that every sink needs. A dry run creates nothing. */
    public void open() throws IOException {
        Duration patience =
                settings.retryFor().compareTo(FIRST_CONNECTION) < 0
                        ? settings.retryFor()
                        : FIRST_CONNECTION;
        retry("Cannot connect to the target " + settings.target(), patience, session::connection);
        if (settings.dryRun() == null) {
            repeatable("Cannot set up the sink's tables in " + writers.database(), this::setUp);
        }
    }

    private void setUp() throws SQLException {
        session.createOwn(
                writers,
                "writer CHAR(36) PRIMARY KEY, batch BIGINT NOT NULL, written_at <time> NOT NULL");
        if (settings.handler() == null && settings.maxDeadLettersInARow() > 0) {
            letters.create();
        }
        session.update(
                "DELETE FROM " + session.dialect().quote(writers) + " WHERE written_at < ?",
                LocalDateTime.now(ZoneOffset.UTC).minusDays(DAYS_TO_KEEP_WRITERS));
    }

    /** Runs and commits work that does no harm if it is done twice. */
    public void repeatable(String context, Session.Action action) throws IOException {
        retry(
                context,
                settings.retryFor(),
                () -> {
                    action.run();
                    session.commit();
                    return true;
                });
    }

    /** Runs a batch so that it is committed exactly once, and returns what that run returned. */
    public <R> R once(String context, BatchWork<R> work) throws IOException {
        Attempts<R> attempts = new Attempts<>(work, ++batches);
        Committed<R> committed = retry(context, settings.retryFor(), attempts::next);
        committed.batch.committed(metrics);
        if (isolation != null
                && isolation.clean() > CLEAN_STRETCH
                && !committed.batch.hasRejections()) {
            isolation = null;
        }
        return committed.result;
    }

    private record Committed<R>(Batch batch, R result) {}

    private final class Attempts<R> {
        private final BatchWork<R> work;
        private final long number;
        private @Nullable Committed<R> inDoubt;

        Attempts(BatchWork<R> work, long number) {
            this.work = work;
            this.number = number;
        }

        Committed<R> next() throws SQLException {
            if (inDoubt != null && lastCommitted() == number) {
                return inDoubt;
            }
            try {
                return attempt();
            } catch (SQLException e) {
                if (session.diagnose(e).kind() != Fault.Kind.ROW || isolation != null) {
                    throw e;
                }
                isolation = new Isolation(session);
                session.reset();
                return attempt();
            }
        }

        private Committed<R> attempt() throws SQLException {
            inDoubt = null;
            Batch batch = new Batch(settings, session, letters, isolation, rejectedInARow);
            R result = work.run(batch);
            batch.finish();
            note(number, List.of("batch", "written_at"));
            Committed<R> committed = new Committed<>(batch, result);
            inDoubt = committed;
            session.commit();
            return committed;
        }
    }

    private long lastCommitted() throws SQLException {
        note(0, List.of("written_at"));
        long last =
                session.number(
                        "SELECT batch FROM "
                                + session.dialect().quote(writers)
                                + " WHERE writer = ?",
                        writer);
        session.commit();
        return last;
    }

    private void note(long batch, List<String> updated) throws SQLException {
        session.update(
                session.dialect().insert(writers, List.of("writer", "batch", "written_at"))
                        + session.dialect().onConflict(List.of("writer"), updated),
                writer,
                batch,
                LocalDateTime.now(ZoneOffset.UTC));
    }

    private <R> R retry(String context, Duration patience, Session.Work<R> work)
            throws IOException {
        long deadline = 0;
        for (int failures = 0; ; failures++) {
            try {
                return work.run();
            } catch (SQLException e) {
                Fault fault = session.diagnose(e);
                session.disconnect();
                if (fault.kind() != Fault.Kind.PASSING) {
                    throw fault.toFailure(context);
                }
                if (failures == 0) {
                    deadline = System.nanoTime() + patience.toNanos();
                }
                if (System.nanoTime() - deadline >= 0) {
                    throw new IOException(
                            "%s: %s. Gave up after %s s; check that the target is up and reachable."
                                    .formatted(context, fault, patience.toSeconds()));
                }
                pause(Math.min(LONGEST_PAUSE_MILLIS, 20L << Math.min(failures, 10)));
                LOG.warn("{}: {}. Trying again.", context, fault);
                metrics.retried();
            } catch (RuntimeException e) {
                session.disconnect(); // no lock outlasts a failure
                throw e;
            }
        }
    }

    private static void pause(long millis) throws InterruptedIOException {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The sink was closed");
        }
    }
}
