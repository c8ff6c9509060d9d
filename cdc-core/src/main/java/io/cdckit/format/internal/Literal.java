package io.cdckit.format.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.CharMatcher;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A text that is appended to a {@link TextBuffer} over and over, in the forms quickest to copy. */
public final class Literal {
    /** The longest text that the three words hold. */
    static final int IN_WORDS = 3 * Long.BYTES;

    final String text;
    final byte @Nullable [] ascii;

    /** The length if the words hold the text, and otherwise -1. */
    final int inWords;

    final long first;
    final long second;
    final long third;

    public Literal(String text) {
        this.text = text;
        ascii = CharMatcher.ascii().matchesAllOf(text) ? text.getBytes(US_ASCII) : null;
        inWords = ascii != null && ascii.length <= IN_WORDS ? ascii.length : -1;
        byte[] words = Arrays.copyOf(text.getBytes(US_ASCII), IN_WORDS);
        first = Ascii.get(words, 0);
        second = Ascii.get(words, Long.BYTES);
        third = Ascii.get(words, 2 * Long.BYTES);
    }
}
