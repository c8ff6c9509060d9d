package io.cdckit.sinks.internal.writer;

import io.cdckit.sinks.internal.jdbc.Sizes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.ToLongFunction;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.util.function.FunctionWithException;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/**
 * Collects one batch on the task's thread while a background thread writes the one before. At most
 * one is ever being written, so order is kept, memory is bounded and a slow target holds the source
 * back.
 *
 * @param <T> the type of the records
 * @param <R> what is kept of a record until it is written
 */
public final class BatchWriter<T, R> implements SinkWriter<T> {

    private final Settings settings;
    private final FunctionWithException<T, @Nullable R, IOException> capture;
    private final ToLongFunction<R> size;
    private final Destination<R> destination;
    private final ProcessingTimeService time;
    private final MailboxExecutor mailbox;
    private final ExecutorService background;

    private List<R> batch = new ArrayList<>();
    private long bytes;
    private boolean timerSet;
    private CompletableFuture<Boolean> writing = CompletableFuture.completedFuture(true);
    private volatile boolean closed;

    /** A writer that leaves out the records for which {@code capture} gives null. */
    public BatchWriter(
            Settings settings,
            WriterInitContext context,
            FunctionWithException<T, @Nullable R, IOException> capture,
            ToLongFunction<R> size,
            Destination<R> destination) {
        this.settings = settings;
        this.capture = capture;
        this.size = size;
        this.destination = destination;
        this.time = context.getProcessingTimeService();
        this.mailbox = context.getMailboxExecutor();
        this.background =
                Background.threads(
                        "cdckit-sink-" + context.getTaskInfo().getIndexOfThisSubtask(), 1);
        start(destination::open);
    }

    @Override
    public void write(T record, Context context) throws IOException, InterruptedException {
        R kept = capture.apply(record);
        if (kept == null) {
            return;
        }
        batch.add(kept);
        bytes += size.applyAsLong(kept);
        if (batch.size() >= settings.batchRows() || bytes >= Sizes.HELD) {
            send();
        } else if (!timerSet) {
            setTimer();
        }
    }

    private void setTimer() {
        timerSet = true;
        time.registerTimer(
                time.getCurrentProcessingTime() + settings.flushInterval().toMillis(),
                now -> {
                    timerSet = false;
                    if (writing.isDone()) {
                        send();
                    } else if (!batch.isEmpty()) {
                        setTimer();
                    }
                });
    }

    @Override
    public void flush(boolean endOfInput) throws IOException, InterruptedException {
        send();
        await();
        start(() -> destination.flushed(endOfInput));
        await();
    }

    private void send() throws IOException, InterruptedException {
        if (closed || batch.isEmpty()) {
            return;
        }
        await();
        List<R> full = batch;
        batch = new ArrayList<>(full.size());
        bytes = 0;
        start(() -> destination.write(full));
    }

    private void start(ThrowingRunnable<IOException> work) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        writing = done;
        background.execute(
                () -> {
                    try {
                        work.run();
                        done.complete(true);
                    } catch (Throwable failure) {
                        done.completeExceptionally(failure);
                        if (!closed) { // a task that gets no more records must fail too
                            mailbox.execute(this::await, "Report a failed write");
                        }
                    }
                });
    }

    private void await() throws IOException, InterruptedException {
        Background.await(writing, IOException.class);
    }

    @Override
    public void close() {
        closed = true;
        background.shutdownNow();
        destination.close();
    }
}
