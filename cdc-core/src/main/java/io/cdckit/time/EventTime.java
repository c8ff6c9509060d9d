package io.cdckit.time;

import static com.google.common.base.Preconditions.checkArgument;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.time.internal.TimeColumn;
import io.cdckit.time.internal.TimeRule;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.ExecutionConfig.ClosureCleanerLevel;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.java.ClosureCleaner;
import org.apache.flink.util.function.SerializableFunction;
import org.jspecify.annotations.Nullable;

/**
 * Where a row's event time is, and how far out of order rows may come. Immutable.
 *
 * <pre>{@code
 * ConnectorCdc.from(shop)
 *         .tables("shop.orders")
 *         .eventTime(EventTime.column("create_time").delay(Duration.ofSeconds(10)))
 *         .read(env);
 * }</pre>
 *
 * <p>No snapshot row is late, whatever the order of the table. A row with no time (NULL, zero, or
 * text that is no date) is always late: see {@link LateRows}. A row dated in the future keeps its
 * time, and does not move the watermark past the present.
 *
 * @param <T> the type of the records
 */
public final class EventTime<T> {
    private static final Duration USUAL_DELAY = Duration.ofSeconds(5);
    private static final Duration USUAL_QUIET = Duration.ofMinutes(1);
    private static final Duration LONGEST = Duration.ofDays(365_000);

    private final TimeRule rule;

    private EventTime(TimeRule rule) {
        this.rule = rule;
    }

    /**
     * From a column: {@code DATETIME}, {@code DATE}, {@code TIMESTAMP}, epoch seconds, milliseconds
     * or microseconds, or date text that starts with the year. A delete has its old row's time.
     */
    public static EventTime<DataChangeInfo> column(String name) {
        checkArgument(!name.isBlank(), "Name the column that holds the event time");
        return of(new TimeColumn(name.strip()));
    }

    /** The time at which MySQL made the change. A snapshot row has the time it was read. */
    public static EventTime<DataChangeInfo> changeTime() {
        return of((DataChangeInfo change) -> Instant.ofEpochMilli(change.getOperatorTime()))
                .quietAfter(Duration.ofSeconds(1));
    }

    /**
     * From a function that gives anything a {@link #column} may hold, a {@code java.time} or {@code
     * java.util} date, or null. It is called for rows only.
     */
    @SuppressWarnings("unchecked") // a rule is only ever given records of its own type
    public static <T> EventTime<T> of(SerializableFunction<T, @Nullable Object> time) {
        ClosureCleaner.clean(time, ClosureCleanerLevel.RECURSIVE, true);
        return new EventTime<>(
                new TimeRule(
                        (SerializableFunction<Object, @Nullable Object>) time,
                        null,
                        USUAL_DELAY.toMillis(),
                        USUAL_QUIET.toMillis()));
    }

    /** The zone of times that have none, such as a {@code DATETIME}. By default, the server's. */
    public EventTime<T> inZone(ZoneId zone) {
        return new EventTime<>(
                new TimeRule(rule.value(), zone, rule.delayMillis(), rule.quietMillis()));
    }

    /** How far behind the newest row another may be without being late. By default 5 seconds. */
    public EventTime<T> delay(Duration disorder) {
        return new EventTime<>(
                new TimeRule(rule.value(), rule.zone(), millis(disorder), rule.quietMillis()));
    }

    /**
     * How long the tables must have no new row before event time moves on by itself. By default a
     * minute, and a second for {@link #changeTime()}. For tables that are loaded in batches, choose
     * more than the gap between two batches.
     */
    public EventTime<T> quietAfter(Duration silence) {
        return new EventTime<>(
                new TimeRule(rule.value(), rule.zone(), rule.delayMillis(), millis(silence)));
    }

    private static long millis(Duration duration) {
        checkArgument(!duration.isNegative(), "A delay or quiet period cannot be %s", duration);
        return (duration.compareTo(LONGEST) > 0 ? LONGEST : duration).toMillis();
    }

    /**
     * This event time for {@code env.fromSource} with a {@code MySqlSource} of your own. A strategy
     * sees only records, so it does less than a source built by CDC Kit:
     *
     * <ul>
     *   <li>times with no zone need {@link #inZone};
     *   <li>no window fires before the first change from the log, also after a restore;
     *   <li>a source that cannot reach its server looks quiet.
     * </ul>
     */
    public WatermarkStrategy<T> watermarks() {
        return new RecordWatermarks<>(rule);
    }

    /** The settings. */
    @Internal
    public TimeRule rule() {
        return rule;
    }
}
