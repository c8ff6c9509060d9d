package io.cdckit.benchmarks;

import static java.util.Objects.requireNonNull;

import io.cdckit.connect.Database;
import io.cdckit.connect.StartMode;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.source.MySqlCdc;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.time.EventTime;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;

/**
 * One-minute counts by status, timed by {@link EventTime} and by Flink's standard strategy. Both
 * read with {@link MySqlCdc}, and the rows are in order of time, where that strategy is right too.
 */
final class WindowSuite implements Suite {
    private static final String LOG = "windows-log";
    private static final String SNAPSHOT = "windows-snapshot";
    private static final Duration DELAY = Duration.ofSeconds(5);
    private static final ZoneId ZONE = ZoneId.of("Asia/Shanghai");

    @Override
    public List<String> names() {
        return List.of(LOG, SNAPSHOT);
    }

    @Override
    public void run(Run run) throws Exception {
        try (LocalMySql server = Orders.server()) {
            TestDatabase shop = server.createDatabase("shop");
            Orders orders = new Orders(shop, "orders");
            StartMode before =
                    StartMode.afterGtids(
                            String.valueOf(shop.column("SELECT @@gtid_executed").get(0)));
            int rows = run.scaled(1_000_000);
            orders.insert(1, rows, Orders.ROWS_PER_STATEMENT);
            compare(run, LOG, shop, before, rows);
            compare(run, SNAPSHOT, shop, StartMode.initial(), rows);
        }
    }

    private static void compare(Run run, String name, TestDatabase shop, StartMode start, int rows)
            throws Exception {
        if (!run.wants(name)) {
            return;
        }
        long closed =
                shop.number(
                        "SELECT COUNT(DISTINCT status, UNIX_TIMESTAMP(created_at) DIV 60) FROM orders"
                                + " WHERE UNIX_TIMESTAMP(created_at) DIV 60 <"
                                + " (SELECT (UNIX_TIMESTAMP(MAX(created_at)) - 6) DIV 60 FROM orders)");
        run.print("%s: %,d rows in %,d windows", name, rows, closed);
        Database database = shop.database();
        Throughput ours =
                Fork.run(() -> count(ours(database, start), closed, rows))
                        .print(run, "EventTime.column");
        Throughput standard =
                Fork.run(() -> count(standard(database, start), closed, rows))
                        .print(run, "forBoundedOutOfOrderness");
        run.ratio(name, ours.perSecond() / standard.perSecond());
    }

    private static MySqlCdc source(Database database, StartMode start) {
        return MySqlCdc.from(database).tables(database.name() + ".orders").start(start);
    }

    private static DataStream<DataChangeInfo> ours(Database database, StartMode start) {
        return source(database, start)
                .eventTime(EventTime.column("created_at").inZone(ZONE).delay(DELAY))
                .read(Throughput.environment())
                .filter(change -> change.operation().isRow());
    }

    private static DataStream<DataChangeInfo> standard(Database database, StartMode start) {
        return source(database, start)
                .read(Throughput.environment())
                .filter(change -> change.operation().isRow())
                .assignTimestampsAndWatermarks(
                        WatermarkStrategy.<DataChangeInfo>forBoundedOutOfOrderness(DELAY)
                                .withTimestampAssigner((change, ignored) -> createdAt(change)));
    }

    private static long createdAt(DataChangeInfo change) {
        LocalDateTime time = (LocalDateTime) requireNonNull(change.row().get(10));
        return time.atZone(ZONE).toInstant().toEpochMilli();
    }

    /** From the first row to the last window that the rows themselves close. */
    private static Throughput count(DataStream<DataChangeInfo> changes, long windows, int rows)
            throws Exception {
        TypeInformation<Tuple2<Integer, Integer>> pair = Types.TUPLE(Types.INT, Types.INT);
        DataStream<Tuple2<Integer, Integer>> first =
                changes.filter(change -> Long.valueOf(1).equals(change.row().get(0)))
                        .map(change -> Tuple2.of(0, 0), pair);
        DataStream<Tuple2<Integer, Integer>> counts =
                changes.map(change -> Tuple2.of((Integer) change.row().get(3), 1), pair)
                        .keyBy(one -> one.f0, Types.INT)
                        .window(TumblingEventTimeWindows.of(Duration.ofMinutes(1)))
                        .reduce((a, b) -> Tuple2.of(a.f0, a.f1 + b.f1));
        Throughput outputs = Throughput.of(first.union(counts), windows + 1);
        return new Throughput(
                rows, outputs.seconds(), outputs.cpuMicrosPerRow() * outputs.rows() / rows);
    }
}
