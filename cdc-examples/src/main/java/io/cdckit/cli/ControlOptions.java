package io.cdckit.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where in a target a job's positions and dead letters are. */
final class ControlOptions {
    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "The job's name in the target, on its positions and dead letters.")
    @Nullable String name;

    @Option(
            names = "--control-database",
            paramLabel = "NAME",
            description = "Where they are kept. Default: cdckit.")
    @Nullable String database;
}
