package io.cdckit.cli;

import io.cdckit.connect.Checkpoints;
import io.cdckit.sinks.ExistingRows;
import io.cdckit.sinks.ReplicaSinkBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "replicate",
        description = "Keeps a copy of tables in MySQL or PostgreSQL.",
        sortOptions = false)
final class ReplicateCommand implements Callable<Integer> {
    private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(2);

    @Mixin SourceOptions source;
    @Mixin TargetOptions target;
    @Mixin ReaderOptions reader;
    @Mixin LayoutOptions layout;

    @Option(
            names = "--state",
            paramLabel = "DIR",
            description = "Keeps checkpoints here, and resumes from the newest.")
    @Nullable Path state;

    @Option(
            names = "--parallelism",
            paramLabel = "N",
            description = "How many readers copy the snapshot. Default: 1.")
    int parallelism = 1;

    @Option(
            names = "--existing-rows",
            paramLabel = "CHOICE",
            description =
                    "What a fresh start does with rows in the target: refuse (default), clear or merge.")
    ExistingRows existingRows = ExistingRows.REFUSE;

    @Mixin ControlOptions control;

    @Option(
            names = "--fail-fast",
            description = "Stops at the first rejected row, instead of keeping a dead letter.")
    boolean failFast;

    @Option(
            names = "--dry-run",
            description = "Prints what would be written. It neither writes nor uses --state.")
    boolean dryRun;

    @Override
    public Integer call() throws Exception {
        ReplicaSinkBuilder sink = sink();
        StreamExecutionEnvironment env = LocalRun.environment(parallelism);
        Path directory = state == null || dryRun ? LocalRun.temporaryState() : state;
        if (Checkpoints.resume(env, directory, CHECKPOINT_INTERVAL)) {
            System.err.println("Resuming from " + directory + ".");
        }
        reader.builder(source).read(env).sinkTo(sink.build()).name("Replica").uid("replica");
        LocalRun.execute(env, "replicate");
        return 0;
    }

    private ReplicaSinkBuilder sink() {
        ReplicaSinkBuilder sink = layout.replica(target.database()).existingRows(existingRows);
        if (control.name != null) {
            sink.name(control.name);
        }
        if (control.database != null) {
            sink.controlDatabase(control.database);
        }
        if (failFast) {
            sink.failFast();
        }
        return dryRun ? sink.dryRun(line -> System.out.println(line)) : sink;
    }
}
