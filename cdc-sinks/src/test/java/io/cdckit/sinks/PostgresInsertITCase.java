package io.cdckit.sinks;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.testkit.LocalPostgres;
import io.cdckit.testkit.TestDatabase;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A large batch may go by {@code COPY}. It must end as a small one does, which never goes so. */
class PostgresInsertITCase {
    private static final int MANY = 200;

    private final TestDatabase db = LocalPostgres.shared().createDatabase("copy");

    @AfterEach
    void drop() {
        db.close();
    }

    private Driven<Object> sink(String sql) throws Exception {
        return Driven.start(
                JdbcSinks.statement(
                                db.database(),
                                sql,
                                (statement, value) -> statement.setObject(1, value))
                        .build());
    }

    private void assertAlike(String type, boolean copied, Object... values) throws Exception {
        db.execute(
                "DROP TABLE IF EXISTS t",
                "CREATE TABLE t (v " + type + ", how TEXT DEFAULT current_query())");
        try (Driven<Object> sink = sink("insert into T (\"v\") values (?)")) {
            sink.write(Arrays.asList(values));
            List<String> few = db.column("SELECT DISTINCT v::text FROM t");
            db.execute("TRUNCATE t");
            sink.write(Collections.nCopies(MANY, values).stream().flatMap(Arrays::stream).toList());
            assertThat(db.column("SELECT DISTINCT v::text FROM t"))
                    .as(type)
                    .containsExactlyInAnyOrderElementsOf(few);
        }
        assertThat(db.number("SELECT COUNT(*) FROM t")).as(type).isEqualTo(MANY * values.length);
        assertThat(db.column("SELECT DISTINCT how LIKE 'COPY%' FROM t"))
                .as(type)
                .containsExactly(copied ? "t" : "f");
    }

    @Test
    void valuesArriveAsTheDriverWouldSendThem() throws Exception {
        LocalDateTime time = LocalDateTime.parse("2025-06-14T08:50:01.123456");
        Instant instant = Instant.parse("2025-06-14T08:50:01.5Z");
        assertAlike(
                "TEXT",
                true,
                "",
                null,
                "\\N",
                "\\.",
                "a\tb\r\n\\.\n",
                "'\"; 🙂 订单",
                "é".repeat(9_000));
        assertAlike("JSON", true, "{\"a\": \"\\n\"}");
        assertAlike(
                "NUMERIC(30,2)",
                true,
                1,
                Long.MIN_VALUE,
                new BigDecimal("-1.005"),
                new BigDecimal("1E+3"));
        assertAlike("FLOAT8", true, 0.1, -0.0, 1e300, Double.MIN_VALUE);
        assertAlike("FLOAT4", true, 0.1f, Float.NaN, Float.NEGATIVE_INFINITY);
        assertAlike("BOOLEAN", true, true, false);
        assertAlike("BYTEA", true, new byte[0], new byte[] {0, '\\', -1});
        assertAlike("DATE", true, LocalDate.of(1, 1, 1), time.toLocalDate());
        assertAlike("TIMESTAMP(3)", true, time);
        assertAlike("TIMESTAMPTZ", true, time, instant);

        assertAlike("TIMESTAMP", false, time, instant);
        assertAlike("TIMESTAMP", false, time.plusNanos(500));
        assertAlike("DATE", false, LocalDate.MAX);
        assertAlike("INT", false, 1, 1.5);
        assertAlike("FLOAT8", false, 0.1f);
        assertAlike("TEXT", false, true);
    }

    @Test
    void rowsThatExistAreLeftOutAndRulesApply() throws Exception {
        db.execute(
                "CREATE TABLE t (id INT PRIMARY KEY)",
                "CREATE TABLE ruled (id INT)",
                "INSERT INTO t VALUES (7)",
                "CREATE RULE moved AS ON INSERT TO ruled DO INSTEAD INSERT INTO t VALUES (NEW.id + 1000)");
        for (String sql :
                List.of(
                        "INSERT INTO t VALUES (?) ON CONFLICT (id) DO NOTHING",
                        "INSERT INTO ruled VALUES (?)")) {
            try (Driven<Object> sink = sink(sql)) {
                sink.write(IntStream.range(0, MANY).<Object>mapToObj(id -> id).toList());
                assertThat(sink.count("deadLetters")).isZero();
            }
        }
        assertThat(db.number("SELECT COUNT(*) FROM t")).isEqualTo(2 * MANY);
        assertThat(db.number("SELECT COUNT(*) FROM ruled")).isZero();
    }
}
