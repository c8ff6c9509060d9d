package io.cdckit.source.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.flink.api.connector.source.SourceEvent;

/** What readers and the enumerator tell each other about chunks. */
final class Messages {
    private static final StoredState<Chunks> CHUNKS = new StoredState<>(Chunks.class);

    private Messages() {}

    /**
     * From a reader, the chunks that are done and those it must read again after a restore. The
     * enumerator sends the same back once it has taken note.
     */
    record Chunks(List<Split.Done> done, List<Split.ChunkId> reopened) {
        SourceEvent toEvent() {
            try {
                return new Event(CHUNKS.serialize(this));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        static Chunks of(SourceEvent event) {
            try {
                return CHUNKS.deserialize(CHUNKS.getVersion(), ((Event) event).bytes());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private record Event(byte[] bytes) implements SourceEvent {}
}
