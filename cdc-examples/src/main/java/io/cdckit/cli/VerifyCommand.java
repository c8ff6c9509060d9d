package io.cdckit.cli;

import io.cdckit.sinks.Verification;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "verify",
        description =
                "Compares tables with their copies, and prints each difference as a JSON line.",
        sortOptions = false)
final class VerifyCommand implements Callable<Integer> {
    @Mixin SourceOptions source;
    @Mixin TargetOptions target;
    @Mixin LayoutOptions layout;

    @Option(
            names = "--patience",
            paramLabel = "SECONDS",
            description = "How long a difference must last. Default: 5.")
    double patience = 5;

    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "The most differences to print for one table. Default: 1000.")
    int limit = 1_000;

    @Override
    public Integer call() throws InterruptedException {
        Verification.Result result =
                layout.replica(target.database())
                        .verification(source.database(), source.tables().toString())
                        .patience(Duration.ofMillis(Math.round(patience * 1000)))
                        .limit(limit)
                        .run(difference -> System.out.println(difference.toJson()));
        result.cutShort()
                .forEach(
                        table ->
                                System.err.println(
                                        table + " has more differences than were printed."));
        if (result.changing() > 0) {
            System.err.println(
                    count(result.changing(), "row")
                            + " kept changing on both sides, and could not be compared.");
        }
        System.err.printf(
                "%s: compared %s in %s.%n",
                result.equal() ? "Equal" : count(result.differences(), "difference"),
                count(result.rows(), "row"),
                count(result.tables(), "table"));
        return result.equal() ? 0 : 1;
    }

    private static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }
}
