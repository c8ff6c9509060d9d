package io.cdckit.ddl;

/**
 * One token of a statement.
 *
 * @param text without quotes or escapes; for {@link Kind#BYTES}, pairs of hexadecimal digits
 * @param start where it starts in the statement
 * @param end where the next character is
 */
record Token(Kind kind, String text, int start, int end) {
    enum Kind {
        /** A keyword or an unquoted name. */
        WORD,
        /** A quoted name. */
        NAME,
        STRING,
        NUMBER,
        /** A hexadecimal or bit literal. */
        BYTES,
        SYMBOL,
        /** A quote or comment that is never closed. */
        BROKEN
    }

    /** Whether this is the keyword or the symbol. */
    boolean is(String word) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(word);
    }
}
