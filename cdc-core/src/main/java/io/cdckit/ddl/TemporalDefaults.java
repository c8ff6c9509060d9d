package io.cdckit.ddl;

import com.google.common.base.Strings;
import io.cdckit.model.ColumnDefault;
import io.cdckit.model.ColumnType;
import io.cdckit.model.MySqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Brings the spellings of a date or time to the one MySQL prints. A {@code TIMESTAMP} is an
 * instant, so it is written in UTC with {@code +00:00} wherever its zone is known.
 */
final class TemporalDefaults {
    private static final String TAIL = "(?:\\.(\\d*))?([+-]\\d\\d:\\d\\d)?";
    private static final Pattern DELIMITED =
            Pattern.compile(
                    "(\\d{1,4})\\p{Punct}(\\d\\d?)\\p{Punct}(\\d\\d?)(?:[T ]+(\\d\\d?)(?:\\p{Punct}(\\d\\d?)(?:\\p{Punct}(\\d\\d?))?)?)?"
                            + TAIL);
    private static final Pattern COMPACT =
            Pattern.compile(
                    "(\\d{4}|\\d\\d)(\\d\\d)(\\d\\d)(?:T?(\\d\\d)(\\d\\d)(\\d\\d))?" + TAIL);
    private static final Pattern TIME =
            Pattern.compile(
                    "(-)?(?:(\\d\\d?) +)?(\\d{1,3}):(\\d\\d?)(?::(\\d\\d?))?(?:\\.(\\d*))?");
    private static final Pattern COMPACT_TIME =
            Pattern.compile("(-)?()(\\d{0,3}?)(\\d{0,2}?)(\\d\\d?)(?:\\.(\\d*))?");
    private static final int MICROS = 1_000_000;

    private TemporalDefaults() {}

    /** The value as MySQL prints it; null for a spelling that is not known here. */
    static @Nullable String stored(ColumnType type, ColumnDefault value, DdlSession session) {
        String text = value.text().strip();
        if (type.name() == MySqlType.TIME) {
            return time(type, text, session);
        }
        int digits = text.contains(".") ? text.indexOf('.') : text.length();
        if (value.kind() == ColumnDefault.Kind.NUMBER && digits != 8 && digits < 12) {
            text = "0".repeat((digits <= 6 ? 6 : 12) - digits) + text;
        }
        Matcher parts = DELIMITED.matcher(text);
        if (!parts.matches()) {
            parts = COMPACT.matcher(text);
        }
        return parts.matches() ? dateTime(type, parts, session) : null;
    }

    private static @Nullable String time(ColumnType type, String text, DdlSession session) {
        Matcher parts = (text.contains(":") ? TIME : COMPACT_TIME).matcher(text);
        if (!parts.matches()) {
            return null;
        }
        long seconds =
                ((part(parts, 2) * 24L + part(parts, 3)) * 60 + part(parts, 4)) * 60
                        + part(parts, 5);
        long micros = seconds * MICROS + micros(parts.group(6), type, session);
        seconds = micros / MICROS;
        String sign = parts.group(1) != null && micros > 0 ? "-" : "";
        return sign + clock(seconds / 3600, seconds / 60 % 60, seconds % 60, micros % MICROS, type);
    }

    private static @Nullable String dateTime(ColumnType type, Matcher parts, DdlSession session) {
        int[] fields = new int[6];
        boolean zero = true;
        for (int i = 0; i < fields.length; i++) {
            fields[i] = part(parts, i + 1);
            zero &= fields[i] == 0;
        }
        if (parts.group(1).length() == 2 && !zero) {
            fields[0] += fields[0] < 70 ? 2000 : 1900;
        }
        int micros = type.name() == MySqlType.DATE ? 0 : micros(parts.group(7), type, session);
        String offset = parts.group(8);
        String from = offset != null ? offset : session.timeZone();
        boolean instant = type.name() == MySqlType.TIMESTAMP && from != null && !zero;
        if (instant || offset != null || micros == MICROS) {
            try {
                LocalDateTime time =
                        LocalDateTime.of(
                                        fields[0], fields[1], fields[2], fields[3], fields[4],
                                        fields[5])
                                .plusSeconds(micros / MICROS);
                if (instant || offset != null) {
                    ZoneId to =
                            instant
                                    ? ZoneOffset.UTC
                                    : ZoneId.of(Strings.nullToEmpty(session.timeZone()));
                    time = time.atZone(ZoneId.of(from)).withZoneSameInstant(to).toLocalDateTime();
                }
                fields =
                        new int[] {
                            time.getYear(),
                            time.getMonthValue(),
                            time.getDayOfMonth(),
                            time.getHour(),
                            time.getMinute(),
                            time.getSecond()
                        };
            } catch (DateTimeException e) {
                return null;
            }
        }
        String date = String.format(Locale.ROOT, "%04d-%02d-%02d", fields[0], fields[1], fields[2]);
        return type.name() == MySqlType.DATE
                ? date
                : date
                        + " "
                        + clock(fields[3], fields[4], fields[5], micros % MICROS, type)
                        + (instant ? "+00:00" : "");
    }

    private static String clock(
            long hours, long minutes, long seconds, long micros, ColumnType type) {
        String text =
                String.format(Locale.ROOT, "%02d:%02d:%02d.%06d", hours, minutes, seconds, micros);
        return text.substring(0, text.length() - (type.scale() > 0 ? 6 - type.scale() : 7));
    }

    /** A fraction at the column's precision. Rounding can make it a whole second. */
    private static int micros(@Nullable String digits, ColumnType type, DdlSession session) {
        RoundingMode mode =
                session.has(DdlSession.Mode.TIME_TRUNCATE_FRACTIONAL)
                        ? RoundingMode.DOWN
                        : RoundingMode.HALF_UP;
        return new BigDecimal("0." + Strings.nullToEmpty(digits))
                .setScale(6, mode)
                .setScale(Math.max(type.scale(), 0), mode)
                .movePointRight(6)
                .intValue();
    }

    private static int part(Matcher parts, int group) {
        return Strings.isNullOrEmpty(parts.group(group)) ? 0 : Integer.parseInt(parts.group(group));
    }
}
