package io.cdckit.sinks;

import com.google.common.reflect.Reflection;
import java.io.IOException;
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
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.SimpleCounter;
import org.apache.flink.metrics.groups.SinkWriterMetricGroup;
import org.apache.flink.util.InstantiationUtil;

/** A sink's writer that a test calls as Flink would, so that it decides where batches end. */
final class Driven<T> implements AutoCloseable {
    private final Map<String, Counter> counters = new ConcurrentHashMap<>();
    private final SinkWriter<T> writer;

    private Driven(Sink<T> sink, boolean restored) throws Exception {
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
                        new TaskInfoImpl("sink", 128, 0, 1, 0),
                        "getRestoredCheckpointId",
                        restored ? OptionalLong.of(1) : OptionalLong.empty(),
                        "getMailboxExecutor",
                        stub(MailboxExecutor.class, (method, arguments) -> null),
                        "getProcessingTimeService",
                        stub(
                                ProcessingTimeService.class,
                                (method, arguments) -> arguments == null ? 0L : null));
        writer =
                InstantiationUtil.clone(sink)
                        .createWriter(
                                stub(
                                        WriterInitContext.class,
                                        (method, arguments) -> context.get(method)));
    }

    static <T> Driven<T> start(Sink<T> sink) throws Exception {
        return new Driven<>(sink, false);
    }

    static <T> Driven<T> restore(Sink<T> sink) throws Exception {
        return new Driven<>(sink, true);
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
