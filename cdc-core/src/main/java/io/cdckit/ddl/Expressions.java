package io.cdckit.ddl;

import static com.google.common.base.Preconditions.checkArgument;

import io.cdckit.ddl.DdlSession.Mode;
import io.cdckit.ddl.Token.Kind;
import java.util.List;

/** Writes tokens as SQL that means under the default {@code sql_mode} what they meant in theirs. */
final class Expressions {
    private Expressions() {}

    /** The unread tokens of a cursor, without comments. */
    static String render(Cursor in) {
        DdlSession session = in.session();
        List<Token> tokens = in.rest();
        String[] pieces = new String[tokens.size()];
        for (int i = 0; i < pieces.length; i++) {
            Token token = tokens.get(i);
            checkArgument(
                    !(token.is("NOT") && session.has(Mode.HIGH_NOT_PRECEDENCE))
                            || i > 0 && tokens.get(i - 1).is("IS"),
                    "NOT cannot be carried over from sql_mode HIGH_NOT_PRECEDENCE.");
            boolean real = token.is("REAL") && session.has(Mode.REAL_AS_FLOAT);
            pieces[i] = real ? "FLOAT" : text(token);
        }
        if (session.has(Mode.PIPES_AS_CONCAT)) {
            replacePipes(tokens, pieces);
        }
        StringBuilder sql = new StringBuilder();
        for (int i = 0; i < pieces.length; i++) {
            boolean call = tokens.get(i).is("(") && session.has(Mode.IGNORE_SPACE);
            if (i > 0 && tokens.get(i).start() > tokens.get(i - 1).end() && !call) {
                sql.append(' ');
            }
            sql.append(pieces[i]);
        }
        return sql.toString();
    }

    private static String text(Token token) {
        checkArgument(
                token.kind() != Kind.BROKEN && !token.is(";"),
                "The statement is cut off or holds another.");
        return switch (token.kind()) {
            case NAME -> MySqlText.name(token.text());
            case STRING -> MySqlText.literal(token.text());
            case BYTES -> token.text().isEmpty() ? "X''" : "0x" + token.text();
            default -> token.text();
        };
    }

    /** Turns each {@code a || b} into a call of {@code CONCAT}. */
    private static void replacePipes(List<Token> tokens, String[] pieces) {
        for (int i = 0; i < pieces.length; i++) {
            if (tokens.get(i).is("||")) {
                int first = operandEnd(tokens, i, -1);
                int last = operandEnd(tokens, i, 1);
                while (first > 0 && tokens.get(first - 1).is("||")) {
                    first = operandEnd(tokens, first - 1, -1);
                }
                pieces[first] = "CONCAT(" + pieces[first];
                pieces[last] += ")";
                pieces[i] = ",";
            }
        }
    }

    /**
     * The far end of the operand on one side of an operator. It must reach to a comma, a
     * parenthesis or another {@code ||} with no other operator on the way, so that precedence
     * cannot matter.
     */
    private static int operandEnd(List<Token> tokens, int operator, int step) {
        int depth = 0;
        int terms = 0;
        int i = operator + step;
        for (; i >= 0 && i < tokens.size(); i += step) {
            Token token = tokens.get(i);
            depth += token.is("(") ? step : token.is(")") ? -step : 0;
            if (depth < 0 || (depth == 0 && (token.is(",") || token.is("||")))) {
                break;
            }
            terms += depth == 0 && !token.is("(") && !token.is(")") ? 1 : 0;
        }
        checkArgument(
                terms <= 1 && i - step != operator,
                "An expression mixes || with other operators under sql_mode PIPES_AS_CONCAT. Use CONCAT.");
        return i - step;
    }
}
