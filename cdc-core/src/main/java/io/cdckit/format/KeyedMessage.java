package io.cdckit.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cdckit.model.TableId;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A message in UTF-8, with what a broker needs to place it.
 *
 * @param key the primary key as a JSON object; absent for a keyless table and a schema change
 * @param value absent for a tombstone
 */
public record KeyedMessage(TableId table, byte @Nullable [] key, byte @Nullable [] value) {

    /** The key as text. */
    public @Nullable String keyText() {
        return key == null ? null : new String(key, UTF_8);
    }

    /** The value as text. */
    public @Nullable String valueText() {
        return value == null ? null : new String(value, UTF_8);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof KeyedMessage message
                && table.equals(message.table)
                && Arrays.equals(key, message.key)
                && Arrays.equals(value, message.value);
    }

    @Override
    public int hashCode() {
        return 31 * table.hashCode() + Arrays.hashCode(key);
    }

    /** The table alone, so that it is safe to log. */
    @Override
    public String toString() {
        return (value == null ? "Tombstone of " : "Message of ") + table;
    }
}
