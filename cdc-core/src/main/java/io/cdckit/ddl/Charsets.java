package io.cdckit.ddl;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import io.cdckit.internal.MySqlCharsets;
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

    private static int minBytes(String charset) {
        return charset.equals("utf32")
                ? 4
                : charset.equals("ucs2") || charset.startsWith("utf16") ? 2 : 1;
    }

    /** Whether a text is sure to be the same bytes in two character sets. */
    static boolean haveSameBytes(String text, String one, String other) {
        if (one.equals(other)) {
            return true;
        }
        if (one.startsWith("utf8") && other.startsWith("utf8")) {
            return text.codePoints().allMatch(Character::isBmpCodePoint);
        }
        return minBytes(one) == 1 && minBytes(other) == 1 && CharMatcher.ascii().matchesAllOf(text);
    }

    /**
     * The text of a hexadecimal literal. Bytes that are not UTF-8 give a character each in {@code
     * binary}.
     */
    static String decode(String hex, String charset) {
        int unit = 2 * minBytes(charset);
        byte[] bytes =
                HexFormat.of().parseHex("0".repeat(Math.floorMod(-hex.length(), unit)) + hex);
        boolean utf8 = charset.equals(BINARY) && Utf8.isWellFormed(bytes);
        return MySqlCharsets.decoder(utf8 ? "utf8mb4" : charset).decode(bytes, 0, bytes.length);
    }

    /** The bytes of a string literal in a statement that was sent as UTF-8. */
    static String hex(String text) {
        checkArgument(
                text.indexOf('\ufffd') < 0,
                "A binary literal is not valid UTF-8. Write it as X'...'.");
        return HexFormat.of().withUpperCase().formatHex(text.getBytes(StandardCharsets.UTF_8));
    }
}
