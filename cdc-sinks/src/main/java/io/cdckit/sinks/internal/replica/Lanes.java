package io.cdckit.sinks.internal.replica;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.cdckit.connect.Database;
import io.cdckit.model.RowImage;
import io.cdckit.sinks.internal.jdbc.Session;
import io.cdckit.sinks.internal.table.Binding;
import io.cdckit.sinks.internal.table.Rows;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Further connections that take over part of a large batch, since a server gives one connection one
 * core.
 *
 * <p>They get only upserts that may be made twice, and commit before the batch does. If the batch
 * then fails, it is written again, to the same end. What a helper cannot write, for whatever
 * reason, goes back to the batch's own connection, so that faults are handled in one place.
 */
final class Lanes implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lanes.class);
    private static final int FEWEST_TO_SHARE = 1_000;
    private static final int PIECE = 500;
    private static final int BATCHES_TO_REST = 20;

    /** Upserts for one table, each of another key. */
    record Load(Binding binding, List<RowImage> rows, boolean likelyNew) {
        void write(Rows through) throws SQLException {
            through.put(binding, rows, likelyNew);
        }
    }

    private record Helper(Session session, Rows rows) {}

    private final Rows own;
    private final List<Helper> helpers = new ArrayList<>();
    private final ExecutorService threads =
            Executors.newCachedThreadPool(
                    new ThreadFactoryBuilder()
                            .setNameFormat("cdckit-sink-lane-%d")
                            .setDaemon(true)
                            .build());
    private int resting;

    Lanes(Database target, int connections, Rows own) {
        this.own = own;
        for (int i = 1; i < connections; i++) {
            Session session = new Session(target, Session.Use.ROWS);
            helpers.add(new Helper(session, new Rows(session)));
        }
    }

    void put(List<Load> loads) throws SQLException {
        int total = loads.stream().mapToInt(load -> load.rows.size()).sum();
        boolean share = !helpers.isEmpty() && total >= FEWEST_TO_SHARE && --resting < 0;
        Deque<Load> waiting = new ConcurrentLinkedDeque<>();
        for (Load load : loads) {
            for (List<RowImage> piece :
                    Lists.partition(load.rows, share ? PIECE : Integer.MAX_VALUE)) {
                waiting.add(new Load(load.binding, piece, load.likelyNew));
            }
        }
        List<Future<List<Load>>> helping = new ArrayList<>();
        if (share) {
            resting = 0;
            helpers.forEach(helper -> helping.add(threads.submit(() -> help(helper, waiting))));
        }
        List<Load> returned = new ArrayList<>();
        try {
            for (Load load = waiting.pollFirst(); load != null; load = waiting.pollFirst()) {
                load.write(own);
            }
        } finally {
            waiting.clear();
            helping.forEach(result -> returned.addAll(Futures.getUnchecked(result)));
        }
        for (Load load : returned) {
            resting = BATCHES_TO_REST;
            load.write(own);
        }
    }

    /**
     * Works from the other end, away from the batch's own rows. Returns what it failed to write.
     */
    private static List<Load> help(Helper helper, Deque<Load> waiting) {
        List<Load> taken = new ArrayList<>();
        try {
            // The server cannot see that the batch's connection waits for this one.
            helper.session.execute(helper.session.dialect().shortLockWaits());
            for (Load load = waiting.pollLast(); load != null; load = waiting.pollLast()) {
                taken.add(load);
                load.write(helper.rows);
            }
            helper.session.commit();
            return List.of();
        } catch (SQLException e) {
            LOG.debug("A further connection gave its rows back: {}", helper.session.diagnose(e));
            helper.session.reset();
            return taken;
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        helpers.forEach(helper -> helper.session.close());
    }
}
