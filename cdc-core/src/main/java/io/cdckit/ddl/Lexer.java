package io.cdckit.ddl;

import io.cdckit.ddl.DdlSession.Mode;
import io.cdckit.ddl.Token.Kind;
import io.cdckit.internal.MySqlSyntax;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits a statement into tokens as the server did. This is where {@code sql_mode} and version
 * comments take effect, neither of which a general SQL parser knows.
 */
final class Lexer {
    private static final String END = "(?![\\w$\\x{80}-\\x{10FFFF}])";
    private static final Pattern NUMBER =
            Pattern.compile(
                    "(?:\\d++\\.\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?|\\d++[eE][+-]?\\d++|\\d++"
                            + END);
    private static final Pattern BYTES =
            Pattern.compile(
                    "0x(\\p{XDigit}++)"
                            + END
                            + "|[xX]'(\\p{XDigit}*+)'|0b([01]++)"
                            + END
                            + "|[bB]'([01]*+)'");
    private static final Pattern VERSION = Pattern.compile("/\\*!(\\d{6}(?=\\s)|\\d{5})?");

    private final String sql;
    private final DdlSession session;
    private final List<Token> tokens = new ArrayList<>();
    private int at;
    private boolean inVersionComment;

    Lexer(String sql, DdlSession session) {
        this.sql = sql;
        this.session = session;
    }

    /** All the tokens. */
    Cursor all() {
        return first(Integer.MAX_VALUE);
    }

    /** The first tokens. The text after them is not looked at. */
    Cursor first(int count) {
        while (tokens.size() < count && at < sql.length()) {
            step();
        }
        int size = tokens.size();
        while (size > 0 && tokens.get(size - 1).is(";")) {
            size--;
        }
        return new Cursor(List.copyOf(tokens.subList(0, size)), session);
    }

    private void step() {
        char c = sql.charAt(at);
        if (c <= ' ') {
            at++;
        } else if (c == '#' || (sql.startsWith("--", at) && charAt(at + 2) <= ' ')) {
            int end = sql.indexOf('\n', at);
            at = end < 0 ? sql.length() : end;
        } else if (sql.startsWith("/*", at)) {
            comment();
        } else if (inVersionComment && sql.startsWith("*/", at)) {
            inVersionComment = false;
            at += 2;
        } else if (c == '`' || (c == '"' && session.has(Mode.ANSI_QUOTES))) {
            quoted(Kind.NAME, c, false);
        } else if (c == '\'' || c == '"') {
            quoted(Kind.STRING, c, !session.has(Mode.NO_BACKSLASH_ESCAPES));
        } else if (!literal(c)) {
            int end = at;
            while (isWordPart(charAt(end))) {
                end++;
            }
            Kind kind = end > at ? Kind.WORD : Kind.SYMBOL;
            end = Math.max(end, at + (sql.startsWith("||", at) ? 2 : 1));
            add(kind, sql.substring(at, end), end);
        }
    }

    private void comment() {
        Matcher version = match(VERSION);
        if (version.lookingAt()
                && (version.group(1) == null
                        || Integer.parseInt(version.group(1)) <= session.serverVersion())) {
            inVersionComment = true;
            at = version.end();
            return;
        }
        int end = sql.indexOf("*/", at + 2);
        if (end < 0) {
            add(Kind.BROKEN, "", sql.length());
        } else {
            at = end + 2;
        }
    }

    private boolean literal(char c) {
        if (!(c == '.' || (c >= '0' && c <= '9') || charAt(at + 1) == '\'') || continuesName(c)) {
            return false;
        }
        Matcher bytes = match(BYTES);
        if (bytes.lookingAt()) {
            String hex = bytes.group(1) != null ? bytes.group(1) : bytes.group(2);
            int size = hex == null ? 0 : (hex.length() + 1) / 2;
            if (hex == null) {
                String bits = bytes.group(3) != null ? bytes.group(3) : bytes.group(4);
                size = (bits.length() + 7) / 8;
                hex = size == 0 ? "" : new BigInteger(bits, 2).toString(16);
            }
            add(
                    Kind.BYTES,
                    "0".repeat(2 * size - hex.length()) + hex.toUpperCase(Locale.ROOT),
                    bytes.end());
            return true;
        }
        Matcher number = match(NUMBER);
        if (!number.lookingAt()) {
            return false;
        }
        add(Kind.NUMBER, number.group(), number.end());
        return true;
    }

    /** Whether this is the dot of a qualified name, or what follows it, as in {@code shop.2024}. */
    private boolean continuesName(char c) {
        Token last = tokens.isEmpty() ? null : tokens.get(tokens.size() - 1);
        return last != null
                && last.end() == at
                && (last.is(".")
                        || (c == '.' && (last.kind() == Kind.WORD || last.kind() == Kind.NAME)));
    }

    private void quoted(Kind kind, char quote, boolean escapes) {
        StringBuilder text = new StringBuilder();
        int i = at + 1;
        while (i < sql.length()) {
            char c = sql.charAt(i++);
            if (c == '\\' && escapes) {
                text.append(MySqlSyntax.unescape(charAt(i++)));
            } else if (c != quote) {
                text.append(c);
            } else if (charAt(i) == quote) {
                text.append(quote);
                i++;
            } else {
                add(kind, text.toString(), i);
                return;
            }
        }
        add(Kind.BROKEN, "", sql.length());
    }

    private static boolean isWordPart(char c) {
        return c >= 0x80 || c == '_' || c == '$' || Character.isLetterOrDigit(c);
    }

    private char charAt(int index) {
        return index < sql.length() ? sql.charAt(index) : '\0';
    }

    private Matcher match(Pattern pattern) {
        return pattern.matcher(sql).region(at, sql.length());
    }

    private void add(Kind kind, String text, int end) {
        tokens.add(new Token(kind, text, at, end));
        at = end;
    }
}
