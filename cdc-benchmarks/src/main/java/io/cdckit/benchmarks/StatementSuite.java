package io.cdckit.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import io.cdckit.connect.Database;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Position;
import io.cdckit.model.RowImage;
import io.cdckit.sinks.JdbcSinks;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalServer;
import io.cdckit.testkit.TestDatabase;
import java.io.Serializable;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.connector.jdbc.JdbcConnectionOptions;
import org.apache.flink.connector.jdbc.JdbcExecutionOptions;
import org.apache.flink.connector.jdbc.JdbcStatementBuilder;
import org.apache.flink.connector.jdbc.core.datastream.sink.JdbcSink;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * The statement and audit sinks beside Flink's {@code JdbcSink}, which gets the same statement and
 * binder, or makes the same history.
 */
final class StatementSuite implements Suite {
    private static final String STATEMENT = "statement-sink";
    private static final String AUDIT = "audit-sink";
    private static final String INSERT =
            "INSERT INTO orders VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    private static final String HISTORY =
            """
        INSERT INTO history (change_id, operation, source_database, source_table, row_key, before_row, after_row,
          changed_columns, binlog_file, binlog_offset, ordinal, changed_at, read_at)
        VALUES (?, 'update', ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)\s""";
    private static final LocalDateTime START = LocalDateTime.of(2025, 6, 14, 8, 0);
    private static final String PEER = "JdbcSink, 5,000-row joined batches";

    /** Writes a row for each number. */
    private interface Job extends Serializable {
        void write(DataStream<Long> numbers);
    }

    @Override
    public List<String> names() {
        return List.of(STATEMENT, AUDIT);
    }

    @Override
    public void run(Run run) throws Exception {
        for (boolean mySql : new boolean[] {true, false}) {
            String suffix = mySql ? "" : "-postgres";
            try (LocalServer server = Arrival.target(mySql);
                    TestDatabase database = server.createDatabase("sink")) {
                if (run.wants(STATEMENT)) {
                    run.ratio(STATEMENT + suffix, statements(run, STATEMENT + suffix, database));
                }
                if (run.wants(AUDIT)) {
                    run.ratio(AUDIT + suffix, history(run, AUDIT + suffix, database));
                }
            }
        }
    }

    private static double statements(Run run, String name, TestDatabase database) throws Exception {
        int rows = run.scaled(500_000);
        run.print("%s: %,d inserts of 12 columns", name, rows);
        Database target = database.database();
        database.execute(Arrival.ordersTable(database.server(), "orders"));
        double ours =
                timed(
                                rows,
                                target,
                                "orders",
                                numbers ->
                                        numbers.sinkTo(
                                                JdbcSinks.<Long>statement(
                                                                target,
                                                                INSERT,
                                                                StatementSuite::bind)
                                                        .build()))
                        .print(run, "JdbcSinks.statement");
        checkState(database.number("SELECT COUNT(*) FROM orders") == rows, "Rows are missing");
        List<?> checksum = Arrival.checksum(database, "orders");
        database.execute("TRUNCATE orders");
        double peer =
                timed(
                                rows,
                                target,
                                "orders",
                                numbers ->
                                        numbers.sinkTo(
                                                StatementSuite.<Long>flinks(
                                                        target, INSERT, StatementSuite::bind)))
                        .print(run, PEER);
        checkState(checksum.equals(Arrival.checksum(database, "orders")), "The two tables differ");
        return ours / peer;
    }

    private static double history(Run run, String name, TestDatabase database) throws Exception {
        int rows = run.scaled(200_000);
        run.print("%s: %,d updates of 12 columns", name, rows);
        Database target = database.database();
        Job audit = numbers -> updates(numbers).sinkTo(JdbcSinks.audit(target, "history").build());
        StreamExecutionEnvironment env = Throughput.environment();
        audit.write(env.fromSequence(0, 0));
        env.execute("Create the table");
        String empty = target.isMySql() ? "TRUNCATE history" : "TRUNCATE history RESTART IDENTITY";
        String content =
                "SELECT COUNT(*), SUM(LENGTH(CONCAT(row_key, before_row, after_row, changed_columns))), SUM(binlog_offset) FROM history";
        String sql =
                HISTORY
                        + (target.isMySql()
                                ? "ON DUPLICATE KEY UPDATE change_id = change_id"
                                : "ON CONFLICT DO NOTHING");

        database.execute(empty);
        double ours = timed(rows, target, "history", audit).print(run, "JdbcSinks.audit");
        List<?> written = database.query(content);
        database.execute(empty);
        Job flinks =
                numbers ->
                        updates(numbers).sinkTo(flinks(target, sql, StatementSuite::bindHistory));
        double peer = timed(rows, target, "history", flinks).print(run, PEER);
        checkState(written.equals(database.query(content)), "The two histories differ");
        return ours / peer;
    }

    private static <T> Sink<T> flinks(Database target, String sql, JdbcStatementBuilder<T> binder) {
        return JdbcSink.<T>builder()
                .withQueryStatement(sql, binder)
                .withExecutionOptions(
                        JdbcExecutionOptions.builder()
                                .withBatchSize(5_000)
                                .withBatchIntervalMs(500)
                                .build())
                .buildAtLeastOnce(
                        new JdbcConnectionOptions.JdbcConnectionOptionsBuilder()
                                .withUrl(
                                        Replicator.batching(target)
                                                + (target.isMySql()
                                                        ? ""
                                                        : "&stringtype=unspecified"))
                                .withUsername(target.user())
                                .withPassword("")
                                .build());
    }

    private static Arrival timed(int rows, Database target, String table, Job job)
            throws Exception {
        return Fork.run(
                () -> {
                    StreamExecutionEnvironment env = Throughput.environment();
                    job.write(env.fromSequence(1, rows));
                    return Arrival.of(
                            () -> LocalJob.start(env),
                            target,
                            table,
                            rows,
                            "SELECT 1 FROM %s WHERE id >= %s".formatted(table, rows),
                            "SELECT 1 FROM %s HAVING COUNT(*) = %s".formatted(table, rows));
                });
    }

    private static @Nullable Object[] order(long n) {
        return new @Nullable Object[] {
            n,
            (int) (n * 7919 % 100_000),
            "ORD-" + n,
            (int) (n % 5),
            BigDecimal.valueOf(n * 104_729 % 1_000_000, 2),
            (int) (1 + n % 9),
            n % 4000 / 8.0,
            n % 2 == 0 ? "杭州" : "São Paulo",
            n % 4 == 0 ? null : "leave at the front desk, ref " + n,
            START.toLocalDate().plusDays(n % 90),
            START.plusNanos(n * 37_000_000),
            START.plusNanos(n * 41_000_000)
        };
    }

    private static void bind(PreparedStatement statement, Long n) throws SQLException {
        bind(statement, order(n));
    }

    private static void bind(PreparedStatement statement, @Nullable Object... values)
            throws SQLException {
        for (int i = 0; i < values.length; i++) {
            if (values[i] instanceof String text) {
                statement.setString(i + 1, text);
            } else if (values[i] instanceof Integer number) {
                statement.setInt(i + 1, number);
            } else if (values[i] instanceof Long number) {
                statement.setLong(i + 1, number);
            } else {
                statement.setObject(i + 1, values[i]);
            }
        }
    }

    private static DataStream<DataChangeInfo> updates(DataStream<Long> numbers) {
        return numbers.map(
                n -> {
                    RowImage before = RowImage.of(Shop.ORDERS, order(n));
                    return Shop.logged(DataChangeInfo.update(before, before.with("status", 7)), n);
                },
                DataChangeInfo.typeInfo());
    }

    private static void bindHistory(PreparedStatement statement, DataChangeInfo change)
            throws SQLException {
        Position position = Objects.requireNonNull(change.position());
        LocalDateTime time =
                LocalDateTime.ofInstant(change.changeTime().orElseThrow(), ZoneOffset.UTC);
        bind(
                statement,
                position.file()
                        + ":"
                        + (1_000_000_000 + position.offset())
                        + "#"
                        + position.ordinal(),
                change.getDatabase(),
                change.getTableName(),
                "{\"id\":" + change.row().get(0) + "}",
                change.getBeforeData(),
                change.getAfterData(),
                "[\"" + String.join("\",\"", change.changedColumns()) + "\"]",
                position.file(),
                position.offset(),
                position.ordinal(),
                time,
                time);
    }
}
