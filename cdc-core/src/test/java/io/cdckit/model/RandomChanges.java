package io.cdckit.model;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Seeded definitions, rows and changes of every type, with hostile names and text. */
public final class RandomChanges {
    private static final int[] CHARACTERS =
            "aZ0 \"\\/\n\r\t\b\f\0\u001f\u007f%é杭\u2028😀{}:,`'".codePoints().toArray();

    private final Random random;

    public RandomChanges(long seed) {
        random = new Random(seed);
    }

    public TableDefinition definition() {
        List<Column> columns = new ArrayList<>();
        int count = 1 + random.nextInt(random.nextInt(20) == 0 ? 300 : 12);
        for (int i = 0; i < count; i++) {
            columns.add(Column.of(i + "_" + text(6), type(), true));
        }
        List<String> key =
                columns.stream().map(Column::name).filter(n -> random.nextInt(4) == 0).toList();
        return TableDefinition.builder(new TableId(text(5), text(5)))
                .columns(columns)
                .primaryKey(key)
                .build();
    }

    private ColumnType type() {
        MySqlType name = MySqlType.values()[random.nextInt(MySqlType.values().length)];
        return switch (name) {
            case BIT -> ColumnType.of(name, 1 + random.nextInt(64), -1);
            case DECIMAL -> ColumnType.of(name, 65, random.nextInt(31));
            case TIME, DATETIME, TIMESTAMP -> ColumnType.of(name, -1, random.nextInt(8) - 1);
            default -> ColumnType.of(name).withUnsigned(random.nextBoolean());
        };
    }

    public RowImage row(TableDefinition table) {
        return RowImage.of(
                table,
                table.columns().stream()
                        .map(column -> random.nextInt(6) == 0 ? null : value(column.type()))
                        .toArray());
    }

    public DataChangeInfo change(TableDefinition table) {
        RowImage row = row(table);
        DataChangeInfo change =
                switch (random.nextInt(5)) {
                    case 0 -> DataChangeInfo.snapshot(row);
                    case 1 -> DataChangeInfo.insert(row);
                    case 2 -> DataChangeInfo.delete(row);
                    default -> DataChangeInfo.update(row, partlyChanged(row));
                };
        if (change.operation() == Operation.SNAPSHOT) {
            return change;
        }
        Position position =
                new Position(
                        random.nextLong(),
                        text(8),
                        random.nextLong(),
                        random.nextLong(),
                        random.nextBoolean() ? null : text(40));
        return change.with(
                random.nextBoolean() ? null : new TableId(text(3), text(3)),
                position,
                random.nextLong(1L << 52),
                random.nextLong(),
                random.nextInt(4));
    }

    private RowImage partlyChanged(RowImage row) {
        RowImage other = row(row.definition());
        Object[] values = new Object[row.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = (random.nextInt(3) == 0 ? other : row).get(i);
        }
        return RowImage.of(row.definition(), values);
    }

    private Object value(ColumnType type) {
        ValueKind kind = type.kind();
        if (kind.holds(InvalidDate.ZERO) && random.nextInt(8) == 0) {
            return new InvalidDate(random.nextInt(10_000), 2, 31 * random.nextInt(2), 0, 0, 0, 0);
        }
        return switch (kind) {
            case INT -> random.nextInt() >> random.nextInt(32);
            case LONG ->
                    random.nextInt(20) == 0
                            ? Long.MIN_VALUE
                            : random.nextLong() >> random.nextInt(64);
            case BIG_INTEGER -> new BigInteger(1 + random.nextInt(64), random);
            case DECIMAL -> {
                BigInteger digits =
                        new BigInteger(random.nextInt(random.nextBoolean() ? 66 : 210), random);
                yield new BigDecimal(random.nextBoolean() ? digits : digits.negate(), type.scale());
            }
            case FLOAT -> (float) floating(37);
            case DOUBLE -> floating(300);
            case BOOLEAN -> random.nextBoolean();
            case DATE -> date();
            case DATETIME ->
                    date().atStartOfDay().plusSeconds(random.nextInt(86_400)).withNano(nanos(type));
            case TIMESTAMP -> Instant.ofEpochSecond(random.nextInt(Integer.MAX_VALUE), nanos(type));
            case TIME ->
                    Duration.ofSeconds(random.nextInt(3_020_399) >> random.nextInt(24), nanos(type))
                            .multipliedBy(random.nextBoolean() ? 1 : -1);
            case TEXT -> text(random.nextInt(10) == 0 ? 3000 : 12);
            case JSON -> "{\"a\": [" + random.nextInt() + ", \"\\\"\", null]}";
            case BYTES -> bytes();
            case GEOMETRY -> Geometry.of(random.nextInt() & 0xffffffffL, bytes());
        };
    }

    private double floating(int exponents) {
        return random.nextBoolean()
                ? (random.nextInt() >> random.nextInt(32)) / Math.pow(10, random.nextInt(8))
                : (random.nextDouble() - 0.5) * Math.pow(10, random.nextInt(-exponents, exponents));
    }

    private LocalDate date() {
        return LocalDate.ofYearDay(random.nextInt(10_000), 1 + random.nextInt(365));
    }

    private int nanos(ColumnType type) {
        int digits = type.scale() < 0 ? 3 * random.nextInt(3) : type.scale();
        return random.nextInt((int) Math.pow(10, digits)) * (int) Math.pow(10, 9 - digits);
    }

    private byte[] bytes() {
        byte[] bytes = new byte[random.nextInt(random.nextBoolean() ? 4 : 300)];
        random.nextBytes(bytes);
        return bytes;
    }

    private String text(int longest) {
        StringBuilder text = new StringBuilder();
        for (int i = random.nextInt(longest); i > 0; i--) {
            text.appendCodePoint(
                    CHARACTERS[random.nextInt(random.nextBoolean() ? 3 : CHARACTERS.length)]);
        }
        return text.toString();
    }
}
