package io.cdckit.cli;

import io.cdckit.connect.internal.SourceMetrics;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/**
 * The Flink metric reporter through which the launcher sees its own job. It is public because Flink
 * loads it as a service.
 */
public final class JobMetrics implements MetricReporterFactory, MetricReporter {
    private record Entry(String name, Metric metric) {}

    /** By a path that a restarted reader shares, so that its metrics replace the old. */
    private static final Map<List<String>, Entry> METRICS = new ConcurrentHashMap<>();

    static Progress.Reading read() {
        long snapshotRows = values(SourceMetrics.SNAPSHOT_ROWS).sum();
        return new Progress.Reading(
                values(SourceMetrics.PHASE).anyMatch(phase -> phase == 1),
                snapshotRows,
                values(SourceMetrics.SNAPSHOT_ESTIMATE).sum(),
                values(SourceMetrics.CHANGES).sum(),
                values(SourceMetrics.LAG).max().orElse(-1));
    }

    private static LongStream values(String name) {
        return METRICS.values().stream()
                .filter(entry -> entry.name.equals(name))
                .mapToLong(
                        entry ->
                                entry.metric instanceof Counter counter
                                        ? counter.getCount()
                                        : (Long) ((Gauge<?>) entry.metric).getValue());
    }

    @Override
    public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
        if (Arrays.asList(group.getScopeComponents()).contains(SourceMetrics.GROUP)
                && !"snapshot".equals(group.getAllVariables().get("<operation>"))) {
            METRICS.put(
                    List.of(Arrays.toString(group.getScopeComponents()), name),
                    new Entry(name, metric));
        }
    }

    /** The last values stay, for the closing line. */
    @Override
    public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {}

    @Override
    public MetricReporter createMetricReporter(Properties properties) {
        return this;
    }

    @Override
    public void open(MetricConfig config) {
        METRICS.clear();
    }

    @Override
    public void close() {}
}
