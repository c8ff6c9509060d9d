package io.cdckit.deserializers.internal;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import io.cdckit.internal.MySqlSyntax;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The labels of an ENUM or SET. Debezium keeps them as the DDL spelled them, with a backslash added
 * before each comma, and gives that spelling as a binlog row's value.
 */
public final class Labels {
    /** The parameter of a field that holds the list. */
    public static final String PARAMETER = "allowed";

    private final List<String> labels = new ArrayList<>();
    private final Map<String, String> misspelled = new HashMap<>();

    /** Reads Debezium's comma-separated list. */
    public Labels(String allowed) {
        StringBuilder label = new StringBuilder();
        int start = 0;
        for (int i = 0; i <= allowed.length(); i++) {
            char c = i < allowed.length() ? allowed.charAt(i) : ',';
            if (c == '\\' && i + 1 < allowed.length()) {
                label.append(MySqlSyntax.unescape(allowed.charAt(++i)));
            } else if (c != ',') {
                label.append(c);
            } else {
                add(allowed.substring(start, i), CharMatcher.is(' ').trimTrailingFrom(label));
                label.setLength(0);
                start = i + 1;
            }
        }
    }

    private void add(String spelled, String label) {
        labels.add(label);
        if (!spelled.equals(label)) {
            misspelled.put(spelled, label);
        }
    }

    /** The labels, in order. */
    public List<String> all() {
        return labels;
    }

    /** What mends a value, or null if no label needs it. */
    public @Nullable UnaryOperator<Object> mender(boolean set) {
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

    /** The value of an ENUM, which the binlog gives as an index from 1, or 0 for an invalid one. */
    Object ofEnum(Object value) {
        if (value instanceof Integer index) {
            return index == 0 ? "" : labels.get(index - 1);
        }
        return (String) value;
    }

    /** The value of a SET, which the binlog gives as a bit for each label. */
    Object ofSet(Object value) {
        if (value instanceof Long bits) {
            return BitSet.valueOf(new long[] {bits}).stream()
                    .mapToObj(labels::get)
                    .collect(joining(","));
        }
        return (String) value;
    }

    private String mend(String value) {
        return misspelled.getOrDefault(value, value);
    }
}
