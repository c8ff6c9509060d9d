package io.cdckit.entrances;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.testkit.Collected;
import io.cdckit.testkit.LocalJob;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A job whose named text outputs add up across restores. */
final class Job implements AutoCloseable {
    private static final Duration LIMIT = Duration.ofSeconds(45);

    private final BiConsumer<StreamExecutionEnvironment, Job> graph;
    private final Configuration settings = new Configuration();
    private final Map<String, List<Collected<String>>> outputs = new HashMap<>();
    private LocalJob running;

    Job(int parallelism, BiConsumer<StreamExecutionEnvironment, Job> graph) throws Exception {
        this(parallelism, Map.of(), graph);
    }

    Job(
            int parallelism,
            Map<String, String> more,
            BiConsumer<StreamExecutionEnvironment, Job> graph)
            throws Exception {
        this.graph = graph;
        settings.setString("metrics.reporter.test.factory.class", Metrics.class.getName());
        settings.setString("execution.buffer-timeout.interval", "10 ms");
        more.forEach(settings::setString);
        start(parallelism);
    }

    /** Settings under which Flink would restart a job for ever. */
    static Map<String, String> restarting() {
        return Map.of(
                "restart-strategy.type", "fixed-delay",
                "restart-strategy.fixed-delay.attempts", "1000000",
                "restart-strategy.fixed-delay.delay", "500 ms");
    }

    private void start(int parallelism) throws Exception {
        StreamExecutionEnvironment env = LocalJob.environment(parallelism, settings);
        graph.accept(env, this);
        running = LocalJob.start(env);
    }

    void restore(Path directory, int parallelism) throws Exception {
        restore(directory, parallelism, () -> {});
    }

    void restore(Path directory, int parallelism, Runnable whileDown) throws Exception {
        settings.setString("execution.state-recovery.path", running.stopWithSavepoint(directory));
        running.close();
        whileDown.run();
        start(parallelism);
    }

    void collect(String name, DataStream<String> stream) {
        outputs.computeIfAbsent(name, ignored -> new ArrayList<>()).add(Collected.from(stream));
    }

    /** Collects row changes as their operation and {@code id}, such as "INSERT 7". */
    void collectRows(String name, DataStream<DataChangeInfo> changes) {
        collect(
                name,
                changes.filter(change -> change.operation().isRow())
                        .map(c -> c.operation() + " " + c.row().get("id"), Types.STRING));
    }

    List<String> output(String name) {
        return outputs.get(name).stream().flatMap(part -> part.list().stream()).toList();
    }

    void await(String what, Callable<Boolean> condition) throws Exception {
        running.await(what, LIMIT, condition);
    }

    /** Waits until an output has this many records, and returns all it has. */
    List<String> await(String name, int size) throws Exception {
        try {
            await(size + " of " + name, () -> output(name).size() >= size);
        } catch (AssertionError e) {
            throw new AssertionError(
                    e.getMessage() + ", and got " + output(name).stream().limit(60).toList());
        }
        return output(name);
    }

    /** Waits until each source has a reader that has read the log to its end. */
    void awaitCaughtUp() throws Exception {
        await(
                "the log's end",
                () -> Metrics.max("cdc.lagMillis") >= 0 && Metrics.max("cdc.lagMillis") < 1500);
    }

    /** Waits for a checkpoint that begins after this call. */
    void awaitCheckpoint() throws Exception {
        long done = Metrics.max("numberOfCompletedCheckpoints");
        await("a checkpoint", () -> Metrics.max("numberOfCompletedCheckpoints") >= done + 2);
    }

    LocalJob running() {
        return running;
    }

    @Override
    public void close() {
        running.close();
    }
}
