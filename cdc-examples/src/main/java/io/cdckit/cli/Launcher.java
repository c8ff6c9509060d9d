package io.cdckit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.logging.LogManager;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point of {@code ./cdc}. Data goes to standard output, all else to standard error. */
@Command(
        name = "cdc",
        description = "Reads, checks and replicates MySQL changes.",
        footer = "  bench         Runs benchmarks beside their peers.",
        subcommands = {
            DemoCommand.class,
            ExampleCommand.class,
            CheckCommand.class,
            TailCommand.class,
            ReplicateCommand.class,
            VerifyCommand.class,
            DeadLettersCommand.class
        })
public final class Launcher {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    private Launcher() {}

    /** Runs a command, and exits with its status. */
    public static void main(String[] arguments) {
        System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8));
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
        LogManager.getLogManager().reset(); // the binlog client logs each connection here
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Launcher())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler(Launcher::misused)
                .setExecutionExceptionHandler(
                        (failure, command, parsed) -> {
                            command.getErr().println("Error: " + message(failure));
                            return 1;
                        });
    }

    /** A stray argument is often a URL, so its passwords are hidden. */
    private static int misused(ParameterException failure, String[] arguments) {
        CommandLine command = failure.getCommandLine();
        String message = String.valueOf(failure.getMessage());
        command.getErr()
                .println(message.replaceAll("(?i)(password=|://[^:/@]*:(?=[^']*@))[^']*", "$1***"));
        if (!UnmatchedArgumentException.printSuggestions(failure, command.getErr())) {
            command.usage(command.getErr());
        }
        return CommandLine.ExitCode.USAGE;
    }

    /** What the kit had to say about a failure, without the layers that Flink wraps around it. */
    static String message(Throwable failure) {
        List<Throwable> chain = Throwables.getCausalChain(failure);
        return chain.stream()
                .filter(cause -> cause.getClass().getName().startsWith("io.cdckit."))
                .findFirst()
                .or(() -> chain.stream().filter(Launcher::thrownByTheKit).findFirst())
                .map(Throwable::getMessage)
                .orElse(chain.get(chain.size() - 1).toString());
    }

    private static boolean thrownByTheKit(Throwable cause) {
        for (StackTraceElement frame : cause.getStackTrace()) {
            if (!frame.getClassName().startsWith("com.google.common.")) {
                return frame.getClassName().startsWith("io.cdckit.");
            }
        }
        return false;
    }
}
