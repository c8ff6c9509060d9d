package io.cdckit.ddl;

import static com.google.common.base.Preconditions.checkArgument;

import io.cdckit.model.Column;
import io.cdckit.model.ColumnDefault;
import io.cdckit.model.ColumnType;
import io.cdckit.model.MySqlType;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaAction.AddColumn;
import io.cdckit.model.SchemaAction.ChangeCharset;
import io.cdckit.model.SchemaAction.ModifyColumn;
import io.cdckit.model.SchemaAction.Placement;
import io.cdckit.model.SchemaAction.SetDefault;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.model.ValueKind;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One statement's actions applied to one definition.
 *
 * <p>MySQL does not take the clauses one after another. It first drops, renames and redeclares the
 * old columns, all by their old names; then adds and moves columns in the order written, by their
 * new names; and then rebuilds the keys. This class does the same.
 */
final class Alteration {
    /** A column of the new table. */
    static final class Slot {
        Column column;
        final @Nullable String origin;
        boolean declared;
        boolean dropped;

        Slot(Column column, @Nullable String origin) {
            this.column = column;
            this.origin = origin;
        }
    }

    private final TableDefinition before;
    private final List<SchemaAction> actions;
    private final DdlSession session;
    private final List<Slot> old = new ArrayList<>();
    private final List<Slot> slots = new ArrayList<>();
    private final Map<SchemaAction, Slot> targets = new IdentityHashMap<>();
    private final Keys keys;
    private final TableDefinition after;
    private @Nullable String charset;
    private @Nullable String collation;
    private boolean convert;

    /**
     * Applies the actions, or throws {@link IllegalArgumentException} if they do not fit.
     *
     * @param databaseCollation what {@code CHARACTER SET DEFAULT} means
     */
    Alteration(
            TableDefinition before,
            List<SchemaAction> actions,
            DdlSession session,
            @Nullable String databaseCollation) {
        this.before = before;
        this.actions = actions;
        this.session = session;
        charset = before.charset();
        collation = before.collation();
        TableId id = before.id();
        String partitioning = before.partitioning();
        for (SchemaAction action : actions) {
            if (action instanceof ChangeCharset change) {
                String named = Charsets.collation(change.charset(), change.collation(), session);
                collation = named != null ? named : databaseCollation;
                charset = Charsets.of(collation);
                convert |= change.convert();
            } else if (action instanceof SchemaAction.ChangeStorage change) {
                partitioning = Partitions.after(partitioning, change.clause());
            } else if (action instanceof SchemaAction.RenameTable rename) {
                id = rename.to();
            }
        }
        changeOldColumns();
        addAndMoveColumns();
        slots.forEach(this::settle);
        keys = new Keys(before, actions, slots);
        if (!session.explicitDefaultsForTimestamp()) {
            addTimestampDefaults();
        }
        TableDefinition.Builder builder =
                before.toBuilder()
                        .columns(slots.stream().map(slot -> slot.column).toList())
                        .charset(charset, collation)
                        .partitioning(partitioning);
        after = ForeignKeys.renamed(keys.addTo(builder).build(), id);
    }

    TableDefinition after() {
        return after;
    }

    /** For each new column, its old name, or null if it was added. */
    List<@Nullable String> origins() {
        List<@Nullable String> origins = new ArrayList<>();
        slots.forEach(slot -> origins.add(slot.origin));
        return origins;
    }

    /** The actions with all that the statement left to MySQL filled in. */
    List<SchemaAction> completedActions() {
        List<SchemaAction> completed = new ArrayList<>();
        for (SchemaAction action : actions) {
            Slot slot = targets.get(action);
            SchemaAction full;
            if (slot != null) {
                full = completed(action, slot);
            } else if (action instanceof ChangeCharset) {
                full = new ChangeCharset(charset, collation, convert);
            } else {
                full = keys.completed(action);
            }
            if (full != null) {
                completed.add(full);
            }
        }
        return completed;
    }

    private static SchemaAction completed(SchemaAction action, Slot slot) {
        String name = slot.origin != null ? slot.origin : slot.column.name();
        if (action instanceof AddColumn add) {
            return new AddColumn(slot.column, add.placement());
        } else if (action instanceof ModifyColumn modify) {
            return new ModifyColumn(name, slot.column, modify.placement());
        } else if (action instanceof SchemaAction.RenameColumn rename) {
            return new SchemaAction.RenameColumn(name, rename.to());
        } else if (action instanceof SchemaAction.SetInvisible) {
            return new SchemaAction.SetInvisible(name, slot.column.invisible());
        } else if (action instanceof SetDefault) {
            return new SetDefault(name, slot.column.defaultValue());
        }
        return new SchemaAction.DropColumn(name);
    }

    private void changeOldColumns() {
        before.columns().forEach(column -> old.add(new Slot(column, column.name())));
        for (SchemaAction action : actions) {
            if (action instanceof SchemaAction.DropColumn drop) {
                target(action, drop.name()).dropped = true;
            } else if (action instanceof SchemaAction.RenameColumn rename) {
                Slot slot = target(action, rename.from());
                slot.column = slot.column.withName(rename.to());
            } else if (action instanceof ModifyColumn modify) {
                Slot slot = target(action, modify.from());
                slot.column = modify.column();
                if (convert && charset != null) {
                    ColumnType was = before.columns().get(before.require(modify.from())).type();
                    slot.column =
                            slot.column.withType(
                                    Types.redeclared(was, slot.column.type(), charset));
                }
                slot.declared = true;
            }
        }
        old.stream().filter(slot -> !slot.dropped).forEach(slots::add);
    }

    private Slot target(SchemaAction action, String oldName) {
        Slot slot = old.get(before.require(oldName));
        targets.put(action, slot);
        return slot;
    }

    private void addAndMoveColumns() {
        for (SchemaAction action : actions) {
            if (action instanceof AddColumn add) {
                Slot slot = new Slot(add.column(), null);
                slot.declared = true;
                targets.put(action, slot);
                place(slot, add.placement());
            } else if (action instanceof ModifyColumn modify && modify.placement() != null) {
                Slot slot = target(action, modify.from());
                slots.remove(slot);
                place(slot, modify.placement());
            }
        }
        for (SchemaAction action : actions) {
            if (action instanceof SetDefault set) {
                Slot slot = altered(action, set.column());
                slot.column = Defaults.stored(slot.column.withDefault(set.value()), session);
            } else if (action instanceof SchemaAction.SetInvisible set) {
                Slot slot = altered(action, set.column());
                slot.column = slot.column.withInvisible(set.invisible());
            }
        }
    }

    /** The column of an {@code ALTER COLUMN}, which may be one that the statement adds. */
    private Slot altered(SchemaAction action, String name) {
        int index = before.indexOf(name);
        Slot slot =
                index >= 0 && !old.get(index).dropped ? old.get(index) : slots.get(indexOf(name));
        targets.put(action, slot);
        return slot;
    }

    private void place(Slot slot, @Nullable Placement placement) {
        String previous = placement == null ? null : placement.after();
        slots.add(
                placement == null ? slots.size() : previous == null ? 0 : indexOf(previous) + 1,
                slot);
    }

    private int indexOf(String newName) {
        int index = 0;
        while (index < slots.size() && !slots.get(index).column.name().equalsIgnoreCase(newName)) {
            index++;
        }
        checkArgument(index < slots.size(), "Table %s has no column '%s'.", before.id(), newName);
        return index;
    }

    /** Gives a text column its character set, and with it its final type and default. */
    private void settle(Slot slot) {
        ColumnType type = slot.column.type();
        if (type.kind() != ValueKind.TEXT || !(slot.declared || convert)) {
            return;
        }
        if (!slot.declared) {
            type = Charsets.BINARY.equals(type.charset()) ? type : Types.converted(type, collation);
        } else if (type.charset() == null && charset != null) {
            String inherited = type.collation() != null ? type.collation() : collation;
            type = Types.inCharset(type, Charsets.collation(charset, inherited, session));
        }
        slot.column = Defaults.stored(slot.column.withType(type), session);
    }

    /**
     * Without {@code explicit_defaults_for_timestamp}, a NOT NULL timestamp always has a default.
     */
    private void addTimestampDefaults() {
        boolean first = true;
        for (Slot slot : slots) {
            Column column = slot.column;
            boolean timestamp = column.type().name() == MySqlType.TIMESTAMP;
            if (timestamp
                    && !column.nullable()
                    && column.defaultValue() == null
                    && column.generatedAs() == null) {
                if (first && !column.onUpdateNow()) {
                    // An old column that was declared without a default gains only the ON UPDATE.
                    ColumnDefault now =
                            slot.declared ? new ColumnDefault(ColumnDefault.Kind.NOW, "") : null;
                    slot.column =
                            new Column(
                                    column.name(),
                                    column.type(),
                                    false,
                                    now,
                                    false,
                                    null,
                                    column.invisible(),
                                    column.comment(),
                                    false,
                                    true);
                } else if (slot.declared) {
                    slot.column =
                            Defaults.stored(
                                    column.withDefault(
                                            new ColumnDefault(ColumnDefault.Kind.NUMBER, "0")),
                                    session);
                }
            }
            first &= !timestamp;
        }
    }
}
