package io.cdckit.sinks.internal.replica;

import io.cdckit.ddl.Definitions;
import io.cdckit.model.Column;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Position;
import io.cdckit.model.RowImage;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.sinks.ExistingRows;
import io.cdckit.sinks.SchemaChanges;
import io.cdckit.sinks.SinkException;
import io.cdckit.sinks.internal.jdbc.Session;
import io.cdckit.sinks.internal.table.AlterPlan;
import io.cdckit.sinks.internal.table.Binding;
import io.cdckit.sinks.internal.writer.Batch;
import io.cdckit.sinks.internal.writer.Hashes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Follows one DDL change of one table.
 *
 * <p>MySQL commits DDL by itself, so a crash can fall between the DDL and the stored position. Most
 * steps can simply be done again. Before one that cannot, a hash of the table's definition is
 * stored; if the table no longer matches it when the change comes again, the step was done.
 */
final class SchemaFollower {
    private static final Pattern PARTITION_CLAUSE =
            Pattern.compile(
                    "(?is)(?:(?:ADD|DROP|TRUNCATE|COALESCE|REORGANIZE) PARTITION|PARTITION BY|REMOVE PARTITIONING)\\b.*");

    private static final Pattern IF_NOT_EXISTS = Pattern.compile("(?i)\\bIF\\s+NOT\\s+EXISTS\\b");

    private final Replica replica;
    private final Session session;
    private final Copies copies;
    private final Cascades cascades;
    private final Batch batch;
    private final TableState state;
    private final DataChangeInfo change;
    private final SchemaChange ddl;
    private final SchemaChanges policy;
    private final List<TableState> touched = new ArrayList<>();

    SchemaFollower(
            Replica replica,
            Cascades cascades,
            Batch batch,
            TableState state,
            DataChangeInfo change) {
        this.replica = replica;
        this.session = replica.session;
        this.copies = new Copies(replica);
        this.cascades = cascades;
        this.batch = batch;
        this.state = state;
        this.change = change;
        this.ddl = Objects.requireNonNull(change.schemaChange());
        this.policy = replica.layout.policy();
    }

    private SinkException cannotFollow(String reason) {
        return cannotFollow(state, change, reason);
    }

    static SinkException cannotFollow(TableState state, DataChangeInfo change, String reason) {
        return new SinkException(
                "The change to %s%s cannot be followed, because %s. The copy is right up to that statement. Start"
                        + " afresh with existingRows(CLEAR) to copy it again.",
                state.member, change.position() == null ? "" : " at " + change.position(), reason);
    }

    private <A extends SchemaAction> @Nullable A action(Class<A> type) {
        return ddl.actions().stream()
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst()
                .orElse(null);
    }

    /** Returns the other tables whose state it changed, to be saved along with this one's. */
    List<TableState> follow() throws SQLException {
        SchemaAction.CreateTable create = action(SchemaAction.CreateTable.class);
        SchemaAction.RenameTable rename = action(SchemaAction.RenameTable.class);
        if (create != null) {
            create(create.definition());
        } else if (action(SchemaAction.TruncateTable.class) != null) {
            truncate();
        } else if (action(SchemaAction.DropTable.class) != null
                || (rename != null && !rename.captured())) {
            drop();
        } else {
            boolean moved =
                    rename != null
                            && state.definition != null
                            && !session.exists(state.member.target());
            if (action(SchemaAction.CopyAgain.class) == null) {
                alter(moved);
            } else if (state.definition != null) {
                failIfSetTo();
            }
            if (rename != null) {
                rename(rename.to());
            }
        }
        state.pending = null;
        replica.bindings.forget(state.member.target());
        return touched;
    }

    /** The connector reports no DROP DATABASE, and reports a CREATE TABLE that did nothing. */
    private void create(TableDefinition definition) throws SQLException {
        TableDefinition held = state.definition;
        if (held != null && change.position() != null) {
            if (!IF_NOT_EXISTS.matcher(ddl.statement()).find()) {
                drop();
            } else if (!names(held).equals(names(definition))) {
                throw cannotFollow(
                        "the table exists, and the connector takes it for a new one with other columns");
            }
        }
        if (state.definition == null) {
            copies.begin(batch, state, definition);
        }
    }

    private static List<String> names(TableDefinition table) {
        return table.columns().stream().map(Column::name).toList();
    }

    private void failIfSetTo() {
        if (policy == SchemaChanges.FAIL) {
            throw new SinkException(
                    "The source changed %s%s, and the sink is set to fail on schema changes. The copy is right up to"
                            + " that statement. Resume with another policy to go on.",
                    state.member, change.position() == null ? "" : " at " + change.position());
        }
    }

    /** The target table, if there is one. Rows that it had before this job are dealt with first. */
    private @Nullable Binding existing() throws SQLException {
        TableDefinition definition = known();
        Binding binding = replica.inspect(state, definition);
        if (binding != null && state.definition == null) {
            copies.checkUnshared(state.member);
            copies.admit(state, binding, definition);
        }
        return binding;
    }

    /** The table's definition, or failing that, one with no columns. */
    private TableDefinition known() {
        return Objects.requireNonNullElseGet(
                state.definition, () -> TableDefinition.builder(state.member.source()).build());
    }

    private void truncate() throws SQLException {
        // With no position it only heralds a new copy, whose mark decides about other rows.
        if (change.position() == null && (state.definition == null || state.sharesRows)) {
            return;
        }
        Binding binding = existing();
        if (binding != null) {
            if (change.position() == null) {
                copies.noteRestart(state);
            }
            copies.empty(state, binding, known());
        }
        state.sharesRows = false;
        batch.dropLetters(state.scope);
    }

    private void drop() throws SQLException {
        failIfSetTo();
        Binding binding = policy == SchemaChanges.FOLLOW ? existing() : null;
        if (binding != null) {
            copies.drop(batch, state, binding, known());
        }
        state.forget();
    }

    private void alter(boolean moved) throws SQLException {
        SchemaAction.Unparsed unparsed = action(SchemaAction.Unparsed.class);
        if (unparsed != null && policy != SchemaChanges.IGNORE) {
            throw cannotFollow("the statement was not understood (" + unparsed.reason() + ")");
        }
        SchemaAction.ReplaceTable replace = action(SchemaAction.ReplaceTable.class);
        if (replace != null && !isOnlineSchemaChange()) {
            throw cannotFollow("a table whose rows the source has not sent took its name");
        }
        if (state.definition == null && !beginFromStatement()) {
            return;
        }
        TableDefinition before = Objects.requireNonNull(state.definition);
        if (unparsed != null) {
            state.definition = Objects.requireNonNullElse(ddl.after(), before);
            return;
        }
        TableDefinition after;
        Map<String, String> origins;
        try {
            TableDefinition base = Objects.requireNonNullElse(ddl.before(), before);
            after =
                    ddl.before() != null && ddl.after() != null
                            ? ddl.after()
                            : Definitions.apply(base, ddl.actions());
            if (replace != null && ddl.before() == null) {
                after = Outlines.completed(after, before);
            }
            origins = replace != null ? swapped(before, after) : origins(base, before, after);
        } catch (IllegalArgumentException e) {
            throw cannotFollow(
                    "it does not fit the table as it was copied (" + e.getMessage() + ")");
        }
        Alteration alteration = new Alteration(replica, state, change, before, after, origins);
        if (alteration.changesColumns()) {
            failIfSetTo();
        }
        if (!moved) {
            apply(alteration, before, after);
        }
        if (alteration.changesColumns() && policy != SchemaChanges.IGNORE) {
            batch.rewriteLetters(state.scope, state.scope, alteration::migrate);
        }
        state.definition = after;
        touched.addAll(cascades.repoint(state, state.member.source(), origins));
    }

    /** For a job that starts in the log. Returns false if there is nothing yet to alter. */
    private boolean beginFromStatement() throws SQLException {
        if (ddl.before() != null) {
            copies.begin(batch, state, ddl.before());
        } else if (session.exists(state.member.target())) {
            throw cannotFollow("the table's definition before it is not known");
        }
        return state.definition != null;
    }

    private Map<String, String> origins(
            TableDefinition base, TableDefinition before, TableDefinition after) {
        List<@Nullable String> old = Definitions.origins(base, ddl.actions());
        TableDefinition result = Definitions.apply(base, ddl.actions());
        Map<String, String> origins = new HashMap<>();
        for (Column column : after.columns()) {
            // A column that a transform adds is in no action.
            int index = result.indexOf(column.name());
            String origin = index < 0 ? column.name() : old.get(index);
            if (origin != null) {
                origins.put(column.name(), before.columns().get(before.require(origin)).name());
            }
        }
        return origins;
    }

    /** gh-ost and pt-online-schema-change swap in a table that has the same rows. */
    private boolean isOnlineSchemaChange() {
        String name = Pattern.quote(state.member.source().table());
        return (state.definition != null || ddl.before() != null)
                && Pattern.compile("(?i)_" + name + "_(?:gho|new)\\b")
                        .matcher(ddl.statement())
                        .find();
    }

    private Map<String, String> swapped(TableDefinition before, TableDefinition after) {
        Map<String, String> origins = Copies.sameNames(before, after);
        if (origins.size() < before.columns().size() && origins.size() < after.columns().size()) {
            throw cannotFollow(
                    "the new table both lost and gained columns, which may or may not be a rename");
        }
        return origins;
    }

    private void apply(Alteration alteration, TableDefinition before, TableDefinition after)
            throws SQLException {
        replica.bindings.forget(state.member.target());
        Binding binding = replica.bind(state, TableDefinition.builder(before.id()).build());
        binding = new Binding(state.shape.rows(before), binding.table(), session.dialect());
        SchemaAction.ChangeStorage storage = action(SchemaAction.ChangeStorage.class);
        boolean partitions =
                storage != null
                        && state.shape.mirrors()
                        && !state.shape.deletesSoftly()
                        && session.isMySql()
                        && binding.table().own()
                        && PARTITION_CLAUSE.matcher(storage.clause()).matches()
                        && (binding.table().partitioned()
                                || storage.clause().regionMatches(true, 0, "PARTITION BY", 0, 12));
        if (storage != null
                && storage.changesRows()
                && (!partitions || batch.hasLetters(state.scope))) {
            throw cannotFollow(
                    "rows came or went with a partition, and the binlog does not say which");
        }
        if (policy == SchemaChanges.IGNORE) {
            return;
        }
        String stamp = stamp();
        boolean done = state.pending != null && !state.pending.equals(stamp);
        boolean declared = true;
        if (!done) {
            if (state.pending != null
                    && before.equals(after)
                    && alteration.changesColumns()
                    && ddl.actions().stream().noneMatch(SchemaAction.AddColumn.class::isInstance)) {
                throw cannotFollow(
                        "the job died while swapping columns, and nothing shows whether that was done");
            }
            alteration.check(batch, binding);
            AlterPlan plan = alteration.plan(binding);
            declared = alteration.addsAll(plan);
            if (stamp != null && state.shape.mirrors() && (partitions || !plan.isEmpty())) {
                notePending(stamp);
            }
            replica.catalog.alter(plan, partitions ? Objects.requireNonNull(storage).clause() : "");
        }
        alteration.backfill(declared);
    }

    private @Nullable String stamp() throws SQLException {
        String fingerprint = replica.catalog.fingerprint(state.member.target());
        return fingerprint == null ? null : Hashes.of(List.of(fingerprint));
    }

    private void notePending(String stamp) throws SQLException {
        state.pending = stamp;
        replica.store.save(state);
        session.commit();
    }

    private void rename(TableId to) throws SQLException {
        TableDefinition definition = state.definition;
        if (definition == null) {
            if (action(SchemaAction.CopyAgain.class) != null || existing() == null) {
                return;
            }
            throw cannotFollow("the table's definition before it is not known");
        }
        failIfSetTo();
        Member from = state.member;
        if (change.shard() != null) {
            throw cannotFollow(
                    "a transform has hidden the shard's new name; merge in the sink instead");
        }
        Member member = replica.layout.member(to, null);
        if (member.equals(from)) {
            return;
        }
        TableState next = replica.claim(member, false);
        if (from.merged() != member.merged()
                || (from.merged() && !from.target().equals(member.target()))) {
            throw cannotFollow("its rows would have to move to " + member.target());
        }
        if (from.merged()) {
            Binding binding = replica.bind(state, definition);
            replica.rows.delete(
                    binding, next.shape.condition(replica.rows, binding, definition, false));
            replica.rows.update(
                    binding,
                    replica.rows.assignments(
                            binding.fields(state.shape.shardColumns()),
                            next.shape.blank(definition, false)),
                    state.shape.condition(replica.rows, binding, definition, false));
        } else if (!from.target().equals(member.target())) {
            moveTable(from.target(), next);
        }
        batch.dropLetters(next.scope);
        batch.rewriteLetters(
                state.scope,
                next.scope,
                letter -> Letters.withRows(letter, member.target(), row -> inShard(row, next)));
        next.definition = definition.toBuilder().id(to).build();
        next.copyId = state.copyId;
        next.sharesRows = state.sharesRows;
        next.pending = null;
        Position position = change.position();
        if (position != null) {
            next.progress.moveTo(position);
        }
        state.forget();
        touched.add(next);
        touched.addAll(cascades.repoint(next, from.source(), Map.of()));
    }

    private static RowImage inShard(RowImage row, TableState shard) {
        List<String> columns = shard.shape.shardColumns();
        return columns.isEmpty()
                ? row
                : row.with(columns.get(0), shard.member.source().database())
                        .with(columns.get(1), shard.member.source().table());
    }

    private void moveTable(TableId from, TableState next) throws SQLException {
        TableId to = next.member.target();
        if (policy == SchemaChanges.IGNORE) {
            throw cannotFollow(
                    "it renames the table, and the sink is set to ignore schema changes");
        }
        replica.bindings.forget(to);
        if (!session.exists(from) && session.exists(to)) {
            return; // done before a crash
        }
        if (session.exists(to)) {
            boolean leftOver =
                    next.halfWritten
                            || (next.abandoned != null
                                    && replica.existingRows == ExistingRows.CLEAR);
            if (next.definition == null && !leftOver) {
                throw cannotFollow(
                        "the target has a table " + to + " that is not part of the copy");
            }
            session.execute("DROP TABLE " + session.dialect().quote(to));
        }
        session.createDatabase(to.database());
        replica.catalog.rename(from, to);
    }
}
