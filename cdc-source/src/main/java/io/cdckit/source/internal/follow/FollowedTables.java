package io.cdckit.source.internal.follow;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import io.cdckit.connect.TablePattern;
import io.cdckit.connect.internal.MySqlServer;
import io.cdckit.ddl.Catalog;
import io.cdckit.ddl.MySqlText;
import io.cdckit.ddl.TableChange;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.source.internal.copy.ChunkKey;
import io.cdckit.source.internal.log.LogFault;
import io.cdckit.source.internal.log.LogOffset;
import io.cdckit.source.internal.log.LoggedStatement;
import io.cdckit.source.internal.log.RowDecoder.Row;
import io.cdckit.source.internal.log.TableMap;
import io.cdckit.source.internal.server.DdlHistory;
import io.cdckit.source.internal.server.SourceServer;
import io.cdckit.source.internal.server.Statements;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The captured tables at the log's present place, and what each DDL statement makes of them. */
final class FollowedTables {
    private static final Pattern CONDITIONAL = Pattern.compile("(?i)\\bEXISTS\\b");

    private final SourceServer server;
    private final TablePattern pattern;
    private final boolean mayCopy;
    private final Catalog catalog;
    private final Set<TableId> followed;
    private final Copies copies;
    private final DdlHistory history;
    private final LostLabels labels;
    private final Map<TableId, TableDefinition> derived = new HashMap<>();
    private @Nullable List<TableId> followedList;

    FollowedTables(
            SourceServer server,
            TablePattern pattern,
            LogFollower.Copying copying,
            LogState.Tables state) {
        this.server = server;
        this.pattern = pattern;
        this.mayCopy = copying.allowed();
        this.catalog = Catalog.fromBytes(state.catalog(), pattern::matches);
        this.followed = new LinkedHashSet<>(state.followed());
        this.copies = new Copies(state, copying.hidden());
        this.history = new DdlHistory(server);
        this.labels = new LostLabels(server);
    }

    /** Lets go of tables that have left the pattern, and plans a copy of those that joined it. */
    void adoptPattern() throws SQLException {
        for (TableId table : List.copyOf(followed)) {
            if (!pattern.matches(table)) {
                forget(table);
                catalog.remove(table);
            }
        }
        for (TableId table : MySqlServer.tables(server.connection(), pattern)) {
            if (mayCopy && !followed.contains(table)) {
                awaitCopy(table, false);
            }
        }
    }

    LogState.Tables state() {
        if (followedList == null) {
            followedList = List.copyOf(followed);
        }
        return new LogState.Tables(
                catalog.toBytes(),
                followedList,
                copies.list(),
                copies.staleList(),
                copies.horizon());
    }

    Copies copies() {
        return copies;
    }

    Catalog catalog() {
        return catalog;
    }

    boolean isFollowed(TableId table) {
        return followed.contains(table);
    }

    private void follow(TableId table) {
        if (followed.add(table)) {
            followedList = null;
        }
    }

    void forget(TableId table) {
        if (followed.remove(table)) {
            followedList = null;
        }
        copies.remove(table);
    }

    /** From now on the table's logged rows are passed over, until a new copy of it starts. */
    void awaitCopy(TableId table, boolean announced) {
        follow(table);
        copies.put(TableCopy.unstarted(table, announced));
    }

    /** The definition of these rows, or null if they are not to be sent. */
    @Nullable TableDefinition definitionOf(TableMap map, LogOffset transaction)
            throws SQLException, IOException {
        TableId table = map.id();
        if (!followed.contains(table)) {
            if (!map.isIn(pattern)) {
                return null;
            }
            if (mayCopy) {
                awaitCopy(table, false);
            }
            follow(table);
        }
        TableCopy copy = copies.get(table);
        if (copy != null && !copy.started()) {
            return null;
        }
        TableDefinition known = catalog.get(table);
        return known != null ? known : discover(map, transaction);
    }

    private TableDefinition discover(TableMap map, LogOffset transaction)
            throws SQLException, IOException {
        TableId table = map.id();
        TableDefinition definition = derived.get(table);
        if (definition != null) {
            return definition;
        }
        definition = history.unchangedSince(table, transaction);
        if (definition != null) {
            catalog.put(definition);
            return definition;
        }
        definition = map.describe(server.collations());
        definition = definition != null ? definition : history.undoneTo(table, transaction);
        if (definition == null) {
            throw new LogFault(
                    "The columns that "
                            + table
                            + " had here are not known: it was altered or dropped later, and the log"
                            + " does not name them. Start after that DDL, or in mode 'initial'. With"
                            + " binlog_row_metadata=FULL, future logs can be read from anywhere.");
        }
        derived.put(table, definition);
        return definition;
    }

    /** Says whether the rows showed their definition's labels to be wrong, which is now mended. */
    boolean mendLabels(TableDefinition definition, List<Row> rows, LogOffset transaction)
            throws SQLException {
        TableDefinition mended = labels.recover(definition, rows, transaction);
        if (mended == null || catalog.get(definition.id()) != definition) {
            return false;
        }
        catalog.put(mended);
        if (mayCopy) {
            awaitCopy(definition.id(), true); // A replica's column lacks the label too.
        }
        return true;
    }

    /** Stops the job if a statement that stands for row changes may have reached our tables. */
    void refuseIfOurs(LoggedStatement statement) throws SQLException {
        String text = Statements.text(server, statement);
        boolean ours =
                pattern.matchesDatabase(statement.database())
                        || followed.stream()
                                .map(TableId::database)
                                .distinct()
                                .map(name -> "(?iu)" + Pattern.quote(name) + "[`\"]?\\s*\\.")
                                .anyMatch(name -> Pattern.compile(name).matcher(text).find());
        if (ours && !followed.isEmpty()) {
            throw new LogFault(
                    "A change in or to a captured database was logged as a statement, so its rows are"
                            + " not known. Set binlog_format to ROW on the server and in every"
                            + " connection, and start the job without its state.");
        }
    }

    /**
     * Follows a statement, and returns the changes to send by their number in the statement. That
     * number does not depend on which others are sent, so a replay gives each the same position.
     *
     * @param touched is told each captured table that the statement concerns
     */
    Map<Integer, TableChange> apply(
            LoggedStatement statement, LogOffset transaction, Consumer<TableId> touched)
            throws SQLException, IOException {
        String text = Statements.text(server, statement);
        List<Exception> failures = new ArrayList<>();
        List<TableChange> changes =
                catalog.apply(
                        text,
                        Statements.session(server, statement),
                        table -> lookUp(table, transaction, failures));
        for (Exception failure : failures) {
            Throwables.throwIfInstanceOf(failure, SQLException.class);
            throw (IOException) failure;
        }
        // MySQL also logs an IF EXISTS or IF NOT EXISTS that did nothing, but not as atomic DDL.
        boolean surelyActs = statement.atomic() || !CONDITIONAL.matcher(text).find();
        Map<Integer, TableChange> sent = new LinkedHashMap<>();
        for (int i = 0; i < changes.size(); i++) {
            TableChange change = changes.get(i);
            touched.accept(change.table());
            touched.accept(nameAfter(change));
            derived.remove(change.table());
            derived.remove(nameAfter(change));
            SchemaChange result = follow(change, surelyActs, statement.sqlMode());
            if (result != null) {
                sent.put(i, new TableChange(change.table(), result));
            }
        }
        return sent;
    }

    private @Nullable TableDefinition lookUp(
            TableId table, LogOffset transaction, List<Exception> failures) {
        try {
            return followed.contains(table) ? null : history.unchangedSince(table, transaction);
        } catch (SQLException | IOException e) {
            failures.add(e);
            return null;
        }
    }

    private @Nullable SchemaChange follow(TableChange named, boolean surelyActs, long sqlMode) {
        TableId table = named.table();
        SchemaChange change = named.change();
        SchemaAction first = change.actions().isEmpty() ? null : change.actions().get(0);
        boolean existed = followed.contains(table);
        if (first instanceof SchemaAction.CreateTable create) {
            if (existed && !surelyActs) {
                return null;
            }
            follow(table);
            catalog.put(create.definition());
            startsEmpty(table);
            return change;
        }
        TableCopy copy = copies.get(table);
        boolean known = existed && (copy == null || copy.announced());
        if (first instanceof SchemaAction.DropTable
                || change.actions()
                        .contains(new SchemaAction.RenameTable(nameAfter(named), false))) {
            forget(table);
            return known ? change : existed || surelyActs ? vacated(table, change) : null;
        }
        TableId name = nameAfter(named);
        if (first instanceof SchemaAction.TruncateTable && (copy == null || copy.started())) {
            startsEmpty(table);
            return change;
        }
        if (!name.equals(table)) {
            forget(table);
            copies.remove(name);
        }
        follow(name);
        if (spoils(change, copy)
                || (mayCopy && (!known || UnloggedChanges.follow(change, sqlMode)))) {
            awaitCopy(name, known);
            return known
                    ? withCopyAgain(change)
                    : name.equals(table) ? null : vacated(table, change);
        }
        if (copy != null) {
            copies.put(copy.renamed(name));
        }
        return change;
    }

    /**
     * The stream and the table are both empty, and so in step. But a replica passes over a
     * statement that a failed attempt sent, and may hold a chunk from later on. Up to that chunk's
     * point it would get rows twice, which only a key makes harmless.
     */
    private void startsEmpty(TableId table) {
        TableDefinition definition = catalog.get(table);
        if (mayCopy
                && copies.horizon() != null
                && definition != null
                && definition.primaryKey().isEmpty()) {
            awaitCopy(table, true);
        } else {
            copies.remove(table);
        }
    }

    /**
     * A table that the stream does not know gives up its name. That is sent all the same, as a
     * drop: an attempt that failed may have copied the table into a sink outside Flink.
     */
    private static SchemaChange vacated(TableId table, SchemaChange change) {
        return new SchemaChange(
                "DROP TABLE IF EXISTS " + MySqlText.name(table),
                List.of(new SchemaAction.DropTable()),
                change.before(),
                null,
                null);
    }

    /** Whether what was sent of an unfinished copy cannot be carried through the change. */
    private static boolean spoils(SchemaChange change, @Nullable TableCopy copy) {
        TableDefinition before = change.before();
        TableDefinition after = change.after();
        if (copy == null || copy.inStep()) {
            return false;
        }
        // A chunk that is ahead was read after the change, from a table that looked unchanged.
        return !copy.started()
                || before == null
                || after == null
                || (copy.ahead() && !change.actions().stream().allMatch(DdlHistory::keepsColumns))
                || !new ChunkKey(before).ordersLike(new ChunkKey(after))
                || change.actions().stream().anyMatch(action -> replacesKeyColumn(action, before));
    }

    private static boolean replacesKeyColumn(SchemaAction action, TableDefinition before) {
        return action instanceof SchemaAction.DropPrimaryKey
                || (action instanceof SchemaAction.DropColumn drop
                        && before.primaryKey().stream().anyMatch(drop.name()::equalsIgnoreCase));
    }

    private static TableId nameAfter(TableChange change) {
        TableId name = change.table();
        for (SchemaAction action : change.change().actions()) {
            name = action instanceof SchemaAction.RenameTable rename ? rename.to() : name;
        }
        return name;
    }

    private static SchemaChange withCopyAgain(SchemaChange change) {
        return new SchemaChange(
                change.statement(),
                ImmutableList.<SchemaAction>builder()
                        .addAll(change.actions())
                        .add(new SchemaAction.CopyAgain())
                        .build(),
                change.before(),
                change.after(),
                change.timeZone());
    }

    /** Has a table copied again, or stops the job if it may not copy. */
    void mendOrFail(TableId table, String cause) {
        if (!mayCopy) {
            throw new LogFault(cause + ". Allow copyAgain(true), or start after this transaction.");
        }
        copies.outdate(table);
    }
}
