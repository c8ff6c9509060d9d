package io.cdckit.connect.internal;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    private final Map<Integer, Standing> standings = new HashMap<>();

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
        boolean first = standings.put(subtask, standing) == null;
        // A reader that has failed may have been further than its checkpoint.
        standings.keySet().retainAll(context.registeredReaders().keySet());
        if (standings.size() < context.currentParallelism()) {
            return;
        }
        Standing all = standings.values().stream().reduce(standing, Standing::merge);
        if (first || all.inLog()) {
            standings.keySet().forEach(reader -> context.sendEventToSourceReader(reader, all));
        }
    }

    @Override
    public void addReader(int subtask) {
        standings.remove(subtask);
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
