package io.cdckit.connect.internal;

import io.cdckit.time.internal.Timeline;
import java.io.IOException;
import java.util.Arrays;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.types.StringValue;

/**
 * What a {@link CdcReader} itself keeps. A reader's only state is splits, so this poses as one.
 *
 * @param effects the state of its {@code Effects}; empty in version 1, which had none
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record ReaderState(Timeline.State time, long snapshotRows, String tables, byte[] effects)
        implements SourceSplit {

    @Override
    public String splitId() {
        return "cdckit-reader-state";
    }

    /** Stores a {@link ReaderState}, or an entrance's split with its own version. */
    record Serializer<S extends SourceSplit>(SimpleVersionedSerializer<S> splits)
            implements SimpleVersionedSerializer<SourceSplit> {
        private static final int VERSION = 2;
        private static final int OWN = -1;

        @Override
        public int getVersion() {
            return VERSION;
        }

        @Override
        @SuppressWarnings("unchecked") // whatever is not ours came from the entrance
        public byte[] serialize(SourceSplit split) throws IOException {
            DataOutputSerializer out = new DataOutputSerializer(64);
            if (split instanceof ReaderState state) {
                out.writeInt(OWN);
                out.writeLong(state.time.newest());
                out.writeLong(state.time.newestAt());
                out.writeLong(state.time.history());
                out.writeLong(state.time.watermark());
                out.writeLong(state.snapshotRows);
                StringValue.writeString(state.tables, out);
                out.write(state.effects);
            } else {
                out.writeInt(splits.getVersion());
                out.write(splits.serialize((S) split));
            }
            return out.getCopyOfBuffer();
        }

        @Override
        public SourceSplit deserialize(int version, byte[] bytes) throws IOException {
            if (version > VERSION) {
                throw new IOException(
                        "The source's state has version %d, and this CDC Kit reads up to %d."
                                        .formatted(version, VERSION)
                                + " It was written by a newer CDC Kit, or by another source.");
            }
            DataInputDeserializer in = new DataInputDeserializer(bytes);
            int kind = in.readInt();
            if (kind != OWN) {
                return splits.deserialize(
                        kind, Arrays.copyOfRange(bytes, Integer.BYTES, bytes.length));
            }
            return new ReaderState(
                    new Timeline.State(in.readLong(), in.readLong(), in.readLong(), in.readLong()),
                    in.readLong(),
                    StringValue.readString(in),
                    Arrays.copyOfRange(bytes, in.getPosition(), bytes.length));
        }
    }
}
