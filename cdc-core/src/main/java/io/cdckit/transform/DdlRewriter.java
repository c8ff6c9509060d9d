package io.cdckit.transform;

import io.cdckit.model.Column;
import io.cdckit.model.ColumnDefault;
import io.cdckit.model.ForeignKey;
import io.cdckit.model.Index;
import io.cdckit.model.MySqlType;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaAction.AddColumn;
import io.cdckit.model.SchemaAction.DropColumn;
import io.cdckit.model.SchemaAction.ModifyColumn;
import io.cdckit.model.SchemaAction.Placement;
import io.cdckit.model.SchemaAction.RenameColumn;
import io.cdckit.model.SchemaAction.RenameTable;
import io.cdckit.model.SchemaAction.SetDefault;
import io.cdckit.model.SchemaAction.Unparsed;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites one schema change so that it describes the table as it is downstream. Where rows that
 * were already sent cannot follow it, the result is {@link Unparsed}, so that a replica stops
 * instead of drifting.
 *
 * <p>It is made before the lineage follows the statement and run after, since the old names must be
 * read under the rules as they stood.
 */
final class DdlRewriter {
    /** What the rules did to a column before the statement. */
    private record Fate(String name, boolean shown, boolean rewritten) {}

    private final TableView old;
    private final TableView now;
    private final SchemaChange ddl;
    private final @Nullable TableDefinition before;
    private final Map<String, Fate> fates = new HashMap<>();
    private final List<SchemaAction> actions = new ArrayList<>();
    private @Nullable TableDefinition after;
    private @Nullable String obstacle;

    DdlRewriter(TableView old, SchemaChange ddl) {
        this.old = old;
        this.ddl = ddl;
        now = new TableView(old.rules(), old.lineage(), nameAfter(old.table(), ddl), true);
        TableDefinition source = ddl.before();
        before = source == null || !old.rules().keeps(old.table()) ? null : old.definition(source);
        for (SchemaAction action : ddl.actions()) {
            if (action instanceof RenameColumn rename) {
                fate(rename.from());
            } else if (action instanceof ModifyColumn modify) {
                fate(modify.from());
            } else if (action instanceof DropColumn drop) {
                fate(drop.name());
            }
        }
    }

    /** The source's name of the table after the statement, as far as the source reads it. */
    static TableId nameAfter(TableId table, SchemaChange ddl) {
        for (SchemaAction action : ddl.actions()) {
            if (action instanceof RenameTable rename && rename.captured()) {
                return rename.to();
            }
        }
        return table;
    }

    private Fate fate(String column) {
        return fates.computeIfAbsent(
                column, c -> new Fate(old.name(c), old.shows(c), old.rewrites(c)));
    }

    SchemaChange rewrite() {
        TableDefinition source = ddl.after();
        if (source != null) {
            // A table that leaves the stream still takes its masks along.
            TableView view = old.rules().keeps(now.table()) ? now : old;
            after =
                    view.definition(withImplicitDefaults(source)).toBuilder()
                            .id(old.rules().target(source.id()))
                            .build();
        }
        ddl.actions().forEach(this::rewrite);
        if (obstacle != null && !actions.contains(new SchemaAction.CopyAgain())) {
            actions.add(new Unparsed("After the transforms, " + obstacle + "."));
        }
        TableId target = old.rules().target(old.table());
        boolean same =
                target.equals(old.table())
                        && !old.touchesColumns()
                        && !now.touchesColumns()
                        && actions.equals(ddl.actions());
        return new SchemaChange(
                same ? ddl.statement() : DdlText.of(target, actions),
                actions,
                before,
                after,
                ddl.timeZone());
    }

    /** Spells out what existing rows get in a new {@code NOT NULL} column that is rewritten. */
    private TableDefinition withImplicitDefaults(TableDefinition source) {
        List<Column> columns = new ArrayList<>(source.columns());
        for (SchemaAction action : ddl.actions()) {
            int index = action instanceof AddColumn add ? source.indexOf(add.column().name()) : -1;
            if (index >= 0) {
                columns.set(index, withImplicitDefault(columns.get(index)));
            }
        }
        return source.toBuilder().columns(columns).build();
    }

    private Column withImplicitDefault(Column column) {
        if (column.nullable() || column.defaultValue() != null || now.converter(column) == null) {
            return column;
        }
        String zero =
                switch (column.type().kind()) {
                    case TEXT, BYTES ->
                            column.type().name() == MySqlType.ENUM
                                    ? column.type().labels().get(0)
                                    : "";
                    case DATE, DATETIME, TIMESTAMP -> "0000-00-00";
                    case TIME -> "00:00:00";
                    case JSON -> "null";
                    default -> "0";
                };
        return column.withDefault(new ColumnDefault(ColumnDefault.Kind.TEXT, zero));
    }

    private void rewrite(SchemaAction action) {
        if (action instanceof SchemaAction.CreateTable create) {
            actions.add(new SchemaAction.CreateTable(now.definition(create.definition())));
        } else if (action instanceof SchemaAction.ReplaceTable replace) {
            actions.add(new SchemaAction.ReplaceTable(now.definition(replace.definition())));
        } else if (action instanceof RenameTable rename) {
            renameTable(rename);
        } else if (action instanceof AddColumn add) {
            addColumn(add);
        } else if (action instanceof DropColumn drop) {
            if (fate(drop.name()).shown) {
                actions.add(new DropColumn(fate(drop.name()).name));
            }
        } else if (action instanceof RenameColumn rename) {
            Fate from = fate(rename.from());
            if (stays(from, rename.to()) && !from.name.equals(now.name(rename.to()))) {
                actions.add(new RenameColumn(from.name, now.name(rename.to())));
            }
        } else if (action instanceof ModifyColumn modify) {
            modifyColumn(modify);
        } else if (action instanceof SetDefault set) {
            setDefault(set);
        } else if (action instanceof SchemaAction.SetInvisible set) {
            if (old.shows(set.column())) {
                actions.add(new SchemaAction.SetInvisible(old.name(set.column()), set.invisible()));
            }
        } else if (action instanceof SchemaAction.ChangeStorage storage && old.touchesColumns()) {
            if (storage.changesRows()) {
                obstacle = "the table has no partitions, so the rows that came or went are unknown";
            }
        } else if (action instanceof Unparsed && old.touchesColumns()) {
            actions.add(new Unparsed("Its text is withheld, because it may hold hidden values."));
        } else {
            rewriteKey(action);
        }
    }

    private void rewriteKey(SchemaAction action) {
        if (action instanceof SchemaAction.AddPrimaryKey key) {
            actions.add(
                    new SchemaAction.AddPrimaryKey(
                            now.key(key.columns()),
                            now.keyPrefixes(key.columns(), key.prefixes(), ddl.after())));
        } else if (action instanceof SchemaAction.AddIndex add) {
            Index index = now.index(add.index(), ddl.after());
            if (index != null) {
                actions.add(new SchemaAction.AddIndex(index));
            }
        } else if (action instanceof SchemaAction.AddForeignKey add) {
            ForeignKey key = now.foreignKey(add.key());
            if (key != null) {
                actions.add(new SchemaAction.AddForeignKey(key));
            }
        } else if (!namesLostKey(action)) {
            actions.add(action);
        }
    }

    /** Whether the action is on an index or foreign key that does not exist downstream. */
    private boolean namesLostKey(SchemaAction action) {
        if (action instanceof SchemaAction.DropIndex drop) {
            return count(before, drop.name(), true) < count(ddl.before(), drop.name(), true);
        } else if (action instanceof SchemaAction.RenameIndex rename) {
            return count(before, rename.from(), true) < count(ddl.before(), rename.from(), true);
        } else if (action instanceof SchemaAction.DropForeignKey drop) {
            return count(before, drop.name(), false) < count(ddl.before(), drop.name(), false);
        }
        return false;
    }

    private static long count(@Nullable TableDefinition table, String name, boolean index) {
        if (table == null) {
            return 0;
        }
        Stream<@Nullable String> names =
                index
                        ? table.indexes().stream().map(Index::name)
                        : table.foreignKeys().stream().map(ForeignKey::name);
        return names.filter(name::equalsIgnoreCase).count();
    }

    private void renameTable(RenameTable rename) {
        Rules rules = old.rules();
        TableId to = rules.target(rename.to());
        boolean captured = rename.captured() && rules.keeps(rename.to());
        if (!to.equals(rules.target(old.table())) || rules.merges(old.table()) || !captured) {
            actions.add(new RenameTable(to, captured));
        }
    }

    private void addColumn(AddColumn add) {
        Column source = withImplicitDefault(add.column());
        now.checkGenerated(source);
        if (!now.shows(source.name())) {
            return;
        }
        Column column = column(source);
        if ((source.defaultValue() != null && column.defaultValue() == null)
                || !Objects.equals(source.generatedAs(), column.generatedAs())
                || source.autoIncrement() != column.autoIncrement()) {
            obstacle =
                    "what existing rows hold in the new column '" + column.name() + "' is unknown";
        }
        boolean appended =
                old.rules().changedColumns() != null || old.rules().sourceTable() != null;
        actions.add(new AddColumn(column, place(column, add.placement(), appended)));
    }

    private void modifyColumn(ModifyColumn modify) {
        Fate from = fate(modify.from());
        now.checkGenerated(modify.column());
        if (stays(from, modify.column().name())) {
            Column column = column(modify.column());
            if (!Objects.equals(modify.column().generatedAs(), column.generatedAs())) {
                obstacle = "the new values of generated column '" + column.name() + "' are unknown";
            }
            actions.add(
                    new ModifyColumn(from.name, column, place(column, modify.placement(), false)));
        }
    }

    private Column column(Column source) {
        TableDefinition table = ddl.after();
        return now.column(source, table != null && table.primaryKey().contains(source.name()));
    }

    /** Whether a column shows both before and after it took a name. */
    private boolean stays(Fate from, String name) {
        if (from.shown && !now.shows(name)) {
            actions.add(new DropColumn(from.name));
            return false;
        }
        if (now.shows(name) && (!from.shown || from.rewritten != now.rewrites(name))) {
            obstacle = "column '" + name + "' falls under other rules than its earlier rows did";
        }
        return from.shown;
    }

    private @Nullable Placement place(Column column, @Nullable Placement asked, boolean always) {
        String anchor = asked == null ? null : asked.after();
        if (anchor != null && now.shows(anchor)) {
            return new Placement(now.name(anchor));
        } else if (anchor == null && (asked != null || !always)) {
            return asked;
        } else if (after == null) {
            return null;
        }
        int index = after.indexOf(column.name());
        return new Placement(index <= 0 ? null : after.columns().get(index - 1).name());
    }

    private void setDefault(SetDefault set) {
        if (!old.shows(set.column())) {
            return;
        }
        String name = old.name(set.column());
        ColumnDefault value = set.value();
        if (after != null && after.indexOf(name) >= 0) {
            value = after.columns().get(after.indexOf(name)).defaultValue();
        } else if (old.touchesColumns()) {
            value = old.rewrites(set.column()) ? null : TableView.withoutExpression(value);
        }
        actions.add(new SetDefault(name, value));
    }
}
