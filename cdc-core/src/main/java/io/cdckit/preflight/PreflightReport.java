package io.cdckit.preflight;

import io.cdckit.model.TableId;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The result of preflight.
 *
 * @param tables the tables that the source would read
 * @param problems every problem, errors first
 */
public record PreflightReport(List<TableId> tables, List<Problem> problems) {

    public PreflightReport {
        tables = List.copyOf(tables);
        problems = problems.stream().sorted(Comparator.comparing(Problem::severity)).toList();
    }

    /** Whether a job can start: there may be warnings, but no error. */
    public boolean passed() {
        return errors() == 0;
    }

    private long errors() {
        return problems.stream().filter(p -> p.severity() == Problem.Severity.ERROR).count();
    }

    /** A summary line, and each problem with its fix. */
    @Override
    public String toString() {
        return "Preflight %s: %s, %s, %s."
                        .formatted(
                                passed() ? "passed" : "failed",
                                count(tables.size(), "table"),
                                count(errors(), "error"),
                                count(problems.size() - errors(), "warning"))
                + problems.stream().map(problem -> "\n\n" + problem).collect(Collectors.joining());
    }

    private static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
