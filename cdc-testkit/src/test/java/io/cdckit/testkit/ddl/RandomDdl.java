package io.cdckit.testkit.ddl;

import io.cdckit.ddl.MySqlText;
import io.cdckit.model.Column;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.ValueKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** Statements that mostly fit the tables there are. The server decides which are valid. */
final class RandomDdl {
    private static final String[] TABLES = {"t1", "t2", "`t 3`", "settings"};
    private static final String[] COLUMNS = {
        "a", "b", "B", "c", "d", "e", "`x``y`", "comment", "first", "数量", "`primary`", "a_2", "type"
    };
    // None differs from a column only by letter case: such a pair of index names crashes MySQL
    // 8.4.2.
    private static final String[] INDEXES = {"a", "a_2", "c", "comment", "type", "i1", "i2"};
    private static final String[] CHARSETS = {
        "CHARSET latin1",
        "CHARACTER SET utf8",
        "CHARSET utf8mb4",
        "CHARSET gbk",
        "CHARSET binary",
        "CHARSET utf16",
        "CHARSET utf8mb4 COLLATE utf8mb4_bin",
        "CHARSET latin1 COLLATE latin1_general_cs"
    };

    private final Random random;
    private TableDefinition table;
    private List<TableDefinition> tables;

    RandomDdl(long seed) {
        random = new Random(seed);
    }

    String next(List<TableDefinition> existing) {
        tables = existing;
        table = null;
        int dice = random.nextInt(100);
        if (existing.size() < 2 || dice < 10) {
            return create();
        }
        table = existing.get(random.nextInt(existing.size()));
        String name = MySqlText.name(table.id().table());
        if (dice < 15) {
            return "DROP TABLE " + maybe(2, "IF EXISTS ") + name;
        } else if (dice < 19) {
            String other = pick(TABLES);
            return "RENAME TABLE "
                    + pick(
                            name + " TO " + other,
                            name + " TO tmp, " + other + " TO " + name + ", tmp TO " + other);
        } else if (dice < 21) {
            return "CREATE TABLE " + maybe(2, "IF NOT EXISTS ") + pick(TABLES) + " LIKE " + name;
        } else if (dice < 26) {
            return "SET "
                    + pick(
                            "sql_mode = ''",
                            "sql_mode = DEFAULT",
                            "sql_mode = 'REAL_AS_FLOAT,NO_BACKSLASH_ESCAPES'",
                            "sql_mode = 'ANSI,TIME_TRUNCATE_FRACTIONAL'",
                            "explicit_defaults_for_timestamp = " + pick("ON", "OFF"),
                            "time_zone = " + pick("'-09:30'", "'+08:00'"));
        } else if (dice < 29) {
            return "CREATE "
                    + maybe(2, "UNIQUE ")
                    + "INDEX "
                    + pick(INDEXES)
                    + " ON "
                    + name
                    + " "
                    + parts();
        }
        return "ALTER TABLE " + name + " " + several(3, this::clause);
    }

    private String create() {
        return "CREATE TABLE "
                + maybe(4, "IF NOT EXISTS ")
                + pick(TABLES)
                + " (id INT"
                + pick("", " PRIMARY KEY", " UNIQUE")
                + ", a INT, b INT, c "
                + definition()
                + ", d "
                + definition()
                + maybe(2, ", " + key())
                + maybe(2, ", " + key())
                + ") "
                + maybe(2, pick(CHARSETS));
    }

    private String clause() {
        String one = column();
        String other = column();
        return switch (random.nextInt(17)) {
            case 0, 1, 2 ->
                    "ADD " + maybe(2, "COLUMN ") + freeName() + " " + definition() + placement();
            case 3 -> "DROP " + one + maybe(4, ", ADD " + one + " INT");
            case 4, 5 -> "MODIFY " + one + " " + redefinition(one) + placement();
            case 6 ->
                    "CHANGE "
                            + one
                            + " "
                            + pick(COLUMNS)
                            + " "
                            + pick("INT", redefinition(one))
                            + placement();
            case 7 ->
                    "RENAME COLUMN "
                            + one
                            + " TO "
                            + pick(
                                    pick(COLUMNS),
                                    other + ", RENAME COLUMN " + other + " TO " + one);
            case 8 -> alterColumn();
            case 9, 10, 11 -> "ADD " + key();
            case 12 -> pick("DROP INDEX ", "DROP CONSTRAINT ") + index();
            case 13 ->
                    pick(
                            "DROP PRIMARY KEY",
                            "RENAME INDEX " + index() + " TO " + pick(INDEXES),
                            "RENAME TO " + pick(TABLES));
            case 14 ->
                    table.foreignKeys().isEmpty()
                            ? "FORCE"
                            : pick("DROP FOREIGN KEY ", "DROP CONSTRAINT ")
                                    + MySqlText.name(table.foreignKeys().get(0).name());
            case 15 -> pick(convert(), "DEFAULT " + pick(CHARSETS));
            default -> "ADD (" + freeName() + " " + definition() + ", " + key() + ")";
        };
    }

    /** Leaves out the conversions in which MySQL reads labels or defaults as other bytes. */
    private String convert() {
        boolean wide =
                table.columns().stream()
                        .anyMatch(
                                column ->
                                        "utf16".equals(column.type().charset())
                                                && !column.type().labels().isEmpty());
        return wide
                ? "FORCE"
                : "CONVERT TO " + pick(CHARSETS).replaceAll("binary|utf16", "gb18030");
    }

    /**
     * MySQL invents an index prefix for an ENUM or SET that becomes a string, so none does here.
     */
    private String redefinition(String name) {
        boolean labelled =
                table.columns().stream()
                        .anyMatch(
                                column ->
                                        MySqlText.name(column.name()).equals(name)
                                                && !column.type().labels().isEmpty());
        return labelled ? pick("INT", "ENUM('1', 'a', 'new')") : definition();
    }

    private String alterColumn() {
        Column column = table.columns().get(random.nextInt(table.columns().size()));
        String value =
                switch (column.type().kind()) {
                    case DATE, DATETIME, TIMESTAMP -> pick("20200102", "'2021-2-3'");
                    case TEXT -> pick("'a'", "'1'");
                    default -> pick("1", "(2)");
                };
        return "ALTER "
                + MySqlText.name(column.name())
                + pick(" SET DEFAULT " + value, " DROP DEFAULT", " SET INVISIBLE", " SET VISIBLE");
    }

    private String key() {
        String name = maybe(3, pick(INDEXES) + " ");
        String constraint = maybe(3, "CONSTRAINT " + maybe(2, "k" + random.nextInt(50) + " "));
        String parent =
                tables.isEmpty()
                        ? "t1"
                        : MySqlText.name(tables.get(random.nextInt(tables.size())).id().table());
        return switch (random.nextInt(7)) {
            case 0 -> constraint + "PRIMARY KEY " + parts();
            case 1 -> constraint + pick("UNIQUE ", "UNIQUE KEY ", "UNIQUE INDEX ") + name + parts();
            case 2, 3 -> pick("KEY ", "INDEX ") + name + maybe(5, "USING BTREE ") + parts();
            default ->
                    constraint
                            + "FOREIGN KEY "
                            + name
                            + "("
                            + column()
                            + ") REFERENCES "
                            + parent
                            + pick(" (id)", " (ID)", " (a)")
                            + maybe(2, " ON DELETE " + pick("CASCADE", "SET NULL", "NO ACTION"))
                            + maybe(3, " ON UPDATE CASCADE");
        };
    }

    private String parts() {
        return "(" + several(2, this::part) + ")";
    }

    private String part() {
        if (table == null) {
            return column();
        }
        Column column = table.columns().get(random.nextInt(table.columns().size()));
        boolean string =
                column.type().kind() == ValueKind.TEXT || column.type().kind() == ValueKind.BYTES;
        return MySqlText.name(column.name())
                + (string ? maybe(2, "(" + (1 + random.nextInt(12)) + ")") : "")
                + maybe(8, " DESC");
    }

    private String definition() {
        String charset =
                maybe(3, " " + pick(pick(CHARSETS), "BINARY", "ASCII", "COLLATE utf8_unicode_ci"));
        String precision = pick("", "(0)", "(2)", "(6)");
        String type =
                switch (random.nextInt(13)) {
                    case 0, 1 -> "INT";
                    case 2 ->
                            pick("TINYINT", "INT2", "MEDIUMINT", "INTEGER", "BIGINT")
                                    + pick("", "(1)", "(7)")
                                    + pick("", " UNSIGNED", " ZEROFILL")
                                    + defaults(
                                            "0", "'7'", "' 12 '", "2.5", "2.5e0", "'2.5'", "TRUE",
                                            "0x10", "b'11'", "-3", "(1 + 1)");
                    case 3 ->
                            pick(
                                            "DECIMAL",
                                            "NUMERIC(6)",
                                            "DEC(8,2)",
                                            "FLOAT",
                                            "FLOAT(30)",
                                            "REAL",
                                            "DOUBLE(9,3)",
                                            "FLOAT(7,2)")
                                    + defaults("1", "1.005", "'-2.5'", "1e3", "1.23456", "-.125");
                    case 4, 5 ->
                            pick("CHAR(10)", "VARCHAR(10)", "CHARACTER VARYING(12)", "VARCHAR(300)")
                                    + charset
                                    + defaults(
                                            "''",
                                            "'a '",
                                            "'é'",
                                            "'it''s'",
                                            "'a\\\\b'",
                                            "12",
                                            "1.50",
                                            "0x4142",
                                            "_utf8mb4'x' 'y'",
                                            "NULL");
                    case 6 ->
                            pick(
                                            "TINYTEXT",
                                            "TEXT",
                                            "MEDIUMTEXT",
                                            "LONGTEXT",
                                            "TEXT(80)",
                                            "TEXT(30000)",
                                            "LONG",
                                            "VARCHAR(70000)")
                                    + charset
                                    + maybe(8, " DEFAULT ''");
                    case 7 ->
                            pick("BINARY(3)", "VARBINARY(10)", "BIT(20)")
                                    + defaults("'a'", "0x00FF", "b'1010'", "7", "''");
                    case 8 ->
                            pick("ENUM", "SET")
                                    + "('a', 'B ', 'c''d', '1')"
                                    + charset
                                    + defaults("'a'", "'b'", "'1'", "'B,a'");
                    case 9 ->
                            pick("DATETIME", "TIMESTAMP")
                                    + precision
                                    + defaults(
                                            "NOW" + (precision.isEmpty() ? "()" : precision),
                                            "'2020-1-2 3:4:5.678'",
                                            "'1999-12-31 23:59:59.9999'",
                                            "20200102030405",
                                            "200102",
                                            "'20/01/02'",
                                            "0",
                                            "'2020-01-02T03:04:05+02:00'");
                    case 10 ->
                            "TIME"
                                    + precision
                                    + defaults(
                                            "'1:2'",
                                            "'-1 2:3:4.555'",
                                            "10203",
                                            "59.5",
                                            "'-00:00:01'");
                    case 11 ->
                            pick(
                                    "DATE" + defaults("'2020-1-2'", "20200102", "'990102'", "0"),
                                    "YEAR" + defaults("0", "'0'", "69", "'70'", "2020"));
                    default ->
                            pick(
                                    "JSON",
                                    "BLOB(300)",
                                    "BLOB(0)",
                                    "POINT",
                                    "BOOL",
                                    "NCHAR(4)",
                                    "SERIAL",
                                    "TIMESTAMP",
                                    "BIGINT AS (1 + 2)" + pick("", " STORED"));
                };
        return type
                + pick("", "", " NULL", " NOT NULL")
                + maybe(10, " UNIQUE")
                + maybe(25, " PRIMARY KEY")
                + maybe(15, " INVISIBLE")
                + maybe(10, " COMMENT 'é, \"x\"'");
    }

    private String defaults(String... values) {
        return random.nextInt(4) == 0 ? "" : " DEFAULT " + pick(values);
    }

    private String placement() {
        return pick("", "", " FIRST", " AFTER " + column());
    }

    private String column() {
        return table == null
                ? pick("id", "a", "b", "c")
                : MySqlText.name(
                        table.columns().get(random.nextInt(table.columns().size())).name());
    }

    private String freeName() {
        String name = pick(COLUMNS);
        return table.indexOf(name.replaceAll("^`|`$", "").replace("``", "`")) < 0
                ? name
                : "n" + random.nextInt(100);
    }

    private String index() {
        return table.indexes().isEmpty()
                ? "a"
                : MySqlText.name(
                        table.indexes().get(random.nextInt(table.indexes().size())).name());
    }

    private String several(int most, Supplier<String> item) {
        List<String> items = new ArrayList<>();
        for (int i = random.nextInt(most); i >= 0; i--) {
            items.add(item.get());
        }
        return String.join(", ", items);
    }

    private String maybe(int oneIn, String text) {
        return random.nextInt(oneIn) == 0 ? text : "";
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
