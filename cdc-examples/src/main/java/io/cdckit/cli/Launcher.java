package io.cdckit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.logging.LogManager;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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
        footer = {
            "  bench         Runs benchmarks beside their peers.",
            "",
            "./cdc COMMAND --help shows a command's options."
        },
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
    private static final Pattern PASSWORD_OPTION =
            Pattern.compile("(?is)-p(?!arallel).*|--?([\\w-]*-)?(pass|password|passwd|pwd)(=.*)?");
    private static final Pattern PASSWORD_IN_URL =
            Pattern.compile("(?is)(password=|(?:://|')[^:/@']*:(?!mysql:|postgres|//)(?=.*@)).*");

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
        Runtime.getRuntime().addShutdownHook(new Thread(Launcher::fallSilent));
        System.exit(commandLine().execute(withHelp(arguments)));
    }

    /** On Ctrl-C the job fails as its files vanish, which is no news to the user. */
    private static void fallSilent() {
        System.err.close();
    }

    /** Reads no arguments, {@code help} and {@code help tail} as {@code --help}. */
    private static String[] withHelp(String[] arguments) {
        if (arguments.length > 0 && !arguments[0].equalsIgnoreCase("help")) {
            return arguments;
        }
        return Stream.concat(Stream.of(arguments).skip(1), Stream.of("--help"))
                .toArray(String[]::new);
    }

    static CommandLine commandLine() {
        CommandLine launcher = new CommandLine(new Launcher());
        launcher.getSubcommands()
                .values()
                .forEach(
                        command ->
                                command.getCommandSpec().usageMessage().abbreviateSynopsis(true));
        return launcher.setCaseInsensitiveEnumValuesAllowed(true)
                .setSubcommandsCaseInsensitive(true)
                .setOptionsCaseInsensitive(true)
                .setExpandAtFiles(false)
                .setUnmatchedOptionsAllowedAsOptionParameters(false)
                .setParameterExceptionHandler(Launcher::misused)
                .setExecutionExceptionHandler(
                        (failure, command, parsed) -> {
                            command.getErr().println("Error: " + message(failure));
                            return 1;
                        });
    }

    private static int misused(ParameterException failure, String[] arguments) {
        CommandLine command = failure.getCommandLine();
        PrintWriter err = command.getErr();
        if (Stream.of(arguments).anyMatch(PASSWORD_OPTION.asMatchPredicate())) {
            err.println(
                    "Error: A password is not an option, which others could see. Set CDC_SOURCE_PASSWORD or CDC_TARGET_PASSWORD.");
        } else {
            String message =
                    String.valueOf(failure.getMessage())
                            .replaceFirst("; Expected parameter .*", "");
            // A stray argument is often a URL.
            err.println("Error: " + PASSWORD_IN_URL.matcher(message).replaceAll("$1***"));
            if (!UnmatchedArgumentException.printSuggestions(failure, err)) {
                err.println("See ./" + command.getCommandSpec().qualifiedName() + " --help.");
            }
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
