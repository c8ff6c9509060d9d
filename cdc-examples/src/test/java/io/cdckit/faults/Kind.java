package io.cdckit.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A column type that both targets can hold: how to write a random value, and how to print one alike
 * in both dialects. A column's name ends with its kind.
 */
enum Kind {
    INT("INT", "BIGINT", r -> Integer.toString(r.nextInt())),
    HUGE("BIGINT UNSIGNED", "BIGINT UNSIGNED", r -> Long.toUnsignedString(r.nextLong())),
    MONEY("DECIMAL(12,2)", "DECIMAL(20,2)", r -> r.nextInt() + " / 100"),
    NAME("VARCHAR(20)", "VARCHAR(300)", r -> text(r, 20)),
    TEXT("TEXT", "MEDIUMTEXT", r -> text(r, 200)),
    STATE("ENUM('new','paid')", "ENUM('new','paid','已发')", r -> Integer.toString(1 + r.nextInt(2))),
    DAY("DATE", "DATE", r -> "'" + day(r) + "'"),
    JSON("JSON", "JSON", r -> "JSON_OBJECT('n', " + r.nextInt() + ", 's', " + text(r, 9) + ")"),
    REAL(
            "DOUBLE",
            "DOUBLE",
            r -> r.nextInt(1 << 20) + " / 64e0",
            "CAST(%s * 64 AS SIGNED)",
            "(%s * 64)::bigint"),
    TIME(
            "DATETIME(3)",
            "DATETIME(6)",
            r -> "'%s 02:%02d:59.%03d'".formatted(day(r), r.nextInt(60), r.nextInt(1000)),
            "DATE_FORMAT(%s, '%%Y-%%m-%%d %%H:%%i:%%s.%%f')",
            "to_char(%s, 'YYYY-MM-DD HH24:MI:SS.US')"),
    MOMENT(
            "TIMESTAMP NULL",
            "TIMESTAMP NULL",
            r -> "FROM_UNIXTIME(" + (1 + r.nextInt(2_000_000_000)) + ")",
            "UNIX_TIMESTAMP(%s)",
            "extract(epoch FROM %s)::bigint"),
    BYTES("BLOB", "LONGBLOB", Kind::bytes, "LOWER(HEX(%s))", "encode(%s, 'hex')");

    private static final List<String> LETTERS =
            List.of("a", "A", "é", " ", "\n", "'", "\"", "`", ";", "\\", "中", "🙂");

    final String type;
    final String widerType;
    private final Function<Random, String> values;
    private final String mysql;
    private final String postgres;

    Kind(String type, String widerType, Function<Random, String> values) {
        this(type, widerType, values, "CAST(%s AS CHAR)", "%s::text");
    }

    Kind(
            String type,
            String widerType,
            Function<Random, String> values,
            String mysql,
            String postgres) {
        this.type = type;
        this.widerType = widerType;
        this.values = values;
        this.mysql = mysql;
        this.postgres = postgres;
    }

    /** Columns with a fixed name, such as {@code id}, print as numbers and text do. */
    static Kind of(String column) {
        int at = column.indexOf('_');
        return at < 0 ? INT : valueOf(column.substring(at + 1).toUpperCase(Locale.ROOT));
    }

    String column(int number) {
        return "c" + number + "_" + name().toLowerCase(Locale.ROOT);
    }

    String value(Random random) {
        return random.nextInt(6) == 0 ? "NULL" : values.apply(random);
    }

    String printed(String column, boolean onMySql) {
        return (onMySql ? mysql : postgres).formatted(column);
    }

    private static LocalDate day(Random random) {
        return LocalDate.ofEpochDay(random.nextInt(40_000) - 10_000);
    }

    private static String text(Random random, int most) {
        String text =
                Stream.generate(() -> LETTERS.get(random.nextInt(LETTERS.size())))
                        .limit(random.nextInt(most + 1))
                        .collect(Collectors.joining());
        return "_utf8mb4 x'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'";
    }

    private static String bytes(Random random) {
        byte[] bytes = new byte[random.nextInt(40)];
        random.nextBytes(bytes);
        return "x'" + HexFormat.of().formatHex(bytes) + "'";
    }
}
