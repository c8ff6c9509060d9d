package io.cdckit.source.internal.follow;

import io.cdckit.ddl.TableChange;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.model.Position;
import io.cdckit.model.TableId;
import io.cdckit.source.internal.log.RowDecoder.Row;
import io.cdckit.source.internal.log.RowsEvent;
import io.cdckit.source.internal.log.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The changes of the transaction that is being read, held until it ends or grows large.
 *
 * <p>A change's ordinal is the number of bytes of rows before it in the transaction, in any table.
 * That needs no row to be decoded, so it depends neither on the pattern nor on what is being
 * copied.
 */
final class OpenTransaction {
    private final Step.Begin begin;
    private final @Nullable String gtid;
    private final long readMillis;
    private final List<DataChangeInfo> held = new ArrayList<>();
    private final List<TableId> tables = new ArrayList<>(2);
    private @Nullable Map<String, Long> savepoints;
    private long sent;
    private long ordinal;
    private long heldBytes;
    private long lastRowBytes;

    /** Changes below an ordinal were sent before a restart. */
    OpenTransaction(Step.Begin begin, long sent) {
        this.begin = begin;
        this.gtid = begin.gtid();
        this.sent = sent;
        this.readMillis = System.currentTimeMillis();
    }

    Step.Begin begin() {
        return begin;
    }

    /** The captured tables whose rows it has changed. */
    List<TableId> tables() {
        return tables;
    }

    int heldChanges() {
        return held.size();
    }

    long heldBytes() {
        return heldBytes;
    }

    /** Adds those rows of an event that still have an image. */
    void add(RowsEvent event, List<Row> rows) {
        if (!tables.contains(event.table().id())) {
            tables.add(event.table().id());
        }
        for (Row row : rows) {
            long at = ordinal + row.offset();
            if (at < sent || (row.before() == null && row.after() == null)) {
                continue;
            }
            Operation operation =
                    row.before() == null
                            ? Operation.INSERT
                            : row.after() == null ? Operation.DELETE : Operation.UPDATE;
            DataChangeInfo change =
                    DataChangeInfo.row(
                            operation,
                            row.before(),
                            row.after(),
                            position(at),
                            begin.commitMicros(),
                            readMillis);
            // Half of a key change is no real delete, and must not cascade like one.
            boolean skips = event.skipsForeignKeys() || operation != event.operation();
            held.add(skips ? change.withSkipsForeignKeys(true) : change);
        }
        heldBytes += event.size();
        lastRowBytes = event.size() / Math.max(1, rows.size());
    }

    /** Moves past an event, captured or not. */
    void pass(RowsEvent event) {
        ordinal += event.size();
    }

    /** Adds what one statement did. Only a {@code CREATE TABLE ... SELECT} has rows after it. */
    void add(Map<Integer, TableChange> changes, long startMicros) {
        long micros = Math.min(startMicros, begin.commitMicros());
        if (ordinal >= sent) {
            changes.forEach(
                    (i, change) ->
                            held.add(
                                    DataChangeInfo.ddl(change.table(), change.change())
                                            .with(
                                                    null,
                                                    position(ordinal + i),
                                                    micros,
                                                    readMillis,
                                                    0)));
        }
        ordinal++;
    }

    /** A position after all of this transaction's changes, and before any of the next one's. */
    Position after() {
        return position(Long.MAX_VALUE);
    }

    private Position position(long at) {
        return new Position(
                begin.serverId(), begin.offset().file(), begin.offset().offset(), at, gtid);
    }

    void savepoint(String name) {
        savepoints = savepoints != null ? savepoints : new HashMap<>();
        savepoints.put(name, ordinal);
    }

    /** Undoes the changes since a savepoint, or all. Says whether none of them had been sent. */
    boolean rollBack(@Nullable String savepoint) {
        // A savepoint that was set before the first change is not in the log.
        long from = savepoints == null ? 0 : savepoints.getOrDefault(savepoint, 0L);
        held.removeIf(change -> ordinalOf(change) >= from);
        return from >= sent;
    }

    /** Gives up all changes but the last, which may turn out to end the transaction. */
    LogState.Partial release(List<DataChangeInfo> into) {
        List<DataChangeInfo> released = held.subList(0, held.size() - 1);
        into.addAll(released);
        released.clear();
        sent = ordinalOf(held.get(0));
        heldBytes = lastRowBytes;
        return new LogState.Partial(gtid, sent);
    }

    /** Gives up all changes. */
    void end(List<DataChangeInfo> into) {
        int last = held.size() - 1;
        if (last >= 0) {
            held.set(last, held.get(last).withEndsTransaction(true));
            into.addAll(held);
        }
    }

    private static long ordinalOf(DataChangeInfo change) {
        return Objects.requireNonNull(change.position()).ordinal();
    }
}
