package io.cdckit.sinks.internal.statement;

import com.google.common.io.CharStreams;
import com.google.common.reflect.Reflection;
import io.cdckit.sinks.SinkException;
import io.cdckit.sinks.StatementBinder;
import io.cdckit.sinks.internal.writer.ParameterType;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.lang.reflect.Method;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Calendar;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PGobject;

/**
 * Runs a binder against a statement that only takes notes. The values outlive a record that Flink
 * reuses, can be sent any number of times, and are what a dead letter stores.
 */
final class Parameters {
    private static final int MOST = 65_535;

    private final PreparedStatement recorder =
            Reflection.newProxy(PreparedStatement.class, this::set);
    private final BitSet given = new BitSet();
    private @Nullable Object[] values = new Object[16];

    <T> @Nullable Object[] of(StatementBinder<T> binder, T record) throws IOException {
        given.clear();
        try {
            binder.bind(recorder, record);
        } catch (SQLException e) {
            throw new IOException("The statement's binder failed", e);
        }
        int count = given.length();
        if (given.cardinality() < count) {
            throw new SinkException(
                    "The binder did not set parameter %s. Use setNull for an absent value.",
                    given.nextClearBit(0) + 1);
        }
        return Arrays.copyOf(values, count);
    }

    private @Nullable Object set(
            Object proxy, Method method, @Nullable Object @Nullable [] arguments)
            throws IOException {
        String name = method.getName();
        if (arguments == null
                || arguments.length < 2
                || !name.startsWith("set")
                || !(arguments[0] instanceof Integer number)) {
            throw new SinkException("A binder may only set parameters, but it called %s.", name);
        }
        if (number < 1 || number > MOST) {
            throw new SinkException("The binder set parameter %s. They count from 1.", number);
        }
        Object value = name.equals("setNull") ? null : arguments[1];
        if (value instanceof java.util.Date date
                && arguments[arguments.length - 1] instanceof Calendar calendar) {
            value = wallClock(date, calendar);
        }
        if (number > values.length) {
            values = Arrays.copyOf(values, 2 * number);
        }
        values[number - 1] = kept(value);
        given.set(number - 1);
        return null;
    }

    private static Object wallClock(java.util.Date date, Calendar calendar) {
        Instant instant =
                date instanceof Timestamp exact
                        ? exact.toInstant()
                        : Instant.ofEpochMilli(date.getTime());
        LocalDateTime local = LocalDateTime.ofInstant(instant, calendar.getTimeZone().toZoneId());
        if (date instanceof java.sql.Date) {
            return local.toLocalDate();
        }
        return date instanceof Time ? local.toLocalTime() : local;
    }

    /** An immutable value of a {@link ParameterType} that means the same. */
    static @Nullable Object kept(@Nullable Object value) throws IOException {
        if (value instanceof byte[] bytes) {
            return bytes.clone();
        } else if (value == null || ParameterType.of(value) != null) {
            return value;
        } else if (value instanceof Short || value instanceof Byte) {
            return ((Number) value).intValue();
        } else if (value instanceof Timestamp timestamp) {
            return timestamp.toLocalDateTime();
        } else if (value instanceof java.sql.Date date) {
            return date.toLocalDate();
        } else if (value instanceof Time time) {
            return time.toLocalTime().withNano(Math.floorMod(time.getTime(), 1000) * 1_000_000);
        } else if (value instanceof java.util.Date date) {
            return date.toInstant();
        } else if (value instanceof OffsetDateTime time) {
            return time.toInstant();
        } else if (value instanceof ZonedDateTime time) {
            return time.toInstant();
        } else if (value instanceof Enum<?> constant) {
            return constant.name();
        } else if (value instanceof CharSequence
                || value instanceof Character
                || value instanceof UUID) {
            return value.toString();
        } else if (value instanceof PGobject object) {
            return object.getValue();
        } else if (value instanceof InputStream stream) {
            return stream.readAllBytes();
        } else if (value instanceof Reader reader) {
            return CharStreams.toString(reader);
        }
        throw new SinkException(
                "A statement cannot take a %s. Pass a number, text, bytes, a date or a time.",
                value.getClass().getName());
    }
}
