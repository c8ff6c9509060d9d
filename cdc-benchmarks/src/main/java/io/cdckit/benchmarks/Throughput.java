package io.cdckit.benchmarks;

import io.cdckit.testkit.LocalJob;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * How fast a stream delivered its records, from the first to the last, so without the job's start.
 *
 * @param cpuMicrosPerRow the JVM's processor time over the same span; MySQL's is not included
 */
record Throughput(long rows, double seconds, double cpuMicrosPerRow) implements Serializable {
    private static final AtomicLong SEEN = new AtomicLong();
    private static volatile long firstNanos;
    private static volatile long firstCpu;
    private static volatile long lastNanos;
    private static volatile long lastCpu;

    /** Parallelism 1, object reuse, and a checkpoint every 10 s: the same for every contender. */
    static StreamExecutionEnvironment environment() {
        Configuration settings = new Configuration();
        settings.setString("execution.checkpointing.interval", "10 s");
        settings.setString("pipeline.auto-watermark-interval", "200 ms");
        settings.setString("pipeline.object-reuse", "true");
        return LocalJob.environment(1, settings);
    }

    /**
     * Runs the stream's job until it has given this many records. Call it once in a {@link Fork}.
     */
    static <T> Throughput of(DataStream<T> stream, long rows) throws Exception {
        stream.sinkTo(new CountingSink<>(rows));
        try (LocalJob job = LocalJob.start(stream.getExecutionEnvironment())) {
            job.await(rows + " records", Duration.ofMinutes(30), () -> lastNanos != 0);
        }
        return new Throughput(
                rows, (lastNanos - firstNanos) / 1e9, (lastCpu - firstCpu) / 1e3 / rows);
    }

    /** This JVM's processor time. */
    static long cpuNanos() {
        return ManagementFactory.getPlatformMXBean(com.sun.management.OperatingSystemMXBean.class)
                .getProcessCpuTime();
    }

    double perSecond() {
        return rows / seconds;
    }

    /** Prints the figures, and returns them. */
    Throughput print(Run run, String contender) {
        run.print(
                "  %-44s %,10.0f rows/s %7.1f s %7.2f us CPU/row",
                contender, perSecond(), seconds, cpuMicrosPerRow);
        return this;
    }

    private record CountingSink<T>(long rows) implements Sink<T> {
        @Override
        public SinkWriter<T> createWriter(WriterInitContext context) {
            return new SinkWriter<>() {
                @Override
                public void write(T record, Context ignored) {
                    long seen = SEEN.incrementAndGet();
                    if (seen == 1) {
                        firstCpu = cpuNanos();
                        firstNanos = System.nanoTime();
                    }
                    if (seen == rows) {
                        lastCpu = cpuNanos();
                        lastNanos = System.nanoTime();
                    }
                }

                @Override
                public void flush(boolean endOfInput) {}

                @Override
                public void close() {}
            };
        }
    }
}
