package io.cdckit.transform;

import static com.google.common.base.Preconditions.checkArgument;
import static io.cdckit.internal.MySqlSyntax.QUOTED_NAME;

import io.cdckit.internal.MySqlSyntax;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A column's name in any letter case, with {@code *} for any text and {@code |} between
 * alternatives. Text in backticks is taken as it is.
 *
 * @param wild whether it has a {@code *}
 * @param alternatives whether it has a {@code |}
 */
record ColumnGlob(String text, Pattern regex, boolean wild, boolean alternatives)
        implements Serializable {

    private static final Pattern ITEM = Pattern.compile("(?:" + QUOTED_NAME + "|[^,，])++");
    private static final Pattern TOKEN =
            Pattern.compile("(?s)" + QUOTED_NAME + "|\\*+|\\s*\\|\\s*|.");

    /** The globs in these lists, which commas part. */
    static List<ColumnGlob> list(String... lists) {
        List<ColumnGlob> globs = new ArrayList<>();
        for (String list : lists) {
            ITEM.matcher(list)
                    .results()
                    .map(item -> item.group().strip())
                    .filter(item -> !item.isEmpty())
                    .forEach(item -> globs.add(of(item)));
        }
        checkArgument(!globs.isEmpty(), "Name at least one column");
        return globs;
    }

    private static ColumnGlob of(String text) {
        StringBuilder regex = new StringBuilder();
        boolean wild = false;
        boolean alternatives = false;
        for (String token : TOKEN.matcher(text).results().map(found -> found.group()).toList()) {
            if (token.startsWith("*")) {
                wild = true;
                regex.append(".*");
            } else if (token.strip().equals("|")) {
                alternatives = true;
                regex.append('|');
            } else {
                regex.append(Pattern.quote(MySqlSyntax.unquote(token)));
            }
        }
        int flags = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL;
        return new ColumnGlob(text, Pattern.compile(regex.toString(), flags), wild, alternatives);
    }

    boolean matches(String column) {
        return regex.matcher(column).matches();
    }

    @Override
    public String toString() {
        return text;
    }
}
