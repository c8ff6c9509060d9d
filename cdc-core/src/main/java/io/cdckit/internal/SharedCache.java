package io.cdckit.internal;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A bounded cache for all threads, read once for every record. It keeps no order of use, so that a
 * hit writes nothing; when full it starts again.
 */
public final class SharedCache<K, V> {
    private static final int LIMIT = 10_000;

    private final Map<K, V> entries = new ConcurrentHashMap<>();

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
    public V put(K key, V value) {
        if (entries.size() >= LIMIT) {
            entries.clear();
        }
        entries.put(key, value);
        return value;
    }
}
