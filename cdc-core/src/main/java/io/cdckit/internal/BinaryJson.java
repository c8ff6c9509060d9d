package io.cdckit.internal;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.cdckit.model.InvalidDate;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;

/** Prints MySQL's binary form of a JSON document exactly as the server prints it. */
public final class BinaryJson {
    /** MySQL refuses documents nested deeper than 100. */
    private static final int DEPTH_LIMIT = 128;

    private static final int SMALL_OBJECT = 0;
    private static final int LARGE_OBJECT = 1;
    private static final int SMALL_ARRAY = 2;
    private static final int LARGE_ARRAY = 3;
    private static final int LITERAL = 4;
    private static final int INT16 = 5;
    private static final int UINT16 = 6;
    private static final int INT32 = 7;
    private static final int UINT32 = 8;
    private static final int INT64 = 9;
    private static final int UINT64 = 10;
    private static final int DOUBLE = 11;
    private static final int STRING = 12;
    private static final int OPAQUE = 15;

    private static final int TIMESTAMP_FIELD = 7;
    private static final int DATE_FIELD = 10;
    private static final int TIME_FIELD = 11;
    private static final int DATETIME_FIELD = 12;
    private static final int DECIMAL_FIELD = 246;

    private static final String[] LITERALS = {"null", "true", "false"};
    private static final Base64.Encoder BASE64 = Base64.getMimeEncoder(76, new byte[] {'\n'});

    private final byte[] bytes;
    private final int end;
    private final StringBuilder out;

    /** Bytes not yet printed. Damaged offsets could otherwise print one part over and over. */
    private long budget;

    private BinaryJson(byte[] bytes, int offset, int length) {
        this.bytes = bytes;
        this.end = offset + length;
        this.budget = length;
        this.out = new StringBuilder(length);
    }

    /**
     * The text of the document in a range of bytes.
     *
     * @throws IllegalArgumentException if the bytes are damaged
     */
    public static String toText(byte[] bytes, int offset, int length) {
        if (length == 0) {
            return "null"; // what a NOT NULL column holds when it was given no value
        }
        BinaryJson json = new BinaryJson(bytes, offset, length);
        json.value(bytes[offset], offset + 1L, 0);
        return json.out.toString();
    }

    private void value(int type, long at, int depth) {
        switch (type) {
            case SMALL_OBJECT, LARGE_OBJECT, SMALL_ARRAY, LARGE_ARRAY -> container(type, at, depth);
            case LITERAL -> {
                int literal = (int) number(at, 1);
                check(literal < LITERALS.length);
                out.append(LITERALS[literal]);
            }
            case INT16 -> out.append((short) number(at, 2));
            case UINT16 -> out.append(number(at, 2));
            case INT32 -> out.append((int) number(at, 4));
            case UINT32 -> out.append(number(at, 4));
            case INT64 -> out.append(number(at, 8));
            case UINT64 -> out.append(Long.toUnsignedString(number(at, 8)));
            case DOUBLE -> floating(Double.longBitsToDouble(number(at, 8)));
            case STRING -> sized(STRING, 0, at);
            case OPAQUE -> sized(OPAQUE, (int) number(at, 1), at + 1);
            default -> check(false);
        }
    }

    private void container(int type, long start, int depth) {
        check(depth < DEPTH_LIMIT);
        boolean object = type <= LARGE_OBJECT;
        int width = type == LARGE_OBJECT || type == LARGE_ARRAY ? 4 : 2;
        long count = number(start, width);
        long keys = start + 2L * width;
        long entries = keys + (object ? count * (width + 2) : 0);
        spend(count);
        out.append(object ? '{' : '[');
        for (long i = 0; i < count; i++) {
            if (i > 0) {
                out.append(", ");
            }
            if (object) {
                long key = keys + i * (width + 2);
                string(start + number(key, width), number(key + width, 2));
                out.append(": ");
            }
            long entry = entries + i * (width + 1);
            int inner = (int) number(entry, 1);
            boolean inline = inner >= LITERAL && inner <= (width == 4 ? UINT32 : UINT16);
            value(inner, inline ? entry + 1 : start + number(entry + 1, width), depth + 1);
        }
        out.append(object ? '}' : ']');
    }

    private void sized(int type, int field, long at) {
        long length = 0;
        int shift = 0;
        long part;
        do {
            check(shift < 35);
            part = number(at++, 1);
            length |= (part & 0x7F) << shift;
            shift += 7;
        } while (part >= 0x80);
        if (type == STRING) {
            string(at, length);
        } else {
            opaque(field, take(at, length), (int) length);
        }
    }

    private void string(long at, long length) {
        String text = new String(bytes, take(at, length), (int) length, UTF_8);
        out.append('"');
        int plain = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c == '"' || c == '\\') {
                out.append(text, plain, i).append('\\');
                plain = i + 1;
                int named = "\"\\\b\f\n\r\t".indexOf(c);
                if (named >= 0) {
                    out.append("\"\\bfnrt".charAt(named));
                } else {
                    out.append('u').append(HexFormat.of().toHexDigits(c));
                }
            }
        }
        out.append(plain == 0 ? text : text.substring(plain)).append('"');
    }

    /** The shortest digits that read back as the value, in MySQL's choice of notation. */
    private void floating(double value) {
        check(Double.isFinite(value));
        String shortest = NumberOutput.toString(value, true);
        if (shortest.indexOf('E') < 0) {
            out.append(shortest);
            return;
        }
        BigDecimal number = new BigDecimal(shortest).stripTrailingZeros();
        BigDecimal oneDigit = number.round(new MathContext(1));
        if (number.precision() == 2 && oneDigit.doubleValue() == value) {
            number = oneDigit; // Java never prints fewer than two digits
        }
        int exponent = number.precision() - number.scale() - 1;
        if (exponent >= -15 && (exponent < 15 || number.scale() > 0)) {
            out.append(number.toPlainString()).append(number.scale() > 0 ? "" : ".0");
        } else {
            out.append(number.scaleByPowerOfTen(-exponent).toPlainString())
                    .append('e')
                    .append(exponent);
        }
    }

    private void opaque(int field, int at, int length) {
        switch (field) {
            case DECIMAL_FIELD -> {
                int precision = (int) number(at, 1);
                int scale = (int) number(at + 1L, 1);
                check(2 + BinaryDecimal.size(precision, scale) <= length);
                out.append(BinaryDecimal.read(bytes, at + 2, precision, scale).toPlainString());
            }
            case TIME_FIELD -> {
                long packed = number(at, 8);
                long clock = Math.abs(packed) >> 24;
                out.append(
                        String.format(
                                Locale.ROOT,
                                "\"%s%02d:%02d:%02d.%06d\"",
                                packed < 0 ? "-" : "",
                                clock >> 12,
                                clock >> 6 & 63,
                                clock & 63,
                                Math.abs(packed) & 0xFFFFFF));
            }
            case DATE_FIELD, DATETIME_FIELD, TIMESTAMP_FIELD -> {
                long packed = number(at, 8);
                int months = (int) (packed >>> 46);
                String text =
                        new InvalidDate(
                                        months / 13,
                                        months % 13,
                                        (int) (packed >> 41) & 31,
                                        (int) (packed >> 36) & 31,
                                        (int) (packed >> 30) & 63,
                                        (int) (packed >> 24) & 63,
                                        (int) packed & 0xFFFFFF)
                                .toString();
                out.append('"')
                        .append(field == DATE_FIELD ? text.substring(0, 10) : text)
                        .append('"');
            }
            default ->
                    out.append("\"base64:type")
                            .append(field)
                            .append(':')
                            .append(
                                    BASE64.encodeToString(
                                                    Arrays.copyOfRange(bytes, at, at + length))
                                            .replace("\n", "\\n"))
                            .append('"');
        }
    }

    private long number(long at, int width) {
        check(at + width <= end);
        long value = 0;
        for (int i = width - 1; i >= 0; i--) {
            value = value << 8 | (bytes[(int) at + i] & 0xFF);
        }
        return value;
    }

    private int take(long at, long length) {
        check(at + length <= end);
        spend(length);
        return (int) at;
    }

    private void spend(long count) {
        budget -= count;
        check(budget >= 0);
    }

    private static void check(boolean condition) {
        checkArgument(condition, "The bytes of a JSON document are damaged");
    }
}
