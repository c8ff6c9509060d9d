package io.cdckit.deserializers;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The labels of an ENUM or SET. Debezium keeps them as the DDL spelled them, with a backslash added
 * before each comma, and gives that spelling as a binlog row's value.
 */
final class Labels {
    private final List<String> labels = new ArrayList<>();
    private final Map<String, String> misspelled = new HashMap<>();

    /** Reads Debezium's comma-separated list. */
    Labels(String allowed) {
        StringBuilder label = new StringBuilder();
        int start = 0;
        for (int i = 0; i <= allowed.length(); i++) {
            char c = i < allowed.length() ? allowed.charAt(i) : ',';
            if (c == '\\' && i + 1 < allowed.length()) {
                label.append(unescape(allowed.charAt(++i)));
            } else if (c != ',') {
                label.append(c);
            } else {
                add(allowed.substring(start, i), CharMatcher.is(' ').trimTrailingFrom(label));
                label.setLength(0);
                start = i + 1;
            }
        }
    }

    private static String unescape(char c) {
        int named = "0bnrtZ".indexOf(c);
        if (named >= 0) {
            return "\0\b\n\r\t\032".substring(named, named + 1);
        }
        return c == '%' || c == '_' ? "\\" + c : String.valueOf(c);
    }

    private void add(String spelled, String label) {
        labels.add(label);
        if (!spelled.equals(label)) {
            misspelled.put(spelled, label);
        }
    }

    List<String> all() {
        return labels;
    }

    /** What mends a value, or null if no label needs it. */
    @Nullable UnaryOperator<Object> mender(boolean set) {
        if (misspelled.isEmpty()) {
            return null;
        }
        if (set) {
            return value ->
                    Arrays.stream(((String) value).split(",", -1))
                            .map(this::mend)
                            .collect(joining(","));
        }
        return value -> mend((String) value);
    }

    private String mend(String value) {
        return misspelled.getOrDefault(value, value);
    }
}
