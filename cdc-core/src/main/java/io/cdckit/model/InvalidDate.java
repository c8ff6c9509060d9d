package io.cdckit.model;

import io.cdckit.model.internal.ModelTypes;
import java.io.Serializable;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.util.Locale;
import org.apache.flink.api.common.typeinfo.TypeInfo;

/**
 * A date that MySQL stores and no calendar has, such as {@code 0000-00-00}, {@code 1987-06-00} or
 * {@code 2023-02-31}, with its time of day. Typed getters and POJOs read it as null.
 */
@TypeInfo(ModelTypes.Factory.class)
public record InvalidDate(
        int year, int month, int day, int hour, int minute, int second, int micros)
        implements Serializable {

    /** The zero date. */
    public static final InvalidDate ZERO = new InvalidDate(0, 0, 0, 0, 0, 0, 0);

    /** The value of a {@code DATE} with these fields: a {@link LocalDate} if there is one. */
    public static Object orDate(int year, int month, int day) {
        return exists(year, month, day)
                ? LocalDate.of(year, month, day)
                : new InvalidDate(year, month, day, 0, 0, 0, 0);
    }

    /** The value of a {@code DATETIME}: a {@link LocalDateTime} if there is one. */
    public static Object orDateTime(
            int year, int month, int day, int hour, int minute, int second, int micros) {
        return exists(year, month, day)
                ? LocalDateTime.of(year, month, day, hour, minute, second, micros * 1000)
                : new InvalidDate(year, month, day, hour, minute, second, micros);
    }

    private static boolean exists(int year, int month, int day) {
        return month >= 1
                && day >= 1
                && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
    }

    /** The value as MySQL prints it in a column of this type. */
    public String toText(ColumnType type) {
        String text = toString();
        if (type.name() == MySqlType.DATE) {
            return text.substring(0, 10);
        }
        int digits = type.scale() >= 0 ? type.scale() : micros == 0 ? 0 : 6;
        return text.substring(0, digits == 0 ? 19 : 20 + digits);
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%04d-%02d-%02d %02d:%02d:%02d.%06d",
                year,
                month,
                day,
                hour,
                minute,
                second,
                micros);
    }
}
