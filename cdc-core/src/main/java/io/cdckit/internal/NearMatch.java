package io.cdckit.internal;

import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds the name that someone probably meant. */
public final class NearMatch {
    private static final int LISTED = 20;

    private NearMatch() {}

    /** A sentence that suggests the nearest candidate, or else lists the first few. */
    public static String hint(String typed, Collection<String> candidates) {
        return find(typed, candidates)
                .map(near -> "Did you mean '" + near + "'?")
                .orElseGet(() -> list(candidates));
    }

    /** The nearest candidate, if one is near, ignoring case, spaces, hyphens and underscores. */
    public static Optional<String> find(String typed, Collection<String> candidates) {
        String wanted = bare(typed);
        int least = Math.max(2, wanted.length() / 3) + 1;
        String nearest = null;
        for (String candidate : candidates) {
            int distance = distance(wanted, bare(candidate));
            if (distance < least && distance < Math.max(1, wanted.length())) {
                least = distance;
                nearest = candidate;
            }
        }
        return Optional.ofNullable(nearest);
    }

    private static String list(Collection<String> candidates) {
        if (candidates.isEmpty()) {
            return "There is none to choose from.";
        }
        String end = candidates.size() > LISTED ? " and more." : ".";
        return candidates.stream()
                .limit(LISTED)
                .collect(Collectors.joining(", ", "Choose from ", end));
    }

    private static String bare(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[\\s_-]", "");
    }

    private static int distance(String a, String b) {
        int[] row = new int[b.length() + 1];
        Arrays.setAll(row, j -> j);
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j <= b.length(); j++) {
                int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
