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
    /** Rises with any change to a stored form. A new form takes a new name in {@link Stored}. */
    static final int VERSION = 1;

    private static final int HAS_POSITION = 1;
    private static final int HAS_GTID = 2;
    private static final int HAS_SHARD = 4;
    private static final int TWO_DEFINITIONS = 8;
    private static final int PACKED = 16;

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

    /**
     * @param packed whether to write the rows as {@link PackedValues}
     */
    static void writeChange(DataChangeInfo change, boolean packed, DataOutputView out)
            throws IOException {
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
                        | (two ? TWO_DEFINITIONS : 0)
                        | (packed ? PACKED : 0));
        if (change.operation().isRow()) {
            if (before != null) {
                writeImage(before, null, packed, out);
            }
            if (after != null) {
                writeImage(after, two ? null : before, packed, out);
            }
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
        boolean packed = (flags & PACKED) != 0;
        DataChangeInfo change =
                switch (letter) {
                    case 'r' -> DataChangeInfo.snapshot(readImage(null, packed, in));
                    case 'c' -> DataChangeInfo.insert(readImage(null, packed, in));
                    case 'u' -> readUpdate((flags & TWO_DEFINITIONS) != 0, packed, in);
                    case 'd' -> DataChangeInfo.delete(readImage(null, packed, in));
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

    private static DataChangeInfo readUpdate(
            boolean twoDefinitions, boolean packed, DataInputView in) throws IOException {
        RowImage before = readImage(null, packed, in);
        return DataChangeInfo.update(before, readImage(twoDefinitions ? null : before, packed, in));
    }

    /** An image that follows another takes from it the definition and the unchanged values. */
    private static void writeImage(
            RowImage row, @Nullable RowImage before, boolean packed, DataOutputView out)
            throws IOException {
        if (before == null) {
            writeDefinition(row.definition(), out);
        }
        if (packed) {
            PackedValues.write(row, before, out);
        } else {
            ValueCodec.writeAll(row, before, out);
        }
    }

    private static RowImage readImage(@Nullable RowImage before, boolean packed, DataInputView in)
            throws IOException {
        TableDefinition table = before == null ? readDefinition(in) : before.definition();
        int size = table.columns().size();
        return packed
                ? RowImage.wrap(
                        table, PackedValues.read(size, before == null ? null : before.packed(), in))
                : RowImage.wrap(
                        table, ValueCodec.readAll(size, before == null ? null : before::get, in));
    }

    static void writeRow(RowImage row, DataOutputView out) throws IOException {
        writeImage(row, null, false, out);
    }

    static RowImage readRow(DataInputView in) throws IOException {
        return readImage(null, false, in);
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
        return RowKey.of(readTable(in), ValueCodec.readAll(readLength(in), null, in));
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
