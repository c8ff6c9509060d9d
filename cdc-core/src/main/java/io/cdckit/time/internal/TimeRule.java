package io.cdckit.time.internal;

import java.io.Serializable;
import java.time.ZoneId;
import java.util.function.Supplier;
import org.apache.flink.util.function.SerializableFunction;
import org.jspecify.annotations.Nullable;

/** The settings of an {@link io.cdckit.time.EventTime}. */
public record TimeRule(
        SerializableFunction<Object, @Nullable Object> value,
        @Nullable ZoneId zone,
        long delayMillis,
        long quietMillis)
        implements Serializable {

    /** A record's timestamp, which is {@link Timeline#UNTIMED} if it holds no time. */
    public long timeOf(Object record, Supplier<ZoneId> serverZone) {
        ZoneId chosen = zone;
        long time =
                TimeValues.toMillis(
                        value.apply(record), chosen == null ? serverZone : () -> chosen);
        return time <= Timeline.DAWN ? Timeline.UNTIMED : time;
    }

    /** The column that holds the time, if it is one. */
    public @Nullable TimeColumn column() {
        Object source = value;
        return source instanceof TimeColumn column ? column : null;
    }

    /** A timeline that has seen nothing. */
    public Timeline newTimeline() {
        return new Timeline(delayMillis, quietMillis);
    }
}
