package io.cdckit.connect.internal;

import com.google.common.base.Suppliers;
import io.cdckit.connect.TablePattern;
import io.cdckit.ddl.Definitions;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.time.internal.TimeRule;
import io.cdckit.time.internal.Timeline;
import io.cdckit.transform.Effects;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.streaming.runtime.tasks.ExceptionInChainedOperatorException;
import org.jspecify.annotations.Nullable;

/**
 * Runs an entrance's reader, and makes watermarks and metrics from what it emits and reports.
 *
 * <p>Readers tell each other their {@link Standing} through the enumerator. None emits before it
 * has heard from all, so that after a restore, at any parallelism, the old watermark goes out ahead
 * of the first row, and a restore that one of them refuses sends nothing. During the snapshot each
 * is active and holds its watermark. Once one reads the log, the others turn idle, and it alone
 * moves time on: by its rows, by the newest time in anyone's snapshot rows, and by the {@link
 * LogProbe} when there are no rows.
 */
final class CdcReader<T, S extends SourceSplit>
        implements SourceReader<T, SourceSplit>, ReadProgress {
    private static final int CHANGES_PER_WATERMARK = 1024;
    private static final long CAUGHT_UP_MILLIS = 3_000;

    private final ChangeSource<S, ?> source;
    private final SourceSettings settings;
    private final SourceReaderContext context;
    private final SourceMetrics metrics;
    private final Timeline timeline;
    private final Effects effects;
    private final ChangeOutput<T> output;
    private final LogProbe probe;
    private final SourceReader<DataChangeInfo, S> entrance;

    private boolean waitingForOthers;
    private long reportedHistory = Long.MIN_VALUE;
    private String file = "";
    private long offset;
    private LogProbe.@Nullable Sample ahead;
    private LogProbe.@Nullable Sample reached;
    private @Nullable CompletableFuture<Void> watched;

    private volatile CompletableFuture<Void> available = new CompletableFuture<>();
    private volatile boolean due = true;
    private volatile boolean readsLog;
    private volatile boolean inLogPhase;
    private volatile long logClock = Timeline.UNKNOWN;
    private volatile long estimatedRows;

    CdcReader(
            ChangeSource<S, ?> source,
            SourceSettings settings,
            Stages<T> stages,
            SourceReaderContext context)
            throws Exception {
        this.source = source;
        this.settings = settings;
        this.context = context;
        TimeRule rule = stages.time();
        timeline = rule == null ? new Timeline(0, Long.MAX_VALUE) : rule.newTimeline();
        waitingForOthers = settings.start().readsLog();
        effects = new Effects(stages.transforms());
        metrics = new SourceMetrics(context.metricGroup());
        output =
                new ChangeOutput<>(
                        stages,
                        metrics,
                        timeline,
                        effects,
                        Suppliers.memoize(() -> MySqlServer.zone(settings.database())));
        probe = new LogProbe(settings);
        metrics.gauge(SourceMetrics.PHASE, () -> inLogPhase ? 1 : 0);
        metrics.gauge(SourceMetrics.LAG, this::lag);
        metrics.gauge(SourceMetrics.SNAPSHOT_ESTIMATE, () -> estimatedRows);
        entrance = source.createReader(context, this);
    }

    private long lag() {
        LogProbe.Sample sample = probe.latest();
        return sample == null || logClock == Timeline.UNKNOWN
                ? -1
                : Math.max(0, sample.serverMillis() + sample.ageMillis() - logClock);
    }

    @Override
    public void start() {
        report();
        entrance.start();
        if (context.getIndexOfSubtask() == 0 && settings.start().readsSnapshot() && !readsLog) {
            probe.estimateRows(rows -> estimatedRows = rows);
        }
    }

    @Override
    public InputStatus pollNext(ReaderOutput<T> target) throws Exception {
        if (waitingForOthers) {
            return InputStatus.NOTHING_AVAILABLE;
        }
        output.writeTo(target);
        if (due) {
            due = false;
            publish();
        }
        InputStatus status;
        try {
            status = entrance.pollNext(output);
        } catch (ExceptionInChainedOperatorException e) {
            throw e;
        } catch (Exception e) {
            throw Faults.ofReader(settings.database(), e);
        }
        if (status != InputStatus.MORE_AVAILABLE
                || output.sinceWatermark() >= CHANGES_PER_WATERMARK) {
            publish();
        }
        return status;
    }

    private void publish() {
        if (!readsLog) {
            if (timeline.state().history() > reportedHistory) {
                report();
            }
            output.publishWatermark(inLogPhase);
            return;
        }
        LogProbe.Sample latest = probe.latest();
        if (latest != null && latest.isReachedAt(file, offset)) {
            ahead = latest;
        }
        if (ahead != null && ahead.isReachedAt(file, offset)) {
            reached = ahead;
            ahead = null;
            timeline.caughtUpTo(reached.serverMillis());
        }
        if (ahead == null) {
            ahead = latest;
        }
        timeline.advance();
        logClock = timeline.logClock();
        // A quiet source that lags may yet bring old rows, so only a current one steps aside.
        boolean current = reached != null && reached.ageMillis() < CAUGHT_UP_MILLIS;
        output.publishWatermark(current && timeline.isQuiet());
    }

    private void report() {
        Timeline.State state = timeline.state();
        reportedHistory = state.history();
        if (settings.start().readsLog()) {
            context.sendSourceEventToCoordinator(new Standing(state, readsLog));
        }
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        if (event instanceof Standing all) {
            timeline.merge(all.time());
            reportedHistory = Math.max(reportedHistory, all.time().history());
            inLogPhase |= all.inLog();
            waitingForOthers = false;
            wake();
        } else {
            entrance.handleSourceEvents(event);
        }
    }

    @Override
    public void readingLog() {
        if (!readsLog && settings.start().readsLog()) {
            readsLog = true;
            inLogPhase = true;
            report();
            probe.start(context.currentParallelism(), this::wake);
        }
    }

    @Override
    public void readTo(String newFile, long newOffset) {
        file = newFile;
        offset = newOffset;
    }

    @Override
    public void readToTime(long epochMillis) {
        timeline.logReached(epochMillis);
    }

    private void wake() {
        due = true;
        available.complete(null);
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        if (available.isDone()) {
            available = new CompletableFuture<>();
        }
        if (!waitingForOthers) {
            CompletableFuture<Void> work = entrance.isAvailable();
            // One callback for each future: a quiet entrance keeps the same one for days.
            if (work != watched) {
                watched = work;
                work.whenComplete((ignored, failure) -> available.complete(null));
            }
            if (due || work.isDone()) {
                available.complete(null);
            }
        }
        return available;
    }

    @Override
    @SuppressWarnings("unchecked") // whatever is not ours came from the entrance
    public void addSplits(List<SourceSplit> splits) {
        List<S> work = new ArrayList<>();
        for (SourceSplit split : splits) {
            if (split instanceof ReaderState state) {
                timeline.merge(state.time());
                metrics.snapshotRows.inc(state.snapshotRows());
                if (!state.tables().equals(settings.tables().toString())) {
                    source.checkTablesChangedFrom(TablePattern.of(state.tables()));
                }
                if (state.effects().length > 0) {
                    effects.restore(state.effects(), settings.tables()::matches, this::exists);
                }
            } else {
                work.add((S) split);
            }
        }
        if (!work.isEmpty()) {
            try {
                entrance.addSplits(work);
            } catch (RuntimeException e) {
                throw Faults.setupFault(settings.database(), e)
                        .map(RuntimeException.class::cast)
                        .orElse(e);
            }
            wake();
        }
    }

    private boolean exists(TableId table, String column) {
        try (Connection connection = settings.database().connect()) {
            TableDefinition now = Definitions.read(connection, table);
            return now != null && (column.isEmpty() || now.indexOf(column) >= 0);
        } catch (SQLException e) {
            throw Faults.explain(settings.database(), e);
        }
    }

    @Override
    public List<SourceSplit> snapshotState(long checkpoint) {
        List<SourceSplit> splits = new ArrayList<>(entrance.snapshotState(checkpoint));
        splits.add(
                new ReaderState(
                        timeline.state(),
                        metrics.snapshotRows.getCount(),
                        settings.tables().toString(),
                        effects.toBytes()));
        return splits;
    }

    @Override
    public void notifyNoMoreSplits() {
        entrance.notifyNoMoreSplits();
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
    public void close() throws Exception {
        try (probe) {
            entrance.close();
        }
    }
}
