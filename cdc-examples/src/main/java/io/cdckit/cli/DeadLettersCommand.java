package io.cdckit.cli;

import io.cdckit.sinks.DeadLetters;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "dead-letters",
        description = "Prints the rows that a target rejected, or tries them again.",
        sortOptions = false)
final class DeadLettersCommand implements Callable<Integer> {
    enum Action {
        LIST,
        REPLAY
    }

    @Parameters(
            paramLabel = "list|replay",
            description = "list prints one JSON line each; replay exits 1 if any remain.")
    Action action;

    @Mixin TargetOptions target;

    @Mixin ControlOptions control;

    @Override
    public Integer call() {
        DeadLetters letters = DeadLetters.in(target.database());
        if (control.database != null) {
            letters = letters.controlDatabase(control.database);
        }
        if (control.name != null) {
            letters = letters.job(control.name);
        }
        if (action == Action.LIST) {
            long[] count = {0};
            letters.forEach(
                    letter -> {
                        System.out.println(letter.toJson());
                        count[0]++;
                    });
            System.err.println("Open dead letters: " + count[0] + ".");
            return 0;
        }
        DeadLetters.Replayed replayed = letters.replay();
        System.err.println(
                "Written: "
                        + replayed.written()
                        + ". Rejected again: "
                        + replayed.rejected()
                        + ".");
        if (replayed.skipped() > 0) {
            System.err.println(
                    "Not tried: "
                            + replayed.skipped()
                            + ". Their statement could overwrite newer data, and its sink has no key(...).");
        }
        return replayed.rejected() + replayed.skipped() == 0 ? 0 : 1;
    }
}
