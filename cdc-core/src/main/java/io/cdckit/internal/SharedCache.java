package io.cdckit.internal;

import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A bounded cache whose keys or values are table definitions, read by any thread for every record.
 * It keeps no order of use, so that a hit writes nothing; when full it starts again.
 */
public final class SharedCache<K, V> {
    private static final int MOST_ENTRIES = 20_000;

    /**
     * Bounds what DDL leaves behind: the columns of all definitions but each table's first. Merged
     * shards also share a name, so an older definition may well be in use.
     */
    private static final int MOST_SPARE_COLUMNS = 50_000;

    private final Map<K, V> entries = new ConcurrentHashMap<>();
    private final Set<TableId> tables = new HashSet<>();
    private int spareColumns;

    /** The value for a key, if it is here. */
    public @Nullable V find(K key) {
        return entries.get(key);
    }

    /** The value for a key, built if it is not here. Two threads may both build it. */
    public V get(K key, Function<K, V> builder) {
        V value = entries.get(key);
        return value != null ? value : put(key, builder.apply(key));
    }

    /** Keeps a value, and returns it. */
    public synchronized V put(K key, V value) {
        if (entries.size() >= MOST_ENTRIES || spareColumns >= MOST_SPARE_COLUMNS) {
            entries.clear();
            tables.clear();
            spareColumns = 0;
        }
        Object subject = key instanceof TableDefinition ? key : value;
        if (subject instanceof TableDefinition table && !tables.add(table.id())) {
            spareColumns += table.columns().size();
        }
        entries.put(key, value);
        return value;
    }
}
