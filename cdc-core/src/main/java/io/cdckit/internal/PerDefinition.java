package io.cdckit.internal;

import io.cdckit.model.TableDefinition;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Builds something once for each table definition, and keeps a bounded number of them. An instance
 * belongs to one thread.
 */
public final class PerDefinition<V> {

    private final Function<TableDefinition, V> builder;
    private final SharedCache<TableDefinition, V> built = new SharedCache<>();
    private @Nullable TableDefinition lastDefinition;
    private @Nullable V last;

    public PerDefinition(Function<TableDefinition, V> builder) {
        this.builder = builder;
    }

    /** What was built for the definition. */
    public V get(TableDefinition definition) {
        V value = last;
        if (definition != lastDefinition || value == null) {
            value = built.get(definition, builder);
            lastDefinition = definition;
            last = value;
        }
        return value;
    }
}
