package io.cdckit.sinks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.MySqlOracle;
import io.cdckit.testkit.TestDatabase;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StatementSinkITCase {
    private static final String INSERT = "INSERT INTO notes VALUES (?, ?)";
    private static final Queue<Object> HEARD = new ConcurrentLinkedQueue<>();

    record Note(int id, String text) {}

    private TestDatabase db;

    private StatementSinkBuilder<Note> notes(Target target, String sql) {
        if (db == null) {
            db = target.shared().createDatabase("statements");
            db.execute("CREATE TABLE notes (id INT PRIMARY KEY, body VARCHAR(8) NOT NULL)");
        }
        return JdbcSinks.<Note>statement(
                        db.database(),
                        sql,
                        (statement, note) -> {
                            statement.setInt(1, note.id());
                            statement.setString(2, note.text());
                        })
                .controlDatabase(db.name());
    }

    private DeadLetters letters() {
        return DeadLetters.in(db.database()).controlDatabase(db.name());
    }

    @AfterEach
    void drop() {
        db.close();
        HEARD.clear();
    }

    @ParameterizedTest
    @EnumSource
    void writesTheRestOfABatchOnceAndKeepsTheRejected(Target target) throws Exception {
        List<Note> notes =
                IntStream.range(0, 5_000)
                        .mapToObj(i -> new Note(i, i % 701 < 2 ? "far too long" : "n" + i))
                        .toList();
        try (Driven<Note> sink = Driven.start(notes(target, INSERT).batchSize(1_500).build())) {
            sink.write(notes).write(new Note(5, "twice"), new Note(-1, null));

            assertThat(db.number("SELECT COUNT(*) FROM notes")).isEqualTo(4_984);
            assertThat(sink.count("rowsWritten")).isEqualTo(4_984);
            assertThat(sink.count("deadLetters")).isEqualTo(18);
            assertThat(sink.count("batchesWritten")).isEqualTo(5);
        }
        List<DeadLetter> letters = letters().list();
        assertThat(letters).hasSize(18);
        assertThat(letters.get(0).sqlState()).isEqualTo("22001");
        assertThat(letters.get(0).errorCode()).isEqualTo(target.pick(1406, 0));
        assertThat(((DeadLetter.Statement) letters.get(0).write()).parameters())
                .containsExactly(0, "far too long");
        assertThat(letters.get(0).toJson()).contains("far too long");
        assertThat(letters.get(0).toString()).doesNotContain("far too long");
        assertThat(letters.subList(16, 18)).allMatch(letter -> letter.sqlState().startsWith("23"));
    }

    @ParameterizedTest
    @EnumSource
    void aRestoreLeavesEachLetterOnceAndALaterWriteSupersedesIt(Target target) throws Exception {
        String upsert =
                target.pick(
                        "REPLACE INTO notes VALUES (?, ?);",
                        INSERT + " ON CONFLICT (id) DO UPDATE SET body = EXCLUDED.body");
        List<Note> notes =
                List.of(
                        new Note(1, "far too long"),
                        new Note(2, "far too long"),
                        new Note(2, "mended"),
                        new Note(3, "first"),
                        new Note(3, "second"));
        for (int run = 0; run < 2; run++) {
            try (Driven<Note> sink = Driven.start(notes(target, upsert).key(Note::id).build())) {
                sink.write(notes);
                assertThat(letters().list()).hasSize(1);
                if (run == 1) {
                    sink.write(new Note(1, "newer"));
                }
            }
        }
        assertThat(letters().list()).isEmpty();
        assertThat(db.column("SELECT body FROM notes ORDER BY id"))
                .containsExactly("newer", "mended", "second");
    }

    @ParameterizedTest
    @EnumSource
    void aLetterKeepsEachParameterWithItsType(Target target) throws Exception {
        notes(target, INSERT);
        db.execute(
                "CREATE TABLE typed (n INT CHECK (n > 0), price DECIMAL(6, 2), d DATE, wall %s, at %s, raw %s, absent INT)"
                        .formatted(
                                target.pick("DATETIME(3)", "TIMESTAMP(3)"),
                                target.pick("TIMESTAMP(3)", "TIMESTAMPTZ"),
                                target.pick("BLOB", "BYTEA")));
        LocalDateTime wall = LocalDateTime.parse("2025-06-14T08:50:01.120");
        Instant at = Instant.parse("2025-06-14T00:50:01Z");
        StatementBinder<Integer> binder =
                (statement, n) -> {
                    statement.setShort(1, n.shortValue());
                    statement.setBigDecimal(2, new BigDecimal("12.30"));
                    statement.setDate(3, java.sql.Date.valueOf("2025-06-14"));
                    statement.setTimestamp(4, Timestamp.valueOf(wall));
                    statement.setObject(5, at);
                    statement.setBytes(6, new byte[] {0, -1});
                    statement.setNull(7, Types.INTEGER);
                };
        try (Driven<Integer> sink =
                Driven.start(
                        JdbcSinks.statement(
                                        db.database(),
                                        "INSERT INTO typed VALUES (?,?,?,?,?,?,?)",
                                        binder)
                                .controlDatabase(db.name())
                                .build())) {
            sink.write(1, -1);
        }
        assertThat(db.number("SELECT COUNT(*) FROM typed WHERE wall = '2025-06-14 08:50:01.120'"))
                .isOne();
        assertThat(
                        db.number(
                                target.pick(
                                                "SELECT FLOOR(UNIX_TIMESTAMP(at))",
                                                "SELECT EXTRACT(EPOCH FROM at)::bigint")
                                        + " FROM typed"))
                .isEqualTo(at.getEpochSecond());
        assertThat(((DeadLetter.Statement) letters().list().get(0).write()).parameters())
                .containsExactly(
                        -1,
                        new BigDecimal("12.30"),
                        LocalDate.parse("2025-06-14"),
                        wall,
                        at,
                        new byte[] {0, -1},
                        null);
    }

    /**
     * The sink prints the rows of a simple insert itself. The driver, which gets any other, is the
     * oracle.
     */
    @Test
    void printsParametersAsTheDriverDoes() throws Exception {
        notes(Target.MYSQL, INSERT);
        Random random = new Random(1);
        List<List<Object>> rows = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            LocalDateTime time =
                    LocalDateTime.ofEpochSecond(
                            random.nextInt(1, Integer.MAX_VALUE),
                            random.nextInt(1_000_000_000),
                            ZoneOffset.UTC);
            byte[] bytes = new byte[random.nextInt(5)];
            random.nextBytes(bytes);
            rows.add(
                    List.of(
                            random.nextLong(),
                            BigDecimal.valueOf(random.nextInt(), random.nextInt(-5, 25)),
                            random.nextGaussian() * Math.pow(10, random.nextInt(-20, 20)),
                            random.nextFloat(),
                            random.nextBoolean(),
                            time,
                            time.toLocalDate(),
                            time.toInstant(ZoneOffset.UTC),
                            bytes,
                            new String(bytes, StandardCharsets.ISO_8859_1)));
        }
        for (String table : List.of("printed VALUES (?", "driven VALUES (0 + ?")) {
            db.execute(
                    "CREATE TABLE "
                            + table.split(" ")[0]
                            + " (a BIGINT, b DECIMAL(65,30), c DOUBLE, d FLOAT, e BOOL, f DATETIME(6), g DATE, h TIMESTAMP(6), i BLOB, j TEXT)");
            try (Driven<List<Object>> sink =
                    Driven.start(
                            JdbcSinks.<List<Object>>statement(
                                            db.database(),
                                            "INSERT INTO " + table + ", ?".repeat(9) + ")",
                                            (statement, row) -> {
                                                for (int i = 0; i < row.size(); i++) {
                                                    statement.setObject(i + 1, row.get(i));
                                                }
                                            })
                                    .controlDatabase(db.name())
                                    .build())) {
                sink.write(rows);
            }
        }
        assertThat(MySqlOracle.rows(db, "printed"))
                .hasSize(300)
                .isEqualTo(MySqlOracle.rows(db, "driven"));
    }

    @ParameterizedTest
    @EnumSource
    void anUpsertMayWriteOneRowManyTimesInABatch(Target target) throws Exception {
        String upsert =
                INSERT
                        + target.pick(
                                " AS n ON DUPLICATE KEY UPDATE body = n.body",
                                " ON CONFLICT (id) DO UPDATE SET body = EXCLUDED.body");
        try (Driven<Note> sink = Driven.start(notes(target, upsert).build())) {
            sink.write(IntStream.range(0, 10_000).mapToObj(i -> new Note(i % 2, "n" + i)).toList());
        }
        assertThat(db.column("SELECT body FROM notes ORDER BY id"))
                .containsExactly("n9998", "n9999");
        assertThat(letters().list()).isEmpty();
        if (target == Target.POSTGRES) { // each savepoint would have taken a transaction id
            assertThat(db.number("SELECT age(xmin) FROM pg_class WHERE relname = 'notes'"))
                    .isLessThan(500);
        }
    }

    @Test
    void failsIfALetterCannotBeStored() throws Exception {
        try (Driven<Note> sink = Driven.start(notes(Target.MYSQL, INSERT).build())) {
            sink.write(new Note(1, "fine"));
            db.execute("ALTER TABLE dead_letters ADD CHECK (error_code = 0)");
            assertThatThrownBy(() -> sink.write(new Note(2, "fine"), new Note(3, "far too long")))
                    .isInstanceOf(SinkException.class)
                    .hasMessageContaining("Cannot store a dead letter");
        }
        assertThat(db.column("SELECT id FROM notes")).containsExactly("1");
    }

    @Test
    void givesLettersToAHandlerOrFailsFast() throws Exception {
        try (Driven<Note> sink =
                Driven.start(
                        notes(Target.MYSQL, INSERT)
                                .onDeadLetter(letter -> HEARD.add(letter.errorCode()))
                                .build())) {
            sink.write(new Note(1, "fine"), new Note(2, "far too long"));
        }
        assertThat(HEARD).containsExactly(1406);
        assertThat(letters().list()).isEmpty();

        try (Driven<Note> sink = Driven.start(notes(Target.MYSQL, INSERT).failFast().build())) {
            assertThatThrownBy(() -> sink.write(new Note(3, "fine"), new Note(4, "far too long")))
                    .isInstanceOf(SinkException.class)
                    .hasMessageContainingAll("fail fast", "column 'body'", "1406")
                    .hasMessageNotContaining("far too long")
                    .hasNoCause();
        }
        assertThat(db.column("SELECT id FROM notes")).containsExactly("1");
        assertThatThrownBy(
                        () ->
                                notes(Target.MYSQL, INSERT)
                                        .failFast()
                                        .onDeadLetter(letter -> {})
                                        .build())
                .hasMessageContaining("never be called");
    }

    @Test
    void aDryRunWritesNothing() throws Exception {
        try (Driven<Note> sink =
                Driven.start(notes(Target.MYSQL, INSERT).dryRun(line -> HEARD.add(line)).build())) {
            sink.write(new Note(1, "one"), new Note(2, "two"));
        }
        assertThat(HEARD).containsExactly("2 times: " + INSERT);
        assertThat(db.column("SHOW TABLES")).containsExactly("notes");
        assertThat(db.number("SELECT COUNT(*) FROM notes")).isZero();
    }

    @Test
    void flushesByTimeAndEndsAJobThatWouldRestartForEver() throws Exception {
        notes(Target.MYSQL, INSERT);
        Configuration settings = new Configuration();
        settings.setString("execution.checkpointing.interval", "1 h");
        settings.setString("restart-strategy.type", "exponential-delay");
        StreamExecutionEnvironment env = LocalJob.environment(1, settings);
        env.fromSource(
                        new DataGeneratorSource<>(
                                n -> n,
                                Long.MAX_VALUE,
                                RateLimiterStrategy.perSecond(5),
                                org.apache.flink.api.common.typeinfo.Types.LONG),
                        WatermarkStrategy.noWatermarks(),
                        "numbers")
                .sinkTo(
                        JdbcSinks.<Long>statement(
                                        db.database(),
                                        "INSERT INTO notes VALUES (?, 'x')",
                                        (statement, n) -> statement.setLong(1, n))
                                .controlDatabase(db.name())
                                .flushInterval(Duration.ofMillis(50))
                                .build());
        try (LocalJob job = LocalJob.start(env)) {
            job.await("a few rows", () -> db.number("SELECT COUNT(*) FROM notes") > 2);
            db.execute("DROP TABLE notes");
            assertThat(job.awaitFailure())
                    .hasStackTraceContaining("doesn't exist. Create the table");
        }
    }
}
