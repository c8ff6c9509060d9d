package io.cdckit.cli;

import io.cdckit.preflight.PreflightReport;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "check",
        description = "Lists every problem that would stop a job, with its fix.",
        sortOptions = false)
final class CheckCommand implements Callable<Integer> {
    @Spec CommandSpec spec;
    @Mixin SourceOptions source;
    @Mixin ReaderOptions reader;

    @Option(
            names = "--parallelism",
            paramLabel = "N",
            description = "The number of readers. Default: 1.")
    int parallelism = 1;

    @Option(names = "--strict", description = "Exits with 1 on a warning too.")
    boolean strict;

    @Override
    public Integer call() {
        PreflightReport report = reader.builder(source).parallelism(parallelism).check();
        spec.commandLine().getOut().println(report);
        return report.passed() && (!strict || report.problems().isEmpty()) ? 0 : 1;
    }
}
