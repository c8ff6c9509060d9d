package io.cdckit.sinks.internal.replica;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.cdckit.sinks.SinkException;
import java.io.IOException;
import java.util.Set;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * What a checkpoint holds of one writer. The component names are a stored format.
 *
 * @param hasCopies whether the target had any copy
 * @param checkpoint the submission and the checkpoint's id; empty in state of version 1
 * @param known the submissions that led to this state, and the runs whose restarts of copies it is
 *     in step with
 */
record WriterState(
        boolean hasCopies, String checkpoint, int subtask, int parallelism, Set<String> known) {

    /** Version 1 is only {@link #hasCopies}, as one byte. */
    static final class Serializer implements SimpleVersionedSerializer<WriterState> {
        private static final ObjectMapper JSON = new ObjectMapper();

        @Override
        public int getVersion() {
            return 2;
        }

        @Override
        public byte[] serialize(WriterState state) throws IOException {
            return JSON.writeValueAsBytes(state);
        }

        @Override
        public WriterState deserialize(int version, byte[] bytes) throws IOException {
            if (version > getVersion()) {
                throw new SinkException(
                        "The replica sink's state is from a newer version of CDC Kit. Use that version.");
            }
            return version == 1
                    ? new WriterState(bytes[0] == 1, "", 0, 1, Set.of())
                    : JSON.readValue(bytes, WriterState.class);
        }
    }
}
