package io.cdckit.cli;

import picocli.CommandLine.Command;

@Command(name = "replicate")
final class ReplicateCommand {}
