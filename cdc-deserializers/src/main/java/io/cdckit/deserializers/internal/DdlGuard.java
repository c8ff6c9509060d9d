package io.cdckit.deserializers.internal;

import io.cdckit.connect.SetupException;
import io.cdckit.ddl.DdlParser;
import io.cdckit.ddl.DdlSession;
import io.cdckit.ddl.Definitions;
import io.cdckit.ddl.TableChange;
import io.cdckit.model.ColumnType;
import io.cdckit.model.MySqlType;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.debezium.connector.mysql.antlr.MySqlAntlrDdlParser;
import io.debezium.pipeline.spi.Offsets;
import io.debezium.relational.Column;
import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.debezium.relational.Tables;
import io.debezium.relational.ddl.DdlParserListener.Event;
import io.debezium.relational.ddl.DdlParserListener.TableEvent;
import io.debezium.relational.history.TableChanges;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.flink.cdc.connectors.mysql.debezium.EmbeddedFlinkDatabaseHistory;
import org.jspecify.annotations.Nullable;

/**
 * Stops the job at a statement after which the connector would misread a captured table. The
 * connector passes over DDL it cannot parse and misreads some that it can, and would then lose rows
 * or alter values in silence. Its history is the one place that sees every statement.
 */
public final class DdlGuard extends EmbeddedFlinkDatabaseHistory {
    private static final Pattern IF_NOT_EXISTS =
            Pattern.compile("(?is)CREATE\\b.*?\\bIF\\s+NOT\\s+EXISTS\\b");

    /** Debezium's own definitions, to which it has applied a statement by the time we see it. */
    private Tables current = new Tables();

    private Tables previous = new Tables();
    private final Set<TableId> vacated = new HashSet<>();
    private final SchemaNames schemaNames = new SchemaNames();
    private Tables.TableFilter captured = Tables.TableFilter.includeAll();
    private @Nullable MySqlAntlrDdlParser parser;

    @Override
    public void recover(
            Offsets<?, ?> offsets, Tables schema, io.debezium.relational.ddl.DdlParser ddl) {
        super.recover(offsets, schema, ddl);
        current = schema;
        parser = (MySqlAntlrDdlParser) ddl;
        captured = parser.getTableFilter();
        List.copyOf(schema.tableIds()).forEach(this::prepare);
        previous = schema.clone();
    }

    /**
     * The one call that Debezium makes between parsing a statement and making schemas of its
     * tables.
     */
    @Override
    public boolean storeOnlyCapturedTables() {
        if (parser != null) {
            parser.getDdlChanges()
                    .getEventsByDatabase(
                            (String database, List<Event> events) -> {
                                for (Event event : events) {
                                    if (event instanceof TableEvent changed) {
                                        prepare(changed.tableId());
                                    }
                                }
                            });
        }
        return super.storeOnlyCapturedTables();
    }

    /**
     * Forestalls the errors of making a table's schema, after which the job would restart for ever.
     */
    private void prepare(TableId id) {
        Table table = current.forTable(id);
        if (parser == null || table == null || !captured.isIncluded(id)) {
            return;
        }
        String clash = schemaNames.clash(id.catalog(), id.table());
        if (clash != null) {
            throw new SetupException(
                    clash + " Give each a source of its own, or read with MySqlCdc.");
        }
        current.overwriteTable(new OddDefaults(parser.getConverters()).respelled(table));
    }

    @Override
    public void record(
            Map<String, ?> source,
            Map<String, ?> position,
            String database,
            String schema,
            String statement,
            TableChanges understood) {
        boolean skipped = understood == null || !understood.iterator().hasNext();
        for (TableChange change : DdlParser.parse(statement, DdlSession.of(database))) {
            TableId table = id(change.table());
            String harm =
                    captured.isIncluded(table)
                            ? harm(table, change.change(), skipped)
                            : swapHarm(change.change());
            if (harm != null) {
                throw new SetupException(
                        "Flink CDC cannot follow the DDL on %s at %s:%s: it %s. Read this table with MySqlCdc, or start the job again with no state, from a new snapshot."
                                .formatted(table, position.get("file"), position.get("pos"), harm));
            }
        }
        previous.tableIds().stream()
                .filter(table -> current.forTable(table) == null)
                .forEach(vacated::add);
        previous = current.clone();
        super.record(source, position, database, schema, statement, understood);
    }

    private static TableId id(io.cdckit.model.TableId table) {
        return new TableId(table.database(), null, table.table());
    }

    /** The connector would read the rows of an unknown table under the one that it replaced. */
    private @Nullable String swapHarm(SchemaChange change) {
        for (SchemaAction action : change.actions()) {
            if (action instanceof SchemaAction.RenameTable rename) {
                TableId to = id(rename.to());
                if (captured.isIncluded(to)
                        && current.forTable(to) == null
                        && (previous.forTable(to) != null || vacated.contains(to))) {
                    return "does not know this table, which has replaced "
                            + to
                            + ", and would put values into the wrong columns";
                }
            }
        }
        return null;
    }

    private @Nullable String harm(TableId id, SchemaChange change, boolean skipped) {
        TableId renamed = id;
        for (SchemaAction action : change.actions()) {
            String harm = harm(id, action, change.statement(), skipped);
            if (harm != null) {
                return harm;
            }
            renamed = action instanceof SchemaAction.RenameTable rename ? id(rename.to()) : renamed;
        }
        Table before = previous.forTable(id);
        Table after = current.forTable(renamed);
        List<SchemaAction> actions =
                change.actions().stream().filter(DdlGuard::changesColumns).toList();
        return before == null
                        || after == null
                        || actions.isEmpty()
                        || folded(ColumnNames.inMySql(after.retrieveColumnNames()))
                                .equals(folded(expected(before, actions)))
                ? null
                : "misreads the statement, and would put values into the wrong columns";
    }

    /**
     * The columns after a statement. Debezium applies clauses one by one, and so loses a column
     * when two names swap. Actions that do not fit the table are those of a statement that a
     * restore reads again, which must change nothing.
     */
    private static List<String> expected(Table before, List<SchemaAction> actions) {
        List<String> names = ColumnNames.inMySql(before.retrieveColumnNames());
        TableDefinition outline =
                TableDefinition.builder(new io.cdckit.model.TableId("", ""))
                        .columns(
                                names.stream()
                                        .map(
                                                name ->
                                                        io.cdckit.model.Column.of(
                                                                name,
                                                                ColumnType.of(MySqlType.INT),
                                                                true))
                                        .toList())
                        .build();
        try {
            return Definitions.apply(outline, actions).columns().stream()
                    .map(io.cdckit.model.Column::name)
                    .toList();
        } catch (IllegalArgumentException e) {
            return names;
        }
    }

    private static List<String> folded(List<String> names) {
        return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    }

    private @Nullable String harm(
            TableId id, SchemaAction action, String statement, boolean skipped) {
        Table before = previous.forTable(id);
        Table after = current.forTable(id);
        boolean created =
                action instanceof SchemaAction.CreateTable
                        || action instanceof SchemaAction.ReplaceTable;
        boolean unparsed = action instanceof SchemaAction.Unparsed;
        if ((created || unparsed)
                && before != null
                && after != null
                && IF_NOT_EXISTS.matcher(statement).find()
                && !before.columns().equals(after.columns())) {
            return "takes a CREATE TABLE IF NOT EXISTS that changed nothing for a new table";
        }
        if (created && after == null) {
            return "cannot read the table's definition, and would lose its rows";
        }
        if (skipped && before != null && (unparsed || changesColumns(action))) {
            return "cannot parse the statement, and would put values into the wrong columns";
        }
        if (action instanceof SchemaAction.ChangeCharset change
                && change.convert()
                && after != null
                && after.columns().stream().anyMatch(column -> garbles(column, change.charset()))) {
            return "ignores CONVERT TO CHARACTER SET, and would garble the text";
        }
        return null;
    }

    private static boolean changesColumns(SchemaAction action) {
        return action instanceof SchemaAction.AddColumn
                || action instanceof SchemaAction.DropColumn
                || action instanceof SchemaAction.ModifyColumn
                || action instanceof SchemaAction.RenameColumn;
    }

    /** The two UTF-8 sets read alike. Labels are not stored as text. */
    private static boolean garbles(Column column, @Nullable String charset) {
        String believed = column.charsetName();
        return believed != null
                && charset != null
                && !column.typeName().matches("(?i)(ENUM|SET).*")
                && !family(believed).equals(family(charset));
    }

    private static String family(String charset) {
        return charset.toLowerCase(Locale.ROOT).replaceFirst("^utf8mb[34]$", "utf8");
    }
}
