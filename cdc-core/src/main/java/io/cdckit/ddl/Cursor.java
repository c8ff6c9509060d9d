package io.cdckit.ddl;

import io.cdckit.ddl.Token.Kind;
import io.cdckit.model.TableId;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads a run of tokens from left to right. Its errors give a place in the statement, never the
 * text there.
 */
final class Cursor {
    private final List<Token> tokens;
    private final DdlSession session;
    private int at;

    Cursor(List<Token> tokens, DdlSession session) {
        this.tokens = tokens;
        this.session = session;
    }

    DdlSession session() {
        return session;
    }

    boolean done() {
        return at == tokens.size();
    }

    /** The unread tokens, which stay unread. */
    List<Token> rest() {
        return tokens.subList(at, tokens.size());
    }

    Cursor copy() {
        return new Cursor(rest(), session);
    }

    /** Whether these keywords or symbols come next. */
    boolean at(String... words) {
        for (int i = 0; i < words.length; i++) {
            if (at + i >= tokens.size() || !tokens.get(at + i).is(words[i])) {
                return false;
            }
        }
        return true;
    }

    boolean at(Kind kind) {
        return !done() && tokens.get(at).kind() == kind;
    }

    /** Whether one of these keywords comes next. */
    boolean atAny(String... words) {
        for (String word : words) {
            if (at(word)) {
                return true;
            }
        }
        return false;
    }

    /** Reads these keywords or symbols, if they come next. */
    boolean accept(String... words) {
        boolean found = at(words);
        at += found ? words.length : 0;
        return found;
    }

    /** Reads one of these keywords, if one comes next. */
    boolean acceptAny(String... words) {
        boolean found = atAny(words);
        at += found ? 1 : 0;
        return found;
    }

    /** Reads any spelling of {@code CHARACTER SET}, if one comes next. */
    boolean acceptCharset() {
        return accept("CHARSET") || accept("CHARACTER", "SET") || accept("CHAR", "SET");
    }

    void expect(String... words) {
        if (!accept(words)) {
            throw expected(String.join(" ", words));
        }
    }

    void expectEnd() {
        if (!done()) {
            throw expected("the end of the clause");
        }
    }

    Token next() {
        if (done() || at(Kind.BROKEN)) {
            throw expected(done() ? "more" : "a closed quote or comment");
        }
        return tokens.get(at++);
    }

    String name() {
        if (!at(Kind.WORD) && !at(Kind.NAME)) {
            throw expected("a name");
        }
        return next().text();
    }

    /** A name that may also be written as a string, as those of character sets may. */
    String nameOrString() {
        return at(Kind.STRING) ? next().text() : name();
    }

    long number() {
        if (!at(Kind.NUMBER)) {
            throw expected("a number");
        }
        return (long) Double.parseDouble(next().text());
    }

    /** A table's name, in the session's database unless it is qualified. */
    TableId table() {
        String first = session.stored(name());
        if (accept(".")) {
            return new TableId(first, session.stored(name()));
        }
        String database = session.database();
        return new TableId(database == null ? "" : database, first);
    }

    /** Reads a pair of parentheses and returns what is between them. */
    Cursor group() {
        expect("(");
        int start = at;
        for (int depth = 1; depth > 0; ) {
            Token token = next();
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
        }
        return new Cursor(tokens.subList(start, at - 1), session);
    }

    /** Passes over one token, or over a pair of parentheses and their content. */
    void skip() {
        if (at("(")) {
            group();
        } else {
            next();
        }
    }

    /** Reads up to the first of these phrases outside parentheses, or else to the end. */
    Cursor until(String... phrases) {
        List<String[]> stops = new ArrayList<>();
        for (String phrase : phrases) {
            stops.add(phrase.split(" ", -1));
        }
        int start = at;
        while (!done() && !atOneOf(stops)) {
            skip();
        }
        return new Cursor(tokens.subList(start, at), session);
    }

    private boolean atOneOf(List<String[]> phrases) {
        for (String[] phrase : phrases) {
            if (at(phrase)) {
                return true;
            }
        }
        return false;
    }

    /** Reads the rest as a comma-separated list. */
    List<Cursor> list() {
        List<Cursor> items = new ArrayList<>();
        while (!done()) {
            items.add(until(","));
            accept(",");
        }
        return items;
    }

    IllegalArgumentException expected(String what) {
        int place =
                tokens.isEmpty() ? -1 : done() ? tokens.get(at - 1).end() : tokens.get(at).start();
        return new IllegalArgumentException(
                "Expected " + what + (place < 0 ? "" : " at character " + (place + 1)) + ".");
    }
}
