package io.cdckit.format.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.cdckit.format.internal.JavaValues.DoesNotFit;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CodingErrorAction;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A reusable buffer that prints numbers, dates and JSON strings without allocating. It holds chars,
 * so that text is copied in bulk and a {@code String} needs no decoding. Large texts stay outside
 * the buffer, as pieces that are copied only into the result. It belongs to one thread.
 */
public final class TextBuffer {
    private static final int KEPT = 1 << 20;
    private static final int PIECE = 1 << 16;

    /** A little less than a {@code String} holds in any script. */
    private static final int MAX_SIZE = 1_000_000_000;

    private static final int LONG_DIGITS = 18;
    private static final long[] POWERS = new long[LONG_DIGITS + 1];
    private static final char[] PAIRS = new char[200];
    private static final char[][] ESCAPES = new char['\\' + 1][];
    private static final int LONGEST_ESCAPE = 6;

    static {
        POWERS[0] = 1;
        for (int i = 1; i < POWERS.length; i++) {
            POWERS[i] = POWERS[i - 1] * 10;
        }
        for (int i = 0; i < 100; i++) {
            PAIRS[2 * i] = (char) ('0' + i / 10);
            PAIRS[2 * i + 1] = (char) ('0' + i % 10);
        }
        for (char c = 0; c < ESCAPES.length; c++) {
            if (needsEscape(c)) {
                ESCAPES[c] = JsonStringEncoder.getInstance().quoteAsString(String.valueOf(c));
            }
        }
    }

    private final int initialSize;
    private final List<String> pieces = new ArrayList<>();
    private int inPieces;
    private char[] chars;
    private int size;
    private @Nullable CharsetEncoder encoder;
    private ByteBuffer encoded = ByteBuffer.wrap(new byte[0]);

    public TextBuffer(int initialSize) {
        this.initialSize = initialSize;
        this.chars = new char[initialSize];
    }

    /** The text as a JSON string, quotes included. */
    public static String quote(String text) {
        return new TextBuffer(text.length() + 2).quoted(text).toString();
    }

    /** Empties the buffer, and lets go of the room that a huge value took. */
    public TextBuffer clear() {
        size = 0;
        if (inPieces > 0) {
            pieces.clear();
            inPieces = 0;
        }
        if (chars.length > KEPT) {
            chars = new char[initialSize];
        }
        return this;
    }

    /** The number of chars so far. */
    public int size() {
        return inPieces + size;
    }

    private char[] room(int more) {
        if (more > chars.length - size) {
            grow(more);
        }
        return chars;
    }

    private void grow(int more) {
        long needed = (long) size + more;
        requireFits(inPieces + needed);
        chars = Arrays.copyOf(chars, (int) (needed + needed / 4 + 1024));
    }

    private static void requireFits(long length) {
        if (length > MAX_SIZE) {
            throw new DoesNotFit(
                    "The text would exceed 1,000,000,000 characters: drop the largest columns.");
        }
    }

    /** Ends the current piece, and adds another after it. */
    private TextBuffer piece(String text) {
        requireFits((long) size() + text.length());
        if (size > 0) {
            pieces.add(new String(chars, 0, size));
        }
        if (!text.isEmpty()) {
            pieces.add(text);
        }
        inPieces += size + text.length();
        size = 0;
        return this;
    }

    /** Appends a char as it is. */
    public TextBuffer raw(char c) {
        room(1)[size++] = c;
        return this;
    }

    /** Appends chars as they are. */
    public TextBuffer raw(char[] text) {
        System.arraycopy(text, 0, room(text.length), size, text.length);
        size += text.length;
        return this;
    }

    /** Appends text as it is. */
    public TextBuffer raw(String text) {
        int length = text.length();
        if (length > PIECE) {
            return piece(text);
        }
        text.getChars(0, length, room(length), size);
        size += length;
        return this;
    }

    /** Appends a part of what the buffer already holds. */
    public TextBuffer repeat(int from, int to) {
        if (inPieces > 0) {
            return repeatPieces(from, to);
        }
        char[] out = room(to - from);
        System.arraycopy(out, from, out, size, to - from);
        size += to - from;
        return this;
    }

    private TextBuffer repeatPieces(int from, int to) {
        piece("");
        int start = 0;
        for (int i = 0; start < to; i++) {
            String text = pieces.get(i);
            if (start + text.length() > from) {
                piece(
                        text.substring(
                                Math.max(0, from - start), Math.min(text.length(), to - start)));
            }
            start += text.length();
        }
        return this;
    }

    /** Appends a JSON string, or {@code null}. */
    public TextBuffer quoted(@Nullable String text) {
        if (text == null) {
            return raw("null");
        }
        int length = text.length();
        if (length > PIECE) {
            return quotedPieces(text);
        }
        char[] out = room(length + 2);
        int start = size + 1;
        int end = start + length;
        out[size] = '"';
        text.getChars(0, length, out, start);
        for (int i = start; i < end; i++) {
            if (needsEscape(out[i])) {
                size = i;
                return escaped(text, i - start, length).raw('"');
            }
        }
        out[end] = '"';
        size = end + 1;
        return this;
    }

    private static boolean needsEscape(char c) {
        return c < ' ' || c == '"' || c == '\\';
    }

    private TextBuffer quotedPieces(String text) {
        int plain = 0;
        while (plain < text.length() && !needsEscape(text.charAt(plain))) {
            plain++;
        }
        raw('"').piece(text.substring(0, plain));
        for (int from = plain; from < text.length(); from += PIECE) {
            escaped(text, from, Math.min(text.length(), from + PIECE)).piece("");
        }
        return raw('"');
    }

    private TextBuffer escaped(String text, int from, int to) {
        char[] out = room(LONGEST_ESCAPE * (to - from));
        int at = size;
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
        size = at;
        return this;
    }

    /** Appends bytes as a JSON string in base64. */
    public TextBuffer base64(byte[] bytes) {
        return raw('"').raw(Base64.getEncoder().encodeToString(bytes)).raw('"');
    }

    /** Appends a whole number. */
    public TextBuffer number(long value) {
        size = NumberOutput.outputLong(value, room(20), size);
        return this;
    }

    /** Appends a decimal in plain notation, with its scale. */
    public TextBuffer decimal(BigDecimal value) {
        int scale = value.scale();
        if (scale < 0 || scale > LONG_DIGITS || value.precision() > LONG_DIGITS) {
            return raw(value.toPlainString());
        }
        long unscaled = value.scaleByPowerOfTen(scale).longValue();
        if (unscaled < 0) {
            raw('-');
            unscaled = -unscaled;
        }
        if (scale == 2) {
            return number(unscaled / 100).raw('.').padded(unscaled % 100, 2);
        }
        number(unscaled / POWERS[scale]);
        return scale == 0 ? this : raw('.').padded(unscaled % POWERS[scale], scale);
    }

    /** Appends a finite double with the fewest digits that read back as it, as Java 19 does. */
    public TextBuffer floating(double value) {
        double magnitude = Math.abs(value);
        long millionths = (long) Math.rint(magnitude * 1e6);
        if (magnitude < 1e-3 || magnitude >= 1e7 || millionths / 1e6 != magnitude) {
            return raw(NumberOutput.toString(value, true));
        }
        // No two decimals of up to 15 digits are the same double, so these digits are the fewest.
        if (value < 0) {
            raw('-');
        }
        number(millionths / 1_000_000).raw('.').padded(millionths % 1_000_000, 6);
        while (chars[size - 1] == '0' && chars[size - 2] != '.') {
            size--;
        }
        return this;
    }

    private TextBuffer padded(long value, int digits) {
        char[] out = room(digits);
        long rest = value;
        for (int i = size + digits - 1; i >= size; i--) {
            out[i] = (char) ('0' + rest % 10);
            rest /= 10;
        }
        size += digits;
        return this;
    }

    private static void pair(char[] out, int at, int value) {
        out[at] = PAIRS[2 * value];
        out[at + 1] = PAIRS[2 * value + 1];
    }

    /** Appends {@code 2025-06-14}. */
    public TextBuffer date(LocalDate date) {
        int year = date.getYear();
        if (year < 0 || year > 9999) {
            return raw(date.toString());
        }
        char[] out = room(10);
        int at = size;
        pair(out, at, year / 100);
        pair(out, at + 2, year % 100);
        out[at + 4] = '-';
        pair(out, at + 5, date.getMonthValue());
        out[at + 7] = '-';
        pair(out, at + 8, date.getDayOfMonth());
        size = at + 10;
        return this;
    }

    /** Appends {@code 2025-06-14 08:50:01.120}, with {@code scale} digits of the second. */
    public TextBuffer dateTime(LocalDateTime time, char separator, int scale) {
        date(time.toLocalDate());
        char[] out = room(9);
        int at = size;
        out[at] = separator;
        pair(out, at + 1, time.getHour());
        out[at + 3] = ':';
        pair(out, at + 4, time.getMinute());
        out[at + 6] = ':';
        pair(out, at + 7, time.getSecond());
        size = at + 9;
        return fraction(time.getNano(), scale);
    }

    /** Appends an instant as the time in a zone, and the zone's offset then. */
    public TextBuffer timestamp(Instant time, ZoneId zone, char separator, int scale) {
        ZoneOffset offset =
                zone instanceof ZoneOffset fixed ? fixed : zone.getRules().getOffset(time);
        dateTime(
                LocalDateTime.ofEpochSecond(time.getEpochSecond(), time.getNano(), offset),
                separator,
                scale);
        return offset.getTotalSeconds() == 0 ? raw('Z') : raw(offset.getId());
    }

    /** Appends {@code -838:59:59.000}. */
    public TextBuffer time(Duration time, int scale) {
        Duration span = time.abs();
        if (time.isNegative()) {
            raw('-');
        }
        if (span.toHours() < 10) {
            raw('0');
        }
        number(span.toHours()).raw(':').padded(span.toMinutesPart(), 2);
        return raw(':').padded(span.toSecondsPart(), 2).fraction(span.getNano(), scale);
    }

    /**
     * With no scale, or one too small for the value, prints the fewest groups of three digits that
     * lose nothing.
     */
    private TextBuffer fraction(int nanos, int scale) {
        if (nanos == 0) {
            return scale <= 0 ? this : raw('.').padded(0, scale);
        }
        int digits = scale;
        if (scale <= 0 || nanos % (int) POWERS[9 - scale] != 0) {
            digits = nanos % 1_000_000 == 0 ? 3 : nanos % 1000 == 0 ? 6 : 9;
        }
        return raw('.').padded(nanos / (int) POWERS[9 - digits], digits);
    }

    /** The text in UTF-8. */
    public byte[] toBytes() {
        if (size > KEPT || inPieces > 0) {
            return toString().getBytes(UTF_8);
        }
        if (encoder == null) {
            encoder = UTF_8.newEncoder().onMalformedInput(CodingErrorAction.REPLACE);
        }
        if (encoded.capacity() < 3 * size) {
            encoded = ByteBuffer.allocate(4 * size);
        }
        encoder.reset().encode(CharBuffer.wrap(chars, 0, size), encoded.clear(), true);
        return Arrays.copyOf(encoded.array(), encoded.position());
    }

    @Override
    public String toString() {
        return inPieces == 0 ? new String(chars, 0, size) : String.join("", piece("").pieces);
    }
}
