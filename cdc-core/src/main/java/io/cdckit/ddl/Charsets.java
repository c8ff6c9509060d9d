package io.cdckit.ddl;

import static com.google.common.base.Preconditions.checkArgument;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What MySQL's character sets and collations mean to a definition. */
final class Charsets {
    static final String BINARY = "binary";

    /** Stands for the {@code _bin} collation of a character set that is not known yet. */
    static final String ANY_BIN = "bin";

    private Charsets() {}

    /** A character set's or collation's name as MySQL reports it. */
    static @Nullable String canonical(@Nullable String name) {
        if (name == null) {
            return null;
        }
        String lower = name.toLowerCase(Locale.ROOT);
        return lower.equals("utf8") || lower.startsWith("utf8_")
                ? "utf8mb3" + lower.substring(4)
                : lower;
    }

    /** The character set that a collation belongs to. */
    static @Nullable String of(@Nullable String collation) {
        int end = collation == null ? -1 : collation.indexOf('_');
        return collation == null || end < 0 ? collation : collation.substring(0, end);
    }

    /** The collation that a declaration amounts to; null if it names neither part. */
    static @Nullable String collation(
            @Nullable String charset, @Nullable String collation, DdlSession session) {
        if (charset == null || (collation != null && !collation.equals(ANY_BIN))) {
            return collation;
        }
        if (charset.equals(BINARY)) {
            return BINARY;
        }
        if (collation != null) {
            return charset + "_bin";
        }
        return switch (charset) {
            case "utf8mb4" -> session.utf8mb4Collation();
            case "big5", "gb2312", "gbk", "gb18030" -> charset + "_chinese_ci";
            case "dec8", "latin1", "swe7" -> charset + "_swedish_ci";
            case "ujis", "sjis", "cp932", "eucjpms" -> charset + "_japanese_ci";
            case "hp8" -> "hp8_english_ci";
            case "tis620" -> "tis620_thai_ci";
            case "euckr" -> "euckr_korean_ci";
            case "latin5" -> "latin5_turkish_ci";
            default -> charset + "_general_ci";
        };
    }

    /** The bytes of a character set's longest character. */
    static int maxBytes(String charset) {
        return switch (charset) {
            case "utf8mb4", "utf16", "utf16le", "utf32", "gb18030" -> 4;
            case "utf8mb3", "ujis", "eucjpms" -> 3;
            case "big5", "sjis", "euckr", "gb2312", "gbk", "ucs2", "cp932" -> 2;
            default -> 1;
        };
    }

    /** The text of a hexadecimal literal; null if Java cannot decode it. */
    static @Nullable String decode(String hex, String charset) {
        byte[] bytes = HexFormat.of().parseHex(hex);
        if (charset.equals("latin1")) {
            // MySQL maps the five bytes that Windows-1252 leaves out to the same code points.
            char[] text = new String(bytes, Charset.forName("windows-1252")).toCharArray();
            for (int i = 0; i < text.length; i++) {
                text[i] = text[i] == '\ufffd' ? (char) (bytes[i] & 0xff) : text[i];
            }
            return new String(text);
        }
        String name =
                switch (charset) {
                    case "utf8mb4", "utf8mb3", BINARY -> "UTF-8";
                    case "ucs2", "utf16" -> "UTF-16BE";
                    case "utf16le" -> "UTF-16LE";
                    case "utf32" -> "UTF-32BE";
                    case "cp932" -> "windows-31j";
                    case "ujis" -> "EUC-JP";
                    default -> charset;
                };
        try {
            return Charset.isSupported(name)
                    ? Charset.forName(name).newDecoder().decode(ByteBuffer.wrap(bytes)).toString()
                    : null;
        } catch (CharacterCodingException e) {
            return null;
        }
    }

    /** The bytes of a string literal in a statement that was sent as UTF-8. */
    static String hex(String text) {
        checkArgument(
                text.indexOf('\ufffd') < 0,
                "A binary literal is not valid UTF-8. Write it as X'...'.");
        return HexFormat.of().withUpperCase().formatHex(text.getBytes(StandardCharsets.UTF_8));
    }
}
