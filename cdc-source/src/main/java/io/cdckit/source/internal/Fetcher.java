package io.cdckit.source.internal;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.source.internal.copy.Chunk;
import io.cdckit.source.internal.copy.ChunkReader;
import io.cdckit.source.internal.copy.CopyChanges;
import io.cdckit.source.internal.copy.Pace;
import io.cdckit.source.internal.follow.LogFollower;
import io.cdckit.source.internal.follow.LogState;
import io.cdckit.source.internal.follow.TableCopy;
import io.cdckit.source.internal.server.Reconnector;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.flink.connector.base.source.reader.synchronization.FutureCompletingBlockingQueue;
import org.jspecify.annotations.Nullable;

/** A reader's second thread, which does all the waiting for MySQL. */
final class Fetcher {
    private static final long IDLE_SECONDS = 5;

    /** Nothing more is read while larger changes than this wait to be emitted. */
    private static final long QUEUED_BYTES = 8 << 20;

    /** Checkpoints wait for a table that cannot be cut up if it has no more rows than this. */
    private static final int UNDIVIDED_ROWS = 100_000;

    private final ExactSource source;
    private final Pace pace;
    private final Reconnector connection;
    private final BlockingQueue<Split> work = new LinkedBlockingQueue<>();
    private final FutureCompletingBlockingQueue<Delivery> deliveries =
            new FutureCompletingBlockingQueue<>(2);
    private final Thread thread;
    private volatile @Nullable Throwable failure;
    private @Nullable TableId announced;

    Fetcher(ExactSource source, int reader, int readers) {
        this.source = source;
        this.pace = source.pace(readers);
        this.connection = source.reconnector();
        this.thread = new Thread(this::run, "MySqlCdc fetcher " + reader);
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    void add(Split split) {
        work.add(split);
    }

    /** The next delivery, if one is ready. A failure comes after all that was read before it. */
    @Nullable Delivery poll() throws Exception {
        Throwable failed = failure;
        Delivery next = deliveries.poll();
        if (next == null && failed instanceof Exception exception) {
            throw exception;
        } else if (next == null && failed instanceof Error error) {
            throw error;
        }
        return next;
    }

    CompletableFuture<Void> availability() {
        CompletableFuture<Void> available = deliveries.getAvailabilityFuture();
        return failure == null ? available : CompletableFuture.completedFuture(null);
    }

    void wakeReader() {
        deliveries.notifyAvailable();
    }

    private void run() {
        try {
            while (true) {
                Split split = work.poll(IDLE_SECONDS, TimeUnit.SECONDS);
                if (split == null) {
                    connection.disconnect();
                    split = work.take();
                }
                if (split instanceof Split.ToRead chunk) {
                    deliver(read(chunk));
                } else {
                    new Following(((Split.Log) split).state()).run();
                }
            }
        } catch (Throwable e) {
            failure = e;
            wakeReader();
        }
    }

    private Delivery read(Split.ToRead split) throws IOException, InterruptedException {
        TableDefinition table = split.definition();
        pace.awaitTurn();
        Chunk chunk =
                connection
                        .run(
                                server ->
                                        server.uuid().equals(split.server())
                                                        && source.settings()
                                                                .tables()
                                                                .matches(table.id())
                                                ? Optional.ofNullable(
                                                        new ChunkReader(
                                                                        server,
                                                                        table,
                                                                        split.after(),
                                                                        split.upTo(),
                                                                        pace)
                                                                .read())
                                                : Optional.<Chunk>empty())
                        .orElse(null);
        if (chunk == null) {
            return Delivery.ending(
                    new Split.Done(split.id(), new TableCopy.Range(split.upTo(), false, null)));
        }
        // A table that is one chunk, as any with no key is, can simply be replaced by each attempt.
        boolean whole = split.after() == null && split.upTo() == null;
        List<DataChangeInfo> opening =
                CopyChanges.opening(
                        table,
                        whole ? UUID.randomUUID().toString() : split.copyId(),
                        !table.id().equals(announced),
                        split.partlySent());
        announced = table.id();
        return new Delivery(
                CopyChanges.rows(opening, chunk),
                whole && isLarge(chunk) ? split.asPartlySent() : null,
                new Split.Done(
                        split.id(),
                        new TableCopy.Range(split.upTo(), true, chunk.point().offset())),
                0,
                chunk::close,
                true);
    }

    /** Whether checkpoints should not have to wait for all of it. */
    private static boolean isLarge(Chunk chunk) {
        return chunk.size() > UNDIVIDED_ROWS;
    }

    private void deliver(Delivery delivery) throws InterruptedException {
        try {
            deliveries.put(0, delivery);
        } catch (InterruptedException e) {
            delivery.close();
            throw e;
        }
    }

    void close() throws IOException, InterruptedException {
        thread.interrupt();
        connection.close();
        thread.join(TimeUnit.SECONDS.toMillis(IDLE_SECONDS));
        for (Delivery left; (left = deliveries.poll()) != null; ) {
            left.close();
        }
    }

    /** Follows the log, and after a lost connection goes on from the last delivery. */
    private final class Following implements LogFollower.Output {
        private LogState state;

        Following(LogState state) {
            this.state = state;
        }

        void run() throws IOException, InterruptedException {
            boolean bounded = !source.settings().start().readsLog();
            connection.run(
                    server -> {
                        try (LogFollower follower =
                                new LogFollower(
                                        server,
                                        source.settings().tables(),
                                        source.copying(),
                                        state,
                                        this)) {
                            follower.run(bounded);
                        }
                        return this;
                    });
            deliver(Delivery.ending(new Split.Log(state)));
        }

        @Override
        public void changes(
                List<DataChangeInfo> changes, long bytes, LogState after, long commitMicros)
                throws InterruptedException {
            CountDownLatch out = new CountDownLatch(1);
            deliver(
                    new Delivery(
                            changes.iterator(),
                            null,
                            reached(after),
                            commitMicros,
                            out::countDown,
                            false));
            if (bytes > QUEUED_BYTES) {
                out.await();
            }
        }

        @Override
        public void chunk(
                List<DataChangeInfo> opening,
                Chunk chunk,
                @Nullable LogState meanwhile,
                LogState after)
                throws InterruptedException {
            Split during = meanwhile != null && isLarge(chunk) ? new Split.Log(meanwhile) : null;
            deliver(
                    new Delivery(
                            CopyChanges.rows(opening, chunk),
                            during,
                            reached(after),
                            0,
                            chunk::close,
                            false));
        }

        private Split reached(LogState after) {
            if (!after.point().equals(state.point())
                    || after.tables().copies() != state.tables().copies()) {
                connection.madeProgress();
            }
            state = after;
            return new Split.Log(after);
        }
    }
}
