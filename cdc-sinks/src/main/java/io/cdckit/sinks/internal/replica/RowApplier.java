package io.cdckit.sinks.internal.replica;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Mark;
import io.cdckit.model.Operation;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.sinks.DeadLetter;
import io.cdckit.sinks.SchemaChanges;
import io.cdckit.sinks.SinkException;
import io.cdckit.sinks.internal.jdbc.Session;
import io.cdckit.sinks.internal.replica.RowWrite.Kind;
import io.cdckit.sinks.internal.table.Binding;
import io.cdckit.sinks.internal.table.Family;
import io.cdckit.sinks.internal.table.Field;
import io.cdckit.sinks.internal.table.Rows;
import io.cdckit.sinks.internal.writer.Batch;
import io.cdckit.sinks.internal.writer.Hashes;
import io.cdckit.sinks.internal.writer.Write;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes the row changes of one transaction.
 *
 * <p>Tables with no constraints are independent, so each gets only the net effect of its changes.
 * Tables with constraints or triggers get every change in the source's order, in runs of like ones.
 * A change that cascades first has everything before it written.
 */
final class RowApplier {
    private final Replica replica;
    private final Rows rows;
    private final Cascades cascades;
    private final Lanes lanes;
    private final Batch batch;
    private final Map<TableState, TableBuffer> buffers = new LinkedHashMap<>();
    private final Set<TableState> written = new HashSet<>();
    private final List<RowWrite> run = new ArrayList<>();
    private final List<RowImage> deletedParents = new ArrayList<>();
    private @Nullable TableBuffer current;
    private @Nullable Binding runBinding;
    private @Nullable TableState parent;
    private boolean metConstraints;
    private boolean cascaded;

    RowApplier(Replica replica, Cascades cascades, Lanes lanes, Batch batch) {
        this.replica = replica;
        this.rows = replica.rows;
        this.cascades = cascades;
        this.lanes = lanes;
        this.batch = batch;
    }

    /** Whether any of the tables had constraints. */
    boolean metConstraints() {
        return metConstraints;
    }

    void add(TableState table, DataChangeInfo change) throws SQLException {
        if (!deletedParents.isEmpty()
                && (table != parent || change.operation() != Operation.DELETE)) {
            flush();
        }
        if (change.mark() instanceof Mark.StaleRow stale) {
            addStale(table, change, stale);
            return;
        }
        RowImage before = change.before();
        RowImage after = change.after();
        TableBuffer buffer = buffer(table, change.row().definition());
        boolean keyless = buffer.binding.key().isEmpty();
        boolean moves = before != null && after != null && !keyless && change.changesKey();
        Shape shape = table.shape;
        if (before != null
                && moves
                && !shape.deletesSoftly()
                && (buffer.binding.ordered() || buffer.binding.hasOtherColumns())) {
            buffer =
                    alone(buffer, new RowWrite(Kind.MOVE, table, change, shape.row(before, false)));
        } else if (before != null && (after == null || moves || keyless)) {
            if (keyless || !shape.deletesSoftly()) {
                add(
                        buffer,
                        new RowWrite(Kind.REMOVE, table, change, shape.row(before, false)),
                        true);
            }
            if (shape.deletesSoftly() && (after == null || moves)) {
                add(buffer, new RowWrite(Kind.PUT, table, change, shape.row(before, true)), true);
            }
        }
        if (after != null) {
            Kind kind = before == null && !buffer.binding.ordered() ? Kind.ADD : Kind.PUT;
            add(buffer, new RowWrite(kind, table, change, shape.row(after, false)), false);
        }
        if (before != null && cascades.reaches(table.member, change)) {
            if (after == null) {
                parent = table;
                deletedParents.add(before);
            } else {
                flush();
                cascaded = true;
                cascades.follow(batch, table.member.source(), List.of(before), after, 0);
            }
        }
    }

    private void addStale(TableState table, DataChangeInfo change, Mark.StaleRow stale)
            throws SQLException {
        TableDefinition definition = stale.definition();
        @Nullable Object[] values = new Object[definition.columns().size()];
        for (int i = 0; i < definition.primaryKey().size(); i++) {
            values[definition.indexOf(definition.primaryKey().get(i))] =
                    stale.key().values().get(i);
        }
        RowImage row = table.shape.row(RowImage.wrap(definition, values), false);
        if (!definition.primaryKey().isEmpty()) {
            alone(buffer(table, definition), new RowWrite(Kind.REMOVE_EXACTLY, table, change, row));
        }
    }

    /** Makes a write that cannot be netted with others, and returns the table's buffer after it. */
    private TableBuffer alone(TableBuffer buffer, RowWrite write) throws SQLException {
        if (buffer.binding.ordered()) {
            add(buffer, write, true);
            return buffer;
        }
        flush(buffer);
        write(buffer.binding, List.of(write));
        return buffer(buffer.table, buffer.definition);
    }

    private TableBuffer buffer(TableState table, TableDefinition definition) throws SQLException {
        TableBuffer buffer =
                current != null && current.table == table ? current : buffers.get(table);
        if (buffer == null || buffer.definition != definition) {
            if (buffer != null) {
                flush(buffer);
            }
            buffer = new TableBuffer(table, definition, bind(table, definition));
            buffers.put(table, buffer);
        }
        current = buffer;
        return buffer;
    }

    private Binding bind(TableState table, TableDefinition definition) throws SQLException {
        Binding binding = replica.bind(table, definition);
        if (!binding.missing().isEmpty() && replica.layout.policy() != SchemaChanges.IGNORE) {
            replica.bindings.forget(table.member.target()); // another writer may have added them
            binding = replica.bind(table, definition);
            if (!binding.missing().isEmpty()) {
                throw new SinkException(
                        "Rows of %s have the columns %s, which the target lacks, and no schema change came before"
                                + " them. Add the columns, with the values that the existing rows should have.",
                        table.member, binding.missing());
            }
        }
        metConstraints |= binding.ordered();
        return binding;
    }

    private void add(TableBuffer buffer, RowWrite write, boolean ends) throws SQLException {
        if (!buffer.binding.ordered()) {
            buffer.add(write, ends);
            return;
        }
        if (!run.isEmpty()) {
            RowWrite last = run.get(run.size() - 1);
            if (runBinding != buffer.binding
                    || last.table != write.table
                    || last.kind != write.kind
                    || isUnchecked(last) != isUnchecked(write)) {
                flushRun();
            }
        }
        runBinding = buffer.binding;
        run.add(write);
    }

    /** A snapshot sends children before their parents, and the source may have had checks off. */
    private static boolean isUnchecked(RowWrite write) {
        return write.change.position() == null
                        && write.change.before() == null
                        && write.change.operation() != Operation.INSERT
                || write.change.skipsForeignKeys();
    }

    private void flushRun() throws SQLException {
        if (!run.isEmpty()) {
            write(Objects.requireNonNull(runBinding), List.copyOf(run));
            run.clear();
        }
    }

    private void flush(TableBuffer buffer) throws SQLException {
        buffers.remove(buffer.table);
        current = null;
        write(buffer.binding, buffer.first());
        write(buffer.binding, buffer.then(Kind.ADD));
        write(buffer.binding, buffer.then(Kind.PUT));
    }

    /** Writes all that is waiting. */
    void flush() throws SQLException {
        flushRun();
        List<Lanes.Load> shared = new ArrayList<>();
        for (TableBuffer buffer : List.copyOf(buffers.values())) {
            List<RowWrite> first = buffer.first();
            if (!isShareable(buffer, first)) {
                flush(buffer);
                continue;
            }
            write(buffer.binding, first);
            Predicate<Write> lettered = batch.mayHaveLetter(buffer.table.scope);
            for (Kind kind : List.of(Kind.ADD, Kind.PUT)) {
                // A row and its letter change in one transaction.
                Map<Boolean, List<RowWrite>> writes =
                        buffer.then(kind).stream().collect(Collectors.partitioningBy(lettered));
                write(buffer.binding, writes.getOrDefault(true, List.of()));
                shared.add(new Lanes.Load(buffer.binding, writes.getOrDefault(false, List.of())));
            }
            written.add(buffer.table);
        }
        buffers.clear();
        current = null;
        lanes.put(batch, shared);
        if (!deletedParents.isEmpty()) {
            cascaded = true;
            List<RowImage> deleted = List.copyOf(deletedParents);
            deletedParents.clear();
            cascades.follow(
                    batch, Objects.requireNonNull(parent).member.source(), deleted, null, 0);
        }
    }

    /**
     * Whether writing the rows twice is harmless, and this transaction holds no lock on them. A
     * cascade that is made again must not meet rows from after it.
     */
    private boolean isShareable(TableBuffer buffer, List<RowWrite> first) {
        List<Field> key = buffer.binding.key();
        return !cascaded
                && !key.isEmpty()
                && !written.contains(buffer.table)
                && (first.isEmpty()
                        || key.stream().noneMatch(field -> Family.of(field.type()) == Family.TEXT));
    }

    /** Makes writes of one table that are alike. */
    private void write(Binding binding, List<RowWrite> writes) throws SQLException {
        if (writes.isEmpty()) {
            return;
        }
        RowWrite first = writes.get(0);
        written.add(first.table);
        List<RowWrite> needed =
                first.kind == Kind.REMOVE && binding.key().isEmpty()
                        ? withoutLetters(writes)
                        : writes;
        Session.Action action =
                () ->
                        batch.write(
                                first.table.scope,
                                needed,
                                some -> RowWrite.send(rows, binding, some));
        if (isUnchecked(first)) {
            rows.withoutForeignKeys(binding.table(), action);
        } else {
            action.run();
        }
    }

    /** Deleting a keyless row that waits as a dead letter deletes the letter instead. */
    private List<RowWrite> withoutLetters(List<RowWrite> removals) throws SQLException {
        Batch.Scope scope = removals.get(0).table.scope;
        if (!batch.hasLetters(scope)) {
            return removals;
        }
        Multiset<String> wanted =
                HashMultiset.create(Lists.transform(removals, write -> hash(write.row)));
        Multiset<String> taken = HashMultiset.create();
        for (DeadLetter dropped :
                batch.rewriteLetters(
                        scope,
                        scope,
                        letter -> {
                            RowImage row = Letters.change(letter).after();
                            return row != null && wanted.remove(hash(row)) ? null : letter;
                        })) {
            taken.add(hash(Letters.change(dropped).row()));
        }
        return removals.stream().filter(write -> !taken.remove(hash(write.row))).toList();
    }

    private static String hash(RowImage row) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int i = 0; i < row.size(); i++) {
            values.add(row.get(i));
        }
        return Hashes.of(values);
    }
}
