package io.cdckit.benchmarks;

import com.google.common.reflect.ClassPath;
import io.cdckit.internal.NearMatch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The entry point of {@code ./cdc bench}. */
@Command(
        name = "cdc bench",
        description =
                "Runs benchmarks beside their peers, and ends with a line 'ratio NAME VALUE' for each. Higher is better.")
public final class Bench implements Callable<Integer> {
    @Parameters(paramLabel = "NAME", description = "The benchmarks to run. Default: all.")
    List<String> names = List.of();

    @Option(names = "--list", description = "Prints the names.")
    boolean list;

    @Option(
            names = "--scale",
            description = "Multiplies sizes and durations, for a quick look. Default: 1.")
    double scale = 1;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    private Bench() {}

    /** Runs the benchmarks, and exits. */
    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        List<Suite> suites = suites();
        List<String> all = suites.stream().flatMap(suite -> suite.names().stream()).toList();
        if (list) {
            all.forEach(System.out::println);
            return 0;
        }
        List<String> wanted =
                names.isEmpty()
                        ? all
                        : names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
        for (String name : wanted) {
            if (!all.contains(name)) {
                System.err.println(
                        "There is no benchmark '" + name + "'. " + NearMatch.hint(name, all));
                return 2;
            }
        }
        Run run = new Run(Set.copyOf(wanted), scale);
        for (Suite suite : suites) {
            if (suite.names().stream().anyMatch(run::wants)) {
                suite.run(run);
            }
        }
        run.printRatios();
        return 0;
    }

    private static List<Suite> suites() throws Exception {
        List<Suite> suites = new ArrayList<>();
        for (ClassPath.ClassInfo info :
                ClassPath.from(Bench.class.getClassLoader())
                        .getTopLevelClasses(Bench.class.getPackageName())) {
            Class<?> type = info.load();
            if (Suite.class.isAssignableFrom(type) && !type.isInterface()) {
                suites.add((Suite) type.getDeclaredConstructor().newInstance());
            }
        }
        suites.sort(Comparator.comparing(suite -> suite.names().get(0)));
        return suites;
    }
}
