package io.cdckit.model;

import java.io.Serializable;

/** A column's {@code DEFAULT}. What {@code text} holds depends on the kind. */
public record ColumnDefault(Kind kind, String text) implements Serializable {

    /** The forms a default takes. */
    public enum Kind {
        /** A string literal, with no quotes or escapes. */
        TEXT,
        /** A numeric literal. */
        NUMBER,
        /** A binary or bit literal, as hexadecimal digits. */
        HEX,
        /** {@code CURRENT_TIMESTAMP} or a synonym; the text is empty. */
        NOW,
        /** Any other expression, as MySQL SQL without the outer parentheses. */
        EXPRESSION
    }
}
