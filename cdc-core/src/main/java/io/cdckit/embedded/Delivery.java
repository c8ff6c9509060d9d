package io.cdckit.embedded;

import io.cdckit.connect.SetupException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.jspecify.annotations.Nullable;

/** Joins a job's sink to a callback that stays outside the job graph. */
final class Delivery<T> implements AutoCloseable {
    private static final Map<UUID, Delivery<?>> OPEN = new ConcurrentHashMap<>();

    final CompletableFuture<Void> opened = new CompletableFuture<>();

    private final UUID id = UUID.randomUUID();
    private final ChangeCallback<? super T> callback;
    private final ClassLoader application = Thread.currentThread().getContextClassLoader();
    private volatile @Nullable Thread caller;
    private volatile @Nullable Throwable failure;
    private volatile boolean closed;

    Delivery(ChangeCallback<? super T> callback) {
        this.callback = callback;
    }

    Sink<T> sink() {
        OPEN.put(id, this);
        return new CallbackSink<>(id);
    }

    /** What the callback threw, if it did. */
    @Nullable Throwable failure() {
        return failure;
    }

    /** Whether the current thread is the one that runs the callback. */
    boolean isCallingBack() {
        return caller == Thread.currentThread();
    }

    /** From now on a record fails the job: to skip it would let a checkpoint pass it. */
    @Override
    public void close() {
        closed = true;
        OPEN.remove(id);
    }

    private void deliver(T record) {
        if (closed) {
            throw stopped();
        }
        Thread thread = Thread.currentThread();
        ClassLoader flinks = thread.getContextClassLoader();
        thread.setContextClassLoader(application);
        try {
            callback.accept(record);
        } catch (Throwable e) {
            if (closed) {
                throw stopped();
            }
            // The caller gets the exception itself. Flink would log it, row values and all.
            failure = e;
            throw new SetupException("The callback threw " + e.getClass().getName());
        } finally {
            thread.setContextClassLoader(flinks);
        }
    }

    private static SetupException stopped() {
        return new SetupException("The runner has been closed");
    }

    private record CallbackSink<T>(UUID id) implements Sink<T> {
        @Override
        public SinkWriter<T> createWriter(WriterInitContext context) {
            @SuppressWarnings("unchecked") // the id is that of the delivery that made this sink
            Delivery<T> delivery = (Delivery<T>) OPEN.get(id);
            if (delivery == null) {
                throw stopped();
            }
            delivery.caller = Thread.currentThread();
            delivery.opened.complete(null);
            return new SinkWriter<>() {
                @Override
                public void write(T record, Context ignored) {
                    delivery.deliver(record);
                }

                @Override
                public void flush(boolean endOfInput) {}

                @Override
                public void close() {}
            };
        }
    }
}
