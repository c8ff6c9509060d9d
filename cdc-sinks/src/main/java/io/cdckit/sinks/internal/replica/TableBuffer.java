package io.cdckit.sinks.internal.replica;

import io.cdckit.model.RowImage;
import io.cdckit.model.RowKey;
import io.cdckit.model.TableDefinition;
import io.cdckit.sinks.internal.replica.RowWrite.Kind;
import io.cdckit.sinks.internal.table.Binding;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The net effect of many writes on a table that has no other constraint than its key.
 *
 * <p>Keys are compared exactly, while the target may take 'a' and 'A' for one. That does no harm as
 * long as the rows that are gone are written first: those that remain are all in the source at
 * once, so they differ there, and in the target.
 */
final class TableBuffer {
    final TableState table;
    final TableDefinition definition;
    final Binding binding;

    private final Map<RowKey, RowWrite> gone = new LinkedHashMap<>();
    private final Map<RowKey, RowWrite> kept = new LinkedHashMap<>();

    /** For a keyless table: the removals or the additions of each row, never both. */
    private final Map<RowImage, Deque<RowWrite>> surplus = new LinkedHashMap<>();

    TableBuffer(TableState table, TableDefinition definition, Binding binding) {
        this.table = table;
        this.definition = definition;
        this.binding = binding;
    }

    /** Takes a write, which either ends its row's life in the source or does not. */
    void add(RowWrite write, boolean ends) {
        if (binding.key().isEmpty()) {
            Deque<RowWrite> same = surplus.computeIfAbsent(write.row, row -> new ArrayDeque<>(1));
            if (same.isEmpty()
                    || (same.getLast().kind == Kind.REMOVE) == (write.kind == Kind.REMOVE)) {
                same.addLast(write);
            } else {
                same.removeLast();
            }
            return;
        }
        RowKey key = write.row.key();
        if (ends) {
            kept.remove(key);
            gone.put(key, write);
            return;
        }
        boolean wasThere = !gone.isEmpty() && gone.remove(key) != null;
        RowWrite earlier = kept.put(key, write);
        Kind kind = wasThere ? Kind.PUT : earlier != null ? earlier.kind : write.kind;
        if (kind != write.kind) {
            kept.put(key, new RowWrite(kind, table, write.change, write.row));
        }
    }

    /** The writes to make first. */
    List<RowWrite> first() {
        List<RowWrite> writes = new ArrayList<>(gone.values());
        return withSurplus(writes, Kind.REMOVE);
    }

    /** The writes of one kind to make afterwards. */
    List<RowWrite> then(Kind kind) {
        List<RowWrite> writes = new ArrayList<>();
        for (RowWrite write : kept.values()) {
            if (write.kind == kind) {
                writes.add(write);
            }
        }
        return withSurplus(writes, kind);
    }

    private List<RowWrite> withSurplus(List<RowWrite> writes, Kind kind) {
        surplus.values().stream()
                .flatMap(Deque::stream)
                .filter(write -> write.kind == kind)
                .forEach(writes::add);
        return writes;
    }
}
