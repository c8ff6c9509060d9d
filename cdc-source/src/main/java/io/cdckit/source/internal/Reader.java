package io.cdckit.source.internal;

import io.cdckit.connect.internal.ReadProgress;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.source.internal.follow.LogState;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;

/** Emits what its fetcher has read, and keeps the state that holds after what it has emitted. */
final class Reader implements SourceReader<DataChangeInfo, Split> {
    private static final int SLICE = 1024;
    private static final int CHUNKS_AT_ONCE = 2;

    private final SourceReaderContext context;
    private final ReadProgress progress;
    private final Fetcher fetcher;
    private final boolean reportsAtOnce;
    private final Map<Object, Split> splits = new LinkedHashMap<>();
    private final NavigableMap<Long, List<Split.Done>> doneByCheckpoint = new TreeMap<>();
    private List<Split.Done> toReport = List.of();
    private @Nullable Delivery current;
    private int unfinished;
    private boolean started;
    private boolean requested;
    private boolean noMoreSplits;

    Reader(ExactSource source, SourceReaderContext context, ReadProgress progress) {
        this.context = context;
        this.progress = progress;
        this.fetcher =
                new Fetcher(source, context.getIndexOfSubtask(), context.currentParallelism());
        // The log must not overtake another reader's rows, which a checkpoint rules out.
        this.reportsAtOnce =
                context.currentParallelism() == 1 || !source.settings().start().readsLog();
    }

    @Override
    public void start() {
        started = true;
        fetcher.start();
        report(
                held(Split.Done.class),
                held(Split.ToRead.class).stream().map(Split.ToRead::id).toList());
        request();
    }

    @Override
    public void addSplits(List<Split> added) {
        for (Split split : added) {
            keep(split);
            if (!(split instanceof Split.Done)) {
                unfinished++;
                fetcher.add(split);
            }
        }
        requested = false;
        request();
    }

    /** Names may hold dots, so two chunks can have the same split id. */
    private void keep(Split split) {
        if (split instanceof Split.ToRead chunk) {
            splits.put(chunk.id(), split);
        } else if (split instanceof Split.Done chunk) {
            splits.put(chunk.id(), split);
        } else {
            splits.put(split.splitId(), split);
        }
    }

    private <T> List<T> held(Class<T> kind) {
        return splits.values().stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    private void request() {
        if (started && !requested && unfinished < CHUNKS_AT_ONCE) {
            requested = true;
            context.sendSplitRequest();
        }
    }

    @Override
    public InputStatus pollNext(ReaderOutput<DataChangeInfo> output) throws Exception {
        if (!toReport.isEmpty()) {
            report(toReport, List.of());
            toReport = List.of();
        }
        Delivery delivery = current != null ? current : fetcher.poll();
        if (delivery == null) {
            return noMoreSplits && unfinished == 0
                    ? InputStatus.END_OF_INPUT
                    : InputStatus.NOTHING_AVAILABLE;
        }
        current = delivery;
        Iterator<DataChangeInfo> changes = delivery.changes();
        Split meanwhile = delivery.meanwhile();
        for (int count = 0; changes.hasNext(); count++) {
            if (meanwhile != null && count == SLICE) {
                keep(meanwhile);
                return InputStatus.MORE_AVAILABLE;
            }
            output.collect(changes.next());
        }
        current = null;
        delivery.close();
        keep(delivery.after());
        if (delivery.after() instanceof Split.Log log) {
            report(log.state(), delivery.commitMicros());
        } else if (reportsAtOnce) {
            report(List.of((Split.Done) delivery.after()), List.of());
        }
        if (delivery.last()) {
            output.releaseOutputForSplit(delivery.after().splitId());
            unfinished--;
            request();
        }
        return InputStatus.MORE_AVAILABLE;
    }

    private void report(LogState state, long commitMicros) {
        if (state.snapshotFinished()) {
            progress.readingLog();
        }
        progress.readTo(state.point().offset().file(), state.point().offset().offset());
        if (commitMicros > 0) {
            progress.readToTime(commitMicros / 1000);
        }
    }

    private void report(List<Split.Done> done, List<Split.ChunkId> reopened) {
        if (!done.isEmpty() || !reopened.isEmpty()) {
            context.sendSourceEventToCoordinator(new Messages.Chunks(done, reopened).toEvent());
        }
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        Messages.Chunks.of(event).done().forEach(chunk -> splits.remove(chunk.id()));
    }

    @Override
    public List<Split> snapshotState(long checkpoint) {
        if (!reportsAtOnce) {
            doneByCheckpoint.put(checkpoint, held(Split.Done.class));
        }
        return new ArrayList<>(splits.values());
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
        Map.Entry<Long, List<Split.Done>> covered = doneByCheckpoint.floorEntry(checkpoint);
        if (covered != null) {
            // Not at once: a job that stops at this savepoint would lose the answer, and so fail.
            toReport = covered.getValue();
            if (!toReport.isEmpty()) {
                fetcher.wakeReader();
            }
            doneByCheckpoint.headMap(checkpoint, true).clear();
        }
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return current != null ? CompletableFuture.completedFuture(null) : fetcher.availability();
    }

    @Override
    public void notifyNoMoreSplits() {
        noMoreSplits = true;
        fetcher.wakeReader();
    }

    @Override
    public void close() throws Exception {
        if (current != null) {
            current.close();
        }
        fetcher.close();
    }
}
