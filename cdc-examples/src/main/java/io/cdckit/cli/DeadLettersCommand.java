package io.cdckit.cli;

import picocli.CommandLine.Command;

@Command(name = "dead-letters")
final class DeadLettersCommand {}
