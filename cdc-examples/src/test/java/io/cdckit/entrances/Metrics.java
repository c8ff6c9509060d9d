package io.cdckit.entrances;

import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/** A metric reporter that shows tests what any other reporter would see. */
public final class Metrics implements MetricReporterFactory, MetricReporter {
    private static final Map<String, Metric> ALL = new ConcurrentHashMap<>();

    /** The value in each subtask of the metric whose identifier ends like this. */
    static List<Long> values(String ending) {
        return ALL.entrySet().stream()
                .filter(entry -> entry.getKey().endsWith("." + ending))
                .map(Map.Entry::getValue)
                .map(m -> m instanceof Counter c ? c.getCount() : ((Gauge<?>) m).getValue())
                .map(value -> ((Number) value).longValue())
                .toList();
    }

    static long sum(String ending) {
        return values(ending).stream().mapToLong(Long::longValue).sum();
    }

    static long max(String ending) {
        return values(ending).stream().mapToLong(Long::longValue).max().orElse(-1);
    }

    @Override
    public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
        ALL.put(group.getMetricIdentifier(name), metric);
    }

    @Override
    public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {
        ALL.remove(group.getMetricIdentifier(name), metric);
    }

    @Override
    public MetricReporter createMetricReporter(Properties properties) {
        return this;
    }

    @Override
    public void open(MetricConfig config) {
        ALL.clear();
    }

    @Override
    public void close() {}
}
