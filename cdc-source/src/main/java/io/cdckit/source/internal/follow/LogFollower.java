package io.cdckit.source.internal.follow;

import io.cdckit.connect.TablePattern;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Mark;
import io.cdckit.model.RowKey;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.source.internal.copy.Chunk;
import io.cdckit.source.internal.copy.CopyChanges;
import io.cdckit.source.internal.copy.Pace;
import io.cdckit.source.internal.log.LogFault;
import io.cdckit.source.internal.log.LogOffset;
import io.cdckit.source.internal.log.LogStream;
import io.cdckit.source.internal.log.LoggedStatement;
import io.cdckit.source.internal.log.RowDecoder;
import io.cdckit.source.internal.log.RowDecoder.Row;
import io.cdckit.source.internal.log.RowsEvent;
import io.cdckit.source.internal.log.Step;
import io.cdckit.source.internal.server.SourceServer;
import io.cdckit.transform.HiddenColumns;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the log from a state, and hands on batches of changes, each with the state after it. */
public final class LogFollower implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(LogFollower.class);
    private static final int BATCH = 512;
    private static final int HELD_CHANGES = 2048;
    private static final int HELD_BYTES = 2 << 20;

    /** Whether and how tables are copied while the log is read. */
    public record Copying(boolean allowed, Pace pace, HiddenColumns hidden) {}

    /** Takes what the follower has read. It may block. */
    public interface Output {
        /**
         * Changes, about how large they are, and the commit time up to which the log has been read,
         * or 0.
         */
        void changes(List<DataChangeInfo> changes, long bytes, LogState after, long commitMicros)
                throws InterruptedException;

        /**
         * A chunk, which the output must close.
         *
         * @param meanwhile the state while only some of its rows are out, if that is allowed
         */
        void chunk(
                List<DataChangeInfo> opening,
                Chunk chunk,
                @Nullable LogState meanwhile,
                LogState after)
                throws InterruptedException;
    }

    private final SourceServer server;
    private final Output output;
    private final FollowedTables tables;
    private final CascadeWatch cascades;
    private final Recopier recopier;
    private final LogStream log;
    private final Consumer<TableId> cascadedInto;
    private List<DataChangeInfo> batch = new ArrayList<>();
    private long batchBytes;
    private int batchTransactions;
    private long commitMicros;
    private boolean snapshotFinished;
    private boolean midStatement;
    private LogState.@Nullable Partial partial;
    private LogState.@Nullable Tables beforeStatement;
    private @Nullable LogOffset delivered;
    private @Nullable OpenTransaction last;

    public LogFollower(
            SourceServer server,
            TablePattern pattern,
            Copying copying,
            LogState state,
            Output output)
            throws SQLException, IOException {
        this.server = server;
        this.output = output;
        this.partial = state.partial();
        this.snapshotFinished = state.snapshotFinished();
        this.tables = new FollowedTables(server, pattern, copying, state.tables());
        this.cascades = new CascadeWatch(server, tables, copying.allowed());
        this.recopier = new Recopier(server, tables, cascades, copying);
        tables.adoptPattern();
        Copies copies = tables.copies();
        boolean failedOver = !state.point().server().equals(server.uuid());
        boolean begins = !snapshotFinished || copies.all().stream().anyMatch(TableCopy::ahead);
        if (copies.horizon() == null ? begins : failedOver) {
            copies.setHorizon(server.head().offset());
        }
        if (failedOver) {
            LOG.info("Following server {} from {}", server.uuid(), state.point().gtids());
            // Where those chunks stand is known only in the other server's log.
            copies.list().stream()
                    .filter(TableCopy::ahead)
                    .forEach(copy -> tables.awaitCopy(copy.table(), true));
        }
        LogStream stream = server.follow(state.point());
        this.log = stream;
        this.cascadedInto = table -> recopier.cascadedInto(table, stream.offset());
    }

    /** Reads until it fails, or if asked until the snapshot has finished. */
    public void run(boolean endsWithSnapshot)
            throws SQLException, IOException, InterruptedException {
        try {
            while (!endsWithSnapshot || !snapshotFinished) {
                if (log.next() instanceof Step.Begin begin) {
                    transaction(begin);
                }
                betweenTransactions();
            }
            deliver();
        } catch (LogFault fault) {
            if (!midStatement) {
                deliver(); // all that came before
            }
            throw fault.at(log.offset().file(), log.offset().offset());
        }
    }

    private void transaction(Step.Begin begin)
            throws SQLException, IOException, InterruptedException {
        LogState.Partial resumed =
                partial != null && Objects.equals(partial.gtid(), begin.gtid()) ? partial : null;
        OpenTransaction open = new OpenTransaction(begin, resumed == null ? 0 : resumed.ordinal());
        Step step;
        while (!((step = log.next()) instanceof Step.End)) {
            if (step instanceof RowsEvent rows) {
                rows(open, rows);
                int held = open.heldChanges();
                if (held >= HELD_CHANGES || (held > 1 && open.heldBytes() >= HELD_BYTES)) {
                    batchBytes += open.heldBytes();
                    resumed = open.release(batch);
                    partial = resumed;
                    deliver();
                }
            } else if (step instanceof LoggedStatement statement) {
                statement(open, statement);
            } else if (step instanceof Step.Savepoint savepoint) {
                if (savepoint.rollBack()) {
                    rollBack(open, savepoint.name());
                } else {
                    open.savepoint(savepoint.name());
                }
            } else {
                throw new LogFault(
                        "An XA transaction commits whose rows were in a binlog file that has been"
                                + " purged. Start the job without its state.");
            }
        }
        if (step == Step.End.ROLLBACK) {
            rollBack(open, null);
        }
        open.end(batch);
        partial = resumed == null ? partial : null;
        beforeStatement = null;
        batchBytes += open.heldBytes();
        batchTransactions++;
        commitMicros = begin.commitMicros();
        last = open;
    }

    private void rows(OpenTransaction open, RowsEvent event) throws SQLException, IOException {
        TableDefinition definition = tables.definitionOf(event.table(), open.begin().offset());
        if (definition != null) {
            RowDecoder decoder = event.table().decoder(definition, server.collations());
            List<Row> logged = decoder.decode(event);
            if (tables.mendLabels(definition, logged, open.begin().offset())) {
                rows(open, event);
                return;
            }
            TableCopy copy = tables.copies().get(definition.id());
            List<Row> sent =
                    copy == null || copy.inStep()
                            ? logged
                            : tables.copies().sift(server, copy, logged);
            open.add(event, sent);
            if (cascades.concerns(event)) {
                cascades.sent(logged, sent, cascadedInto);
            }
        } else if (cascades.concerns(event)) {
            cascades.unsent(event, cascadedInto);
        }
        open.pass(event);
    }

    private void statement(OpenTransaction open, LoggedStatement statement)
            throws SQLException, IOException {
        if (statement.changesRows()) {
            tables.refuseIfOurs(statement);
            return;
        }
        // A restore inside a CREATE TABLE ... SELECT reads the statement again.
        if (statement.inTransaction() && beforeStatement == null) {
            beforeStatement = tables.state();
        }
        midStatement = true;
        open.add(
                tables.apply(statement, open.begin().offset(), this::altered),
                statement.startMicros());
        midStatement = false;
        cascades.statementRan();
    }

    private void altered(TableId table) {
        recopier.altered(table);
        cascades.definitionChanged(table);
    }

    private void rollBack(OpenTransaction open, @Nullable String savepoint) {
        boolean undone = open.rollBack(savepoint);
        for (TableId table : open.tables()) {
            TableCopy copy = tables.copies().get(table);
            if (!undone || (copy != null && copy.resent())) {
                tables.copies().forgetStale(table);
                tables.mendOrFail(
                        table,
                        "A large transaction on " + table + " was logged and then rolled back");
            }
        }
    }

    private void betweenTransactions() throws SQLException, IOException, InterruptedException {
        LogOffset offset = log.offset();
        Copies copies = tables.copies();
        if (!copies.isEmpty() || !snapshotFinished) {
            for (RowKey key : copies.reached(offset)) {
                TableDefinition definition =
                        Objects.requireNonNull(tables.catalog().get(key.table()));
                // With a position, so that a replica can tell a replay, after which the key may be
                // back.
                batch.add(
                        DataChangeInfo.mark(new Mark.StaleRow(definition, key))
                                .at(last == null ? null : last.after(), null, Instant.now()));
            }
            for (Recopier.Waiting ready;
                    partial == null && (ready = recopier.poll(offset)) != null; ) {
                send(ready);
            }
            if (!snapshotFinished && copies.all().stream().noneMatch(TableCopy::lacksRows)) {
                snapshotFinished = true;
                batch.add(CopyChanges.mark(new Mark.SnapshotFinished()));
            }
        }
        boolean full =
                batch.size() >= BATCH || batchBytes >= HELD_BYTES || batchTransactions >= BATCH;
        if (full || ((!batch.isEmpty() || !offset.equals(delivered)) && !log.ready())) {
            deliver();
        }
    }

    private void send(Recopier.Waiting ready) throws InterruptedException {
        deliver();
        Chunk chunk = Objects.requireNonNull(ready.chunk());
        List<DataChangeInfo> opening = List.of();
        LogState meanwhile = null;
        if (ready.starts()) {
            TableCopy old = tables.copies().get(ready.table());
            LOG.info("Copying {} at {}", ready.table(), log.offset());
            opening =
                    CopyChanges.opening(
                            chunk.definition(),
                            UUID.randomUUID().toString(),
                            true,
                            old == null || old.announced());
            tables.awaitCopy(ready.table(), true);
            meanwhile = ready.upTo() == null ? state() : null;
        }
        recopier.sent(ready, chunk.definition());
        output.chunk(opening, chunk, meanwhile, state());
    }

    private void deliver() throws InterruptedException {
        output.changes(batch, batchBytes, state(), commitMicros);
        batch = new ArrayList<>();
        batchBytes = 0;
        batchTransactions = 0;
        delivered = log.offset();
    }

    private LogState state() {
        return new LogState(
                log.point(),
                partial,
                beforeStatement != null ? beforeStatement : tables.state(),
                snapshotFinished);
    }

    @Override
    public void close() throws IOException {
        try (log) {
            recopier.close();
        }
    }
}
