package io.cdckit.ddl;

import io.cdckit.model.ForeignKey;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The state of a {@link Catalog}. */
final class Tracked {
    /** A table that exists, with its definition if that is known, and that definition's bytes. */
    static final class Entry {
        final @Nullable TableDefinition definition;
        volatile byte @Nullable [] encoded;

        Entry(@Nullable TableDefinition definition) {
            this.definition = definition;
        }
    }

    final boolean complete;
    final Map<TableId, Entry> tables = new LinkedHashMap<>();
    final Map<String, @Nullable String> databases = new LinkedHashMap<>();
    private final Set<TableId> children = new LinkedHashSet<>();
    private byte @Nullable [] bytes;

    Tracked(boolean complete) {
        this.complete = complete;
    }

    Tracked copy() {
        Tracked copy = new Tracked(complete);
        copy.tables.putAll(tables);
        copy.databases.putAll(databases);
        copy.children.addAll(children);
        copy.bytes = bytes;
        return copy;
    }

    byte[] toBytes() {
        if (bytes == null) {
            bytes = CatalogBytes.write(this);
        }
        return bytes;
    }

    boolean exists(TableId table) {
        return tables.containsKey(table);
    }

    @Nullable TableDefinition get(TableId table) {
        Entry entry = tables.get(table);
        return entry == null ? null : entry.definition;
    }

    List<TableDefinition> definitions() {
        return tables.values().stream()
                .map(entry -> entry.definition)
                .filter(Objects::nonNull)
                .toList();
    }

    void put(TableDefinition definition) {
        put(definition.id(), definition);
    }

    /** Notes that a table exists, with its definition if known. */
    Entry put(TableId table, @Nullable TableDefinition definition) {
        Entry entry = tables.get(table);
        if (entry == null || entry.definition != definition) {
            entry = new Entry(definition);
            tables.put(table, entry);
            if (definition != null && !definition.foreignKeys().isEmpty()) {
                children.add(table);
            } else {
                children.remove(table);
            }
            bytes = null;
        }
        return entry;
    }

    void remove(TableId table) {
        if (tables.remove(table) != null) {
            children.remove(table);
            bytes = null;
        }
    }

    void putDatabase(String name, @Nullable String collation) {
        databases.put(name, collation);
        bytes = null;
    }

    void removeDatabase(String name) {
        databases.remove(name);
        bytes = null;
    }

    /** Rewrites the foreign keys that other tables have on a parent. */
    void updateChildren(TableId parent, UnaryOperator<ForeignKey> update) {
        for (TableId id : List.copyOf(children)) {
            TableDefinition child = Objects.requireNonNull(get(id));
            if (!id.equals(parent)
                    && child.foreignKeys().stream().anyMatch(key -> key.parent().equals(parent))) {
                List<ForeignKey> keys = new ArrayList<>(child.foreignKeys());
                keys.replaceAll(key -> key.parent().equals(parent) ? update.apply(key) : key);
                put(child.toBuilder().foreignKeys(keys).build());
            }
        }
    }
}
