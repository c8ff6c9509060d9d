package io.cdckit.relay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.cdckit.format.ChangeFormat;
import io.cdckit.format.Formats;
import io.cdckit.format.KeyedMessage;
import io.cdckit.format.internal.TextBuffer;
import io.cdckit.internal.PerDefinition;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Mark;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableId;
import io.cdckit.model.internal.ModelBytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.Collector;

/**
 * Adds the member {@code cdckit} to Debezium's messages. It holds a version, and one of:
 *
 * <ul>
 *   <li>{@code table}, {@code micros}, {@code flags} and perhaps {@code shard}: what the envelope
 *       lacks for a row;
 *   <li>{@code change}: the whole change, where an envelope cannot express it;
 *   <li>nothing: the delete that opens a key change, whose insert has the {@code change}.
 * </ul>
 */
final class MessageWriter implements ChangeFormat<KeyedMessage> {
    static final int VERSION = 1;

    private static final long serialVersionUID = 1L;
    private static final String OPENING = "\"cdckit\":{\"version\":" + VERSION;

    private final ChangeFormat<KeyedMessage> debezium =
            Formats.debezium().schemaChanges(true).keyedWithTombstones();
    private final transient List<KeyedMessage> plain = new ArrayList<>();
    private final transient Map<List<TableId>, Mark> copies = new HashMap<>();
    private final transient TextBuffer text = new TextBuffer(128);
    private final transient PerDefinition<byte[]> tables =
            new PerDefinition<>(
                    table -> utf8("," + OPENING + ",\"table\":\"" + base64(table) + "\""));

    private Object readResolve() {
        return new MessageWriter();
    }

    @Override
    public void format(DataChangeInfo change, Collector<KeyedMessage> out) {
        if (!change.operation().isRow() && !isNews(change)) {
            return;
        }
        plain.clear();
        debezium.format(change, new ListCollector<>(plain));
        if (plain.isEmpty()) {
            out.collect(new KeyedMessage(change.table(), null, utf8("{" + whole(change))));
        }
        boolean moves = change.changesKey();
        for (int i = 0; i < plain.size(); i++) {
            KeyedMessage message = plain.get(i);
            byte[] value = message.value();
            if (value != null) {
                if (moves && i == 0) {
                    value = extend(value, utf8("," + OPENING), utf8("}}"));
                } else if (!moves && fitsEnvelope(change)) {
                    value = extend(value, tables.get(change.row().definition()), origin(change));
                } else {
                    value = extend(value, utf8(","), utf8(whole(change)));
                }
            }
            out.collect(new KeyedMessage(message.table(), message.key(), value));
        }
    }

    /**
     * A source repeats the start of a copy before each chunk. Of its other marks, a stale row is
     * one that a failed attempt sent, and the broker's transaction hides those.
     */
    private boolean isNews(DataChangeInfo change) {
        List<TableId> source =
                List.of(change.table(), requireNonNullElse(change.shard(), change.table()));
        if (change.mark() instanceof Mark.CopyTable copy) {
            return !copy.equals(copies.put(source, copy));
        } else if (change.mark() == null) {
            copies.remove(source);
        }
        return change.mark() == null;
    }

    private static boolean fitsEnvelope(DataChangeInfo change) {
        RowImage before = change.before();
        return change.operation().isRow()
                && (before == null || before.definition() == change.row().definition());
    }

    private byte[] origin(DataChangeInfo change) {
        text.clear().raw(",\"flags\":").number(change.flags());
        if (change.changeTimeMicros() != DataChangeInfo.NO_TIME) {
            text.raw(",\"micros\":").number(change.changeTimeMicros());
        }
        TableId shard = change.shard();
        if (shard != null) {
            text.raw(",\"shard\":[")
                    .quoted(shard.database())
                    .raw(',')
                    .quoted(shard.table())
                    .raw(']');
        }
        return text.raw("}}").toBytes();
    }

    private static String whole(DataChangeInfo change) {
        return OPENING + ",\"change\":\"" + base64(change) + "\"}}";
    }

    /** The object without its closing brace, and then the two parts. */
    private static byte[] extend(byte[] object, byte[] first, byte[] second) {
        int kept = object.length - 1;
        byte[] all = Arrays.copyOf(object, kept + first.length + second.length);
        System.arraycopy(first, 0, all, kept, first.length);
        System.arraycopy(second, 0, all, kept + first.length, second.length);
        return all;
    }

    private static String base64(Object value) {
        return Base64.getEncoder().encodeToString(ModelBytes.toBytes(value));
    }

    private static byte[] utf8(String text) {
        return text.getBytes(UTF_8);
    }

    @Override
    public TypeInformation<KeyedMessage> producedType() {
        return debezium.producedType();
    }
}
