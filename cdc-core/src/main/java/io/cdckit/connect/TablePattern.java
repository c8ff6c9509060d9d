package io.cdckit.connect;

import static com.google.common.base.Preconditions.checkArgument;

import io.cdckit.model.TableId;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A set of tables, given as globs such as {@code shop.orders*}. The first dot ends the database.
 */
public final class TablePattern implements Serializable {
    private static final long serialVersionUID = 1L;

    private record Glob(Pattern database, Pattern table) implements Serializable {}

    private final List<Glob> globs;

    private TablePattern(List<Glob> globs) {
        this.globs = globs;
    }

    /** The tables that match any of these globs. One argument may hold several, with commas. */
    public static TablePattern of(String... globs) {
        return new TablePattern(
                Arrays.stream(String.join(",", globs).split(","))
                        .map(TablePattern::parse)
                        .toList());
    }

    private static Glob parse(String glob) {
        String[] parts = glob.strip().split("\\.", 2);
        checkArgument(
                parts.length == 2,
                "'%s' names no table: write database.table, or database.* for all",
                glob);
        return new Glob(compile(parts[0]), compile(parts[1]));
    }

    private static Pattern compile(String glob) {
        return Pattern.compile(
                Arrays.stream(glob.split("\\*", -1))
                        .map(Pattern::quote)
                        .collect(Collectors.joining(".*")),
                Pattern.DOTALL);
    }

    /** Whether the table is in the set. */
    public boolean matches(TableId id) {
        return globs.stream()
                .anyMatch(
                        glob ->
                                glob.database.matcher(id.database()).matches()
                                        && glob.table.matcher(id.table()).matches());
    }
}
