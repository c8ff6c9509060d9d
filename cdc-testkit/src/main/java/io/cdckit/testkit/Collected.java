package io.cdckit.testkit;

import com.google.common.collect.MapMaker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.streaming.api.datastream.DataStream;

/**
 * What a stream of a {@link LocalJob} has produced so far, in order of arrival. Records that are
 * replayed after a restart appear again.
 *
 * @param <T> the type of the records
 */
public final class Collected<T> {
    private static final Map<UUID, Collected<?>> OPEN = new MapMaker().weakValues().makeMap();

    private final List<T> records = new ArrayList<>();

    private Collected() {}

    /** Adds a sink that collects the stream. */
    public static <T> Collected<T> from(DataStream<T> stream) {
        Collected<T> collected = new Collected<>();
        UUID id = UUID.randomUUID();
        OPEN.put(id, collected);
        stream.sinkTo(new CollectingSink<>(id)).name("collect");
        return collected;
    }

    /** A copy of the records. */
    public synchronized List<T> list() {
        return new ArrayList<>(records);
    }

    /** The number of records. */
    public synchronized int size() {
        return records.size();
    }

    private synchronized void add(T record) {
        records.add(record);
    }

    private record CollectingSink<T>(UUID id) implements Sink<T> {
        @Override
        public SinkWriter<T> createWriter(WriterInitContext context) {
            @SuppressWarnings("unchecked")
            Collected<T> target = (Collected<T>) OPEN.getOrDefault(id, new Collected<T>());
            return new SinkWriter<>() {
                @Override
                public void write(T record, Context ignored) {
                    target.add(record);
                }

                @Override
                public void flush(boolean endOfInput) {}

                @Override
                public void close() {}
            };
        }
    }
}
