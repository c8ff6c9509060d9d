package io.cdckit.sinks;

import com.google.common.reflect.Reflection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.apache.flink.api.common.TaskInfoImpl;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.SimpleCounter;
import org.apache.flink.metrics.groups.SinkWriterMetricGroup;
import org.apache.flink.util.InstantiationUtil;

/** A sink's writer that a test calls as Flink would, so that it decides where batches end. */
final class Driven<T> implements AutoCloseable {
    private final Map<String, Counter> counters = new ConcurrentHashMap<>();
    private final SinkWriter<T> writer;

    private final Sink<T> sink;

    /** A checkpoint of a replica sink's writer, as Flink stores it. */
    record Checkpoint(long id, int version, List<byte[]> states) {}

    private Driven(Sink<T> job, int subtask, int parallelism, Checkpoint from) throws Exception {
        sink = InstantiationUtil.clone(job);
        SinkWriterMetricGroup metrics =
                stub(
                        SinkWriterMetricGroup.class,
                        (method, arguments) ->
                                counters.computeIfAbsent(
                                        arguments == null ? method : (String) arguments[0],
                                        name -> new SimpleCounter()));
        Map<String, Object> context =
                Map.of(
                        "metricGroup",
                        metrics,
                        "getTaskInfo",
                        new TaskInfoImpl("sink", 128, subtask, parallelism, 0),
                        "getRestoredCheckpointId",
                        from != null ? OptionalLong.of(from.id) : OptionalLong.empty(),
                        "getMailboxExecutor",
                        stub(MailboxExecutor.class, (method, arguments) -> null),
                        "getProcessingTimeService",
                        stub(
                                ProcessingTimeService.class,
                                (method, arguments) -> arguments == null ? 0L : null));
        WriterInitContext init =
                stub(WriterInitContext.class, (method, arguments) -> context.get(method));
        List<Object> states = new ArrayList<>();
        for (byte[] state : from == null ? List.<byte[]>of() : from.states) {
            states.add(stateful().getWriterStateSerializer().deserialize(from.version, state));
        }
        writer =
                states.isEmpty() ? sink.createWriter(init) : stateful().restoreWriter(init, states);
    }

    static <T> Driven<T> start(Sink<T> sink) throws Exception {
        return new Driven<>(sink, 0, 1, null);
    }

    static <T> Driven<T> restore(Sink<T> sink) throws Exception {
        return restore(sink, new Checkpoint(1, 0, List.of()));
    }

    static <T> Driven<T> restore(Sink<T> sink, Checkpoint from) throws Exception {
        return new Driven<>(sink, 0, 1, from);
    }

    /** One of two writers, which starts afresh if the checkpoint is null. */
    static <T> Driven<T> ofTwo(Sink<T> sink, int subtask, Checkpoint from) throws Exception {
        return new Driven<>(sink, subtask, 2, from);
    }

    @SuppressWarnings("unchecked")
    private SupportsWriterState<T, Object> stateful() {
        return (SupportsWriterState<T, Object>) sink;
    }

    Checkpoint checkpoint(long id) throws IOException, InterruptedException {
        writer.flush(false);
        var serializer = stateful().getWriterStateSerializer();
        List<byte[]> states = new ArrayList<>();
        for (Object state : ((StatefulSinkWriter<T, ?>) writer).snapshotState(id)) {
            states.add(serializer.serialize(state));
        }
        return new Checkpoint(id, serializer.getVersion(), states);
    }

    private static <S> S stub(Class<S> type, BiFunction<String, Object[], Object> answer) {
        return Reflection.newProxy(
                type, (proxy, method, arguments) -> answer.apply(method.getName(), arguments));
    }

    /** Writes records, and then takes a checkpoint. */
    Driven<T> write(List<T> records) throws IOException, InterruptedException {
        for (T record : records) {
            writer.write(record, null);
        }
        writer.flush(false);
        return this;
    }

    @SafeVarargs
    final Driven<T> write(T... records) throws IOException, InterruptedException {
        return write(List.of(records));
    }

    /** Like {@link #write}, on another thread. */
    CompletableFuture<Void> writeLater(List<T> records) {
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        write(records);
                    } catch (IOException | InterruptedException e) {
                        throw new IllegalStateException(e);
                    }
                },
                task -> new Thread(task).start());
    }

    long count(String metric) {
        return counters.get(metric).getCount();
    }

    @Override
    public void close() throws Exception {
        writer.close();
    }
}
