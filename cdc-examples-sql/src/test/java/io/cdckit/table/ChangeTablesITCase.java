package io.cdckit.table;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.cdckit.connect.SourceBuilder;
import io.cdckit.connect.StartMode;
import io.cdckit.deserializers.ConnectorCdc;
import io.cdckit.source.MySqlCdc;
import io.cdckit.testkit.Collected;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.time.EventTime;
import io.cdckit.transform.Transforms;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangeTablesITCase {
    /** A column, a value as MySQL takes it, and what SQL must see. */
    private record Case(String mysqlType, String literal, String flinkType, Object value) {}

    private static final String WIDE = "9".repeat(35) + "." + "9".repeat(30);
    private static final List<Case> CASES =
            List.of(
                    new Case("TINYINT(1)", "-128", "INT", -128),
                    new Case("SMALLINT UNSIGNED", "65535", "INT", 65535),
                    new Case("MEDIUMINT", "-8388608", "INT", -8388608),
                    new Case("INT UNSIGNED", "4294967295", "BIGINT", 4294967295L),
                    new Case("BIGINT", "-9223372036854775808", "BIGINT", Long.MIN_VALUE),
                    new Case(
                            "BIGINT UNSIGNED",
                            "~0",
                            "DECIMAL(20, 0)",
                            new BigDecimal("18446744073709551615")),
                    new Case(
                            "DECIMAL(38,2)",
                            "9".repeat(36),
                            "DECIMAL(38, 2)",
                            new BigDecimal("9".repeat(36) + ".00")),
                    new Case("DECIMAL(39,0)", "9".repeat(39), "STRING", "9".repeat(39)),
                    new Case("DECIMAL(65,30)", WIDE, "STRING", WIDE),
                    new Case(
                            "DECIMAL(40,30)",
                            "0.000000000000000000000000000001",
                            "STRING",
                            "0.000000000000000000000000000001"),
                    new Case("FLOAT", "16777215", "FLOAT", 16777215f),
                    new Case("DOUBLE", "0.30000000000000004e0", "DOUBLE", 0.30000000000000004),
                    new Case("BIT(1)", "1", "BOOLEAN", true),
                    new Case(
                            "BIT(64)",
                            "~0",
                            "DECIMAL(20, 0)",
                            new BigDecimal("18446744073709551615")),
                    new Case("YEAR", "2155", "INT", 2155),
                    new Case("DATE", "'1582-10-10'", "DATE", LocalDate.of(1582, 10, 10)),
                    new Case("TIME(3)", "'-838:59:59'", "STRING", "-838:59:59.000"),
                    new Case(
                            "DATETIME",
                            "'2025-03-09 02:30:00'",
                            "TIMESTAMP(0)",
                            LocalDateTime.parse("2025-03-09T02:30")),
                    new Case(
                            "DATETIME(6)",
                            "'1000-01-01 00:00:00.000001'",
                            "TIMESTAMP(6)",
                            LocalDateTime.parse("1000-01-01T00:00:00.000001")),
                    new Case(
                            "TIMESTAMP(6) NULL",
                            "'2025-06-14 08:50:01.123456+08:00'",
                            "TIMESTAMP_LTZ(6)",
                            Instant.parse("2025-06-14T00:50:01.123456Z")),
                    new Case("CHAR(4) CHARSET gbk", "'杭州'", "STRING", "杭州"),
                    new Case("TEXT", "'it''s 👍 '", "STRING", "it's 👍 "),
                    new Case("ENUM('a','b,c')", "'b,c'", "STRING", "b,c"),
                    new Case("SET('a','b')", "'b,a'", "STRING", "a,b"),
                    new Case("JSON", "'{\"b\":1,\"a\":[]}'", "STRING", "{\"a\": [], \"b\": 1}"),
                    new Case("BINARY(3)", "X'FF'", "BYTES", new byte[] {-1, 0, 0}),
                    new Case("BLOB", "X'0080'", "BYTES", new byte[] {0, -128}),
                    new Case(
                            "POINT",
                            "POINT(1, 0)",
                            "BYTES",
                            HexFormat.of()
                                    .parseHex(
                                            "000000000101000000000000000000f03f0000000000000000")));
    private static final String TOTALS =
            "SELECT c.region, COUNT(*), SUM(o.total), MIN(o.total), COUNT(DISTINCT o.customer)"
                    + " FROM orders o JOIN customers c ON c.id = o.customer GROUP BY c.region";

    private final TestDatabase shop = LocalMySql.shared().createDatabase("shop");
    private final Random random = new Random(7);
    private StreamExecutionEnvironment env = LocalJob.environment(2);
    private StreamTableEnvironment sql = StreamTableEnvironment.create(env);

    @AfterEach
    void dropDatabase() {
        shop.close();
    }

    private ChangeTables read(SourceBuilder<?> source) {
        return ChangeTables.read(source.tables(shop.name() + ".*"), env, sql);
    }

    private Collected<Row> collect(String query) {
        return Collected.from(sql.toChangelogStream(sql.sqlQuery(query)).global());
    }

    @Test
    void everyColumnTypeKeepsItsValueInSnapshotAndLog() throws Exception {
        String columns =
                IntStream.range(0, CASES.size())
                        .mapToObj(i -> "`列 " + i + "` " + CASES.get(i).mysqlType)
                        .collect(Collectors.joining(", "));
        String values = CASES.stream().map(Case::literal).collect(Collectors.joining(", "));
        shop.execute(
                "CREATE TABLE t (" + columns + ", b INT, a VARCHAR(5), PRIMARY KEY (a, b))",
                "INSERT INTO t VALUES (" + values + ", 1, 'x')");

        Table table = read(MySqlCdc.from(shop.database())).toTable("t");
        Collected<Row> rows = Collected.from(sql.toChangelogStream(table));
        try (LocalJob job = LocalJob.start(env)) {
            job.await("the snapshot", () -> rows.size() == 1);
            shop.execute(
                    "INSERT INTO t VALUES (" + values + ", 2, 'x')",
                    "INSERT INTO t (a, b) VALUES ('x', 3)");
            job.await("the log", () -> rows.size() == 3);
        }

        assertThat(table.getResolvedSchema().getPrimaryKey().orElseThrow().getColumns())
                .containsExactly("a", "b");
        for (int i = 0; i < CASES.size(); i++) {
            Case column = CASES.get(i);
            String name = "列 " + i;
            assertThat(table.getResolvedSchema().getColumnDataTypes().get(i))
                    .as(column.mysqlType)
                    .hasToString(column.flinkType);
            assertThat(rows.list())
                    .as(column.mysqlType)
                    .map(row -> row.getField(name))
                    .containsExactly(column.value, column.value, null);
        }
    }

    @Test
    void aJoinAndGroupByEqualMySqlsThroughChangesDdlAndARestore(@TempDir Path savepoints)
            throws Exception {
        createShop();
        List<Row> earlier;
        String savepoint;
        Collected<Row> first = totals(MySqlCdc.from(shop.database()).chunkRows(10));
        try (LocalJob job = LocalJob.start(env)) {
            change(100);
            awaitEqual(job, first, List.of(), TOTALS);
            shop.execute(
                    "ALTER TABLE orders ADD note TEXT FIRST, DROP unused, MODIFY total DECIMAL(12,2), ADD INDEX (customer)");
            change(100);
            awaitEqual(job, first, List.of(), TOTALS);
            savepoint = job.stopWithSavepoint(savepoints);
            earlier = first.list();
        }
        change(100);

        env = LocalJob.environment(2, savepoint);
        sql = StreamTableEnvironment.create(env);
        Collected<Row> second = totals(MySqlCdc.from(shop.database()).chunkRows(10));
        try (LocalJob job = LocalJob.start(env)) {
            awaitEqual(job, second, earlier, TOTALS);

            shop.execute("TRUNCATE orders");
            assertThat(job.awaitFailure())
                    .rootCause()
                    .hasMessageContainingAll(".orders", "cannot retract");
        }
    }

    @Test
    @Tag("long")
    void theConnectorGivesTheSameResult() throws Exception {
        createShop();
        Collected<Row> totals = totals(ConnectorCdc.from(shop.database()));
        try (LocalJob job = LocalJob.start(env)) {
            awaitEqual(job, totals, List.of(), TOTALS);
            change(300);
            awaitEqual(job, totals, List.of(), TOTALS);
        }
    }

    @Test
    @Tag("long")
    void filteredShardsWithTheSameKeysAreOneTable() throws Exception {
        shop.execute(
                """
                CREATE TABLE orders_0 (id INT PRIMARY KEY, total INT);
                CREATE TABLE orders_1 (id INT PRIMARY KEY, total INT, coupon VARCHAR(5));
                INSERT INTO orders_0 VALUES (1, 10), (2, -5); INSERT INTO orders_1 VALUES (1, 20, 'x')""");
        String shards = shop.name() + ".orders_*";
        Transforms rules =
                Transforms.builder()
                        .filterRows(shards, row -> row.getInt("total") > 0)
                        .route(shards, "dw.orders")
                        .build();
        sql.createTemporaryView(
                "orders",
                read(MySqlCdc.from(shop.database()).transform(rules)).toTable("dw.orders"));
        Collected<Row> sums = collect("SELECT id, SUM(total), MAX(coupon) FROM orders GROUP BY id");
        String oracle =
                "SELECT id, SUM(total), MAX(coupon) FROM (SELECT *, NULL AS coupon FROM orders_0"
                        + " UNION ALL SELECT * FROM orders_1) o WHERE total > 0 GROUP BY id";

        try (LocalJob job = LocalJob.start(env)) {
            awaitEqual(job, sums, List.of(), oracle);
            shop.execute("UPDATE orders_0 SET total = -total", "UPDATE orders_1 SET id = 2");
            awaitEqual(job, sums, List.of(), oracle);
        }
    }

    @Test
    @Tag("long")
    void windowsCloseOnTheSourcesWatermark() throws Exception {
        shop.execute(
                """
                CREATE TABLE orders (id INT PRIMARY KEY, placed DATETIME);
                INSERT INTO orders VALUES (1, '2025-06-14 08:50:01'), (2, '2025-06-14 08:50:10'), (3, '2025-06-14 08:50:21')""");
        sql.getConfig().setLocalTimeZone(ZoneOffset.UTC);
        ChangeTables tables =
                read(
                        MySqlCdc.from(shop.database())
                                .eventTime(
                                        EventTime.column("placed")
                                                .inZone(ZoneOffset.UTC)
                                                .delay(Duration.ofSeconds(10))));
        Table orders =
                tables.table("orders")
                        .schema(
                                schema ->
                                        schema.columnByMetadata("rowtime", "TIMESTAMP_LTZ(3)")
                                                .watermark("rowtime", "SOURCE_WATERMARK()"))
                        .toTable();
        sql.createTemporaryView("orders", orders);
        Collected<Row> counts =
                collect(
                        "SELECT CAST(TUMBLE_START(rowtime, INTERVAL '20' SECOND) AS STRING), COUNT(*)"
                                + " FROM orders GROUP BY TUMBLE(rowtime, INTERVAL '20' SECOND)");

        try (LocalJob job = LocalJob.start(env)) {
            shop.execute(
                    "DELETE FROM orders WHERE id = 2",
                    "INSERT INTO orders VALUES (4, '2025-06-14 08:50:31')");
            job.await("the window", () -> counts.size() > 0);
        }

        assertThat(counts.list()).containsExactly(Row.of("2025-06-14 08:50:00.000", 1L));
    }

    @Test
    @Tag("long")
    void oneTableServesSeveralQueriesOfASnapshot() throws Exception {
        createShop();
        sql.createTemporaryView(
                "orders",
                read(MySqlCdc.from(shop.database()).start(StartMode.snapshotOnly()))
                        .toTable("orders"));
        String count = "SELECT COUNT(*) FROM orders";
        String pairs =
                "SELECT a.total, b.customer FROM orders a JOIN orders b ON a.customer = b.id";
        Collected<Row> counted = collect(count);
        Collected<Row> paired = collect(pairs);

        try (LocalJob job = LocalJob.start(env)) {
            job.awaitFinished();
            awaitEqual(job, counted, List.of(), count);
            awaitEqual(job, paired, List.of(), pairs);
        }
        List<Row> ids = new ArrayList<>();
        sql.executeSql("SELECT id FROM orders").collect().forEachRemaining(ids::add);
        assertThat(ids).hasSize((int) shop.number(count));
    }

    private void createShop() {
        shop.execute(
                """
                CREATE TABLE customers (id INT PRIMARY KEY, region VARCHAR(5));
                CREATE TABLE orders (id INT PRIMARY KEY, customer INT, total DECIMAL(10,2), unused INT)""");
        change(150);
    }

    private Collected<Row> totals(SourceBuilder<?> source) {
        ChangeTables tables = read(source);
        sql.createTemporaryView("customers", tables.toTable("customers"));
        Table orders = tables.table("orders").type("total", DataTypes.DECIMAL(20, 2)).toTable();
        sql.createTemporaryView("orders", orders);
        return collect(TOTALS);
    }

    private void change(int count) {
        List<String> statements = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int order = random.nextInt(60);
            int customer = random.nextInt(10);
            String total = random.nextInt(8) == 0 ? "NULL" : random.nextInt(100_000) + " / 100";
            String region = List.of("'east'", "'west'", "'北'", "NULL").get(random.nextInt(4));
            statements.add(
                    switch (random.nextInt(10)) {
                        case 0, 1 ->
                                "REPLACE INTO customers VALUES (%s, %s)"
                                        .formatted(customer, region);
                        case 2 -> "DELETE FROM customers WHERE id = " + random.nextInt(20);
                        case 3 -> "DELETE FROM orders WHERE id = " + order;
                        case 4 ->
                                "UPDATE IGNORE orders SET id = %s WHERE id = %s"
                                        .formatted(random.nextInt(60), order);
                        case 5 ->
                                "UPDATE orders SET total = total + 1, customer = %s WHERE id %% 7 = %s"
                                        .formatted(customer, order % 7);
                        default ->
                                "REPLACE INTO orders (id, customer, total) VALUES (%s, %s, %s)"
                                        .formatted(order, customer, total);
                    });
        }
        shop.execute(statements.toArray(String[]::new));
    }

    /** Each retraction must meet the very row that was added. */
    private void awaitEqual(LocalJob job, Collected<Row> changelog, List<Row> earlier, String query)
            throws Exception {
        Multiset<List<String>> expected = HashMultiset.create(shop.query(query));
        assertThat(expected).isNotEmpty();
        job.await(
                expected.toString(),
                () -> {
                    Multiset<List<String>> result = HashMultiset.create();
                    earlier.forEach(row -> fold(row, result));
                    changelog.list().forEach(row -> fold(row, result));
                    return result.equals(expected);
                });
    }

    private static void fold(Row row, Multiset<List<String>> result) {
        List<String> values =
                IntStream.range(0, row.getArity())
                        .mapToObj(i -> Objects.toString(row.getField(i), null))
                        .toList();
        if (row.getKind() == RowKind.INSERT || row.getKind() == RowKind.UPDATE_AFTER) {
            result.add(values);
        } else {
            assertThat(result.remove(values)).as("%s retracts a row that is there", row).isTrue();
        }
    }
}
