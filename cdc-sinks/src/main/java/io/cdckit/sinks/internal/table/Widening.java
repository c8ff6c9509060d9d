package io.cdckit.sinks.internal.table;

import static io.cdckit.model.ColumnType.UNSPECIFIED;

import io.cdckit.model.ColumnType;
import io.cdckit.model.MySqlType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which types hold all values of which others. */
public final class Widening {
    private static final List<MySqlType> INTEGERS =
            List.of(
                    MySqlType.TINYINT,
                    MySqlType.SMALLINT,
                    MySqlType.MEDIUMINT,
                    MySqlType.INT,
                    MySqlType.BIGINT);
    private static final List<MySqlType> TEXTS =
            List.of(MySqlType.TINYTEXT, MySqlType.TEXT, MySqlType.MEDIUMTEXT, MySqlType.LONGTEXT);
    private static final List<MySqlType> BLOBS =
            List.of(MySqlType.TINYBLOB, MySqlType.BLOB, MySqlType.MEDIUMBLOB, MySqlType.LONGBLOB);
    private static final int LONGEST_VARYING = 16_000;
    private static final int MOST_DIGITS = 65;

    private Widening() {}

    /** Whether a column of the first type stores every value of the second unchanged. */
    public static boolean holds(ColumnType wide, ColumnType narrow) {
        if (wide.equals(narrow)) {
            return true;
        }
        if (Family.of(wide) != Family.of(narrow)) {
            return false;
        }
        return switch (Family.of(wide)) {
            case EXACT ->
                    (wide.name() != MySqlType.YEAR || narrow.name() == MySqlType.YEAR)
                            && scale(wide) >= scale(narrow)
                            && highest(wide).compareTo(highest(narrow)) >= 0
                            && lowest(wide).compareTo(lowest(narrow)) <= 0;
            case APPROXIMATE ->
                    (wide.name() == MySqlType.DOUBLE || narrow.name() == MySqlType.FLOAT)
                            && (narrow.unsigned() || !wide.unsigned())
                            && wide.scale() == UNSPECIFIED;
            case BITS -> Math.max(wide.length(), 1) >= narrow.length();
            case WALL_CLOCK, INSTANT, SPAN -> scale(wide) >= scale(narrow);
            case TEXT -> holdsText(wide, narrow);
            case BYTES ->
                    wide.name() != MySqlType.BINARY
                            && wide.name() != MySqlType.VECTOR
                            && capacity(wide) >= capacity(narrow);
            case SPATIAL ->
                    (wide.name() == MySqlType.GEOMETRY || wide.name() == narrow.name())
                            && (wide.srid() == null || wide.srid().equals(narrow.srid()));
            case DAY, JSON -> true;
        };
    }

    private static boolean holdsText(ColumnType wide, ColumnType narrow) {
        if (wide.charset() != null
                && narrow.charset() != null
                && !wide.charset().equals("utf8mb4")
                && !wide.charset().equals(narrow.charset())) {
            return false;
        }
        if (!wide.labels().isEmpty()) {
            // A SET prints its members in the order of its labels.
            return wide.name() == narrow.name()
                    && (wide.name() == MySqlType.ENUM
                            ? wide.labels().containsAll(narrow.labels())
                            : wide.labels().stream()
                                    .filter(narrow.labels()::contains)
                                    .toList()
                                    .equals(narrow.labels()));
        }
        if (wide.name() == MySqlType.CHAR && narrow.name() != MySqlType.CHAR) {
            return false;
        }
        boolean inBytes =
                TEXTS.contains(wide.name())
                        && !(TEXTS.contains(narrow.name())
                                && Objects.equals(wide.charset(), narrow.charset()));
        return wide.name() == MySqlType.LONGTEXT
                || capacity(wide) >= capacity(narrow) * (inBytes ? 4 : 1);
    }

    /** A type that holds the values of both, which is the first if that does; null if none does. */
    static @Nullable ColumnType union(ColumnType a, ColumnType b) {
        if (holds(a, b)) {
            return a;
        }
        return Stream.concat(Stream.of(b), candidates(a, b))
                .filter(type -> holds(type, a) && holds(type, b))
                .findFirst()
                .orElse(null);
    }

    private static Stream<ColumnType> candidates(ColumnType a, ColumnType b) {
        int length = (int) Math.min(LONGEST_VARYING, Math.max(capacity(a), capacity(b)));
        return switch (Family.of(a)) {
            case EXACT -> {
                int scale = Math.max(scale(a), scale(b));
                int digits = Math.max(wholeDigits(a), wholeDigits(b)) + scale;
                yield Stream.concat(
                        INTEGERS.stream().map(ColumnType::of),
                        Stream.of(
                                ColumnType.of(
                                        MySqlType.DECIMAL, Math.min(digits, MOST_DIGITS), scale)));
            }
            case APPROXIMATE -> Stream.of(ColumnType.of(MySqlType.DOUBLE));
            case TEXT -> {
                boolean same = Objects.equals(a.charset(), b.charset());
                yield varying(MySqlType.VARCHAR, length, TEXTS)
                        .map(
                                type ->
                                        same
                                                ? type.withCharset(a.charset(), a.collation())
                                                : type.withCharset("utf8mb4", "utf8mb4_bin"));
            }
            case BYTES -> varying(MySqlType.VARBINARY, length, BLOBS);
            case SPATIAL -> Stream.of(ColumnType.of(MySqlType.GEOMETRY));
            default -> Stream.empty();
        };
    }

    private static Stream<ColumnType> varying(MySqlType name, int length, List<MySqlType> large) {
        return Stream.concat(
                Stream.of(ColumnType.of(name, length, UNSPECIFIED)),
                large.stream().map(ColumnType::of));
    }

    /** The most characters or bytes in a value. */
    static long capacity(ColumnType type) {
        int size = Math.max(TEXTS.indexOf(type.name()), BLOBS.indexOf(type.name()));
        if (size >= 0) {
            return (1L << 8 * (size + 1)) - 1;
        }
        return switch (type.name()) {
            case ENUM -> type.labels().stream().mapToLong(String::length).max().orElse(0);
            case SET -> type.labels().stream().mapToLong(label -> label.length() + 1L).sum();
            case VECTOR -> 4L * Math.max(type.length(), 2048);
            default -> type.length() == UNSPECIFIED ? LONGEST_VARYING : type.length();
        };
    }

    /** The digits after the point, of a number or of seconds. */
    static int scale(ColumnType type) {
        return Math.max(type.scale(), 0);
    }

    private static int wholeDigits(ColumnType type) {
        return highest(type).toBigInteger().toString().length();
    }

    static BigDecimal highest(ColumnType type) {
        if (type.name() == MySqlType.DECIMAL) {
            int digits = type.length() == UNSPECIFIED ? 10 : type.length();
            return BigDecimal.TEN.pow(digits).subtract(BigDecimal.ONE).movePointLeft(scale(type));
        }
        int bits =
                switch (type.name()) {
                    case TINYINT -> 8;
                    case SMALLINT -> 16;
                    case MEDIUMINT -> 24;
                    case INT -> 32;
                    case YEAR -> 13;
                    default -> 64;
                };
        return BigDecimal.valueOf(2)
                .pow(type.unsigned() ? bits : bits - 1)
                .subtract(BigDecimal.ONE);
    }

    static BigDecimal lowest(ColumnType type) {
        if (type.unsigned() || type.name() == MySqlType.YEAR) {
            return BigDecimal.ZERO;
        }
        BigDecimal mirror = highest(type).negate();
        return type.name() == MySqlType.DECIMAL ? mirror : mirror.subtract(BigDecimal.ONE);
    }
}
