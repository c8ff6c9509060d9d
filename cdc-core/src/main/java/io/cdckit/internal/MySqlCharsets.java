package io.cdckit.internal;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Decodes stored text to the characters that MySQL itself gives. Java's charsets only come near.
 */
public final class MySqlCharsets {
    private static final Map<String, Decoder> DECODERS = new ConcurrentHashMap<>();

    /** Decodes one character set. Thread-safe. */
    @FunctionalInterface
    public interface Decoder {
        /** The text in a range of bytes. */
        String decode(byte[] bytes, int offset, int length);
    }

    private MySqlCharsets() {}

    /** The decoder of a character set, by MySQL's name for it. */
    public static Decoder decoder(String charset) {
        return DECODERS.computeIfAbsent(charset.toLowerCase(Locale.ROOT), MySqlCharsets::create);
    }

    private static Decoder create(String name) {
        return switch (name) {
            case "utf8mb4", "utf8mb3", "utf8" ->
                    (bytes, offset, length) -> new String(bytes, offset, length, UTF_8);
            case "binary" -> plain(ISO_8859_1);
            case "utf16", "ucs2" -> plain(UTF_16BE);
            case "utf16le" -> plain(UTF_16LE);
            case "utf32" -> MySqlCharsets::utf32;
            default -> new Corrected(name);
        };
    }

    private static Decoder plain(Charset charset) {
        return (bytes, offset, length) -> new String(bytes, offset, length, charset);
    }

    /** Java's own decoder drops a leading U+FEFF. */
    private static String utf32(byte[] bytes, int offset, int length) {
        int[] points = new int[length / 4];
        Arrays.setAll(points, i -> code(bytes, offset + 4 * i, 4));
        return new String(points, 0, points.length);
    }

    private static int code(byte[] bytes, int offset, int width) {
        int code = 0;
        for (int i = 0; i < width; i++) {
            code = code << 8 | (bytes[offset + i] & 0xFF);
        }
        return code;
    }

    /** A Java charset with MySQL's differences laid over it. */
    private static final class Corrected implements Decoder {
        private final Charset nearest;
        private final int longest;
        private final boolean shiftJis;
        private final Map<Integer, Integer> corrections = new HashMap<>();

        /** The characters of one and two bytes met so far. Threads that race store equal values. */
        private final char[] known;

        Corrected(String name) {
            Properties all = new Properties();
            try (InputStream in =
                    Resources.getResource(MySqlCharsets.class, "charsets.properties")
                            .openStream()) {
                all.load(in);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            checkArgument(all.containsKey(name), "The character set '%s' is not known", name);
            List<String> words = List.of(all.getProperty(name).split(" ", 0));
            nearest = Charset.forName(words.get(0));
            longest = Integer.parseInt(words.get(1));
            shiftJis = name.equals("sjis") || name.equals("cp932");
            known = new char[longest == 1 ? 1 << 8 : 1 << 16];
            words.subList(2, words.size()).forEach(this::correct);
        }

        private void correct(String word) {
            int[] numbers =
                    Arrays.stream(word.split("[-:]"))
                            .mapToInt(hex -> Integer.parseUnsignedInt(hex, 16))
                            .toArray();
            int point = numbers[numbers.length - 1];
            for (int i = 0; i <= numbers[numbers.length - 2] - numbers[0]; i++) {
                corrections.put(numbers[0] + i, point == '?' ? point : point + i);
            }
        }

        @Override
        public String decode(byte[] bytes, int offset, int length) {
            char[] text = new char[length];
            int size = 0;
            for (int at = offset, end = offset + length; at < end; ) {
                int width = Math.min(width(bytes, at, end), end - at);
                int code = code(bytes, at, width);
                int point = width <= 2 ? known[code] : 0;
                if (point == 0) {
                    point = look(bytes, at, width, code);
                    if (width <= 2 && Character.isBmpCodePoint(point)) {
                        known[code] = (char) point;
                    }
                }
                size += Character.toChars(point, text, size);
                at += width;
            }
            return new String(text, 0, size);
        }

        private int width(byte[] bytes, int at, int end) {
            int lead = bytes[at] & 0xFF;
            if (lead < 0x81 || longest == 1 || (shiftJis && lead >= 0xA0 && lead < 0xE0)) {
                return 1;
            }
            if (longest == 3 && (lead < 0xA1 || lead == 0xFF) && lead != 0x8E) {
                return lead == 0x8F ? 3 : 1;
            }
            return longest == 4 && at + 1 < end && bytes[at + 1] >= '0' && bytes[at + 1] <= '9'
                    ? 4
                    : 2;
        }

        private int look(byte[] bytes, int at, int width, int code) {
            Integer corrected = corrections.get(code);
            if (corrected != null) {
                return corrected;
            }
            String text = new String(bytes, at, width, nearest);
            return text.indexOf('\uFFFD') >= 0 && width < 4 ? '?' : text.codePointAt(0);
        }
    }
}
