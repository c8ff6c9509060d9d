package io.cdckit.source.internal.log;

import com.google.common.primitives.UnsignedLong;
import io.cdckit.internal.BinaryDecimal;
import io.cdckit.internal.BinaryJson;
import io.cdckit.internal.MySqlCharsets;
import io.cdckit.model.ColumnType;
import io.cdckit.model.Geometry;
import io.cdckit.model.InvalidDate;
import io.cdckit.model.MySqlType;
import io.cdckit.model.ValueKind;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/** Chooses the decoder of a column's values in row events. */
public final class ValueDecoders {
    /** Microseconds in one unit of a fraction of so many bytes. */
    private static final int[] FRACTION_UNIT = {0, 10_000, 100, 1};

    /** Reads one value. */
    @FunctionalInterface
    interface Decoder {
        Object read(ByteReader in);
    }

    private ValueDecoders() {}

    /** The map's type says how a value is stored, and the declared type what it means. */
    static Decoder of(ColumnType declared, ColumnType stored) {
        int length = stored.length();
        int fraction = (stored.scale() + 1) / 2;
        return switch (stored.name()) {
            case TINYINT -> integer(declared, 1);
            case SMALLINT -> integer(declared, 2);
            case MEDIUMINT -> integer(declared, 3);
            case INT -> integer(declared, 4);
            case BIGINT -> integer(declared, 8);
            case BIT -> {
                ValueKind kind = stored.kind();
                yield in -> whole(kind, in.bigEndian((length + 7) / 8));
            }
            case YEAR ->
                    in -> {
                        int year = in.u8();
                        return year == 0 ? 0 : 1900 + year;
                    };
            case FLOAT -> in -> Float.intBitsToFloat((int) in.littleEndian(4));
            case DOUBLE -> in -> Double.longBitsToDouble(in.littleEndian(8));
            case DECIMAL -> {
                int scale = stored.scale();
                int size = BinaryDecimal.size(length, scale);
                yield in -> BinaryDecimal.read(in.array(), in.take(size), length, scale);
            }
            case DATE ->
                    in -> {
                        int date = (int) in.littleEndian(3);
                        return InvalidDate.orDate(date >> 9, date >> 5 & 15, date & 31);
                    };
            case TIME -> in -> time(in, fraction);
            case DATETIME -> in -> dateTime(in, fraction);
            case TIMESTAMP -> in -> timestamp(in, fraction);
            case ENUM -> {
                List<String> labels = declared.labels();
                yield in -> {
                    int index = (int) in.littleEndian(length);
                    return index == 0 ? "" : label(labels, index - 1);
                };
            }
            case SET -> in -> set(declared.labels(), in.littleEndian(length));
            case BINARY, VARBINARY -> counted(declared, length < 256 ? 1 : 2, length);
            case TINYBLOB -> counted(declared, 1, 0);
            case BLOB -> counted(declared, 2, 0);
            case MEDIUMBLOB -> counted(declared, 3, 0);
            default -> counted(declared, 4, 0);
        };
    }

    /** The value of an integer or {@code BIT} column. A {@code BIG_INTEGER} is unsigned. */
    public static Object whole(ValueKind kind, long value) {
        return switch (kind) {
            case BOOLEAN -> Boolean.valueOf(value != 0);
            case INT -> Integer.valueOf((int) value);
            case LONG -> Long.valueOf(value);
            default -> UnsignedLong.fromLongBits(value).bigIntegerValue();
        };
    }

    /** The decoder of a character set. Labels in the binary one are taken for UTF-8. */
    public static MySqlCharsets.Decoder text(String charset) {
        return MySqlCharsets.decoder(charset.equals("binary") ? "utf8mb4" : charset);
    }

    private static Decoder integer(ColumnType type, int size) {
        ValueKind kind = type.kind();
        int shift = type.unsigned() ? 0 : Long.SIZE - 8 * size;
        return in -> whole(kind, in.littleEndian(size) << shift >> shift);
    }

    /** A value that follows its length. */
    private static Decoder counted(ColumnType declared, int prefix, int width) {
        if (declared.name() == MySqlType.BINARY) {
            // The log leaves out the zeros that pad it.
            return in -> Arrays.copyOf(in.bytes(in.littleEndian(prefix)), width);
        }
        return switch (declared.kind()) {
            case TEXT -> countedText(text(Objects.requireNonNull(declared.charset())), prefix);
            case JSON -> countedText(BinaryJson::toText, prefix);
            case GEOMETRY -> in -> geometry(in.bytes(in.littleEndian(prefix)));
            default -> in -> in.bytes(in.littleEndian(prefix));
        };
    }

    /** A spatial value. A {@code NOT NULL} column that was added to a table can be empty. */
    public static Geometry geometry(byte[] stored) {
        return Geometry.fromMySql(stored.length == 0 ? new byte[Integer.BYTES] : stored);
    }

    private static Decoder countedText(MySqlCharsets.Decoder text, int prefix) {
        return in -> {
            long length = in.littleEndian(prefix);
            return text.decode(in.array(), in.take(length), (int) length);
        };
    }

    /** The whole value is one signed number, so a negative time's fraction is negative too. */
    private static Duration time(ByteReader in, int fraction) {
        int size = 3 + fraction;
        long signed = in.bigEndian(size) - (1L << (8 * size - 1));
        long value = Math.abs(signed);
        long clock = value >> 8 * fraction;
        long seconds = (clock >> 12) * 3600 + (clock >> 6 & 63) * 60 + (clock & 63);
        long micros = (value & ((1L << 8 * fraction) - 1)) * FRACTION_UNIT[fraction];
        return Duration.ofNanos(Long.signum(signed) * (seconds * 1_000_000 + micros) * 1000);
    }

    private static Object dateTime(ByteReader in, int fraction) {
        long value = in.bigEndian(5);
        int months = (int) (value >> 22) & 0x1FFFF;
        int rest = (int) value;
        return InvalidDate.orDateTime(
                months / 13,
                months % 13,
                rest >> 17 & 31,
                rest >> 12 & 31,
                rest >> 6 & 63,
                rest & 63,
                (int) in.bigEndian(fraction) * FRACTION_UNIT[fraction]);
    }

    private static Object timestamp(ByteReader in, int fraction) {
        long seconds = in.bigEndian(4);
        long micros = in.bigEndian(fraction) * FRACTION_UNIT[fraction];
        return seconds == 0 ? InvalidDate.ZERO : Instant.ofEpochSecond(seconds, micros * 1000);
    }

    private static String set(List<String> labels, long bits) {
        StringJoiner members = new StringJoiner(",");
        for (long left = bits; left != 0; left &= left - 1) {
            String label = label(labels, Long.numberOfTrailingZeros(left));
            if (!label.isEmpty() || members.length() > 0) { // as MySQL prints an empty first label
                members.add(label);
            }
        }
        return members.toString();
    }

    private static String label(List<String> labels, int index) {
        if (index >= labels.size()) {
            throw new IllegalArgumentException("the definition has no label " + (index + 1));
        }
        return labels.get(index);
    }
}
