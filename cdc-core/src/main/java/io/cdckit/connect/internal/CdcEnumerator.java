package io.cdckit.connect.internal;

import io.cdckit.time.internal.Timeline;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;

/**
 * An entrance's enumerator, which also tells each reader the {@link Standing} of all. That is not
 * stored: the readers report it again when they start.
 */
final class CdcEnumerator<S extends SourceSplit, E> implements SplitEnumerator<S, E> {
    private final SplitEnumerator<S, E> entrance;
    private final SplitEnumeratorContext<S> context;
    private final Set<Integer> heard = new HashSet<>();
    private Standing all = new Standing(Timeline.State.EMPTY, false);

    CdcEnumerator(SplitEnumerator<S, E> entrance, SplitEnumeratorContext<S> context) {
        this.entrance = entrance;
        this.context = context;
    }

    @Override
    public void handleSourceEvent(int subtask, SourceEvent event) {
        if (!(event instanceof Standing standing)) {
            entrance.handleSourceEvent(subtask, event);
            return;
        }
        all = all.merge(standing);
        boolean first = heard.add(subtask);
        if (heard.size() == context.currentParallelism() && (first || all.inLog())) {
            for (int reader : context.registeredReaders().keySet()) {
                context.sendEventToSourceReader(reader, all);
            }
        }
    }

    @Override
    public void addReader(int subtask) {
        heard.remove(subtask);
        entrance.addReader(subtask);
    }

    @Override
    public void start() {
        entrance.start();
    }

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {
        entrance.handleSplitRequest(subtask, host);
    }

    @Override
    public void addSplitsBack(List<S> splits, int subtask) {
        entrance.addSplitsBack(splits, subtask);
    }

    @Override
    public E snapshotState(long checkpoint) throws Exception {
        return entrance.snapshotState(checkpoint);
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) throws Exception {
        entrance.notifyCheckpointComplete(checkpoint);
    }

    @Override
    public void notifyCheckpointAborted(long checkpoint) throws Exception {
        entrance.notifyCheckpointAborted(checkpoint);
    }

    @Override
    public void close() throws IOException {
        entrance.close();
    }
}
