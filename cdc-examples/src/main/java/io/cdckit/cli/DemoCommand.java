package io.cdckit.cli;

import io.cdckit.tour.OrderWindowsTour;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "demo",
        description = "Runs the order-window job on a local MySQL, and shows what happens.")
final class DemoCommand implements Callable<Integer> {
    @Spec CommandSpec spec;

    @Override
    public Integer call() throws Exception {
        spec.commandLine().getErr().println("Starting MySQL and Flink ...");
        ExampleCommand.run(OrderWindowsTour::demo, spec.commandLine());
        return 0;
    }
}
