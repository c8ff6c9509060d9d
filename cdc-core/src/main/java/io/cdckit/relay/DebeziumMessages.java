package io.cdckit.relay;

import io.cdckit.format.ChangeFormat;
import io.cdckit.format.Formats;
import io.cdckit.format.KeyedMessage;

/**
 * Debezium JSON that can be read back into the model. A row's message is that of {@link
 * Formats#debezium()} with one more member, {@code cdckit}, which holds the table's definition. So
 * each message stands alone, and its reader needs neither MySQL nor a schema registry.
 *
 * <pre>{@code
 * DataStream<KeyedMessage> messages = source.read(env, DebeziumMessages.format());
 * DataChangeInfo change = DebeziumMessages.reader().read(value);
 * }</pre>
 */
public final class DebeziumMessages {
    private DebeziumMessages() {}

    /**
     * Messages keyed by primary key, with a tombstone after each delete. Schema changes and the
     * start of a table's copy are messages too, with no key.
     */
    public static ChangeFormat<KeyedMessage> format() {
        return new MessageWriter();
    }

    /** A reader of the messages of {@link #format()}. */
    public static MessageReader reader() {
        return new MessageReader();
    }
}
