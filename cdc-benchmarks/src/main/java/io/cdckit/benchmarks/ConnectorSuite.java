package io.cdckit.benchmarks;

import com.google.common.math.Quantiles;
import com.google.common.util.concurrent.Uninterruptibles;
import io.cdckit.connect.Database;
import io.cdckit.deserializers.CdcDeserializer;
import io.cdckit.deserializers.ConnectorCdc;
import io.cdckit.format.Formats;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSourceBuilder;
import org.apache.flink.cdc.debezium.JsonDebeziumDeserializationSchema;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/** The connector under our defaults beside its stock ones, all writing JSON. */
final class ConnectorSuite implements Suite {
    private static final String SNAPSHOT = "snapshot-connector";
    private static final String LATENCY = "latency";
    private static final BlockingQueue<Long> ARRIVALS = new LinkedBlockingQueue<>();

    private enum Contender {
        OURS("ConnectorCdc.read"),
        OUR_BUILDER("ConnectorCdc.sourceBuilder, CdcDeserializer"),
        STOCK_SHORT_POLL("stock JSON, 5 ms poll"),
        STOCK("stock JSON, stock defaults");

        private final String label;

        Contender(String label) {
            this.label = label;
        }

        DataStream<String> read(Database database, String table) {
            StreamExecutionEnvironment env = Throughput.environment();
            ConnectorCdc ours = ConnectorCdc.from(database).tables(database.name() + "." + table);
            if (this == OURS) {
                return ours.read(env, Formats.json());
            }
            MySqlSourceBuilder<String> builder =
                    this == OUR_BUILDER
                            ? ours.<String>sourceBuilder().deserializer(CdcDeserializer.json())
                            : stock(database, table, this == STOCK_SHORT_POLL);
            return env.fromSource(builder.build(), WatermarkStrategy.noWatermarks(), "mysql");
        }
    }

    private record Latency(double medianMillis, double slowMillis, double idleCpuPercent)
            implements Serializable {}

    /** The connector as its documentation sets it up, for the test kit's server. */
    static MySqlSourceBuilder<String> stock(Database database, String table, boolean shortPoll) {
        Properties debezium = new Properties();
        if (shortPoll) {
            debezium.setProperty("poll.interval.ms", "5");
        }
        return MySqlSource.<String>builder()
                .hostname(database.host())
                .port(database.port())
                .username(database.user())
                .password(database.password().resolve())
                .serverTimeZone("GMT+08:00")
                .databaseList(database.name())
                .tableList(database.name() + "." + table)
                .debeziumProperties(debezium)
                .deserializer(new JsonDebeziumDeserializationSchema());
    }

    @Override
    public List<String> names() {
        return List.of(SNAPSHOT, LATENCY);
    }

    @Override
    public void run(Run run) throws Exception {
        try (LocalMySql server = Orders.server();
                TestDatabase shop = server.createDatabase("shop")) {
            if (run.wants(SNAPSHOT)) {
                snapshot(run, shop);
            }
            if (run.wants(LATENCY)) {
                latency(run, shop);
            }
        }
    }

    private static void snapshot(Run run, TestDatabase shop) throws Exception {
        int rows = run.scaled(1_000_000);
        new Orders(shop, "orders").insert(1, rows, Orders.ROWS_PER_STATEMENT);
        Database database = shop.database();
        run.print("%s: %,d rows", SNAPSHOT, rows);
        List<Double> rates = new ArrayList<>();
        for (Contender contender :
                List.of(Contender.OURS, Contender.STOCK_SHORT_POLL, Contender.STOCK)) {
            rates.add(
                    Fork.run(() -> Throughput.of(contender.read(database, "orders"), rows))
                            .print(run, contender.label)
                            .perSecond());
        }
        run.ratio(SNAPSHOT, rates.get(0) / rates.get(2));
    }

    private static void latency(Run run, TestDatabase shop) throws Exception {
        int commits = run.scaled(50);
        Database database = shop.database();
        run.print(
                "%s: %d lone commits, from sending the INSERT to the first operator",
                LATENCY, commits);
        List<Double> medians = new ArrayList<>();
        for (Contender contender : Contender.values()) {
            shop.execute(
                    "DROP TABLE IF EXISTS pings; CREATE TABLE pings (id SERIAL PRIMARY KEY); INSERT INTO pings VALUES ()");
            Latency latency = Fork.run(() -> measure(contender, database, commits));
            run.print(
                    "  %-44s median %6.1f ms, 90%% within %6.1f ms, idle CPU %4.1f%% of a core",
                    contender.label,
                    latency.medianMillis(),
                    latency.slowMillis(),
                    latency.idleCpuPercent());
            medians.add(latency.medianMillis());
        }
        run.ratio(
                LATENCY,
                medians.get(Contender.STOCK.ordinal()) / medians.get(Contender.OURS.ordinal()));
    }

    /**
     * Commits at seeded moments that are independent of the polls, and then watches an idle job.
     */
    private static Latency measure(Contender contender, Database database, int commits)
            throws Exception {
        DataStream<String> changes = contender.read(database, "pings");
        changes.filter(change -> ARRIVALS.add(System.nanoTime())).sinkTo(new DiscardingSink<>());
        try (LocalJob job = LocalJob.start(changes.getExecutionEnvironment());
                Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            job.await("the snapshot", () -> ARRIVALS.poll() != null);
            statement.execute("INSERT INTO pings VALUES ()");
            job.await("the log", () -> ARRIVALS.poll() != null);
            Random random = new Random(1);
            List<Long> sent = new ArrayList<>();
            for (int i = 0; i < commits; i++) {
                TimeUnit.MICROSECONDS.sleep(40_000 + random.nextInt(100_000));
                sent.add(System.nanoTime());
                statement.execute("INSERT INTO pings VALUES ()");
            }
            job.await("every commit", () -> ARRIVALS.size() == commits);
            List<Double> millis = sent.stream().map(at -> (ARRIVALS.remove() - at) / 1e6).toList();

            Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(2));
            long cpu = Throughput.cpuNanos();
            Duration idle = Duration.ofSeconds(3);
            Uninterruptibles.sleepUninterruptibly(idle);
            return new Latency(
                    Quantiles.median().compute(millis),
                    Quantiles.percentiles().index(90).compute(millis),
                    100.0 * (Throughput.cpuNanos() - cpu) / idle.toNanos());
        }
    }
}
