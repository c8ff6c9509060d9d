package io.cdckit.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import io.cdckit.connect.Database;
import io.cdckit.sinks.JdbcSinks;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.connector.jdbc.JdbcConnectionOptions;
import org.apache.flink.connector.jdbc.JdbcExecutionOptions;
import org.apache.flink.connector.jdbc.core.datastream.sink.JdbcSink;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The statement sink beside Flink's, with the same statement and binder. */
final class StatementSuite implements Suite {
    private static final String NAME = "statement-sink";
    private static final String INSERT =
            "INSERT INTO orders VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    private static final LocalDateTime START = LocalDateTime.of(2025, 6, 14, 8, 0);

    @Override
    public List<String> names() {
        return List.of(NAME);
    }

    @Override
    public void run(Run run) throws Exception {
        int rows = run.scaled(500_000);
        run.print("%s: %,d inserts of 12 columns", NAME, rows);
        List<Double> rates = new ArrayList<>();
        List<Object> checksums = new ArrayList<>();
        try (LocalMySql server = Orders.server("--skip-log-bin")) {
            for (boolean ours : new boolean[] {false, true}) {
                try (TestDatabase database = server.createDatabase("sink")) {
                    new Orders(database, "orders");
                    Database target = database.database();
                    rates.add(
                            Fork.run(
                                            () ->
                                                    measure(
                                                            ours ? ours(target) : flinks(target),
                                                            target,
                                                            rows))
                                    .print(
                                            run,
                                            ours
                                                    ? "JdbcSinks.statement"
                                                    : "JdbcSink, 5,000-row rewritten batches")
                                    .perSecond());
                    checkState(
                            database.number("SELECT COUNT(*) FROM orders") == rows,
                            "Rows are missing");
                    checksums.add(Arrival.checksum(database, "orders"));
                }
            }
        }
        checkState(checksums.get(0).equals(checksums.get(1)), "The two tables differ");
        run.ratio(NAME, rates.get(1) / rates.get(0));
    }

    private static Sink<Long> ours(Database target) {
        return JdbcSinks.<Long>statement(target, INSERT, StatementSuite::bind).build();
    }

    private static Sink<Long> flinks(Database target) {
        return JdbcSink.<Long>builder()
                .withQueryStatement(INSERT, StatementSuite::bind)
                .withExecutionOptions(
                        JdbcExecutionOptions.builder()
                                .withBatchSize(5_000)
                                .withBatchIntervalMs(500)
                                .build())
                .buildAtLeastOnce(
                        new JdbcConnectionOptions.JdbcConnectionOptionsBuilder()
                                .withUrl(Replicator.batching(target))
                                .withUsername(target.user())
                                .withPassword("")
                                .build());
    }

    private static Throughput measure(Sink<Long> sink, Database target, int rows) throws Exception {
        StreamExecutionEnvironment env = Throughput.environment();
        env.fromSequence(1, rows).sinkTo(sink);
        return Arrival.of(
                LocalJob.start(env),
                target,
                "orders",
                rows,
                "SELECT 1 FROM orders WHERE id = " + rows);
    }

    private static void bind(PreparedStatement statement, Long n) throws SQLException {
        statement.setLong(1, n);
        statement.setInt(2, (int) (n * 7919 % 100_000));
        statement.setString(3, "ORD-" + n);
        statement.setInt(4, (int) (n % 5));
        statement.setBigDecimal(5, BigDecimal.valueOf(n * 104_729 % 1_000_000, 2));
        statement.setInt(6, (int) (1 + n % 9));
        statement.setDouble(7, n % 4000 / 8.0);
        statement.setString(8, n % 2 == 0 ? "杭州" : "São Paulo");
        statement.setString(9, n % 4 == 0 ? null : "leave at the front desk, ref " + n);
        statement.setObject(10, START.toLocalDate().plusDays(n % 90));
        statement.setObject(11, START.plusNanos(n * 37_000_000));
        statement.setObject(12, START.plusNanos(n * 41_000_000));
    }
}
