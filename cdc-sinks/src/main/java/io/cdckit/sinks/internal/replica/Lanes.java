package io.cdckit.sinks.internal.replica;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Futures;
import io.cdckit.connect.Database;
import io.cdckit.sinks.internal.jdbc.Fault;
import io.cdckit.sinks.internal.jdbc.PostgresCopy;
import io.cdckit.sinks.internal.jdbc.Session;
import io.cdckit.sinks.internal.table.Binding;
import io.cdckit.sinks.internal.table.Rows;
import io.cdckit.sinks.internal.writer.Background;
import io.cdckit.sinks.internal.writer.Batch;
import io.cdckit.sinks.internal.writer.Isolation;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Further connections that take over part of a large batch, since a server gives one connection one
 * core.
 *
 * <p>They get only upserts that may be made twice, and commit before the batch does. If the batch
 * then fails, it is written again, to the same end. While rows are being rejected, a helper
 * isolates them too, and the batch keeps their letters. After any other fault all its rows go back
 * to the batch's own connection, so that faults are handled in one place.
 */
final class Lanes implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lanes.class);
    private static final int FEWEST_TO_SHARE = 1_000;
    private static final int PIECE = 500;

    /** A row counts once more for each so many columns, since a batch holds few wide rows. */
    private static final int WIDE = 200;

    private static final int BATCHES_TO_REST = 20;

    /** Upserts of one kind for one table, each of another key. */
    record Load(Binding binding, List<RowWrite> writes) {
        int weight() {
            return 1 + binding.definition().columns().size() / WIDE;
        }

        Batch.Scope scope() {
            return writes.get(0).table.scope;
        }

        Batch.Sender<RowWrite> through(Rows rows) {
            return some -> RowWrite.send(rows, binding, some);
        }
    }

    private record Helper(Session session, Rows rows, Isolation isolation) {}

    /** What a helper took, and unless it gave that back, which rows were rejected. */
    private record Help(List<Load> taken, @Nullable Map<RowWrite, Fault> faults) {}

    private final Rows own;
    private final List<Helper> helpers = new ArrayList<>();
    private final ExecutorService threads;
    private int resting;

    Lanes(Database target, int connections, Rows own) {
        this.own = own;
        this.threads = Background.threads("cdckit-sink-lane-%d", connections);
        for (int i = 1; i < connections; i++) {
            Session session = new Session(target, Session.Use.ROWS);
            helpers.add(new Helper(session, new Rows(session), new Isolation(session)));
        }
    }

    void put(Batch batch, List<Load> loads) throws SQLException {
        int total = loads.stream().mapToInt(load -> load.writes.size() * load.weight()).sum();
        boolean share = !helpers.isEmpty() && total >= FEWEST_TO_SHARE && --resting < 0;
        Deque<Load> waiting = new ConcurrentLinkedDeque<>();
        for (Load load : loads) {
            for (List<RowWrite> piece :
                    Lists.partition(
                            load.writes,
                            share
                                    ? Math.max(PIECE / load.weight(), PostgresCopy.FEWEST_ROWS)
                                    : Integer.MAX_VALUE)) {
                waiting.add(new Load(load.binding, piece));
            }
        }
        List<Future<Help>> helping = new ArrayList<>();
        if (share) {
            resting = 0;
            boolean careful = batch.isCareful();
            helpers.forEach(
                    helper -> helping.add(threads.submit(() -> help(helper, waiting, careful))));
        }
        List<Help> helped = new ArrayList<>();
        try {
            for (Load load = waiting.pollFirst(); load != null; load = waiting.pollFirst()) {
                batch.write(load.scope(), load.writes, load.through(own));
            }
        } finally {
            waiting.clear();
            helping.forEach(result -> helped.add(Futures.getUnchecked(result)));
        }
        for (Help help : helped) {
            for (Load load : Lists.reverse(help.taken)) {
                if (help.faults != null) {
                    batch.written(load.scope(), load.writes, help.faults);
                } else {
                    batch.write(load.scope(), load.writes, load.through(own));
                }
            }
            resting = help.faults == null ? BATCHES_TO_REST : resting;
        }
    }

    /** Works from the other end, away from the batch's own rows. */
    private static Help help(Helper helper, Deque<Load> waiting, boolean careful) {
        List<Load> taken = new ArrayList<>();
        Map<RowWrite, Fault> faults = new IdentityHashMap<>();
        try {
            // The server cannot see that the batch's connection waits for this one.
            helper.session.execute(helper.session.dialect().shortLockWaits());
            for (Load load = waiting.pollLast(); load != null; load = waiting.pollLast()) {
                taken.add(load);
                if (careful) {
                    helper.isolation.write(
                            load.writes, load.through(helper.rows), accepted -> {}, faults::put);
                } else {
                    load.through(helper.rows).send(load.writes);
                }
            }
            helper.session.commit();
            return new Help(taken, faults);
        } catch (SQLException e) {
            LOG.debug("A further connection gave its rows back: {}", helper.session.diagnose(e));
            helper.session.reset();
            return new Help(taken, null);
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        helpers.forEach(helper -> helper.session.close());
    }
}
