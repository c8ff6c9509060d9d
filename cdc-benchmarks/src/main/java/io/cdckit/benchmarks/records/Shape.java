package io.cdckit.benchmarks.records;

import io.cdckit.model.TableDefinition;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.testkit.TestTable;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The workloads. Together they cover every width, operation, script and number of tables. */
public enum Shape {
    INSERT_3(Narrow.class, "c", false, 1, 2000),
    INSERT_12(Order.class, "c", false, 1, 2000),
    UPDATE_12_CHINESE(Order.class, "u", true, 1, 1000),
    SNAPSHOT_12_CHINESE(Order.class, "r", true, 1, 2000),
    UPDATE_200(WideRow.class, "u", false, 1, 100),
    INSERT_12_500_TABLES(Order.class, "c", false, 500, 2000),
    DELETE_8_MIXED(Event.class, "d", true, 1, 2000),
    INSERT_60_MIXED(Document.class, "c", true, 1, 500),
    UPDATE_60_MIXED(Document.class, "u", true, 1, 300);

    /** Tables of the commonest types. */
    public static final List<Shape> USUAL =
            List.copyOf(EnumSet.range(INSERT_3, INSERT_12_500_TABLES));

    /** A small and a large table with the rarer types, documents, and text that needs escapes. */
    public static final List<Shape> MIXED = List.of(DELETE_8_MIXED, UPDATE_60_MIXED);

    /** A row with an id. */
    public interface Identified {
        long id();
    }

    /** A row of the small mixed table, without the columns that the stock JSON encodes oddly. */
    public record Event(
            long id, String ref, long cents, String kind, byte[] uuid, boolean seen, Float score)
            implements Identified {}

    /** What a job might bind of the large mixed table. */
    public record Document(
            long id,
            String ref,
            long cents,
            String kind,
            byte[] uuid,
            boolean seen,
            Float score,
            String body,
            String tags,
            Double r1,
            Double r2,
            LocalDate day1,
            LocalDate day2,
            Instant at1,
            Instant at2,
            String w1,
            String w2,
            String w3,
            String w4)
            implements Identified {}

    /** A row of the three-column table. */
    public record Narrow(long id, int status, String name) {}

    /** A row of the twelve-column tables. */
    public record Order(
            long id,
            int customerId,
            String orderNo,
            int status,
            BigDecimal amount,
            int quantity,
            Double weight,
            String city,
            String note,
            LocalDate shipDate,
            LocalDateTime createdAt,
            Instant updatedAt)
            implements Identified {}

    /** A column, and its value as an expression of the row's number {@code n}. */
    private record Column(String name, String type, String value) {}

    final Class<?> pojo;
    private final String op;
    final int records;
    private final boolean chinese;
    private final int tables;

    Shape(Class<?> pojo, String op, boolean chinese, int tables, int records) {
        this.pojo = pojo;
        this.op = op;
        this.chinese = chinese;
        this.tables = tables;
        this.records = records;
    }

    private List<Column> columns() {
        String word =
                chinese
                        ? "ELT(1 + n % 3, '上海市', '杭州市', '乌鲁木齐市')"
                        : "ELT(1 + n % 3, 'Shanghai', 'Berlin', 'New York')";
        String note = chinese ? "请放在前台，工作日下午送达，联系电话尾号" : "leave at the front desk, ref ";
        String amount = "n * 104729 % 1000000 / 100";
        String time = "'2025-06-14 08:00:00' + INTERVAL n * 37013000 MICROSECOND";
        List<Column> columns = new ArrayList<>();
        columns.add(new Column("id", "BIGINT NOT NULL PRIMARY KEY", "1000000 + n"));
        if (pojo == Narrow.class) {
            columns.add(new Column("status", "TINYINT NOT NULL", "n % 5"));
            columns.add(new Column("name", "VARCHAR(40)", "CONCAT('customer-', n)"));
        } else if (pojo == Order.class) {
            columns.add(new Column("customer_id", "INT NOT NULL", "n * 7919 % 100000"));
            columns.add(
                    new Column(
                            "order_no",
                            "VARCHAR(32) NOT NULL",
                            "CONCAT('ORD-', LPAD(n, 12, '0'))"));
            columns.add(new Column("status", "TINYINT NOT NULL DEFAULT 0", "n % 5"));
            columns.add(new Column("amount", "DECIMAL(12,2) NOT NULL", amount));
            columns.add(new Column("quantity", "INT NOT NULL", "1 + n % 9"));
            columns.add(new Column("weight", "DOUBLE", "n * 37 % 4000 / 100"));
            columns.add(new Column("city", "VARCHAR(40)", word));
            columns.add(
                    new Column(
                            "note",
                            "VARCHAR(200)",
                            "IF(n % 4 = 0, NULL, CONCAT('" + note + "', n))"));
            columns.add(new Column("ship_date", "DATE", "'2025-06-14' + INTERVAL n % 90 DAY"));
            columns.add(new Column("created_at", "DATETIME(3) NOT NULL", time));
            columns.add(new Column("updated_at", "TIMESTAMP(3) NULL", time));
        } else if (pojo != WideRow.class) {
            addMixed(columns, word, time);
        } else {
            repeat(columns, 49, "n", "BIGINT", "n * 1000003 + #");
            repeat(columns, 40, "i", "INT", "n * # % 1000");
            repeat(
                    columns,
                    60,
                    "s",
                    "VARCHAR(24)",
                    "IF((n + #) % 8 = 0, NULL, LEFT(MD5(n * #), 4 + # % 20))");
            repeat(columns, 25, "d", "DECIMAL(12,2)", amount + " + #");
            repeat(columns, 25, "t", "DATETIME", time + " + INTERVAL # HOUR");
        }
        return columns;
    }

    private void addMixed(List<Column> columns, String word, String time) {
        columns.add(new Column("ref", "CHAR(11)", "13800000000 + n * 7919"));
        columns.add(new Column("cents", "INT UNSIGNED NOT NULL", "n * 104729 % 1000000"));
        columns.add(new Column("kind", "ENUM('view','click','buy')", "1 + n % 3"));
        columns.add(new Column("uuid", "BINARY(16)", "UNHEX(MD5(n))"));
        columns.add(new Column("seen", "BIT(1) NOT NULL", "n % 2"));
        columns.add(new Column("score", "FLOAT", "n / 7"));
        columns.add(new Column("span", "TIME(3)", "SEC_TO_TIME(n * 13.7)"));
        if (pojo == Document.class) {
            columns.add(
                    new Column(
                            "body",
                            "TEXT",
                            "REPEAT(CONCAT('She said \"ship it\" to ', "
                                    + word
                                    + ", ' 📦, and went home for the day.\\n'), 10 + n % 30)"));
            columns.add(
                    new Column(
                            "tags",
                            "JSON",
                            "JSON_OBJECT('n', n, 'city', "
                                    + word
                                    + ", 'path', JSON_ARRAY(MD5(n), n / 8, TRUE, NULL))"));
            repeat(columns, 10, "r", "DOUBLE", "SQRT(n * #)");
            repeat(columns, 10, "u", "BIGINT UNSIGNED", "n * 1000003 + #");
            repeat(columns, 10, "day", "DATE", "'1990-01-01' + INTERVAL n * # DAY");
            repeat(columns, 10, "at", "TIMESTAMP(6) NULL", time + " + INTERVAL # HOUR");
            repeat(
                    columns,
                    10,
                    "w",
                    "VARCHAR(40)",
                    "IF((n + #) % 3 = 0, NULL, CONCAT(" + word + ", #))");
        }
    }

    private static void repeat(List<Column> to, int count, String name, String type, String value) {
        for (int i = 1; i <= count; i++) {
            to.add(new Column(name + i, type, value.replace("#", Integer.toString(i))));
        }
    }

    String table(int index) {
        return name() + "_t" + index;
    }

    String createTable(int index) {
        return columns().stream()
                .map(column -> column.name + " " + column.type)
                .collect(Collectors.joining(", ", "CREATE TABLE " + table(index) + " (", ");"));
    }

    TableDefinition definition() {
        return TestTable.of(createTable(0)).definition();
    }

    /** All that decides which records are captured. */
    String workload() {
        return List.of(createTable(0), insert(0, 1, records), op, update(), tables).toString();
    }

    private String update() {
        return pojo == Order.class
                ? "status = status + 1, amount = amount + 1.25, updated_at = updated_at + INTERVAL 1 HOUR"
                : pojo == Document.class
                        ? "cents = cents + 1, ref = ref + 1, r3 = r3 * 2, at1 = at1 + INTERVAL 1 HOUR"
                        : "n7 = n7 + 1, i3 = i3 + 1, s30 = 'paid', d1 = d1 + 1.25, t25 = t25 + INTERVAL 1 HOUR";
    }

    /** Creates the tables, with the rows that must be there before the connector starts. */
    void prepare(TestDatabase database) {
        database.execute(
                IntStream.range(0, tables).mapToObj(this::createTable).toArray(String[]::new));
        if (!op.equals("c")) {
            database.execute(insert(0, 1, records));
        }
    }

    /** Makes the changes that the connector reads from the log. */
    void change(TestDatabase database) {
        if (op.equals("u")) {
            database.execute("UPDATE " + table(0) + " SET " + update());
        } else if (op.equals("d")) {
            database.execute("DELETE FROM " + table(0));
        } else if (op.equals("c")) {
            int step = tables == 1 ? records : 1;
            database.execute(
                    IntStream.range(0, records / step)
                            // A stride that visits every table, never two neighbours in a row.
                            .mapToObj(i -> insert(i * 137 % tables, 1 + i * step, step))
                            .toArray(String[]::new));
        }
    }

    private String insert(int table, int first, int count) {
        return ("INSERT /*+ SET_VAR(cte_max_recursion_depth = 9999) */ INTO %s WITH RECURSIVE ids (n) AS"
                        + " (SELECT %s UNION ALL SELECT n + 1 FROM ids WHERE n < %s) SELECT %s FROM ids")
                .formatted(
                        table(table),
                        first,
                        first + count - 1,
                        columns().stream().map(Column::value).collect(Collectors.joining(", ")));
    }
}
