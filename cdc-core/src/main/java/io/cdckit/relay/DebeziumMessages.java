package io.cdckit.relay;

import io.cdckit.format.ChangeFormat;
import io.cdckit.format.Formats;
import io.cdckit.format.KeyedMessage;
import io.cdckit.model.TableId;
import java.util.HexFormat;
import java.util.regex.Pattern;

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
    private static final int LONGEST_TOPIC = 249;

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

    /**
     * The table's topic, {@code prefix.database.table}, under a name that Kafka accepts. In the
     * last two parts, a character other than an ASCII letter, a digit, {@code _} or {@code -}
     * becomes {@code _u} and four hex digits.
     */
    public static String topic(String prefix, TableId table) {
        String name = prefix + "." + escape(table.database()) + "." + escape(table.table());
        return name.substring(0, Math.min(name.length(), LONGEST_TOPIC));
    }

    /** Matches the {@link #topic} of each table of a database. */
    public static Pattern topics(String prefix, String database) {
        return Pattern.compile(Pattern.quote(topic(prefix, new TableId(database, ""))) + ".*");
    }

    private static String escape(String name) {
        StringBuilder escaped = new StringBuilder(name.length());
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (c < 128 && (Character.isLetterOrDigit(c) || c == '_' || c == '-')) {
                escaped.append(c);
            } else {
                escaped.append("_u").append(HexFormat.of().toHexDigits(c));
            }
        }
        return escaped.toString();
    }
}
