package io.cdckit.transform;

import io.cdckit.connect.TablePattern;
import io.cdckit.model.TableId;
import java.io.Serializable;
import java.util.Locale;

/**
 * The tables a rule is for.
 *
 * @param folded the same pattern in lower case
 */
record Scope(TablePattern pattern, TablePattern folded) implements Serializable {

    static Scope of(String tables) {
        String globs = tables.strip().equals("*") ? "*.*" : tables;
        return new Scope(TablePattern.of(globs), TablePattern.of(globs.toLowerCase(Locale.ROOT)));
    }

    boolean matches(TableId table) {
        return pattern.matches(table);
    }

    boolean matchesInAnyCase(TableId table) {
        return matches(table)
                || folded.matches(
                        new TableId(
                                NameCase.LOWER.apply(table.database()),
                                NameCase.LOWER.apply(table.table())));
    }

    /** Whether the table is named outright, with no wildcard. */
    boolean names(TableId table) {
        return matches(table)
                && pattern.parts().stream()
                        .anyMatch(part -> part.matches(table) && !isWild(part.toString()));
    }

    boolean spansDatabases() {
        return pattern.firstDatabase().isEmpty()
                || pattern.parts().stream().map(TablePattern::firstDatabase).distinct().count() > 1;
    }

    boolean spansTableNames() {
        return pattern.parts().stream().map(Scope::tablePart).distinct().count() > 1
                || isWild(tablePart(pattern.parts().get(0)));
    }

    private static String tablePart(TablePattern glob) {
        return glob.toString().replaceFirst("^(?:`[^`]*`|[^`.])*\\.", "");
    }

    private static boolean isWild(String glob) {
        return glob.replaceAll("`[^`]*`", "").matches("(?s).*[*?].*");
    }

    @Override
    public String toString() {
        return pattern.toString();
    }
}
