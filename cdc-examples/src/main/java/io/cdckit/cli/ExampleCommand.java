package io.cdckit.cli;

import io.cdckit.tour.Example;
import io.cdckit.tour.Stage;
import io.cdckit.tour.Tour;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "example", description = "Lists the examples, or runs one on local servers.")
final class ExampleCommand implements Callable<Integer> {
    @Spec CommandSpec spec;

    @Parameters(arity = "0..1", paramLabel = "NAME", description = "The example to run.")
    @Nullable String name;

    @Option(names = "--wait", description = "Keeps the job and its servers running until Enter.")
    boolean wait;

    @Override
    public Integer call() throws Exception {
        PrintWriter out = spec.commandLine().getOut();
        if (name == null) {
            for (Example example : Example.values()) {
                out.printf("  %-16s%s%n", example, example.summary());
            }
            out.printf("%nRun one with ./cdc example NAME%n");
            return 0;
        }
        Example example = Example.named(name);
        Tour tour = example.tour();
        spec.commandLine().getErr().println("Starting local servers ...");
        run(
                stage -> {
                    tour.run(stage);
                    stage.say("The code to copy: " + example.file());
                    if (wait) {
                        spec.commandLine().getErr().println("Press Enter to stop.");
                        System.in.read();
                    }
                },
                spec.commandLine());
        return 0;
    }

    static void run(Tour tour, CommandLine command) throws Exception {
        // A tour shows its dead letters and late rows, so warnings of them would only interrupt it.
        System.setProperty("org.slf4j.simpleLogger.log.io.cdckit", "off");
        try (Stage stage = new Stage(command.getOut())) {
            tour.run(stage);
        }
    }
}
