package io.cdckit.transform;

import static com.google.common.base.Preconditions.checkArgument;
import static io.cdckit.internal.MySqlSyntax.QUOTED_NAME;

import io.cdckit.internal.MySqlSyntax;
import io.cdckit.model.TableId;
import java.io.Serializable;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a route leads, such as {@code dw.ods_*} or {@code dw.{database}_{table}}. A {@code *}
 * stands for the source's name of the same part.
 */
record TableTemplate(List<Piece> database, List<Piece> table) implements Serializable {

    private static final Pattern HALVES =
            Pattern.compile("(?s)((?:" + QUOTED_NAME + "|[^`.])++)\\.(.+)");
    private static final Pattern TOKEN = Pattern.compile("(?s)" + QUOTED_NAME + "|\\$?\\{[^}]*}|.");
    private static final Piece DATABASE = new Piece("database", true);
    private static final Piece TABLE = new Piece("table", true);

    record Piece(String text, boolean variable) implements Serializable {}

    static TableTemplate of(String text) {
        Matcher halves = HALVES.matcher(text.strip());
        checkArgument(
                halves.matches(),
                "'%s' names no table: write database.table, with * for a part that stays",
                text);
        return new TableTemplate(parse(halves.group(1), DATABASE), parse(halves.group(2), TABLE));
    }

    private static List<Piece> parse(String text, Piece own) {
        return TOKEN.matcher(text.strip())
                .results()
                .map(found -> piece(found.group(), own))
                .toList();
    }

    private static Piece piece(String token, Piece own) {
        if (token.length() > 1 && token.startsWith("`")) {
            return new Piece(MySqlSyntax.unquote(token), false);
        } else if (token.length() > 1 && token.endsWith("}")) {
            return switch (NameCase.LOWER.apply(token.replaceAll("[${} ]", ""))) {
                case "database", "db" -> DATABASE;
                case "table" -> TABLE;
                default ->
                        throw new IllegalArgumentException(
                                "A route knows {database} and {table}, but not " + token);
            };
        }
        return token.equals("*") ? own : new Piece(token, false);
    }

    TableId apply(TableId source) {
        return new TableId(fill(database, source), fill(table, source));
    }

    private static String fill(List<Piece> pieces, TableId source) {
        StringBuilder name = new StringBuilder();
        for (Piece piece : pieces) {
            if (piece.variable) {
                name.append(piece.equals(DATABASE) ? source.database() : source.table());
            } else {
                name.append(piece.text);
            }
        }
        return name.toString();
    }

    /** Whether tables of the scope can differ in a part of their name that this leaves out. */
    boolean merges(Scope scope) {
        return (scope.spansDatabases() && !uses(DATABASE))
                || (scope.spansTableNames() && !uses(TABLE));
    }

    boolean keepsTableName() {
        return uses(TABLE);
    }

    private boolean uses(Piece variable) {
        return database.contains(variable) || table.contains(variable);
    }
}
