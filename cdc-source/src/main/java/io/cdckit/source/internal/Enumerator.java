package io.cdckit.source.internal;

import com.google.common.base.Throwables;
import io.cdckit.connect.SetupException;
import io.cdckit.model.TableId;
import io.cdckit.source.internal.follow.LogState;
import io.cdckit.source.internal.follow.TableCopy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.jspecify.annotations.Nullable;

/** Hands out chunks, a few planned at a time, and then the log with what became of them. */
final class Enumerator implements SplitEnumerator<Split, Plan> {
    private final SplitEnumeratorContext<Split> context;
    private final Planner planner;
    private final boolean readsLog;
    private final String copyId;
    private final Deque<Split.ToRead> unassigned;
    private final Set<Split.ChunkId> outstanding;
    private final Map<Split.ChunkId, Split.Done> done = new HashMap<>();
    private final Set<Integer> waiting = new LinkedHashSet<>();
    private @Nullable LogState start;
    private Plan.Cursor cursor;
    private boolean resent;
    private boolean logAssigned;
    private long firstCheckpointWithLog = Long.MAX_VALUE;
    private boolean busy;
    private volatile boolean closed;

    Enumerator(
            ExactSource source,
            SplitEnumeratorContext<Split> context,
            Plan plan,
            boolean restored) {
        this.context = context;
        this.planner = new Planner(source, context.currentParallelism());
        this.readsLog = source.settings().start().readsLog();
        this.start = plan.start();
        this.copyId = start == null ? UUID.randomUUID().toString() : plan.copyId();
        this.cursor = plan.cursor();
        this.unassigned = new ArrayDeque<>(plan.unassigned());
        this.outstanding = new HashSet<>(plan.outstanding());
        plan.done().forEach(chunk -> done.put(chunk.id(), chunk));
        this.resent = plan.resent() || (restored && start != null);
        this.logAssigned = plan.logAssigned();
    }

    @Override
    public void start() {
        if (start == null && !logAssigned) {
            ask(planner::start, found -> start = found);
        }
    }

    private <T> void ask(Callable<T> question, Consumer<T> onAnswer) {
        busy = true;
        context.callAsync(
                question,
                (answer, failure) -> {
                    if (closed) {
                        return;
                    } else if (failure instanceof SetupException) {
                        throw new SuppressRestartsException(failure);
                    } else if (failure != null) {
                        Throwables.throwIfUnchecked(failure);
                        throw new IllegalStateException(failure.getMessage(), failure);
                    }
                    busy = false;
                    onAnswer.accept(answer);
                    assign();
                });
    }

    @Override
    public void addReader(int subtask) {}

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {
        waiting.add(subtask);
        assign();
    }

    private void assign() {
        waiting.retainAll(context.registeredReaders().keySet());
        while (!unassigned.isEmpty() && !waiting.isEmpty()) {
            context.assignSplit(unassigned.remove(), takeWaiting());
        }
        LogState from = start;
        if (from != null && !logAssigned && !busy) {
            int wanted = context.currentParallelism();
            if (!from.snapshotFinished() && cursor.table() < from.tables().followed().size()) {
                if (unassigned.size() <= wanted) {
                    Plan.Cursor at = cursor;
                    ask(() -> planner.plan(from, copyId, at, wanted), this::add);
                }
            } else if (outstanding.isEmpty() && !waiting.isEmpty()) {
                context.assignSplit(new Split.Log(withChunks(from)), takeWaiting());
                logAssigned = true;
                disconnect();
            }
        }
        while (logAssigned && !readsLog && !waiting.isEmpty()) {
            context.signalNoMoreSplits(takeWaiting());
        }
    }

    private int takeWaiting() {
        Integer subtask = waiting.iterator().next();
        waiting.remove(subtask);
        return subtask;
    }

    private void add(Planner.Planned planned) {
        cursor = planned.next();
        unassigned.addAll(planned.chunks());
        planned.chunks().forEach(chunk -> outstanding.add(chunk.id()));
    }

    private LogState withChunks(LogState from) {
        if (from.snapshotFinished()) {
            return from;
        }
        Map<TableId, List<TableCopy.Range>> ranges = new HashMap<>();
        done.values().stream()
                .sorted(Comparator.comparingInt(chunk -> chunk.id().index()))
                .forEach(
                        chunk ->
                                ranges.computeIfAbsent(
                                                chunk.id().table(), table -> new ArrayList<>())
                                        .add(chunk.range()));
        List<TableCopy> copies = new ArrayList<>();
        for (TableId table : from.tables().followed()) {
            copies.add(TableCopy.of(table, ranges.getOrDefault(table, List.of()), resent));
        }
        LogState.Tables tables = from.tables();
        return new LogState(
                from.point(),
                null,
                new LogState.Tables(tables.catalog(), tables.followed(), copies, List.of(), null),
                false);
    }

    @Override
    public void handleSourceEvent(int subtask, SourceEvent event) {
        Messages.Chunks chunks = Messages.Chunks.of(event);
        if (start != null) {
            chunks.reopened().forEach(this::reopen);
            for (Split.Done chunk : chunks.done()) {
                outstanding.remove(chunk.id());
                done.put(chunk.id(), chunk);
            }
        }
        context.sendEventToSourceReader(subtask, event);
        assign();
    }

    private void reopen(Split.ChunkId chunk) {
        done.remove(chunk);
        outstanding.add(chunk);
    }

    @Override
    public void addSplitsBack(List<Split> splits, int subtask) {
        waiting.remove(subtask);
        resent = true;
        for (Split split : splits) {
            if (split instanceof Split.ToRead chunk) {
                reopen(chunk.id());
                unassigned.add(chunk);
            } else {
                logAssigned = false;
                firstCheckpointWithLog = Long.MAX_VALUE;
            }
        }
        assign();
    }

    @Override
    public Plan snapshotState(long checkpoint) {
        if (logAssigned) {
            firstCheckpointWithLog = Math.min(firstCheckpointWithLog, checkpoint);
            return new Plan(null, copyId, cursor, List.of(), List.of(), List.of(), resent, true);
        }
        return new Plan(
                start,
                copyId,
                cursor,
                List.copyOf(unassigned),
                List.copyOf(outstanding),
                List.copyOf(done.values()),
                resent,
                false);
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
        if (checkpoint >= firstCheckpointWithLog) {
            start = null;
            done.clear();
        }
    }

    private void disconnect() {
        try {
            planner.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        closed = true;
        disconnect();
    }
}
