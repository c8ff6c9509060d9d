package io.cdckit.deserializers.internal;

import com.google.common.collect.MapMaker;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Lets the connector rest while the log is quiet. Each of Debezium's polls ends in a millisecond of
 * spinning, so polls short enough for low latency would keep a sixth of a core busy. A reader that
 * takes no batches blocks the polling thread, and {@link MendingConverter}, which sees each row
 * before it is queued, wakes the reader.
 */
public final class IdleRest {
    private static final String ID = "rest";
    private static final long ALERT_NANOS = TimeUnit.MILLISECONDS.toNanos(15);

    /** Bounds the delay of heartbeats, DDL and errors, which pass no converter. */
    private static final long REST_MILLIS = 300;

    /** Debezium makes the converter from text properties, so it finds its reader's by an id. */
    private static final Map<String, IdleRest> OPEN = new MapMaker().weakValues().makeMap();

    private final String id = UUID.randomUUID().toString();
    private volatile boolean stirred;
    private volatile CompletableFuture<Void> rest = CompletableFuture.completedFuture(null);
    private long alertUntil = System.nanoTime();

    /** Makes one for a reader, which must keep it reachable. */
    public static IdleRest create() {
        IdleRest created = new IdleRest();
        OPEN.put(created.id, created);
        return created;
    }

    /** The one that a converter's properties name, or else one that nobody waits on. */
    static IdleRest named(Properties converter) {
        return OPEN.getOrDefault(converter.getProperty(ID, ""), new IdleRest());
    }

    /** Debezium's properties for the reader, whose polls can now be short. */
    public Map<String, String> debeziumProperties() {
        return Map.of(MendingConverter.NAME + "." + ID, id, "poll.interval.ms", "3");
    }

    /** Says that rows are on their way. Any thread may call it, for every value. */
    public void stir() {
        if (!stirred) {
            stirred = true;
            rest.complete(null);
        }
    }

    /**
     * When to poll the connector next: as soon as it has a batch, or in a quiet log after a rest.
     */
    public CompletableFuture<Void> nextPoll(Supplier<CompletableFuture<Void>> connectorHasBatch) {
        long now = System.nanoTime();
        if (stirred) {
            stirred = false;
            alertUntil = now + ALERT_NANOS;
        }
        if (now - alertUntil < 0) {
            return connectorHasBatch.get();
        }
        if (rest.isDone()) {
            rest =
                    new CompletableFuture<Void>()
                            .completeOnTimeout(null, REST_MILLIS, TimeUnit.MILLISECONDS);
        }
        return stirred ? connectorHasBatch.get() : rest;
    }
}
