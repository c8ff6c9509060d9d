package io.cdckit.format.internal;

import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.InvalidDate;
import io.cdckit.model.MySqlType;
import io.cdckit.model.ValueKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Values as Debezium holds them under Flink CDC's default settings. */
public final class DebeziumValues {
    private static final int MILLISECOND_DIGITS = 3;

    private DebeziumValues() {}

    /** Whether {@link #encode} is needed for the type. Geometries are left to the caller. */
    public static boolean recodes(ColumnType type) {
        return switch (type.kind()) {
            case BIG_INTEGER, DECIMAL, DATE, DATETIME, TIMESTAMP, TIME -> true;
            case INT, LONG -> type.name() == MySqlType.BIT;
            default -> false;
        };
    }

    /** Whether a {@code DATETIME} of this type is counted in microseconds, not milliseconds. */
    public static boolean inMicros(ColumnType type) {
        return type.scale() > MILLISECOND_DIGITS;
    }

    /** A {@code BigDecimal}, bytes, a count of time, or text. Debezium has no invalid dates. */
    public static @Nullable Object encode(Object value, Column column) {
        ColumnType type = column.type();
        if (type.name() == MySqlType.BIT) {
            ByteBuffer bits = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            bits.putLong(((Number) value).longValue());
            return Arrays.copyOf(bits.array(), (type.length() + Byte.SIZE - 1) / Byte.SIZE);
        } else if (value instanceof BigInteger number) {
            return new BigDecimal(number);
        } else if (value instanceof BigDecimal number) {
            return number.scale() < type.scale() ? number.setScale(type.scale()) : number;
        } else if (value instanceof LocalDate date) {
            return (int) date.toEpochDay();
        } else if (value instanceof LocalDateTime time) {
            long micros = time.toEpochSecond(ZoneOffset.UTC) * 1_000_000 + time.getNano() / 1000;
            return inMicros(type) ? micros : Math.floorDiv(micros, 1000);
        } else if (value instanceof Instant time) {
            return withoutTrailingZeros(time);
        } else if (value instanceof Duration time) {
            return time.toNanos() / 1000;
        } else if (value instanceof InvalidDate) {
            return column.nullable() ? null : encode(epoch(type.kind()), column);
        }
        return value;
    }

    private static Object epoch(ValueKind kind) {
        return switch (kind) {
            case DATE -> LocalDate.EPOCH;
            case DATETIME -> LocalDate.EPOCH.atStartOfDay();
            default -> Instant.EPOCH;
        };
    }

    private static String withoutTrailingZeros(Instant time) {
        int digits = 9;
        for (int rest = time.getNano(); digits > 0 && rest % 10 == 0; rest /= 10) {
            digits--;
        }
        return new TextBuffer(32).timestamp(time, ZoneOffset.UTC, 'T', digits).toString();
    }
}
