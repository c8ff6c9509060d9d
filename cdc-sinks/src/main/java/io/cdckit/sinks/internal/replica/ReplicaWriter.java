package io.cdckit.sinks.internal.replica;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Mark;
import io.cdckit.model.Operation;
import io.cdckit.model.Position;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.sinks.SinkException;
import io.cdckit.sinks.internal.writer.Batch;
import io.cdckit.sinks.internal.writer.Destination;
import io.cdckit.sinks.internal.writer.Transactions;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the target's tables equal to the source's.
 *
 * <p><b>Order.</b> There is one writer for each reader. Snapshot chunks are disjoint, so they are
 * written in parallel; the log has one reader, so its changes keep their order. A batch is cut at
 * each change to a table as a whole, which is made under a lock on that table's name.
 *
 * <p><b>Replays.</b> Each table's position is stored in the target, in the transaction of its rows.
 * After a restore, the log's changes up to there are skipped. Snapshot rows have no position and
 * are upserts.
 *
 * <p><b>Ownership.</b> The stored state names the job that writes the table, and each batch checks
 * it and the position under a row lock. Of two writers, one therefore fails. {@link Lineage}
 * refuses a state that the target has left behind.
 */
final class ReplicaWriter implements Destination<DataChangeInfo> {
    private record Name(TableId table, @Nullable TableId shard) {}

    private final Transactions transactions;
    private final Replica replica;
    private final Cascades cascades;
    private final Copies copies;
    private final Lanes lanes;
    private final Map<Name, Member> members = new HashMap<>();
    private int checkpoints;
    private boolean metConstraints;
    private boolean snapshotEnded;

    ReplicaWriter(Transactions transactions, Replica replica, int connections) {
        this.transactions = transactions;
        this.replica = replica;
        this.cascades = new Cascades(replica);
        this.copies = new Copies(replica);
        this.lanes = new Lanes(replica.settings.target(), connections, replica.rows);
    }

    @Override
    public void open() throws IOException {
        transactions.open();
        transactions.repeatable(
                "Cannot set up the sink's tables in " + replica.settings.controlDatabase(),
                () -> {
                    replica.store.create();
                    List<StateStore.Summary> tables = replica.store.summaries();
                    if (replica.lineage.hadCopies && tables.isEmpty()) {
                        throw new SinkException(
                                "The job resumes from a checkpoint, but the target %s has no positions of a sink named '%s', so the copy would lack all earlier rows."
                                        + " Give it the target, name and control database that it had, or start without its state.",
                                replica.settings.target(), replica.settings.job());
                    }
                    replica.lineage.meet(tables);
                });
    }

    @Override
    public void write(List<DataChangeInfo> changes) throws IOException {
        List<DataChangeInfo> rows = new ArrayList<>(changes.size());
        List<Member> owners = new ArrayList<>(changes.size());
        DataChangeInfo previous = null;
        Member member = null;
        TableState state = null;
        for (DataChangeInfo change : changes) {
            if (change.mark() instanceof Mark.SnapshotFinished) {
                snapshotEnded = true;
                continue;
            }
            if (member == null
                    || previous == null
                    || change.table() != previous.table()
                    || change.shard() != previous.shard()) {
                member =
                        members.computeIfAbsent(
                                new Name(change.table(), change.shard()),
                                name -> replica.layout.member(name.table, name.shard));
                state = replica.claimed.get(member);
            }
            previous = change;
            if (change.operation().isRow() || change.mark() instanceof Mark.StaleRow) {
                if (state == null || (state.definition == null && !isReplay(state, change))) {
                    state = prepare(member, change);
                }
                rows.add(change);
                owners.add(member);
            } else if (!isRepeated(state, change)) {
                writeRows(rows, owners);
                state = alter(member, change);
            }
        }
        writeRows(rows, owners);
    }

    private static boolean isReplay(TableState state, DataChangeInfo change) {
        Position position = change.position();
        return position != null && state.progress.covers(position);
    }

    private static boolean isAnnouncement(DataChangeInfo change) {
        SchemaChange ddl = change.schemaChange();
        return change.position() == null
                && ddl != null
                && ddl.actions().stream().anyMatch(SchemaAction.CreateTable.class::isInstance);
    }

    private static boolean isRepeated(@Nullable TableState state, DataChangeInfo change) {
        return state != null
                && state.definition != null
                && (change.mark() instanceof Mark.CopyTable copy
                        ? copy.copyId().equals(state.copyId)
                        : isAnnouncement(change));
    }

    /** Claims the table of a row that nothing has announced to this writer. */
    private TableState prepare(Member member, DataChangeInfo change) throws IOException {
        TableDefinition definition =
                change.mark() instanceof Mark.OfTable mark
                        ? mark.definition()
                        : change.row().definition();
        return locked(
                "Cannot set up the copy of " + member,
                member,
                change.operation() == Operation.SNAPSHOT,
                (batch, state) -> {
                    if (state.definition == null && !isReplay(state, change)) {
                        copies.begin(batch, state, definition);
                    }
                    return List.of();
                });
    }

    private TableState alter(Member member, DataChangeInfo change) throws IOException {
        Position position = change.position();
        if (change.mark() instanceof Mark.CopyTable copy) {
            return locked(
                    "Cannot set up the copy of " + member,
                    member,
                    true,
                    (batch, state) -> {
                        // A relay that keeps marks gives them positions, since it can send an old
                        // one again.
                        if (position == null || state.progress.advance(position)) {
                            copies.restart(batch, state, copy, position != null);
                        }
                        return List.of();
                    });
        }
        String context =
                position == null
                        ? "Cannot set up the copy of " + member
                        : "Cannot follow the change to " + member + " at " + position;
        boolean heraldsCopy =
                position == null
                        && (isAnnouncement(change) || change.operation() == Operation.TRUNCATE);
        return locked(
                context,
                member,
                heraldsCopy,
                (batch, state) -> {
                    Progress after = state.progress.copy();
                    if (position != null
                            && (!after.advance(position) || state.progress.endsAt(position))) {
                        batch.count(0, 1);
                        return List.of();
                    }
                    if (position != null) {
                        replica.checkSoleWriter(state, state.subtask, true);
                        state.subtask = replica.lineage.subtask;
                    }
                    List<TableState> others =
                            new SchemaFollower(replica, cascades, batch, state, change).follow();
                    state.progress = after;
                    return others;
                });
    }

    /**
     * A change to a table as a whole. It returns the states of any other tables that it changed.
     */
    @FunctionalInterface
    private interface TableWork {
        List<TableState> run(Batch batch, TableState state) throws SQLException;
    }

    private TableState locked(
            String context, Member member, boolean snapshotFollows, TableWork work)
            throws IOException {
        List<TableState> saved =
                transactions.once(
                        context,
                        batch -> {
                            List<TableState> states = new ArrayList<>();
                            replica.session.locked(
                                    member.target(),
                                    () -> {
                                        TableState state = replica.claim(member, snapshotFollows);
                                        states.add(state);
                                        states.addAll(work.run(batch, state));
                                        for (TableState changed : states) {
                                            replica.store.save(changed);
                                        }
                                    });
                            return states;
                        });
        cascades.forget();
        for (TableState state : saved) {
            // A child whose foreign key was repointed is read again if and when it is written.
            if (state == saved.get(0) || state.progress.isPastReplay()) {
                replica.claimed.put(state.member, state);
            }
        }
        return saved.get(0);
    }

    private void writeRows(List<DataChangeInfo> changes, List<Member> owners) throws IOException {
        if (changes.isEmpty()) {
            return;
        }
        cascades.age();
        Map<TableState, Progress> made =
                transactions.once(
                        "Cannot write to the target", batch -> writeRows(batch, changes, owners));
        made.forEach((state, progress) -> state.progress = progress);
        changes.clear();
        owners.clear();
    }

    private Map<TableState, Progress> writeRows(
            Batch batch, List<DataChangeInfo> changes, List<Member> owners) throws SQLException {
        Map<Member, TableState> states = verify(changes, owners);
        Map<TableState, Progress> made = new LinkedHashMap<>();
        RowApplier applier = new RowApplier(replica, cascades, lanes, batch);
        TableState state = null;
        Progress progress = null;
        int skipped = 0;
        for (int i = 0; i < changes.size(); i++) {
            if (state == null || owners.get(i) != owners.get(i - 1)) {
                state = Objects.requireNonNull(states.get(owners.get(i)));
                progress = null;
            }
            DataChangeInfo change = changes.get(i);
            Position position = positionOf(change);
            if (position != null && progress == null) {
                progress = made.computeIfAbsent(state, table -> table.progress.copy());
            }
            if (position == null
                    ? change.mark() == null || !isReplay(state, change)
                    : Objects.requireNonNull(progress).advance(position)) {
                applier.add(state, change);
            } else {
                skipped++;
            }
        }
        applier.flush();
        metConstraints |= applier.metConstraints();
        replica.store.advance(made, replica.lineage.subtask);
        batch.count(changes.size() - skipped, skipped);
        return made;
    }

    private static @Nullable Position positionOf(DataChangeInfo change) {
        return change.operation() == Operation.SNAPSHOT || change.operation() == Operation.MARK
                ? null
                : change.position();
    }

    /**
     * Checks that the tables are still this writer's, and holds those that it moves through the
     * log.
     */
    private Map<Member, TableState> verify(List<DataChangeInfo> changes, List<Member> owners)
            throws SQLException {
        Map<Member, Boolean> logged = new IdentityHashMap<>();
        for (int i = 0; i < changes.size(); i++) {
            boolean inLog = positionOf(changes.get(i)) != null;
            if (i == 0
                    || owners.get(i) != owners.get(i - 1)
                    || (inLog && positionOf(changes.get(i - 1)) == null)) {
                logged.merge(owners.get(i), inLog, Boolean::logicalOr);
            }
        }
        Map<Member, TableState> states = new IdentityHashMap<>();
        logged.keySet()
                .forEach(
                        member ->
                                states.put(
                                        member,
                                        Objects.requireNonNull(replica.claimed.get(member))));
        Map<String, StateStore.Standing> standings =
                replica.store.standings(
                        states.values().stream().map(state -> state.scope.id()).toList(),
                        logged.containsValue(true));
        for (Map.Entry<Member, TableState> entry : states.entrySet()) {
            TableState state = entry.getValue();
            StateStore.Standing stored = standings.get(state.scope.id());
            if (stored == null || !stored.owner().equals(replica.lineage.owner)) {
                throw replica.takenOver(state.member);
            }
            if (stored.version() != state.version) {
                state = replica.claim(state.member, false);
                replica.claimed.put(state.member, state);
                replica.bindings.forget(state.member.target());
                entry.setValue(state);
            }
            if (Boolean.TRUE.equals(logged.get(entry.getKey()))) {
                replica.checkSoleWriter(
                        state, stored.subtask(), stored.applied().equals(state.progress.applied()));
            }
        }
        return states;
    }

    @Override
    public void flushed(boolean endOfInput) throws IOException {
        // Flink begins a checkpoint only when the one before is over.
        if (!replica.settled && (++checkpoints > 1 || endOfInput)) {
            transactions.repeatable(
                    "Cannot write to the target",
                    () -> replica.store.settle(replica.lineage.owner));
            replica.settled = true;
            replica.claimed.values().forEach(state -> state.settled = true);
        }
        if (snapshotEnded) {
            snapshotEnded = false;
            discardLeftovers();
        }
        if (metConstraints) {
            metConstraints = false;
            transactions.repeatable(
                    "Cannot retry the rows that met a constraint",
                    () ->
                            new Replay(
                                            replica.session,
                                            replica.settings.controlDatabase(),
                                            replica.bindings)
                                    .conflicts(
                                            replica.settings.job(),
                                            replica.claimed.values().stream()
                                                    .map(state -> state.scope.id())
                                                    .collect(Collectors.toSet())));
        }
    }

    /** Tables that the source lost between a start with no checkpoint and this one have no DDL. */
    private void discardLeftovers() throws IOException {
        List<TableState> left = new ArrayList<>();
        transactions.repeatable(
                "Cannot read the target", () -> left.addAll(replica.store.leftBehind()));
        for (TableState table : left) {
            locked(
                    "Cannot remove the copy of " + table.member,
                    table.member,
                    true,
                    (batch, state) -> {
                        copies.discard(batch, state);
                        return List.of();
                    });
        }
    }

    @Override
    public void close() {
        lanes.close();
        replica.session.close();
    }
}
