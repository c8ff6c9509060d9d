package io.cdckit.sinks.internal.replica;

import io.cdckit.model.Column;
import io.cdckit.model.Mark;
import io.cdckit.model.TableDefinition;
import io.cdckit.sinks.ExistingRows;
import io.cdckit.sinks.SchemaChanges;
import io.cdckit.sinks.SinkException;
import io.cdckit.sinks.internal.jdbc.Session;
import io.cdckit.sinks.internal.table.AlterPlan;
import io.cdckit.sinks.internal.table.Binding;
import io.cdckit.sinks.internal.table.Catalog;
import io.cdckit.sinks.internal.table.Rows;
import io.cdckit.sinks.internal.table.TargetTable;
import io.cdckit.sinks.internal.writer.Batch;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Begins, empties and restarts the copies of tables. Every step can be done again after a crash.
 */
final class Copies {
    private static final Logger LOG = LoggerFactory.getLogger(Copies.class);
    private final Replica replica;
    private final Session session;
    private final Catalog catalog;
    private final Rows rows;

    Copies(Replica replica) {
        this.replica = replica;
        this.session = replica.session;
        this.catalog = replica.catalog;
        this.rows = replica.rows;
    }

    /** Gives a table that has no copy yet a target that is ready for its rows. */
    void begin(Batch batch, TableState state, TableDefinition definition) throws SQLException {
        checkUnshared(state.member);
        Binding binding = replica.inspect(state, definition);
        if (binding == null) {
            catalog.create(state.shape.table(definition));
        } else {
            if (!binding.table().own() || state.member.merged()) {
                binding.checkKey();
            }
            admit(state, binding, definition);
            fit(state, binding, binding.table().own() ? state.abandoned : null, definition);
        }
        state.definition = definition;
        replica.bindings.forget(state.member.target());
        batch.dropLetters(state.scope);
    }

    void checkUnshared(Member member) throws SQLException {
        for (Member other :
                member.merged() ? List.<Member>of() : replica.store.copiedTo(member.target())) {
            if (!other.source().equals(member.source()) && session.exists(member.target())) {
                throw new SinkException(
                        "Both %s and %s would be copied to %s. Route one of them elsewhere, merge them, or name no"
                                + " database in the target's URL.",
                        other.source(), member.source(), member.target());
            }
        }
    }

    /** Deals with the rows that the target has before the copy begins. */
    void admit(TableState state, Binding binding, TableDefinition definition) throws SQLException {
        if (!replica.hasRows(state, binding, definition)) {
            return;
        }
        if (state.halfWritten) {
            noteRestart(state);
            empty(state, binding, definition);
        } else if (replica.existingRows == ExistingRows.CLEAR) {
            noteRestart(state);
            erase(state, binding, definition);
        } else if (replica.existingRows == ExistingRows.MERGE) {
            state.sharesRows = true;
        } else {
            throw new SinkException(
                    "The target table %s already has rows, and this is a fresh start. Resume from the job's state,"
                            + " or say what to do with them: existingRows(CLEAR) or (MERGE), on the command line"
                            + " --existing-rows clear or merge.",
                    state.member.target());
        }
    }

    /**
     * Notes that a copy's rows are about to go, and no position says so. It is stored at once,
     * since MySQL commits before a {@code TRUNCATE}.
     */
    void noteRestart(TableState state) throws SQLException {
        state.restart = replica.lineage.restart;
        replica.store.saveRestart(state);
    }

    /**
     * Starts a copy over, unless the mark belongs to the one under way. The position stays: a copy
     * is read after all that has been applied.
     *
     * @param positioned whether the mark has a position, by which any later run can tell it
     */
    void restart(Batch batch, TableState state, Mark.CopyTable mark, boolean positioned)
            throws SQLException {
        TableDefinition before = state.definition;
        TableDefinition after = mark.definition();
        if (before != null && mark.copyId().equals(state.copyId)) {
            return;
        }
        Binding binding = before == null ? null : replica.inspect(state, before);
        if (before == null || binding == null) {
            begin(batch, state, after);
        } else {
            if (!state.sharesRows) {
                boolean hasRows = replica.hasRows(state, binding, before);
                if (!positioned && (hasRows || state.copyId != null)) {
                    noteRestart(state);
                }
                if (hasRows) {
                    empty(state, binding, before);
                }
            } else if (!state.progress.applied().isEmpty()
                    || (state.copyId != null && after.primaryKey().isEmpty())) {
                throw new SinkException(
                        "The source is sending all of %s again, but its old rows cannot be told from those that"
                                + " the target had before. Start afresh with existingRows(CLEAR).",
                        state.member);
            }
            if (!before.equals(after)) {
                fit(state, binding, before, after);
            }
            batch.dropLetters(state.scope);
        }
        state.definition = after;
        state.copyId = mark.copyId();
        state.pending = null;
    }

    /**
     * Removes the copy that a start with no checkpoint made, and that its successor has no use for.
     */
    void discard(Batch batch, TableState state) throws SQLException {
        TableDefinition definition = state.abandoned;
        Binding binding =
                definition == null || !state.halfWritten
                        ? null
                        : replica.inspect(state, definition);
        if (definition != null
                && binding != null
                && binding.table().own()
                && replica.layout.policy() == SchemaChanges.FOLLOW) {
            LOG.warn(
                    "Removing the copy of {}: an earlier start began it, and this one has no such table",
                    state.member);
            noteRestart(state);
            drop(batch, state, binding, definition);
        }
    }

    /** Drops a member's table, or where that is shared or keeps deleted rows, empties it. */
    void drop(Batch batch, TableState state, Binding binding, TableDefinition definition)
            throws SQLException {
        if (state.member.merged() || state.shape.deletesSoftly()) {
            empty(state, binding, definition);
        } else {
            rows.withoutForeignKeys(
                    binding.table(), () -> session.execute("DROP TABLE " + binding.sql()));
        }
        batch.dropLetters(state.scope);
    }

    /** Makes a table ready for rows of a new definition. None of the member's old ones matter. */
    private void fit(
            TableState state,
            Binding binding,
            @Nullable TableDefinition before,
            TableDefinition after)
            throws SQLException {
        SchemaChanges policy = replica.layout.policy();
        TargetTable table = binding.table();
        TableDefinition wanted = state.shape.table(after);
        if (policy == SchemaChanges.IGNORE) {
            return;
        }
        if (state.shape.mirrors() && before != null && !state.sharesRows) {
            reshape(table, state.shape.table(before), wanted);
        } else {
            AlterPlan plan = AlterPlan.completing(table, wanted);
            if (policy == SchemaChanges.FAIL
                    && !plan.isEmpty()
                    && !(state.member.merged() && table.own())) {
                throw new SinkException(
                        "The target table %s lacks columns of the source, and the sink is set to fail on schema"
                                + " changes. Add %s.",
                        table.id(), new Binding(wanted, table, session.dialect()).missing());
            }
            catalog.alter(
                    table.own() && !state.shape.mirrors()
                            ? plan.widening(wanted.columns(), catalog)
                            : plan,
                    "");
        }
        replica.bindings.forget(table.id());
    }

    private void reshape(TargetTable table, TableDefinition before, TableDefinition after)
            throws SQLException {
        if (before.equals(after)) {
            return;
        }
        boolean partitions = table.own() && session.isMySql();

        String clause =
                !partitions
                        ? ""
                        : Objects.requireNonNullElse(
                                after.partitioning(),
                                table.partitioned() ? "REMOVE PARTITIONING" : "");
        catalog.alter(
                AlterPlan.following(table, before, after, sameNames(before, after), true), clause);
    }

    /** Pairs each new column with the old one of its name. */
    static Map<String, String> sameNames(TableDefinition before, TableDefinition after) {
        return after.columns().stream()
                .map(Column::name)
                .filter(name -> before.indexOf(name) >= 0)
                .collect(
                        Collectors.toMap(
                                name -> name,
                                name -> before.columns().get(before.indexOf(name)).name()));
    }

    /** Removes a member's rows as the source's deletes would: softly, if that is asked for. */
    void empty(TableState state, Binding binding, TableDefinition definition) throws SQLException {
        if (state.shape.deletesSoftly()
                && binding.table().column(Objects.requireNonNull(replica.layout.deletedColumn()))
                        != null) {
            state.shape.delete(rows, binding, definition, Rows.ALL);
        } else {
            erase(state, binding, definition);
        }
    }

    private void erase(TableState state, Binding binding, TableDefinition definition)
            throws SQLException {
        if (state.member.merged() || (binding.table().linked() && !session.isMySql())) {
            rows.withoutForeignKeys(
                    binding.table(),
                    () ->
                            rows.delete(
                                    binding,
                                    state.shape.condition(rows, binding, definition, false)));
        } else {
            rows.withoutForeignKeys(
                    binding.table(), () -> session.execute("TRUNCATE TABLE " + binding.sql()));
        }
    }
}
