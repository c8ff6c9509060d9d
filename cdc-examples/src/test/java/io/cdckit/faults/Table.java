package io.cdckit.faults;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * A table of the workload. Besides its key and random columns it has {@code spot}, which picks rows
 * for changes, and {@code rev}, which each write sets to a new number.
 */
final class Table {
    static final int SPOTS = 400;

    /** What identifies a row. */
    enum Key {
        NUMBER("id INT PRIMARY KEY", "id"),
        /** Without regard to case, so that an update from {@code a} to {@code A} keeps the key. */
        TEXT("id VARCHAR(12) PRIMARY KEY", "id"),
        PAIR("part INT, id INT, PRIMARY KEY (part, id)", "part, id"),
        TWO_KEYS("id INT PRIMARY KEY, code INT UNIQUE", "id, code"),
        CHILD(
                "id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES t0 (id)"
                        + " ON DELETE CASCADE ON UPDATE CASCADE",
                "id, parent"),
        NONE("id INT", "id");

        private final String declaration;
        private final String columns;

        Key(String declaration, String columns) {
            this.declaration = declaration;
            this.columns = columns;
        }
    }

    /** Stays the same through renames, and is in every {@code rev} of the table. */
    final int number;

    final Key key;
    final List<String> columns = new ArrayList<>();
    String name;

    Table(int number, Key key) {
        this.number = number;
        this.key = key;
        this.name = "t" + number;
    }

    String creation() {
        return "CREATE TABLE %s (%s, spot INT, rev BIGINT, %s, KEY (spot))"
                .formatted(
                        name,
                        columns.stream()
                                .map(column -> column + " " + Kind.of(column).type)
                                .collect(joining(", ")),
                        key.declaration);
    }

    String insertion(Random random, int rows, long rev) {
        String values =
                Stream.generate(() -> row(random, rev))
                        .limit(rows)
                        .flatMap(row -> key == Key.NONE ? Stream.of(row, row) : Stream.of(row))
                        .collect(joining(", "));
        return "INSERT IGNORE INTO %s (%s, spot, rev, %s) VALUES %s"
                .formatted(name, key.columns, String.join(", ", columns), values);
    }

    private String row(Random random, long rev) {
        String identity =
                switch (key) {
                    case PAIR -> random.nextInt(5) + ", " + id(random);
                    case TWO_KEYS, CHILD -> id(random) + ", " + id(random);
                    default -> id(random);
                };
        return columns.stream()
                .map(column -> Kind.of(column).value(random))
                .collect(
                        joining(
                                ", ",
                                "(" + identity + ", " + random.nextInt(SPOTS) + ", " + rev + ", ",
                                ")"));
    }

    /** An assignment that changes what identifies a row. */
    String rekeying(Random random) {
        if (random.nextBoolean() && key == Key.TEXT) {
            return "id = IF(BINARY id = UPPER(id), LOWER(id), UPPER(id))";
        }
        return (random.nextBoolean() && key == Key.TWO_KEYS ? "code = " : "id = ") + id(random);
    }

    private String id(Random random) {
        int id = random.nextInt(4_000);
        return key == Key.TEXT ? "'k" + Integer.toString(id, 36) + "'" : Integer.toString(id);
    }
}
