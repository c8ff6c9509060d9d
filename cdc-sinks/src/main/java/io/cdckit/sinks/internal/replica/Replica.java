package io.cdckit.sinks.internal.replica;

import io.cdckit.model.TableDefinition;
import io.cdckit.sinks.ExistingRows;
import io.cdckit.sinks.SinkException;
import io.cdckit.sinks.internal.jdbc.Session;
import io.cdckit.sinks.internal.table.Binding;
import io.cdckit.sinks.internal.table.Bindings;
import io.cdckit.sinks.internal.table.Catalog;
import io.cdckit.sinks.internal.table.Rows;
import io.cdckit.sinks.internal.table.TargetTable;
import io.cdckit.sinks.internal.writer.Settings;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One writer's view of the target, and who may write which table. */
final class Replica {

    final Settings settings;
    final Layout layout;
    final ExistingRows existingRows;
    final Lineage lineage;
    final Session session;
    final Catalog catalog;
    final Rows rows;
    final Bindings bindings;
    final StateStore store;

    /** The committed state of the tables that this writer has claimed. */
    final Map<Member, TableState> claimed = new HashMap<>();

    boolean settled;

    Replica(
            Settings settings,
            Layout layout,
            ExistingRows existingRows,
            Lineage lineage,
            Session session) {
        this.settings = settings;
        this.layout = layout;
        this.existingRows = existingRows;
        this.lineage = lineage;
        this.session = session;
        this.catalog = Catalog.of(session);
        this.rows = new Rows(session);
        this.bindings = new Bindings(session);
        this.store = new StateStore(session, settings, layout);
        this.settled = lineage.restored;
    }

    /**
     * Reads a table's state, and makes this job its owner once the state is saved.
     *
     * <p>A restored job carries on where the last owner stopped. A fresh one begins a new copy,
     * unless it reads only the log and the last owner never reached a checkpoint. If it replaces
     * such an owner, none of that owner's other copies count any more.
     */
    TableState claim(Member member, boolean snapshotFollows) throws SQLException {
        TableState state = store.load(member);
        TableState mine = claimed.get(member);
        if (state.owner.equals(lineage.owner)) {
            if (mine != null) {
                state.progress.resuming(mine.progress);
            }
            return state;
        }
        if (mine != null) {
            throw takenOver(member);
        }
        if (state.owner.isEmpty()) {
            lineage.checkUnmoved(member, layout);
        }
        boolean left = state.owner.equals(StateStore.LEFT_BEHIND);
        if (left || (!lineage.restored && (snapshotFollows || state.settled))) {
            if (!left && !state.settled && !state.owner.isEmpty()) {
                store.leaveBehind(state.owner);
            }
            state.halfWritten = state.definition != null && !state.settled && !state.sharesRows;
            state.abandoned = state.definition;
            state.forget();
            state.progress = new Progress(List.of());
        }
        state.owner = lineage.owner;
        state.writtenBy(lineage.submission);
        state.settled = settled;
        state.subtask = -1;
        return state;
    }

    /** Fails unless this writer alone moves a table through the log. */
    void checkSoleWriter(TableState state, int lastSubtask, boolean asLeft) {
        if (!asLeft
                || (lineage.firstAttempt && lastSubtask >= 0 && lastSubtask != lineage.subtask)) {
            throw new SinkException(
                    "Two writers are getting changes of %s, so their order is lost. Do not rebalance or key the"
                            + " stream before a replica sink: give the sink the source's parallelism, or 1.",
                    state.member);
        }
    }

    SinkException takenOver(Member member) {
        return new SinkException(
                "Another job named '%s' has taken over the copy of %s. Run only one job for a table.",
                settings.job(), member);
    }

    /** How a member's rows of this source definition meet its target table. */
    Binding bind(TableState state, TableDefinition source) throws SQLException {
        return bindings.of(state.member.target(), state.shape.rows(source));
    }

    /**
     * Like {@link #bind}, with the table as it is now and whatever its key; null if there is none.
     */
    @Nullable Binding inspect(TableState state, TableDefinition source) throws SQLException {
        TargetTable table = catalog.describe(state.member.target());
        return table == null
                ? null
                : new Binding(state.shape.rows(source), table, session.dialect());
    }

    /** Whether the target has rows of this member that are not marked as deleted. */
    boolean hasRows(TableState state, Binding binding, TableDefinition source) throws SQLException {
        String flag = layout.deletedColumn();
        boolean flagged = flag != null && binding.table().column(flag) != null;
        return rows.any(binding, state.shape.condition(rows, binding, source, flagged));
    }
}
