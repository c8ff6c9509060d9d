package io.cdckit.time;

import io.cdckit.connect.SetupException;
import io.cdckit.connect.internal.SourceMetrics;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.time.internal.TimeRule;
import io.cdckit.time.internal.Timeline;
import java.time.ZoneId;
import org.apache.flink.api.common.eventtime.NoWatermarksGenerator;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.TimestampAssignerSupplier;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkGeneratorSupplier;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.metrics.Counter;
import org.apache.flink.util.clock.RelativeClock;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Timeline} fed by records alone. The connector stamps log records with their change time
 * and snapshot records with none, which tells the phases apart for any record type. Only the
 * assigner sees that stamp, so it shares the timeline with the generator of its subtask.
 *
 * <p>Only the log's reader moves time on, and it starts after all the others have finished. So they
 * can be idle from the start, except the first, which holds a join back during the snapshot.
 */
final class RecordWatermarks<T> implements WatermarkStrategy<T> {
    private static final long serialVersionUID = 1L;

    private final TimeRule rule;
    private transient @Nullable Subtask subtask;

    RecordWatermarks(TimeRule rule) {
        this.rule = rule;
    }

    private Subtask subtask() {
        if (subtask == null) {
            subtask = new Subtask();
        }
        return subtask;
    }

    @Override
    public TimestampAssigner<T> createTimestampAssigner(TimestampAssignerSupplier.Context context) {
        Counter lateRows =
                context.getMetricGroup()
                        .addGroup(SourceMetrics.GROUP)
                        .counter(SourceMetrics.LATE_ROWS);
        Subtask shared = subtask();
        return (record, changeTime) -> {
            long time = shared.stamp(record, changeTime);
            if (time != Timeline.NOT_A_ROW && time <= shared.timeline.watermark()) {
                lateRows.inc();
            }
            return time;
        };
    }

    @Override
    public WatermarkGenerator<T> createWatermarkGenerator(
            WatermarkGeneratorSupplier.Context context) {
        Subtask shared = subtask();
        // Flink makes the generator of the whole reader first, and then one for each split.
        if (shared.hasGenerator) {
            return new NoWatermarksGenerator<>();
        }
        shared.hasGenerator = true;
        RelativeClock clock = context.getInputActivityClock();
        boolean first =
                "0".equals(context.getMetricGroup().getAllVariables().get("<subtask_index>"));
        shared.heardAt = clock.relativeTimeMillis();
        return new WatermarkGenerator<>() {
            @Override
            public void onEvent(T record, long timestamp, WatermarkOutput output) {}

            @Override
            public void onPeriodicEmit(WatermarkOutput output) {
                long silence = shared.tick(clock.relativeTimeMillis());
                output.emitWatermark(new Watermark(shared.timeline.watermark()));
                if (silence >= rule.quietMillis() || !(first || shared.readsLog())) {
                    output.markIdle();
                } else {
                    output.markActive();
                }
            }
        };
    }

    private static ZoneId noZone() {
        throw new SetupException(
                "The event time has no zone, and a watermark strategy cannot ask the server for"
                        + " its own. Add inZone(..) to the EventTime.");
    }

    private final class Subtask {
        private final Timeline timeline = rule.newTimeline();
        private boolean hasGenerator;
        private boolean heard;
        private long lastChangeTime = Timeline.UNKNOWN;
        private long lastReadTime;
        private long heardAt;

        long stamp(T record, long changeTime) {
            Operation operation =
                    changeTime == TimestampAssigner.NO_TIMESTAMP
                            ? Operation.SNAPSHOT
                            : Operation.UPDATE;
            if (record instanceof DataChangeInfo change) {
                operation = change.operation();
            }
            if (!operation.isRow()) {
                return Timeline.NOT_A_ROW;
            }
            heard = true;
            long time = rule.timeOf(record, RecordWatermarks::noZone);
            if (operation == Operation.SNAPSHOT) {
                lastReadTime = System.currentTimeMillis();
                timeline.observe(time, operation, lastReadTime);
            } else {
                lastChangeTime = Math.max(lastChangeTime, changeTime);
                timeline.observe(time, operation, changeTime);
            }
            return time;
        }

        boolean readsLog() {
            return lastChangeTime != Timeline.UNKNOWN;
        }

        /** Moves time on, and gives the time spent waiting for a row. */
        long tick(long now) {
            if (heard) {
                heard = false;
                heardAt = now;
            }
            long silence = now - heardAt;
            if (readsLog()) {
                long logClock = lastChangeTime + silence;
                if (logClock >= lastReadTime) {
                    timeline.caughtUpTo(logClock);
                } else {
                    timeline.logReached(logClock);
                }
                timeline.advance();
            }
            return silence;
        }
    }
}
