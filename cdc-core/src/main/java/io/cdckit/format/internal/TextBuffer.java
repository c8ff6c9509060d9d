package io.cdckit.format.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.cdckit.format.internal.JavaValues.DoesNotFit;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Base64;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A reusable buffer that prints numbers, dates and JSON strings without allocating. It belongs to
 * one thread.
 *
 * <p>The buffer holds only ASCII, which is written a word at a time and is its own UTF-8. A text
 * that is long or has other characters is an <em>inset</em>: one byte keeps its place, and it is
 * copied only into the result.
 */
public final class TextBuffer {

    private static final int KEPT = 1 << 20;

    private static final int ESCAPED_AT_ONCE = 1 << 12;

    /** A little less than a {@code String} holds in any script. */
    private static final int MAX_SIZE = 1_000_000_000;

    private static final char[][] ESCAPES = new char[0x80][];
    private static final int LONGEST_ESCAPE = 6;

    static {
        for (char c = 0; c < ESCAPES.length; c++) {
            char[] escape = JsonStringEncoder.getInstance().quoteAsString(String.valueOf(c));
            ESCAPES[c] = escape.length > 1 ? escape : null;
        }
    }

    private final int initialSize;
    private byte[] bytes;
    private int size;

    private String[] insets = {};
    private int[] places = {};
    private int insetCount;

    /** The characters of the insets, less the bytes that keep their places. */
    private int insetExcess;

    private char[] escaped = {};

    public TextBuffer(int initialSize) {
        this.initialSize = initialSize + Ascii.ROOM;
        this.bytes = new byte[this.initialSize];
    }

    /** The text as a JSON string, quotes included. */
    public static String quote(String text) {
        return new TextBuffer(Math.min(text.length(), Ascii.LONGEST_TEXT)).quoted(text).toString();
    }

    /** Empties the buffer, and lets go of huge values and the room they took. */
    public TextBuffer clear() {
        size = 0;
        if (insetCount > 0) {
            Arrays.fill(insets, 0, insetCount, null);
            insetCount = 0;
            insetExcess = 0;
        }
        if (bytes.length > KEPT) {
            bytes = new byte[initialSize];
        }
        return this;
    }

    /** The number of chars so far. */
    public int size() {
        return size + insetExcess;
    }

    /** The array, with room for so many more bytes after the {@link #mark}. */
    byte[] room(int more) {
        if (more > bytes.length - size) {
            requireFits((long) size() + more);
            bytes = Arrays.copyOf(bytes, size + more + size / 2);
        }
        return bytes;
    }

    private static void requireFits(long length) {
        if (length > MAX_SIZE) {
            throw new DoesNotFit(
                    "The text would exceed 1,000,000,000 characters: drop the largest columns.");
        }
    }

    private TextBuffer inset(String text) {
        requireFits((long) size() + text.length());
        room(1);
        note(text, size++);
        return this;
    }

    private void note(String inset, int place) {
        if (insetCount == insets.length) {
            insets = Arrays.copyOf(insets, 2 * insetCount + 2);
            places = Arrays.copyOf(places, insets.length);
        }
        insets[insetCount] = inset;
        places[insetCount++] = place;
        insetExcess += inset.length() - 1;
    }

    /** Appends a whole character as it is. */
    public TextBuffer raw(char c) {
        if (c >= 0x80) {
            return inset(String.valueOf(c));
        }
        room(1)[size++] = (byte) c;
        return this;
    }

    /** Appends a text as it is. */
    public TextBuffer raw(Literal text) {
        if (text.inWords < 0) {
            return text.ascii == null ? inset(text.text) : copy(text.ascii, 0, text.ascii.length);
        }
        return moveTo(Ascii.literal(room(), size, text));
    }

    private TextBuffer copy(byte[] ascii, int from, int length) {
        System.arraycopy(ascii, from, room(length), size, length);
        size += length;
        return this;
    }

    /** Appends a text as it is. */
    public TextBuffer raw(String text) {
        int end = Ascii.text(room(Math.min(text.length(), Ascii.LONGEST_TEXT)), size, text);
        return end == Ascii.DECLINED ? inset(text) : moveTo(end);
    }

    /** The present place, for {@link #repeat}. */
    int mark() {
        return size;
    }

    /** Takes in what {@link Ascii} has printed into the {@link #room}. */
    TextBuffer moveTo(int end) {
        size = end;
        return this;
    }

    private byte[] room() {
        return room(Ascii.ROOM);
    }

    /** Appends what the buffer holds between two marks. */
    TextBuffer repeat(int from, int to) {
        return copy(this, from, to);
    }

    /** Appends all that another buffer holds. */
    public TextBuffer raw(TextBuffer other) {
        return copy(other, 0, other.size);
    }

    private TextBuffer copy(TextBuffer source, int from, int to) {
        int shift = size - from;
        copy(source.bytes, from, to - from);
        if (source.insetCount > 0) {
            int found = Arrays.binarySearch(source.places, 0, source.insetCount, from);
            for (int i = found < 0 ? ~found : found;
                    i < source.insetCount && source.places[i] < to;
                    i++) {
                requireFits((long) size() + source.insets[i].length());
                note(source.insets[i], source.places[i] + shift);
            }
        }
        return this;
    }

    /** Appends a JSON string, or {@code null}. */
    public TextBuffer quoted(@Nullable String text) {
        if (text == null) {
            return raw("null");
        }
        int end = Ascii.quoted(room(Math.min(text.length(), Ascii.LONGEST_TEXT) + 2), size, text);
        return end == Ascii.DECLINED ? quotedInset(text) : moveTo(end);
    }

    /** Appends a JSON string that {@link Ascii} has declined. */
    TextBuffer quotedInset(String text) {
        int length = text.length();
        for (int i = 0; i < length; i++) {
            char c = text.charAt(i);
            if (c < ESCAPES.length && ESCAPES[c] != null) {
                return escaped(text);
            }
        }
        return raw('"').inset(text).raw('"');
    }

    private TextBuffer escaped(String text) {
        raw('"');
        for (int from = 0, to; from < text.length(); from = to) {
            to = Math.min(text.length(), from + ESCAPED_AT_ONCE);
            if (to < text.length() && Character.isLowSurrogate(text.charAt(to))) {
                to++;
            }
            inset(escaped(text, from, to));
        }
        return raw('"');
    }

    private String escaped(String text, int from, int to) {
        if (escaped.length < LONGEST_ESCAPE * (to - from)) {
            escaped = new char[LONGEST_ESCAPE * (to - from)];
        }
        char[] out = escaped;
        int at = 0;
        for (int i = from; i < to; i++) {
            char c = text.charAt(i);
            char[] escape = c < ESCAPES.length ? ESCAPES[c] : null;
            if (escape == null) {
                out[at++] = c;
            } else {
                for (char part : escape) {
                    out[at++] = part;
                }
            }
        }
        return new String(out, 0, at);
    }

    /** Appends bytes as a JSON string in base64. */
    public TextBuffer base64(byte[] value) {
        requireFits(size() + value.length * 4L / 3);
        byte[] encoded = Base64.getEncoder().encode(value);
        raw('"');
        return (encoded.length > KEPT / 2
                        ? inset(new String(encoded, ISO_8859_1))
                        : copy(encoded, 0, encoded.length))
                .raw('"');
    }

    /** Appends a whole number. */
    public TextBuffer number(long value) {
        return moveTo(Ascii.number(room(), size, value));
    }

    /** Appends a decimal in plain notation, with its scale. */
    public TextBuffer decimal(BigDecimal value) {
        int end = Ascii.decimal(room(), size, value);
        return end == Ascii.DECLINED ? raw(value.toPlainString()) : moveTo(end);
    }

    /** Appends a finite double with the fewest digits that read back as it, as Java 19 does. */
    public TextBuffer floating(double value) {
        return moveTo(Ascii.floating(room(), size, value));
    }

    /** Appends {@code 2025-06-14}. */
    public TextBuffer date(LocalDate date) {
        return moveTo(Ascii.date(room(), size, date));
    }

    /** Appends {@code 2025-06-14 08:50:01.120}, with {@code scale} digits of the second. */
    public TextBuffer dateTime(LocalDateTime time, char separator, int scale) {
        return moveTo(Ascii.dateTime(room(), size, time, separator, scale));
    }

    /** Appends an instant as the time in a zone, and the zone's offset then. */
    public TextBuffer timestamp(Instant time, ZoneId zone, char separator, int scale) {
        return moveTo(Ascii.timestamp(room(), size, time, zone, separator, scale));
    }

    /** Appends {@code -838:59:59.000}. */
    public TextBuffer time(Duration time, int scale) {
        return moveTo(Ascii.time(room(), size, time, scale));
    }

    /** The text in UTF-8. */
    public byte[] toBytes() {
        if (insetCount == 0) {
            return Arrays.copyOf(bytes, size);
        }
        byte[][] encoded = new byte[insetCount][];
        Map<String, byte[]> large = new IdentityHashMap<>(4);
        long length = size - insetCount;
        for (int i = 0; i < insetCount; i++) {
            // An update repeats the values that it left as they were.
            encoded[i] =
                    insets[i].length() > Ascii.LONGEST_TEXT
                            ? large.computeIfAbsent(insets[i], text -> text.getBytes(UTF_8))
                            : insets[i].getBytes(UTF_8);
            length += encoded[i].length;
        }
        requireFits(length / 2);
        byte[] all = new byte[(int) length];
        int from = 0;
        int at = 0;
        for (int i = 0; i < insetCount; i++) {
            System.arraycopy(bytes, from, all, at, places[i] - from);
            at += places[i] - from;
            System.arraycopy(encoded[i], 0, all, at, encoded[i].length);
            at += encoded[i].length;
            from = places[i] + 1;
        }
        System.arraycopy(bytes, from, all, at, size - from);
        return all;
    }

    @Override
    public String toString() {
        if (insetCount == 0) {
            return ascii(0, size);
        }
        String[] parts = new String[2 * insetCount + 1];
        int from = 0;
        for (int i = 0; i < insetCount; i++) {
            parts[2 * i] = ascii(from, places[i]);
            parts[2 * i + 1] = insets[i];
            from = places[i] + 1;
        }
        parts[2 * insetCount] = ascii(from, size);
        return String.join("", parts);
    }

    private String ascii(int from, int to) {
        return new String(bytes, from, to - from, ISO_8859_1);
    }
}
