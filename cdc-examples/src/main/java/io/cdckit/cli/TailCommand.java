package io.cdckit.cli;

import picocli.CommandLine.Command;

@Command(name = "tail")
final class TailCommand {}
