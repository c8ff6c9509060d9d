package io.cdckit.benchmarks;

import static io.cdckit.benchmarks.records.Contender.JSON;
import static io.cdckit.benchmarks.records.Contender.MODEL;
import static io.cdckit.benchmarks.records.Contender.POJO;
import static io.cdckit.benchmarks.records.Contender.STOCK_JSON;
import static io.cdckit.benchmarks.records.Contender.STOCK_JSON_THEN_JACKSON;
import static io.cdckit.benchmarks.records.Contender.STOCK_ROW_DATA;
import static io.cdckit.benchmarks.records.Contender.TUTORIAL_JSON;
import static java.util.Objects.requireNonNull;

import com.google.common.math.Quantiles;
import io.cdckit.benchmarks.records.Capture;
import io.cdckit.benchmarks.records.Contender;
import io.cdckit.benchmarks.records.RecordBenchmark;
import io.cdckit.benchmarks.records.Shape;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * The JMH benchmarks: one record, captured from the real connector, through each contender. A fork
 * has one contender, whose iterations take the shapes in turn. {@code --scale} changes only the
 * number of forks.
 */
final class RecordSuite implements Suite {
    /** The median over all forks' iterations, and half their range as a share of it. */
    private record Figures(double nanos, double spread, double bytes) {}

    @Override
    public List<String> names() {
        return List.of(
                "deserialize-json",
                "deserialize-model",
                "deserialize-pojo",
                "formats",
                "transforms",
                "serializer");
    }

    /** Captures the records, unless an earlier run has. */
    static void capture() throws Exception {
        if (!Files.exists(Capture.directory())) {
            Fork.run(
                    () -> {
                        Capture.run();
                        return true;
                    });
        }
    }

    @Override
    public void run(Run run) throws Exception {
        capture();
        Timer usual = new Timer(run, Shape.USUAL, 3, 10);
        usual.compare("deserialize-json", List.of(JSON), STOCK_JSON, TUTORIAL_JSON);
        usual.compare("deserialize-model", List.of(MODEL), STOCK_ROW_DATA);
        usual.compare("deserialize-pojo", List.of(POJO), STOCK_JSON_THEN_JACKSON);

        Timer mixed = new Timer(run, Shape.MIXED, 2, 20);
        if (run.wants("formats")) {
            mixed.table("formats", List.of(MODEL, Contender.ROW_DATA), STOCK_ROW_DATA);
            mixed.table("formats", List.of(POJO), STOCK_JSON_THEN_JACKSON);
            mixed.compare(
                    "formats",
                    List.copyOf(EnumSet.range(JSON, Contender.MAXWELL)),
                    TUTORIAL_JSON,
                    STOCK_JSON);
        }
        mixed.compare(
                "transforms",
                List.copyOf(EnumSet.range(Contender.FILTER_ROWS, Contender.CHANGED_COLUMNS)),
                MODEL);
        mixed.compare(
                "serializer",
                List.of(Contender.MODEL_SERIALIZED),
                Contender.STOCK_ROW_DATA_SERIALIZED,
                Contender.POJO_SERIALIZED);
    }

    private static final class Timer {
        private final Run run;
        private final List<Shape> shapes;
        private final int forks;
        private final int warmUpRounds;
        private final Map<Contender, List<Figures>> timed = new EnumMap<>(Contender.class);

        Timer(Run run, List<Shape> shapes, int forks, int warmUpRounds) {
            this.run = run;
            this.shapes = shapes;
            this.forks = run.scaled(forks);
            this.warmUpRounds = warmUpRounds;
        }

        /** The ratio is the geometric mean over all our contenders and shapes. */
        void compare(String name, List<Contender> ours, Contender peer, Contender... shown)
                throws RunnerException {
            if (run.wants(name)) {
                run.ratio(name, table(name, ours, peer, shown));
            }
        }

        double table(String name, List<Contender> ours, Contender peer, Contender... shown)
                throws RunnerException {
            run.print("%s: one record beside %s, the median of %d forks", name, label(peer), forks);
            List<Double> speeds = new ArrayList<>();
            List<Double> allocations = new ArrayList<>();
            for (int shape = 0; shape < shapes.size(); shape++) {
                Figures theirs = print(peer, shape, peer);
                for (Contender other : shown) {
                    print(other, shape, peer);
                }
                for (Contender contender : ours) {
                    Figures own = print(contender, shape, peer);
                    speeds.add(theirs.nanos / own.nanos);
                    allocations.add(own.bytes / theirs.bytes);
                }
            }
            run.print(
                    "  mean ratio %.2f, least %.2f; allocation %.2f of the peer's",
                    geometricMean(speeds), Collections.min(speeds), geometricMean(allocations));
            return geometricMean(speeds);
        }

        private Figures print(Contender contender, int shape, Contender peer)
                throws RunnerException {
            Figures figures = time(contender).get(shape);
            run.print(
                    "  %-22s %-26s %,9.0f ns +-%3.0f%% %,9.0f B %6.2fx",
                    label(shapes.get(shape)),
                    label(contender),
                    figures.nanos,
                    100 * figures.spread,
                    figures.bytes,
                    time(peer).get(shape).nanos / figures.nanos);
            return figures;
        }

        private List<Figures> time(Contender contender) throws RunnerException {
            List<Figures> figures = timed.get(contender);
            if (figures == null) {
                List<IterationResult> iterations = iterations(contender);
                figures =
                        IntStream.range(0, shapes.size())
                                .mapToObj(shape -> figures(iterations, shape))
                                .toList();
                timed.put(contender, figures);
            }
            return figures;
        }

        private List<IterationResult> iterations(Contender contender) throws RunnerException {
            return new Runner(
                            new OptionsBuilder()
                                    .include(RecordBenchmark.class.getName())
                                    .param(
                                            "shapes",
                                            shapes.stream()
                                                    .map(Shape::name)
                                                    .collect(Collectors.joining(" ")))
                                    .param("contender", contender.name())
                                    .forks(forks)
                                    .jvmArgsAppend("-Xms1g", "-Xmn128m")
                                    .warmupIterations(warmUpRounds * shapes.size())
                                    .warmupTime(TimeValue.milliseconds(130))
                                    .measurementIterations(2 * shapes.size())
                                    .measurementTime(TimeValue.milliseconds(100))
                                    .addProfiler(GCProfiler.class)
                                    .shouldFailOnError(true)
                                    .verbosity(VerboseMode.SILENT)
                                    .build())
                    .runSingle().getBenchmarkResults().stream()
                            .flatMap(fork -> fork.getIterationResults().stream())
                            .toList();
        }

        private Figures figures(List<IterationResult> iterations, int shape) {
            List<Double> nanos = new ArrayList<>();
            List<Double> bytes = new ArrayList<>();
            for (int i = shape; i < iterations.size(); i += shapes.size()) {
                nanos.add(iterations.get(i).getPrimaryResult().getScore());
                bytes.add(
                        requireNonNull(
                                        iterations
                                                .get(i)
                                                .getSecondaryResults()
                                                .get("gc.alloc.rate.norm"))
                                .getScore());
            }
            double median = Quantiles.median().compute(nanos);
            return new Figures(
                    median,
                    (Collections.max(nanos) - Collections.min(nanos)) / 2 / median,
                    Quantiles.median().compute(bytes));
        }
    }

    static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static double geometricMean(List<Double> values) {
        return Math.exp(values.stream().mapToDouble(Math::log).average().orElseThrow());
    }
}
