package io.cdckit.ddl;

import io.cdckit.ddl.Alteration.Slot;
import io.cdckit.model.ForeignKey;
import io.cdckit.model.Index;
import io.cdckit.model.Index.Part;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaAction.AddForeignKey;
import io.cdckit.model.SchemaAction.AddIndex;
import io.cdckit.model.SchemaAction.AddPrimaryKey;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.ValueKind;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a table that is being altered. Here the primary key is an index named {@code
 * PRIMARY}, as it is in MySQL. Dropping a key that the definition lacks is no error, because some
 * sources know a table's columns and not its indexes.
 */
final class Keys {
    static final String PRIMARY = "PRIMARY";

    /** An index of the new table, and the action that added it. */
    private static final class Entry {
        Index index;
        final @Nullable SchemaAction action;

        Entry(Index index, @Nullable SchemaAction action) {
            this.index = index;
            this.action = action;
        }
    }

    private final TableDefinition before;
    private final Map<String, Slot> byOldName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Slot> byNewName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Entry> entries = new ArrayList<>();
    private final List<ForeignKey> foreignKeys = new ArrayList<>();
    private final Map<SchemaAction, @Nullable SchemaAction> completed = new IdentityHashMap<>();

    /** Works out the keys, and makes the primary key's columns NOT NULL in their slots. */
    Keys(TableDefinition before, List<SchemaAction> actions, List<Slot> slots) {
        this.before = before;
        for (Slot slot : slots) {
            byNewName.put(slot.column.name(), slot);
            // A column that is dropped and added again in one statement stays in its keys.
            byOldName.putIfAbsent(slot.origin != null ? slot.origin : slot.column.name(), slot);
        }
        keepOld(actions);
        for (SchemaAction action : actions) {
            if (action instanceof AddPrimaryKey add) {
                add(primary(add.columns(), add.prefixes()), action);
            } else if (action instanceof AddIndex add) {
                add(add.index(), action);
            }
        }
        nameIndexes();
        addForeignKeys(actions);
        for (String name : columns(primaryParts())) {
            Slot slot = slot(name);
            slot.column = slot.column.withNullable(false);
        }
    }

    static List<String> columns(List<Part> parts) {
        return parts.stream().map(part -> Objects.requireNonNull(part.column())).toList();
    }

    static AddPrimaryKey addPrimaryKey(List<Part> parts) {
        boolean whole = parts.stream().allMatch(part -> part.prefix() == 0);
        return new AddPrimaryKey(
                columns(parts), whole ? List.of() : parts.stream().map(Part::prefix).toList());
    }

    static Index primary(List<String> columns, List<Integer> prefixes) {
        List<Part> parts = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            parts.add(
                    new Part(
                            columns.get(i),
                            prefixes.size() == columns.size() ? prefixes.get(i) : 0,
                            null));
        }
        return new Index(PRIMARY, Index.Kind.UNIQUE, parts);
    }

    TableDefinition.Builder addTo(TableDefinition.Builder builder) {
        AddPrimaryKey key = addPrimaryKey(primaryParts());
        return builder.primaryKey(key.columns())
                .keyPrefixes(key.prefixes())
                .indexes(
                        entries.stream()
                                .map(entry -> entry.index)
                                .filter(index -> !isPrimary(index))
                                .toList())
                .foreignKeys(foreignKeys);
    }

    /** An action with the names that MySQL chose; null if it came to nothing. */
    @Nullable SchemaAction completed(SchemaAction action) {
        return completed.getOrDefault(action, action);
    }

    private List<Part> primaryParts() {
        return entries.stream()
                .map(entry -> entry.index)
                .filter(Keys::isPrimary)
                .flatMap(index -> index.parts().stream())
                .toList();
    }

    private static boolean isPrimary(Index index) {
        return PRIMARY.equals(index.name());
    }

    private void keepOld(List<SchemaAction> actions) {
        Set<String> droppedIndexes = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Map<String, String> renames = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        foreignKeys.addAll(before.foreignKeys());
        for (SchemaAction written : actions) {
            SchemaAction action = written;
            if (written instanceof SchemaAction.DropConstraint drop) {
                action = dropOf(drop);
                completed.put(written, action);
            }
            if (action instanceof SchemaAction.DropPrimaryKey) {
                droppedIndexes.add(PRIMARY);
            } else if (action instanceof SchemaAction.DropIndex drop) {
                droppedIndexes.add(drop.name());
            } else if (action instanceof SchemaAction.RenameIndex rename) {
                renames.put(rename.from(), rename.to());
            } else if (action instanceof SchemaAction.DropForeignKey drop) {
                foreignKeys.removeIf(key -> drop.name().equalsIgnoreCase(key.name()));
            }
        }
        List<Index> indexes = new ArrayList<>(before.indexes());
        indexes.add(0, primary(before.primaryKey(), before.keyPrefixes()));
        for (Index index : indexes) {
            String name = Objects.requireNonNullElse(index.name(), "");
            List<Part> parts =
                    index.parts().stream()
                            .filter(
                                    part ->
                                            part.column() == null
                                                    || byOldName.containsKey(part.column()))
                            .map(
                                    part ->
                                            part.column() == null
                                                    ? part
                                                    : fitted(
                                                            part,
                                                            Objects.requireNonNull(
                                                                    byOldName.get(part.column())),
                                                            index))
                            .toList();
            if (!parts.isEmpty() && !droppedIndexes.contains(name)) {
                // An index that has been renamed counts as asked for.
                Index kept =
                        renames.containsKey(name)
                                ? new Index(renames.get(name), index.kind(), parts)
                                : index.withParts(parts);
                addUnlessServed(new Entry(kept, null));
            }
        }
        foreignKeys.replaceAll(
                key ->
                        ForeignKeys.withColumns(
                                key,
                                key.name(),
                                key.columns().stream().map(this::newName).toList()));
    }

    private String newName(String oldName) {
        Slot slot = byOldName.get(oldName);
        return slot == null ? oldName : slot.column.name();
    }

    private SchemaAction dropOf(SchemaAction.DropConstraint drop) {
        String name = drop.name();
        if (before.foreignKeys().stream().anyMatch(key -> name.equalsIgnoreCase(key.name()))) {
            return new SchemaAction.DropForeignKey(name);
        }
        boolean unique =
                name.equalsIgnoreCase(PRIMARY)
                        || before.indexes().stream()
                                .anyMatch(
                                        index ->
                                                index.kind() == Index.Kind.UNIQUE
                                                        && name.equalsIgnoreCase(index.name()));
        return unique ? AlterReader.dropIndex(name) : drop;
    }

    private Slot slot(String name) {
        Slot slot = byNewName.get(name);
        if (slot == null) {
            throw new IllegalArgumentException(
                    "Table " + before.id() + " has no column '" + name + "' to make a key of.");
        }
        return slot;
    }

    private static Part fitted(Part part, Slot slot, Index index) {
        boolean prefix =
                index.kind() != Index.Kind.FULLTEXT
                        && Types.isPrefix(slot.column.type(), part.prefix());
        return new Part(slot.column.name(), prefix ? part.prefix() : 0, null, part.descending());
    }

    private void add(Index index, SchemaAction action) {
        List<Part> parts =
                index.parts().stream()
                        .map(
                                part ->
                                        part.column() == null
                                                ? part
                                                : fitted(part, slot(part.column()), index))
                        .toList();
        String first = parts.get(0).column();
        boolean spatial =
                index.kind() == Index.Kind.PLAIN
                        && first != null
                        && slot(first).column.type().kind() == ValueKind.GEOMETRY;
        completed.put(action, null);
        addUnlessServed(
                new Entry(
                        new Index(
                                index.name(),
                                spatial ? Index.Kind.SPATIAL : index.kind(),
                                parts,
                                index.implicit()),
                        action));
    }

    /**
     * Of two indexes, one that exists only for a foreign key goes if the other can serve that key.
     */
    private void addUnlessServed(Entry entry) {
        for (Entry earlier : entries) {
            if (serves(entry.index, earlier.index)) {
                entries.remove(earlier);
                break;
            }
            if (serves(earlier.index, entry.index)) {
                return;
            }
        }
        entries.add(entry);
    }

    private static boolean serves(Index index, Index implicit) {
        int size = implicit.parts().size();
        return implicit.implicit()
                && (index.kind() == Index.Kind.PLAIN || index.kind() == Index.Kind.UNIQUE)
                && index.parts().size() >= size
                && index.parts().subList(0, size).equals(implicit.parts());
    }

    private void nameIndexes() {
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        taken.add(PRIMARY);
        for (Entry entry : List.copyOf(entries)) {
            String name = entry.index.name();
            if (name == null) {
                boolean functional =
                        entry.index.parts().stream().anyMatch(part -> part.column() == null);
                String stem =
                        functional
                                ? "functional_index"
                                : Objects.requireNonNull(entry.index.parts().get(0).column());
                name = stem;
                for (int n = 2; taken.contains(name) || (functional && isNamed(name)); n++) {
                    name =
                            stem.substring(
                                            0,
                                            Math.min(
                                                    stem.length(), functional ? stem.length() : 60))
                                    + "_"
                                    + n;
                }
                entry.index = entry.index.withName(name);
            }
            if (!taken.add(name)) {
                // MySQL accepted the name, so it had dropped an index that was not known to be
                // implicit.
                String reused = name;
                entries.removeIf(
                        other ->
                                other.action == null
                                        && other != entry
                                        && reused.equalsIgnoreCase(other.index.name()));
            }
            if (entry.action != null) {
                completed.put(
                        entry.action,
                        isPrimary(entry.index)
                                ? addPrimaryKey(entry.index.parts())
                                : new AddIndex(entry.index));
            }
        }
    }

    private boolean isNamed(String name) {
        return entries.stream().anyMatch(entry -> name.equalsIgnoreCase(entry.index.name()));
    }

    private void addForeignKeys(List<SchemaAction> actions) {
        long number = ForeignKeys.lastNumber(before);
        for (SchemaAction action : actions) {
            if (action instanceof AddForeignKey add) {
                ForeignKey key = add.key();
                String name =
                        key.name() != null
                                ? key.name()
                                : ForeignKeys.prefix(before.id()) + ++number;
                key =
                        ForeignKeys.withColumns(
                                key,
                                name,
                                key.columns().stream()
                                        .map(column -> slot(column).column.name())
                                        .toList());
                foreignKeys.add(key);
                completed.put(action, new AddForeignKey(key));
            }
        }
        // A key of the table on itself names old columns if it is old, and new ones if it is new.
        int added = (int) actions.stream().filter(AddForeignKey.class::isInstance).count();
        for (int i = 0; i < foreignKeys.size() - added; i++) {
            ForeignKey key = foreignKeys.get(i);
            if (key.parent().equals(before.id())) {
                foreignKeys.set(
                        i,
                        ForeignKeys.withParent(
                                key,
                                key.parent(),
                                key.parentColumns().stream().map(this::newName).toList()));
            }
        }
    }
}
