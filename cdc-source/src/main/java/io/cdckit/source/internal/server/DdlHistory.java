package io.cdckit.source.internal.server;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import io.cdckit.connect.TablePattern;
import io.cdckit.ddl.DdlParser;
import io.cdckit.ddl.Definitions;
import io.cdckit.ddl.TableChange;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.source.internal.log.LogOffset;
import io.cdckit.source.internal.log.LogStream;
import io.cdckit.source.internal.log.LoggedStatement;
import io.cdckit.source.internal.log.Step;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The DDL between a place in the log and its end. The server knows only today's definitions, and
 * this tells whether they held at that place. No part of the log is scanned twice.
 */
public final class DdlHistory {
    /** Actions that leave a table's columns and key as they are. */
    private static final Set<Class<?>> KEEP_COLUMNS =
            Set.of(
                    SchemaAction.TruncateTable.class,
                    SchemaAction.SetDefault.class,
                    SchemaAction.SetInvisible.class,
                    SchemaAction.AddIndex.class,
                    SchemaAction.DropIndex.class,
                    SchemaAction.RenameIndex.class,
                    SchemaAction.AddForeignKey.class,
                    SchemaAction.DropForeignKey.class,
                    SchemaAction.DropConstraint.class,
                    SchemaAction.ChangeStorage.class);

    private record Entry(LogOffset offset, List<SchemaAction> actions) {}

    private final SourceServer server;
    private final ListMultimap<TableId, Entry> entries = ArrayListMultimap.create();
    private @Nullable LogOffset scanned;

    public DdlHistory(SourceServer server) {
        this.server = server;
    }

    /** Whether the action leaves the table's columns and key as they are. */
    public static boolean keepsColumns(SchemaAction action) {
        return KEEP_COLUMNS.contains(action.getClass())
                || (action instanceof SchemaAction.ChangeCharset change && !change.convert());
    }

    /** Scans up to the log's present end. Places must be asked about in rising order. */
    void scanFrom(LogOffset from) throws SQLException, IOException {
        LogOffset start = scanned == null || scanned.isBefore(from) ? from : scanned;
        LogOffset end = server.head().offset();
        if (start.isBefore(end)) {
            try (LogStream log = server.look(start)) {
                while (log.offset().isBefore(end)) {
                    Step step = log.next();
                    if (step instanceof LoggedStatement statement && !statement.changesRows()) {
                        note(log.offset(), statement);
                    }
                }
            }
        }
        scanned = end;
    }

    private void note(LogOffset offset, LoggedStatement statement) throws SQLException {
        for (TableChange change :
                DdlParser.parse(
                        Statements.text(server, statement),
                        Statements.session(server, statement))) {
            Entry entry = new Entry(offset, change.change().actions());
            entries.put(change.table(), entry);
            for (SchemaAction action : entry.actions()) {
                if (action instanceof SchemaAction.RenameTable rename) {
                    entries.put(rename.to(), entry);
                }
            }
        }
    }

    /** The pattern's tables on which the scan has met DDL at or after a place. */
    List<TableId> changedSince(LogOffset from, TablePattern pattern) {
        return entries.entries().stream()
                .filter(entry -> !entry.getValue().offset().isBefore(from))
                .map(Map.Entry::getKey)
                .distinct()
                .filter(pattern::matches)
                .toList();
    }

    private List<Entry> after(TableId table, LogOffset transaction) {
        return entries.get(table).stream()
                .filter(entry -> transaction.isBefore(entry.offset()))
                .toList();
    }

    /** The table as it was at the end of a transaction, if it still is so. */
    public @Nullable TableDefinition unchangedSince(TableId table, LogOffset transaction)
            throws SQLException, IOException {
        if (!after(table, transaction).isEmpty()) {
            return null;
        }
        TableDefinition now = server.definition(table);
        scanFrom(transaction);
        return after(table, transaction).isEmpty() ? now : null;
    }

    /** The columns and key that it had then, if all DDL since can be undone. */
    public @Nullable TableDefinition undoneTo(TableId table, LogOffset transaction)
            throws SQLException, IOException {
        TableDefinition definition = server.definition(table);
        scanFrom(transaction);
        for (Entry entry : Lists.reverse(after(table, transaction))) {
            List<SchemaAction> undoing = new ArrayList<>();
            for (SchemaAction action : entry.actions()) {
                if (action instanceof SchemaAction.AddColumn add) {
                    undoing.add(new SchemaAction.DropColumn(add.column().name()));
                } else if (action instanceof SchemaAction.RenameColumn rename) {
                    undoing.add(new SchemaAction.RenameColumn(rename.to(), rename.from()));
                } else if (!keepsColumns(action)) {
                    return null;
                }
            }
            try {
                definition = definition == null ? null : Definitions.apply(definition, undoing);
            } catch (IllegalArgumentException e) {
                return null;
            }
        }
        return definition;
    }
}
