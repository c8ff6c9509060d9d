package io.cdckit.benchmarks;

import com.google.errorprone.annotations.FormatMethod;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** What one call of {@code ./cdc bench} asked for, and what it has measured. */
final class Run {
    private final Set<String> wanted;
    private final double scale;
    private final Map<String, Double> ratios = new LinkedHashMap<>();

    Run(Set<String> wanted, double scale) {
        this.wanted = wanted;
        this.scale = scale;
    }

    boolean wants(String name) {
        return wanted.contains(name);
    }

    /** A size or a duration, times {@code --scale}. */
    int scaled(int full) {
        return (int) Math.max(1, Math.round(full * scale));
    }

    /** Prints a line of figures. */
    @FormatMethod
    void print(String format, Object... arguments) {
        System.out.println(String.format(Locale.ROOT, format, arguments));
    }

    /** Records how many times better than the peer ours was. */
    void ratio(String name, double value) {
        ratios.put(name, value);
    }

    void printRatios() {
        ratios.forEach((name, value) -> print("ratio %s %.2f", name, value));
    }
}
