package io.cdckit.connect.internal;

import static java.util.Objects.requireNonNull;

import io.cdckit.connect.SetupException;
import io.cdckit.format.ConversionException;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.time.internal.TimeRule;
import io.cdckit.time.internal.Timeline;
import io.cdckit.transform.ChangeTransform;
import io.cdckit.transform.Effects;
import java.time.ZoneId;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes an entrance's changes through the {@link Stages} into Flink. All splits share it, because
 * the watermark belongs to the source as a whole.
 */
final class ChangeOutput<T> implements ReaderOutput<DataChangeInfo> {
    private static final Logger LOG = LoggerFactory.getLogger(ChangeOutput.class);

    private final Stages<T> stages;
    private final SourceMetrics metrics;
    private final Timeline timeline;
    private final Effects effects;
    private final Supplier<ZoneId> serverZone;
    private final Collector<DataChangeInfo> first;
    private final Collector<T> last = new Into<>(this::emit);
    private @Nullable ReaderOutput<T> target;
    private @Nullable DataChangeInfo current;
    private long emittedWatermark = Long.MIN_VALUE;
    private int sinceWatermark;

    ChangeOutput(
            Stages<T> stages,
            SourceMetrics metrics,
            Timeline timeline,
            Effects effects,
            Supplier<ZoneId> serverZone) {
        this.stages = stages;
        this.metrics = metrics;
        this.timeline = timeline;
        this.effects = effects;
        this.serverZone = serverZone;
        Collector<DataChangeInfo> next = new Into<>(this::format);
        for (int i = stages.transforms().size() - 1; i >= 0; i--) {
            ChangeTransform transform = stages.transforms().get(i);
            Collector<DataChangeInfo> after = next;
            next = new Into<>(change -> transform.apply(change, after));
        }
        first = next;
    }

    void writeTo(ReaderOutput<T> output) {
        target = output;
    }

    /** The number of changes since the last {@link #publishWatermark}. */
    int sinceWatermark() {
        return sinceWatermark;
    }

    void publishWatermark(boolean idle) {
        sinceWatermark = 0;
        if (stages.time() == null) {
            return;
        }
        ReaderOutput<T> output = requireNonNull(target);
        if (timeline.watermark() > emittedWatermark) {
            emittedWatermark = timeline.watermark();
            output.emitWatermark(new Watermark(emittedWatermark));
        }
        if (idle) {
            output.markIdle();
        } else {
            output.markActive();
        }
    }

    @Override
    public void collect(DataChangeInfo change) {
        sinceWatermark++;
        metrics.count(change);
        if (change.changeTimeMicros() != DataChangeInfo.NO_TIME) {
            timeline.logReached(change.getOperatorTime());
        }
        try {
            first.collect(change);
        } catch (ConversionException e) {
            throw e.at(change.position());
        } catch (IllegalArgumentException e) {
            // The stages would refuse this change again after every restart. What operators
            // further down throw arrives wrapped, and is not caught here.
            throw new SetupException(change + ": " + e.getMessage(), e);
        }
        effects.note(change);
    }

    private void format(DataChangeInfo change) {
        current = change;
        stages.format().format(change, last);
    }

    private void emit(T record) {
        DataChangeInfo change = requireNonNull(current);
        ReaderOutput<T> output = requireNonNull(target);
        TimeRule rule = stages.time();
        if (rule != null) {
            output.collect(record, stamp(rule, change, record));
        } else if (change.changeTimeMicros() != DataChangeInfo.NO_TIME) {
            output.collect(record, change.getOperatorTime());
        } else {
            output.collect(record);
        }
    }

    private long stamp(TimeRule rule, DataChangeInfo change, T record) {
        Operation operation = change.operation();
        if (!operation.isRow()) {
            return Timeline.NOT_A_ROW;
        }
        long time = rule.timeOf(stages.timesRecords() ? record : change, serverZone);
        if (time <= emittedWatermark) {
            metrics.lateRows.inc();
            warn(metrics.lateRows.getCount(), "late or had no event time", change);
        }
        if (!timeline.observe(time, operation, change.getOperatorTime())) {
            metrics.futureRows.inc();
            warn(metrics.futureRows.getCount(), "dated more than a day ahead", change);
        }
        return time;
    }

    private static void warn(long count, String what, DataChangeInfo change) {
        if (Long.bitCount(count) == 1 && Long.numberOfTrailingZeros(count) % 4 == 0) {
            LOG.warn("{} row(s) so far were {}; the last: {}", count, what, change);
        }
    }

    @Override
    public void collect(DataChangeInfo change, long ignored) {
        collect(change);
    }

    @Override
    public SourceOutput<DataChangeInfo> createOutputForSplit(String splitId) {
        return this;
    }

    @Override
    public void releaseOutputForSplit(String splitId) {
        // Flink makes an output for each split it hands over, and can release only one it made.
        requireNonNull(target).createOutputForSplit(splitId);
        target.releaseOutputForSplit(splitId);
    }

    @Override
    public void emitWatermark(Watermark ignored) {}

    @Override
    public void markIdle() {}

    @Override
    public void markActive() {}

    private record Into<V>(Consumer<V> consumer) implements Collector<V> {
        @Override
        public void collect(V value) {
            consumer.accept(value);
        }

        @Override
        public void close() {}
    }
}
