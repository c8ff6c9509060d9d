package io.cdckit.connect;

import static com.google.common.base.Preconditions.checkArgument;
import static io.cdckit.internal.MySqlSyntax.QUOTED_NAME;

import io.cdckit.internal.MySqlSyntax;
import io.cdckit.model.TableId;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;

/**
 * A set of tables, given as globs such as {@code shop.orders*}. Letter case matters.
 *
 * <p>{@code *} stands for any text and {@code ?} for one character. The first dot ends the
 * database. Text in backticks is taken as it is. A glob that starts with {@code !} leaves tables
 * out. A wildcard never matches MySQL's own databases, nor {@code cdckit}.
 */
public final class TablePattern implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final Set<String> HIDDEN =
            Set.of("mysql", "sys", "information_schema", "performance_schema", "cdckit");

    private static final Pattern GLOB = Pattern.compile("(?:" + QUOTED_NAME + "|[^`,，])++");
    private static final Pattern HALVES =
            Pattern.compile("(?s)(!?)((?:" + QUOTED_NAME + "|[^`.])++)\\.(.+)");
    private static final Pattern TOKEN = Pattern.compile("(?s)" + QUOTED_NAME + "|\\*+|.");

    /** A database or table name with wildcards. The regex holds no comma, space or quote. */
    private record Name(String plain, boolean wild, Pattern regex) implements Serializable {
        static Name parse(String text) {
            StringBuilder plain = new StringBuilder();
            StringBuilder regex = new StringBuilder();
            boolean wild = false;
            for (Matcher tokens = TOKEN.matcher(text.strip()); tokens.find(); ) {
                String token = tokens.group();
                if (token.startsWith("*") || token.equals("?")) {
                    wild = true;
                    regex.append(token.equals("?") ? "." : ".*");
                } else {
                    token = MySqlSyntax.unquote(token);
                    token.codePoints().forEach(c -> regex.append(escape(c)));
                }
                plain.append(token);
            }
            return new Name(
                    plain.toString(), wild, Pattern.compile(regex.toString(), Pattern.DOTALL));
        }

        private static String escape(int c) {
            return c < 128 && (Character.isLetterOrDigit(c) || c == '_')
                    ? Character.toString(c)
                    : "\\x{" + Integer.toHexString(c) + "}";
        }

        boolean matches(String name) {
            return wild ? regex.matcher(name).matches() : plain.equals(name);
        }
    }

    private record Glob(String text, boolean excludes, Name database, Name table)
            implements Serializable {
        boolean matchesDatabase(String name) {
            return database.matches(name) && !(database.wild && HIDDEN.contains(name));
        }

        String databaseRegex() {
            String hidden = HIDDEN.stream().sorted().collect(Collectors.joining("|"));
            return (database.wild ? "(?!(?:" + hidden + ")(?:\\.|$))" : "") + database.regex;
        }

        String regex() {
            return databaseRegex() + "\\." + table.regex;
        }
    }

    private final List<Glob> globs;

    private TablePattern(List<Glob> globs) {
        this.globs = globs;
    }

    /** The tables that match any of these globs. One argument may hold several, with commas. */
    public static TablePattern of(String... globs) {
        List<Glob> parsed = new ArrayList<>();
        for (String list : globs) {
            checkArgument(
                    list.chars().filter(c -> c == '`').count() % 2 == 0,
                    "A backtick is not closed in '%s'",
                    list);
            GLOB.matcher(list)
                    .results()
                    .map(found -> found.group().strip())
                    .filter(glob -> !glob.isEmpty())
                    .forEach(glob -> parsed.add(parse(glob)));
        }
        checkArgument(
                parsed.stream().anyMatch(glob -> !glob.excludes),
                "Name at least one table, as database.table or database.*");
        return new TablePattern(List.copyOf(parsed));
    }

    private static Glob parse(String glob) {
        Matcher halves = HALVES.matcher(glob);
        checkArgument(
                halves.matches(),
                "'%s' names no table: write database.table, or database.* for all",
                glob);
        return new Glob(
                glob,
                !halves.group(1).isEmpty(),
                Name.parse(halves.group(2)),
                Name.parse(halves.group(3)));
    }

    /** Whether the table is in the set. */
    public boolean matches(TableId id) {
        boolean included = false;
        for (Glob glob : globs) {
            if (glob.matchesDatabase(id.database()) && glob.table.matches(id.table())) {
                if (glob.excludes) {
                    return false;
                }
                included = true;
            }
        }
        return included;
    }

    /** Whether the database can hold a table of the set. */
    public boolean matchesDatabase(String database) {
        return globs(false).anyMatch(glob -> glob.matchesDatabase(database));
    }

    /** Each glob that includes tables, as a pattern of its own. */
    @Internal
    public List<TablePattern> parts() {
        return globs(false).map(glob -> new TablePattern(List.of(glob))).toList();
    }

    /** The database of the first glob, unless it has a wildcard. */
    @Internal
    public Optional<String> firstDatabase() {
        Name name = globs.get(0).database;
        return name.wild ? Optional.empty() : Optional.of(name.plain);
    }

    /** A regex for the names of the set's databases, with no comma or space in it. */
    @Internal
    public String databaseRegex() {
        return globs(false)
                .map(Glob::databaseRegex)
                .collect(Collectors.joining("|", "(?s-i:", ")"));
    }

    /** Like {@link #databaseRegex()}, for {@code database.table}. */
    @Internal
    public String tableRegex() {
        String excluded =
                globs(true).map(glob -> "(?!" + glob.regex() + "$)").collect(Collectors.joining());
        return globs(false)
                .map(Glob::regex)
                .collect(Collectors.joining("|", "(?s-i:" + excluded + "(?:", "))"));
    }

    /**
     * Like {@link #tableRegex()}, for the copies that gh-ost and pt-online-schema-change swap in.
     */
    @Internal
    public String shadowRegex() {
        return globs(false)
                .map(glob -> glob.databaseRegex() + "\\._+" + glob.table.regex + "_(?:gho|new)")
                .collect(Collectors.joining("|", "(?s-i:", ")"));
    }

    private Stream<Glob> globs(boolean excluding) {
        return globs.stream().filter(glob -> glob.excludes == excluding);
    }

    /** The globs, as {@link #of} reads them. */
    @Override
    public String toString() {
        return globs.stream().map(Glob::text).collect(Collectors.joining(","));
    }
}
