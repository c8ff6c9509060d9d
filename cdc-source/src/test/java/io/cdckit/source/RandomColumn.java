package io.cdckit.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A column type, and a way to write random values for it, for a lax {@code sql_mode}. */
record RandomColumn(String type, Function<Random, String> values) {
    private static final List<String> CHARSETS =
            List.of(
                    "utf8mb4", "utf8mb3", "latin1", "gbk", "utf16", "ucs2", "utf32", "sjis",
                    "ascii");
    private static final List<String> COLLATIONS =
            List.of(
                    "utf8mb4_0900_ai_ci",
                    "utf8mb4_general_ci",
                    "utf8mb4_bin",
                    "latin1_swedish_ci",
                    "gbk_chinese_ci",
                    "utf8mb4_0900_as_cs");
    private static final List<String> LETTERS =
            List.of(
                    "a", "A", "b", "Z", "z", "é", "E", "ß", "_", " ", "\t", "0", "中", "文", "'",
                    "\\", "🙂");

    static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** A type that a primary key can have, with enough values for many rows. */
    static RandomColumn key(Random random) {
        return switch (random.nextInt(9)) {
            case 0 -> new RandomColumn("INT", r -> Integer.toString(r.nextInt(2000) - 1000));
            case 1 -> new RandomColumn("BIGINT UNSIGNED", r -> Long.toUnsignedString(r.nextLong()));
            case 2, 3 ->
                    new RandomColumn(
                            "VARCHAR(8) COLLATE " + pick(random, COLLATIONS), r -> text(r, 4));
            case 4 -> new RandomColumn("BINARY(16)", r -> bytes(r, 16));
            case 5 ->
                    new RandomColumn("DATETIME(3)", r -> "'" + date(r) + " " + clock(r, 24) + "'");
            case 6 -> new RandomColumn("DECIMAL(8,2)", r -> decimal(r, 6, 2));
            case 7 -> new RandomColumn("TIME(2)", RandomColumn::time);
            default -> new RandomColumn("DOUBLE", r -> r.nextGaussian() + " * 1e3");
        };
    }

    /** A type with few values, to lead a composite key. */
    static RandomColumn leadingKey(Random random) {
        return switch (random.nextInt(6)) {
            case 0 -> new RandomColumn("ENUM('z','a','m')", r -> Integer.toString(r.nextInt(4)));
            case 1 -> new RandomColumn("CHAR(1)", r -> text(r, 1));
            case 2 ->
                    new RandomColumn(
                            "BIT(" + (1 + random.nextInt(2)) + ")",
                            r -> Integer.toString(r.nextInt(4)));
            case 3 ->
                    new RandomColumn(
                            "DATE",
                            r -> "'2024-02-%02d'".formatted(pick(r, List.of(0, 1, 29, 31))));
            case 4 ->
                    new RandomColumn("TIMESTAMP", r -> "'2024-11-03 0" + r.nextInt(4) + ":30:00'");
            default ->
                    new RandomColumn(
                            "YEAR", r -> Integer.toString(pick(r, List.of(0, 1901, 2155))));
        };
    }

    static RandomColumn any(Random random) {
        String unsigned = random.nextBoolean() ? " UNSIGNED" : "";
        String charset = " CHARSET " + pick(random, CHARSETS);
        String fraction = "(" + random.nextInt(7) + ")";
        int size = 1 + random.nextInt(64);
        int scale = random.nextInt(Math.min(size, 30) + 1);
        Function<Random, String> whole = r -> Long.toString(r.nextLong() >> r.nextInt(64));
        return switch (random.nextInt(17)) {
            case 0, 1 ->
                    new RandomColumn(
                            pick(
                                            random,
                                            List.of(
                                                    "TINYINT",
                                                    "SMALLINT",
                                                    "MEDIUMINT",
                                                    "INT",
                                                    "BIGINT"))
                                    + unsigned,
                            whole);
            case 2 ->
                    new RandomColumn(
                            "DECIMAL(" + size + "," + scale + ")",
                            r -> decimal(r, size - scale, scale));
            case 3 ->
                    new RandomColumn(
                            pick(random, List.of("FLOAT", "DOUBLE", "FLOAT(9,3)", "DOUBLE(12,5)")),
                            r -> r.nextGaussian() + " * 1e" + (r.nextInt(40) - 20));
            case 4 ->
                    new RandomColumn(
                            "BIT(" + size + ")",
                            r -> Long.toUnsignedString(r.nextLong() >>> 64 - size));
            case 5 -> new RandomColumn("DATE", r -> "'" + date(r) + "'");
            case 6 ->
                    new RandomColumn(
                            "DATETIME" + fraction, r -> "'" + date(r) + " " + clock(r, 24) + "'");
            case 7 ->
                    new RandomColumn(
                            "TIMESTAMP" + fraction,
                            r ->
                                    r.nextInt(9) == 0
                                            ? "0"
                                            : "FROM_UNIXTIME("
                                                    + r.nextInt(Integer.MAX_VALUE - 9)
                                                    + "."
                                                    + r.nextInt(999_999)
                                                    + ")");
            case 8 -> new RandomColumn("TIME" + fraction, RandomColumn::time);
            case 9 -> new RandomColumn("YEAR", r -> Integer.toString(1895 + r.nextInt(265)));
            case 10 ->
                    new RandomColumn(
                            pick(random, List.of("CHAR(", "VARCHAR(")) + size * 3 + ")" + charset,
                            r -> text(r, size));
            case 11 ->
                    new RandomColumn(
                            pick(random, List.of("TINYTEXT", "TEXT", "MEDIUMTEXT", "LONGTEXT"))
                                    + charset,
                            r -> text(r, 40));
            case 12 ->
                    new RandomColumn(
                            pick(
                                    random,
                                    List.of(
                                            "BINARY(" + size + ")",
                                            "VARBINARY(300)",
                                            "TINYBLOB",
                                            "BLOB",
                                            "MEDIUMBLOB",
                                            "LONGBLOB")),
                            r -> bytes(r, r.nextInt(size + 1)));
            case 13 ->
                    new RandomColumn(
                            "ENUM('a','b,c','d''e','文')", r -> Integer.toString(r.nextInt(5)));
            case 14 ->
                    new RandomColumn(
                            Stream.iterate(0, i -> i + 1)
                                    .limit(size)
                                    .map(i -> "'m" + i + "'")
                                    .collect(Collectors.joining(",", "SET(", ")")),
                            r -> Long.toUnsignedString(r.nextLong() >>> 64 - size));
            case 15 -> new RandomColumn("JSON", r -> "JSON_ARRAY(" + json(r, 3) + ")");
            default ->
                    new RandomColumn(
                            "GEOMETRY",
                            r ->
                                    "ST_SRID(POINT("
                                            + r.nextInt(90)
                                            + ", "
                                            + r.nextDouble()
                                            + "), 4326)");
        };
    }

    private static String json(Random r, int depth) {
        return switch (r.nextInt(depth == 0 ? 6 : 8)) {
            case 0 -> Long.toString(r.nextLong() >> r.nextInt(64));
            case 1 -> r.nextGaussian() + " * 1e" + (r.nextInt(60) - 30);
            case 2 -> text(r, 9);
            case 3 ->
                    pick(
                            r,
                            List.of(
                                    "TRUE",
                                    "FALSE",
                                    "NULL",
                                    "TIME '-01:02:03.5'",
                                    "DATE '2024-02-29'"));
            case 4 -> "CAST(" + decimal(r, 12, 3) + " AS DECIMAL(20,3))";
            case 5 -> bytes(r, r.nextInt(70));
            case 6 -> "JSON_ARRAY(" + json(r, depth - 1) + ", " + json(r, depth - 1) + ")";
            default ->
                    "JSON_OBJECT("
                            + text(r, 3)
                            + ", "
                            + json(r, depth - 1)
                            + ", 'k', "
                            + json(r, depth - 1)
                            + ")";
        };
    }

    private static String text(Random r, int most) {
        String text =
                Stream.generate(() -> pick(r, LETTERS))
                        .limit(r.nextInt(most + 1))
                        .collect(Collectors.joining());
        return "_utf8mb4 x'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'";
    }

    private static String bytes(Random r, int length) {
        byte[] bytes = new byte[length];
        r.nextBytes(bytes);
        return "x'" + HexFormat.of().formatHex(bytes) + "'";
    }

    private static String decimal(Random r, int whole, int scale) {
        return (r.nextBoolean() ? "'-0" : "'0")
                + digits(r, r.nextInt(whole + 1))
                + "."
                + digits(r, scale)
                + "'";
    }

    private static String digits(Random r, int count) {
        return r.ints(count, 0, 10).mapToObj(Integer::toString).collect(Collectors.joining());
    }

    private static String date(Random r) {
        return String.format(
                Locale.ROOT, "%04d-%02d-%02d", r.nextInt(9999), r.nextInt(13), r.nextInt(32));
    }

    private static String clock(Random r, int hours) {
        return String.format(
                Locale.ROOT,
                "%02d:%02d:%02d.%06d",
                r.nextInt(hours),
                r.nextInt(60),
                r.nextInt(59),
                r.nextInt(1_000_000));
    }

    private static String time(Random r) {
        return (r.nextBoolean() ? "'-" : "'") + clock(r, r.nextBoolean() ? 1 : 838) + "'";
    }
}
