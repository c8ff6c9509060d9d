package io.cdckit.model.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cdckit.model.Geometry;
import io.cdckit.model.InvalidDate;
import io.cdckit.model.RowImage;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.function.IntFunction;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** The stored form of one value: a tag, then its fields. Equal values give equal bytes. */
final class ValueCodec {
    /** Stands for a value that an update left as it was. */
    private static final int UNCHANGED = 1;

    private static final int NULL = 0;
    private static final int INT = 2;
    private static final int LONG = 3;
    private static final int BIG_INTEGER = 4;
    private static final int SMALL_DECIMAL = 5;
    private static final int DECIMAL = 6;
    private static final int FLOAT = 7;
    private static final int DOUBLE = 8;
    private static final int BOOLEAN = 9;
    private static final int DATE = 10;
    private static final int DATETIME = 11;
    private static final int TIMESTAMP = 12;
    private static final int TIME = 13;
    private static final int TEXT = 14;
    private static final int BYTES = 15;
    private static final int GEOMETRY = 16;
    private static final int INVALID_DATE = 17;

    private static final int LONG_DIGITS = 18;
    private static final int LONG_LENGTH = 255;

    private ValueCodec() {}

    /** Writes a row's values, or only those that differ from the image before it. */
    static void writeAll(RowImage row, @Nullable RowImage before, DataOutputView out)
            throws IOException {
        for (int i = 0; i < row.size(); i++) {
            if (before != null && RowImage.same(before.get(i), row.get(i))) {
                out.writeByte(UNCHANGED);
            } else {
                write(row.get(i), out);
            }
        }
    }

    static @Nullable Object[] readAll(
            int count, @Nullable IntFunction<@Nullable Object> before, DataInputView in)
            throws IOException {
        @Nullable Object[] values = new Object[count];
        for (int i = 0; i < count; i++) {
            int tag = in.readUnsignedByte();
            values[i] = tag == UNCHANGED && before != null ? before.apply(i) : read(tag, in);
        }
        return values;
    }

    static void write(@Nullable Object value, DataOutputView out) throws IOException {
        if (value == null) {
            out.writeByte(NULL);
        } else if (value instanceof String text) {
            out.writeByte(TEXT);
            writeText(text, out);
        } else if (value instanceof Integer number) {
            out.writeByte(INT);
            out.writeInt(number);
        } else if (value instanceof Long number) {
            out.writeByte(LONG);
            out.writeLong(number);
        } else if (value instanceof BigDecimal number) {
            writeDecimal(number, out);
        } else if (value instanceof LocalDateTime time) {
            out.writeByte(DATETIME);
            writeDate(time.toLocalDate(), out);
            out.writeLong(time.toLocalTime().toNanoOfDay());
        } else if (value instanceof Instant time) {
            out.writeByte(TIMESTAMP);
            out.writeLong(time.getEpochSecond());
            out.writeInt(time.getNano());
        } else if (value instanceof LocalDate date) {
            out.writeByte(DATE);
            writeDate(date, out);
        } else {
            writeRare(value, out);
        }
    }

    private static void writeRare(Object value, DataOutputView out) throws IOException {
        if (value instanceof Double number) {
            out.writeByte(DOUBLE);
            out.writeDouble(number);
        } else if (value instanceof Float number) {
            out.writeByte(FLOAT);
            out.writeFloat(number);
        } else if (value instanceof Boolean flag) {
            out.writeByte(BOOLEAN);
            out.writeBoolean(flag);
        } else if (value instanceof byte[] bytes) {
            out.writeByte(BYTES);
            writeBytes(bytes, out);
        } else if (value instanceof BigInteger number) {
            out.writeByte(BIG_INTEGER);
            writeBytes(number.toByteArray(), out);
        } else if (value instanceof Duration time) {
            out.writeByte(TIME);
            out.writeLong(time.getSeconds());
            out.writeInt(time.getNano());
        } else if (value instanceof Geometry geometry) {
            out.writeByte(GEOMETRY);
            writeBytes(geometry.toMySql(), out);
        } else if (value instanceof InvalidDate date) {
            out.writeByte(INVALID_DATE);
            out.writeShort(date.year());
            out.writeByte(date.month());
            out.writeByte(date.day());
            out.writeByte(date.hour());
            out.writeByte(date.minute());
            out.writeByte(date.second());
            out.writeInt(date.micros());
        } else {
            throw new IOException("No column holds a " + value.getClass().getName());
        }
    }

    private static void writeDecimal(BigDecimal number, DataOutputView out) throws IOException {
        int scale = number.scale();
        if (number.precision() <= LONG_DIGITS && scale == (byte) scale) {
            out.writeByte(SMALL_DECIMAL);
            out.writeLong(number.scaleByPowerOfTen(scale).longValue());
            out.writeByte(scale);
        } else {
            out.writeByte(DECIMAL);
            writeBytes(number.unscaledValue().toByteArray(), out);
            out.writeInt(scale);
        }
    }

    private static void writeDate(LocalDate date, DataOutputView out) throws IOException {
        out.writeInt(date.getYear());
        out.writeShort(date.getMonthValue() << 8 | date.getDayOfMonth());
    }

    private static LocalDate readDate(DataInputView in) throws IOException {
        int year = in.readInt();
        int monthAndDay = in.readUnsignedShort();
        return LocalDate.of(year, monthAndDay >> 8, monthAndDay & 0xff);
    }

    static @Nullable Object read(DataInputView in) throws IOException {
        return read(in.readUnsignedByte(), in);
    }

    private static @Nullable Object read(int tag, DataInputView in) throws IOException {
        return switch (tag) {
            case NULL -> null;
            case INT -> in.readInt();
            case LONG -> in.readLong();
            case BIG_INTEGER -> new BigInteger(readBytes(in));
            case SMALL_DECIMAL -> BigDecimal.valueOf(in.readLong(), in.readByte());
            case DECIMAL -> new BigDecimal(new BigInteger(readBytes(in)), in.readInt());
            case FLOAT -> in.readFloat();
            case DOUBLE -> in.readDouble();
            case BOOLEAN -> in.readBoolean();
            case DATE -> readDate(in);
            case DATETIME -> LocalDateTime.of(readDate(in), LocalTime.ofNanoOfDay(in.readLong()));
            case TIMESTAMP -> Instant.ofEpochSecond(in.readLong(), in.readInt());
            case TIME -> Duration.ofSeconds(in.readLong(), in.readInt());
            case TEXT -> readText(in);
            case BYTES -> readBytes(in);
            case GEOMETRY -> Geometry.fromMySql(readBytes(in));
            case INVALID_DATE ->
                    new InvalidDate(
                            in.readShort(),
                            in.readByte(),
                            in.readByte(),
                            in.readByte(),
                            in.readByte(),
                            in.readByte(),
                            in.readInt());
            default -> throw damaged("a value has the unknown tag " + tag);
        };
    }

    static void writeText(String text, DataOutputView out) throws IOException {
        writeBytes(text.getBytes(UTF_8), out);
    }

    static String readText(DataInputView in) throws IOException {
        return new String(readBytes(in), UTF_8);
    }

    static void writeBytes(byte[] bytes, DataOutputView out) throws IOException {
        writeLength(bytes.length, out);
        out.write(bytes);
    }

    static byte[] readBytes(DataInputView in) throws IOException {
        byte[] bytes = new byte[readLength(in)];
        if (bytes.length > 0) {
            in.readFully(bytes);
        }
        return bytes;
    }

    static void writeLength(int length, DataOutputView out) throws IOException {
        if (length < LONG_LENGTH) {
            out.writeByte(length);
        } else {
            out.writeByte(LONG_LENGTH);
            out.writeInt(length);
        }
    }

    /** Reads a count of things that follow, each at least a byte long. */
    static int readLength(DataInputView in) throws IOException {
        int length = in.readUnsignedByte();
        if (length == LONG_LENGTH) {
            length = in.readInt();
            if (length < 0
                    || (in instanceof DataInputDeserializer all && length > all.available())) {
                throw damaged("a length exceeds the data");
            }
        }
        return length;
    }

    static IOException damaged(String how) {
        return new IOException("The stored change data is damaged: " + how);
    }
}
