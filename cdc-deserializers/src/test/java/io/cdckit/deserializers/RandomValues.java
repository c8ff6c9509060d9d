package io.cdckit.deserializers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.cdckit.testkit.CaseFile;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A seeded table of random precisions and values, of the kinds the connector can carry. */
final class RandomValues {
    private final Random random;
    private final List<String> columns = new ArrayList<>();
    private final List<Supplier<String>> values = new ArrayList<>();

    RandomValues(long seed) {
        random = new Random(seed);
        for (int digits = 0; digits <= 6; digits++) {
            add("DATETIME(" + digits + ")", () -> "'" + date(0, 2_900_000) + " " + clock(23) + "'");
            add(
                    "TIMESTAMP(" + digits + ") NULL",
                    () -> "'" + date(719_170, 24_000) + " " + clock(23) + "'");
            add("TIME(" + digits + ")", () -> "'" + clock(800) + "'");
            int precision = 1 + random.nextInt(65);
            int scale = random.nextInt(Math.min(30, precision) + 1);
            add(
                    "DECIMAL(" + precision + "," + scale + ")",
                    () -> decimal(precision - scale, scale));
            int bits = 1 + random.nextInt(64);
            add(
                    "BIT(" + bits + ")",
                    () -> Long.toUnsignedString(random.nextLong() >>> (64 - bits)));
        }
        add("DATE", () -> "'" + date(0, 2_900_000) + "'");
        add("BIGINT UNSIGNED", () -> Long.toUnsignedString(random.nextLong()));
        add("FLOAT", () -> decimal(1, 9) + "e" + (random.nextInt(50) - 25));
        add("DOUBLE", this::floating);
        add("BINARY(8)", () -> bytes(8));
        add("VARCHAR(20)", this::text);
        add("JSON", () -> "JSON_ARRAY(" + json(0) + ", " + floating() + ")");
    }

    CaseFile asCase(int rows) {
        String inserts =
                IntStream.range(0, rows)
                        .mapToObj(
                                id ->
                                        values.stream()
                                                .map(
                                                        value ->
                                                                random.nextInt(10) == 0
                                                                        ? "NULL"
                                                                        : value.get())
                                                .collect(joining(", ", "(" + id + ", ", ")")))
                        .collect(joining(", "));
        return new CaseFile(
                "random",
                "CREATE TABLE snapshotted (id INT PRIMARY KEY, "
                        + String.join(", ", columns)
                        + ");"
                        + " CREATE TABLE streamed LIKE snapshotted; INSERT INTO snapshotted VALUES "
                        + inserts,
                "INSERT INTO streamed SELECT * FROM snapshotted");
    }

    private void add(String type, Supplier<String> value) {
        columns.add("c" + columns.size() + " " + type);
        values.add(value);
    }

    private LocalDate date(int firstDay, int days) {
        return LocalDate.of(1, 1, 1).plusDays(firstDay + random.nextInt(days));
    }

    private String clock(int hours) {
        return String.format(
                Locale.ROOT,
                "%02d:%02d:%02d.%06d",
                random.nextInt(hours),
                random.nextInt(60),
                random.nextInt(60),
                random.nextInt(1_000_000));
    }

    private String decimal(int whole, int scale) {
        return (random.nextBoolean() ? "-0" : "0")
                + digits(random.nextInt(whole + 1))
                + "."
                + digits(scale);
    }

    private String digits(int count) {
        return random.ints(count, 0, 10).mapToObj(Integer::toString).collect(joining());
    }

    private String floating() {
        int exponent = random.nextBoolean() ? random.nextInt(44) - 22 : random.nextInt(620) - 322;
        return (random.nextBoolean() ? "-" : "")
                + (1 + random.nextInt(9))
                + "."
                + digits(random.nextInt(17))
                + "e"
                + exponent;
    }

    private String bytes(int most) {
        byte[] bytes = new byte[random.nextInt(most + 1)];
        random.nextBytes(bytes);
        return "X'" + HexFormat.of().formatHex(bytes) + "'";
    }

    private String text() {
        int[] alphabet = "a ,:\"\\/\0\1\b\t\n\f\r\37\177é中\u2028🙂".codePoints().toArray();
        int[] points =
                random.ints(random.nextInt(12), 0, alphabet.length).map(i -> alphabet[i]).toArray();
        return "_utf8mb4 X'"
                + HexFormat.of().formatHex(new String(points, 0, points.length).getBytes(UTF_8))
                + "'";
    }

    private String json(int depth) {
        return switch (random.nextInt(depth < 3 ? 13 : 9)) {
            case 0 -> Long.toString(random.nextLong() >> random.nextInt(64));
            case 1 ->
                    "CAST("
                            + Long.toUnsignedString(random.nextLong() >>> random.nextInt(64))
                            + " AS UNSIGNED)";
            case 2 -> floating();
            case 3 -> text();
            case 4 -> decimal(20, 1 + random.nextInt(12));
            case 5 ->
                    "CAST('"
                            + date(0, 2_900_000)
                            + " "
                            + clock(23)
                            + (random.nextBoolean() ? "' AS DATE)" : "' AS DATETIME(6))");
            case 6 -> "CAST('" + (random.nextBoolean() ? "-" : "") + clock(800) + "' AS TIME(6))";
            case 7 -> bytes(130);
            case 8 -> List.of("NULL", "TRUE", "FALSE").get(random.nextInt(3));
            case 9, 10 -> some("JSON_ARRAY(", () -> json(depth + 1));
            default -> some("JSON_OBJECT(", () -> text() + ", " + json(depth + 1));
        };
    }

    private String some(String start, Supplier<String> part) {
        return Stream.generate(part).limit(random.nextInt(6)).collect(joining(", ", start, ")"));
    }
}
