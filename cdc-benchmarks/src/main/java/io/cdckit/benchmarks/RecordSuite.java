package io.cdckit.benchmarks;

import static io.cdckit.benchmarks.records.Contender.JSON;
import static io.cdckit.benchmarks.records.Contender.MODEL;
import static io.cdckit.benchmarks.records.Contender.POJO;
import static io.cdckit.benchmarks.records.Contender.STOCK_JSON;
import static io.cdckit.benchmarks.records.Contender.STOCK_JSON_THEN_JACKSON;
import static io.cdckit.benchmarks.records.Contender.STOCK_ROW_DATA;
import static io.cdckit.benchmarks.records.Contender.TUTORIAL_JSON;
import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.cdckit.benchmarks.records.Capture;
import io.cdckit.benchmarks.records.Contender;
import io.cdckit.benchmarks.records.RecordBenchmark;
import io.cdckit.benchmarks.records.Shape;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The JMH benchmarks: one record, captured from the real connector, through each contender. */
final class RecordSuite implements Suite {
    private static final int FORKS = 2;
    private static final int WARM_UPS = 4;
    private static final int ITERATIONS = 3;
    private static final int ITERATION_MILLIS = 400;

    private record Figures(double nanos, double bytes) {}

    @Override
    public List<String> names() {
        return List.of("deserialize-json", "deserialize-model", "deserialize-pojo", "formats");
    }

    @Override
    public void run(Run run) throws Exception {
        Path directory = Files.createTempDirectory("cdc-kit-records");
        try {
            String path = directory.toString();
            Fork.run(
                    () -> {
                        Capture.into(Path.of(path));
                        return true;
                    });
            Timer timer = new Timer(run, path);
            timer.compare("deserialize-json", JSON, STOCK_JSON, TUTORIAL_JSON);
            timer.compare("deserialize-model", MODEL, STOCK_ROW_DATA);
            timer.compare("deserialize-pojo", POJO, STOCK_JSON_THEN_JACKSON);
            timer.formats();
        } finally {
            MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    private record Timer(Run run, String directory) {

        void compare(String name, Contender ours, Contender peer, Contender... shown)
                throws RunnerException {
            if (!run.wants(name)) {
                return;
            }
            run.print("%s: time and allocation for one record", name);
            List<Double> speeds = new ArrayList<>();
            List<Double> allocations = new ArrayList<>();
            for (Shape shape : Shape.values()) {
                Figures theirs = time(shape, peer, null);
                for (Contender other : shown) {
                    time(shape, other, theirs);
                }
                Figures own = time(shape, ours, theirs);
                speeds.add(theirs.nanos / own.nanos);
                allocations.add(own.bytes / theirs.bytes);
            }
            run.print(
                    "  least ratio %.2f; allocation %.2f of the peer's",
                    Collections.min(speeds), geometricMean(allocations));
            run.ratio(name, geometricMean(speeds));
        }

        /** The ratio is that of the slowest JSON format to the stock deserializer. */
        void formats() throws RunnerException {
            if (!run.wants("formats")) {
                return;
            }
            run.print("formats: every format, the transforms and the serializer");
            Shape shape = Shape.INSERT_12;
            Figures stock = time(shape, STOCK_JSON, null);
            double slowest = 0;
            for (Contender ours : EnumSet.range(MODEL, Contender.MODEL_SERIALIZED)) {
                Figures own = time(shape, ours, stock);
                if (EnumSet.range(JSON, Contender.MAXWELL).contains(ours)) {
                    slowest = Math.max(slowest, own.nanos);
                }
            }
            run.ratio("formats", stock.nanos / slowest);
        }

        private Figures time(Shape shape, Contender contender, @Nullable Figures peer)
                throws RunnerException {
            TimeValue iteration = TimeValue.milliseconds(run.scaled(ITERATION_MILLIS));
            RunResult result =
                    new Runner(
                                    new OptionsBuilder()
                                            .include(RecordBenchmark.class.getName())
                                            .param("shape", shape.name())
                                            .param("contender", contender.name())
                                            .param("directory", directory)
                                            .forks(run.scaled(FORKS))
                                            .jvmArgsAppend("-Xms1g", "-Xmn128m")
                                            .warmupIterations(WARM_UPS)
                                            .warmupTime(iteration)
                                            .measurementIterations(ITERATIONS)
                                            .measurementTime(iteration)
                                            .addProfiler(GCProfiler.class)
                                            .shouldFailOnError(true)
                                            .verbosity(VerboseMode.SILENT)
                                            .build())
                            .runSingle();
            Figures figures =
                    new Figures(
                            result.getPrimaryResult().getScore(),
                            requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
                                    .getScore());
            run.print(
                    "  %-22s %-24s %,9.0f ns (sd %,6.0f) %,9.0f B%s",
                    label(shape),
                    label(contender),
                    figures.nanos,
                    result.getPrimaryResult().getStatistics().getStandardDeviation(),
                    figures.bytes,
                    peer == null
                            ? ""
                            : String.format(Locale.ROOT, " %6.2fx", peer.nanos / figures.nanos));
            return figures;
        }
    }

    private static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static double geometricMean(List<Double> values) {
        return Math.exp(values.stream().mapToDouble(Math::log).average().orElseThrow());
    }
}
