package io.cdckit.model.internal;

import static io.cdckit.model.internal.ValueCodec.damaged;
import static io.cdckit.model.internal.ValueCodec.readBytes;
import static io.cdckit.model.internal.ValueCodec.readLength;
import static io.cdckit.model.internal.ValueCodec.readText;
import static io.cdckit.model.internal.ValueCodec.writeBytes;
import static io.cdckit.model.internal.ValueCodec.writeLength;
import static io.cdckit.model.internal.ValueCodec.writeText;

import com.google.common.hash.Hashing;
import io.cdckit.internal.SharedCache;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Mark;
import io.cdckit.model.Operation;
import io.cdckit.model.Position;
import io.cdckit.model.RowImage;
import io.cdckit.model.RowKey;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of changes, rows, keys and definitions.
 *
 * <p>Every record stands alone, because channels interleave and state is read in any order. So each
 * carries its table's definition: a fingerprint, then a blob that was encoded once and that a
 * reader who knows the fingerprint skips.
 */
final class ModelCodec {
    /** Rises with any change to the stored form, here or in {@link ValueCodec}. */
    static final int VERSION = 1;

    private static final int HAS_POSITION = 1;
    private static final int HAS_GTID = 2;
    private static final int HAS_SHARD = 4;
    private static final int TWO_DEFINITIONS = 8;

    private static final SharedCache<TableDefinition, byte[]> ENCODED = new SharedCache<>();
    private static final SharedCache<Fingerprint, TableDefinition> DECODED = new SharedCache<>();

    private record Fingerprint(long high, long low) {
        @Override
        public int hashCode() {
            return (int) low;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Fingerprint print && high == print.high && low == print.low;
        }
    }

    private ModelCodec() {}

    static void requireReadable(int version) throws IOException {
        if (version < 1 || version > VERSION) {
            throw new IOException(
                    "This data has format version %d, and this CDC Kit reads versions 1 to %d."
                                    .formatted(version, VERSION)
                            + " Use the release that wrote it, or a newer one.");
        }
    }

    static void writeChange(DataChangeInfo change, DataOutputView out) throws IOException {
        Position position = change.position();
        String gtid = position == null ? null : position.gtid();
        TableId shard = change.shard();
        RowImage before = change.before();
        RowImage after = change.after();
        boolean two = before != null && after != null && before.definition() != after.definition();
        out.writeByte(letter(change.operation()));
        out.writeByte(
                (position == null ? 0 : HAS_POSITION)
                        | (gtid == null ? 0 : HAS_GTID)
                        | (shard == null ? 0 : HAS_SHARD)
                        | (two ? TWO_DEFINITIONS : 0));
        if (before != null && after != null) {
            writeRow(before, out);
            if (two) {
                writeRow(after, out);
            } else {
                writeChangedValues(before, after, out);
            }
        } else if (change.operation().isRow()) {
            writeRow(change.row(), out);
        } else if (change.operation() == Operation.MARK) {
            writeJson(Objects.requireNonNull(change.mark()), out);
        } else {
            writeTable(change.table(), out);
            writeJson(Objects.requireNonNull(change.schemaChange()), out);
        }
        if (shard != null) {
            writeTable(shard, out);
        }
        if (position != null) {
            out.writeLong(position.serverId());
            writeText(position.file(), out);
            out.writeLong(position.offset());
            out.writeLong(position.ordinal());
        }
        if (gtid != null) {
            writeText(gtid, out);
        }
        out.writeLong(change.changeTimeMicros());
        out.writeLong(change.readTimeMillis());
        out.writeByte(change.flags());
    }

    private static char letter(Operation operation) {
        return switch (operation) {
            case SNAPSHOT -> 'r';
            case INSERT -> 'c';
            case UPDATE -> 'u';
            case DELETE -> 'd';
            case TRUNCATE, DDL -> 's';
            case MARK -> 'm';
        };
    }

    static DataChangeInfo readChange(DataInputView in) throws IOException {
        int letter = in.readUnsignedByte();
        int flags = in.readUnsignedByte();
        DataChangeInfo change =
                switch (letter) {
                    case 'r' -> DataChangeInfo.snapshot(readRow(in));
                    case 'c' -> DataChangeInfo.insert(readRow(in));
                    case 'u' -> readUpdate((flags & TWO_DEFINITIONS) != 0, in);
                    case 'd' -> DataChangeInfo.delete(readRow(in));
                    case 's' -> DataChangeInfo.ddl(readTable(in), readJson(SchemaChange.class, in));
                    case 'm' -> DataChangeInfo.mark(readJson(Mark.class, in));
                    default -> throw damaged("a change has the unknown operation " + letter);
                };
        TableId shard = (flags & HAS_SHARD) == 0 ? null : readTable(in);
        Position position =
                (flags & HAS_POSITION) == 0
                        ? null
                        : new Position(
                                in.readLong(),
                                readText(in),
                                in.readLong(),
                                in.readLong(),
                                (flags & HAS_GTID) == 0 ? null : readText(in));
        return change.with(shard, position, in.readLong(), in.readLong(), in.readUnsignedByte());
    }

    private static void writeChangedValues(RowImage before, RowImage after, DataOutputView out)
            throws IOException {
        for (int i = 0; i < after.size(); i++) {
            if (RowImage.same(before.get(i), after.get(i))) {
                out.writeByte(ValueCodec.UNCHANGED);
            } else {
                ValueCodec.write(after.get(i), out);
            }
        }
    }

    private static DataChangeInfo readUpdate(boolean twoDefinitions, DataInputView in)
            throws IOException {
        RowImage before = readRow(in);
        if (twoDefinitions) {
            return DataChangeInfo.update(before, readRow(in));
        }
        @Nullable Object[] values = new Object[before.size()];
        for (int i = 0; i < values.length; i++) {
            int tag = in.readUnsignedByte();
            values[i] = tag == ValueCodec.UNCHANGED ? before.get(i) : ValueCodec.read(tag, in);
        }
        return DataChangeInfo.update(before, RowImage.wrap(before.definition(), values));
    }

    static void writeRow(RowImage row, DataOutputView out) throws IOException {
        writeDefinition(row.definition(), out);
        for (int i = 0; i < row.size(); i++) {
            ValueCodec.write(row.get(i), out);
        }
    }

    static RowImage readRow(DataInputView in) throws IOException {
        TableDefinition definition = readDefinition(in);
        return RowImage.wrap(definition, readValues(definition.columns().size(), in));
    }

    private static @Nullable Object[] readValues(int count, DataInputView in) throws IOException {
        @Nullable Object[] values = new Object[count];
        for (int i = 0; i < count; i++) {
            values[i] = ValueCodec.read(in);
        }
        return values;
    }

    static void writeKey(RowKey key, DataOutputView out) throws IOException {
        writeTable(key.table(), out);
        List<@Nullable Object> values = key.values();
        writeLength(values.size(), out);
        for (int i = 0; i < values.size(); i++) {
            ValueCodec.write(values.get(i), out);
        }
    }

    static RowKey readKey(DataInputView in) throws IOException {
        return RowKey.of(readTable(in), readValues(readLength(in), in));
    }

    static void writeDefinition(TableDefinition definition, DataOutputView out) throws IOException {
        byte[] encoded = ENCODED.find(definition);
        if (encoded == null) {
            byte[] blob = ModelJson.pack(definition);
            DataOutputSerializer whole = new DataOutputSerializer(blob.length + 32);
            whole.write(Hashing.sha256().hashBytes(blob).asBytes(), 0, 2 * Long.BYTES);
            writeBytes(blob, whole);
            encoded = ENCODED.put(definition, whole.getCopyOfBuffer());
        }
        out.write(encoded);
    }

    static TableDefinition readDefinition(DataInputView in) throws IOException {
        Fingerprint fingerprint = new Fingerprint(in.readLong(), in.readLong());
        TableDefinition known = DECODED.find(fingerprint);
        if (known == null) {
            return DECODED.put(fingerprint, readJson(TableDefinition.class, in));
        }
        in.skipBytesToRead(readLength(in));
        return known;
    }

    static void writeJson(Object value, DataOutputView out) throws IOException {
        writeBytes(ModelJson.pack(value), out);
    }

    static <T> T readJson(Class<T> type, DataInputView in) throws IOException {
        return ModelJson.unpack(readBytes(in), type);
    }

    private static void writeTable(TableId table, DataOutputView out) throws IOException {
        writeText(table.database(), out);
        writeText(table.table(), out);
    }

    private static TableId readTable(DataInputView in) throws IOException {
        return new TableId(readText(in), readText(in));
    }
}
