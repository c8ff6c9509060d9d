package io.cdckit.internal;

import io.cdckit.model.TableDefinition;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Builds something once for each table definition, and keeps a bounded number of them. An instance
 * belongs to one thread.
 */
public final class PerDefinition<V> {
    private static final int LIMIT = 10_000;

    private final Function<TableDefinition, V> builder;
    private final Map<TableDefinition, V> built = new IdentityHashMap<>();
    private @Nullable TableDefinition lastDefinition;
    private @Nullable V last;

    public PerDefinition(Function<TableDefinition, V> builder) {
        this.builder = builder;
    }

    /** What was built for the definition. */
    public V get(TableDefinition definition) {
        V value = definition == lastDefinition ? last : built.get(definition);
        if (value == null) {
            if (built.size() >= LIMIT) {
                built.clear();
            }
            value = builder.apply(definition);
            built.put(definition, value);
        }
        lastDefinition = definition;
        last = value;
        return value;
    }
}
