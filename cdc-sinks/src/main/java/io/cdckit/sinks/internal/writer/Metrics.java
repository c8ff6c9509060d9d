package io.cdckit.sinks.internal.writer;

import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.groups.SinkWriterMetricGroup;

/** A writer's counters. Only its background thread changes them. */
final class Metrics {
    private final Counter rows;
    private final Counter batches;
    private final Counter retries;
    private final Counter deadLetters;
    private final Counter errors;
    private final Counter replays;

    Metrics(SinkWriterMetricGroup group) {
        rows = group.counter("rowsWritten");
        batches = group.counter("batchesWritten");
        retries = group.counter("retries");
        deadLetters = group.counter("deadLetters");
        replays = group.counter("replaysSkipped");
        errors = group.getNumRecordsOutErrorsCounter();
    }

    void committed(int written, int rejected, int skipped) {
        batches.inc();
        rows.inc(written);
        deadLetters.inc(rejected);
        errors.inc(rejected);
        replays.inc(skipped);
    }

    void retried() {
        retries.inc();
    }
}
