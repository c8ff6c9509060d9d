package io.cdckit.ddl;

import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.ForeignKey;
import io.cdckit.model.MySqlType;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaAction.AddForeignKey;
import io.cdckit.model.SchemaAction.RenameTable;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One statement being applied to a catalog. */
final class Application {
    private static final String GENERATED_KEY = "my_row_id";

    private final Tracked tracked;
    private final Predicate<TableId> captured;
    private final DdlSession session;
    private final Function<TableId, @Nullable TableDefinition> lookup;
    private final StatementReader.Parsed statement;
    private final List<TableChange> changes = new ArrayList<>();

    Application(
            Tracked tracked,
            Predicate<TableId> captured,
            DdlSession session,
            Function<TableId, @Nullable TableDefinition> lookup,
            StatementReader.Parsed statement) {
        this.tracked = tracked;
        this.captured = captured;
        this.session = session;
        this.lookup = lookup;
        this.statement = statement;
    }

    List<TableChange> run() {
        for (Ddl part : statement.parts()) {
            if (part instanceof Ddl.Create create) {
                create(create);
            } else if (part instanceof Ddl.Alter alter) {
                alter(known(alter.table()), alter.actions());
            } else if (part instanceof Ddl.Drop drop) {
                drop(known(drop.table()));
            } else if (part instanceof Ddl.Rename rename) {
                new Renaming(this, tracked, captured).run(rename.steps());
            } else if (part instanceof Ddl.Unknown unknown) {
                TableId table = known(unknown.table());
                if (!(unknown.ifNotExists() && tracked.exists(table))) {
                    unparsed(table, unknown.reason());
                }
            } else {
                database(part);
            }
        }
        return changes;
    }

    private void database(Ddl part) {
        if (part instanceof Ddl.CreateDatabase create) {
            String name = knownDatabase(create.name());
            if (!create.ifNotExists()
                    || (tracked.complete && !tracked.databases.containsKey(name))) {
                tracked.putDatabase(name, create.collation());
            }
        } else if (part instanceof Ddl.AlterDatabase alter) {
            tracked.putDatabase(knownDatabase(alter.name()), alter.collation());
        } else if (part instanceof Ddl.DropDatabase drop) {
            String name = knownDatabase(drop.name());
            tracked.tables.keySet().stream()
                    .filter(table -> table.database().equals(name))
                    .toList()
                    .forEach(this::drop);
            tracked.removeDatabase(name);
        }
    }

    private void create(Ddl.Create create) {
        TableId table = known(create.table());
        if (create.ifNotExists() && tracked.exists(table)) {
            return;
        }
        boolean certain = !create.ifNotExists() || isFree(table);
        TableDefinition definition;
        try {
            definition =
                    create.like() == null
                            ? declared(table, create.actions())
                            : copied(table, known(create.like()));
        } catch (RuntimeException e) {
            unparsed(table, StatementReader.reason(e));
            return;
        }
        TableDefinition sure = certain && definition != null ? definition : lookUp(table);
        TableDefinition reported = sure != null ? sure : definition;
        store(table, sure);
        SchemaAction action =
                reported != null
                        ? new SchemaAction.CreateTable(reported)
                        : new SchemaAction.Unparsed(
                                "The table is a copy of "
                                        + create.like()
                                        + ", whose definition is not known.");
        report(table, List.of(action), null, reported);
    }

    private TableDefinition declared(TableId table, List<SchemaAction> declared) {
        List<SchemaAction> actions = withKnownParents(declared);
        if (session.generatesPrimaryKeys()
                && actions.stream().noneMatch(SchemaAction.AddPrimaryKey.class::isInstance)) {
            Column key =
                    new Column(
                            GENERATED_KEY,
                            ColumnType.of(MySqlType.BIGINT).withUnsigned(true),
                            false,
                            null,
                            true,
                            null,
                            true,
                            null);
            actions.addAll(
                    0,
                    List.of(
                            new SchemaAction.AddColumn(key, null),
                            new SchemaAction.AddPrimaryKey(List.of(GENERATED_KEY))));
        }
        String collation = collationOf(table.database());
        TableDefinition empty =
                TableDefinition.builder(table).charset(Charsets.of(collation), collation).build();
        return withOwnKeysSpelled(new Alteration(empty, actions, session, collation).after());
    }

    private @Nullable TableDefinition copied(TableId table, TableId template) {
        TableDefinition definition = tracked.get(template);
        return definition == null
                ? null
                : definition.toBuilder().id(table).foreignKeys(List.of()).build();
    }

    private void alter(TableId table, List<SchemaAction> written) {
        List<SchemaAction> actions = withKnownParents(written);
        TableId to = table;
        for (SchemaAction action : written) {
            to = action instanceof RenameTable rename ? inKnownDatabase(rename.to()) : to;
        }
        actions.removeIf(RenameTable.class::isInstance);
        TableDefinition before = tracked.get(table);
        TableDefinition after = null;
        if (before != null) {
            try {
                Alteration alteration =
                        new Alteration(before, actions, session, collationOf(table.database()));
                after = withOwnKeysSpelled(alteration.after());
                actions = alteration.completedActions();
            } catch (RuntimeException e) {
                actions =
                        new ArrayList<>(
                                List.of(new SchemaAction.Unparsed(StatementReader.reason(e))));
            }
        }
        followRenamedColumns(table, actions);
        if (!to.equals(table)) {
            after = move(table, to, after);
            actions.add(new RenameTable(to, captured.test(to)));
        }
        after = after != null ? after : lookUp(to);
        store(to, after);
        if (captured.test(table)) {
            report(table, actions, before, after);
        } else {
            arrived(to, null, after);
        }
    }

    private void drop(TableId table) {
        if (!isFree(table)) {
            report(table, List.of(new SchemaAction.DropTable()), tracked.get(table), null);
            tracked.remove(table);
        }
    }

    /** Reports that a table which was not captured now has this name. */
    void arrived(TableId table, @Nullable TableDefinition before, @Nullable TableDefinition after) {
        SchemaAction action =
                after != null
                        ? new SchemaAction.ReplaceTable(after)
                        : new SchemaAction.Unparsed(
                                "A table whose definition is not known was renamed to this name.");
        report(table, List.of(action), before, after);
    }

    /**
     * Frees the old name, points foreign keys at the new one, and returns the renamed definition.
     */
    @Nullable TableDefinition move(TableId from, TableId to, @Nullable TableDefinition definition) {
        tracked.remove(from);
        tracked.updateChildren(from, key -> ForeignKeys.withParent(key, to, key.parentColumns()));
        return definition == null ? null : ForeignKeys.renamed(definition, to);
    }

    private void followRenamedColumns(TableId parent, List<SchemaAction> actions) {
        Map<String, String> names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (SchemaAction action : actions) {
            if (action instanceof SchemaAction.RenameColumn rename) {
                names.put(rename.from(), rename.to());
            } else if (action instanceof SchemaAction.ModifyColumn modify
                    && !modify.from().equals(modify.column().name())) {
                names.put(modify.from(), modify.column().name());
            }
        }
        if (!names.isEmpty()) {
            tracked.updateChildren(
                    parent,
                    key ->
                            ForeignKeys.withParent(
                                    key,
                                    parent,
                                    key.parentColumns().stream()
                                            .map(name -> names.getOrDefault(name, name))
                                            .toList()));
        }
    }

    private List<SchemaAction> withKnownParents(List<SchemaAction> actions) {
        List<SchemaAction> spelled = new ArrayList<>(actions);
        spelled.replaceAll(
                action -> {
                    if (action instanceof AddForeignKey add) {
                        TableDefinition parent = tracked.get(known(add.key().parent()));
                        return parent == null
                                ? action
                                : new AddForeignKey(ForeignKeys.spelledAs(parent, add.key()));
                    }
                    return action;
                });
        return spelled;
    }

    private static TableDefinition withOwnKeysSpelled(TableDefinition table) {
        List<ForeignKey> keys = new ArrayList<>(table.foreignKeys());
        keys.replaceAll(
                key -> key.parent().equals(table.id()) ? ForeignKeys.spelledAs(table, key) : key);
        return keys.equals(table.foreignKeys())
                ? table
                : table.toBuilder().foreignKeys(keys).build();
    }

    private void unparsed(TableId table, String reason) {
        TableDefinition before = tracked.get(table);
        TableDefinition after = lookUp(table);
        store(table, after);
        report(table, List.of(new SchemaAction.Unparsed(reason)), before, after);
    }

    @Nullable TableDefinition lookUp(TableId table) {
        return captured.test(table) ? lookup.apply(table) : null;
    }

    /** Notes that a table exists. An uncaptured one is worth keeping only with its definition. */
    void store(TableId table, @Nullable TableDefinition definition) {
        if (definition != null || captured.test(table)) {
            tracked.put(table, definition);
        } else {
            tracked.remove(table);
        }
    }

    /** Whether it is certain that no table has this name. */
    boolean isFree(TableId table) {
        return tracked.complete && !tracked.exists(table) && captured.test(table);
    }

    private @Nullable String collationOf(String database) {
        String collation = tracked.databases.get(database);
        return collation == null && database.equals(session.database())
                ? session.databaseCollation()
                : collation;
    }

    /** A name as the catalog spells it, on a server that matches names in any letter case. */
    TableId known(TableId table) {
        if (!session.matchesAnyCase() || tracked.exists(table)) {
            return table;
        }
        return tracked.tables.keySet().stream()
                .filter(
                        id ->
                                id.table().equalsIgnoreCase(table.table())
                                        && id.database().equalsIgnoreCase(table.database()))
                .findAny()
                .orElseGet(() -> inKnownDatabase(table));
    }

    TableId inKnownDatabase(TableId table) {
        return new TableId(knownDatabase(table.database()), table.table());
    }

    private String knownDatabase(String name) {
        return session.matchesAnyCase()
                ? tracked.databases.keySet().stream()
                        .filter(name::equalsIgnoreCase)
                        .findAny()
                        .orElse(name)
                : name;
    }

    private void report(
            TableId table,
            List<SchemaAction> actions,
            @Nullable TableDefinition before,
            @Nullable TableDefinition after) {
        if (captured.test(table)) {
            add(table, actions, before, after);
        }
    }

    void add(
            TableId table,
            List<SchemaAction> actions,
            @Nullable TableDefinition before,
            @Nullable TableDefinition after) {
        changes.add(
                new TableChange(
                        table,
                        new SchemaChange(
                                statement.text(), actions, before, after, session.timeZone())));
    }
}
