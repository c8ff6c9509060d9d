package io.cdckit.entrances;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.cdckit.connect.ChangeStreams;
import io.cdckit.connect.SourceBuilder;
import io.cdckit.connect.StartMode;
import io.cdckit.format.Formats;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.time.EventTime;
import io.cdckit.time.LateRows;
import io.cdckit.transform.ChangeTransform;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.JoinFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.functions.windowing.ProcessWindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What event time promises, for subclasses to run in their variations. The server is at +08:00. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class EventTimeCases {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Duration TWENTY_SECONDS = Duration.ofSeconds(20);
    private static final AtomicBoolean STALLED = new AtomicBoolean();

    /** A job that starts at one parallelism and, unless the other is 0, is restored at that. */
    record Variation(Entrance entrance, int parallelism, int restoredAt) {}

    public record Order(long id, LocalDateTime createTime) {}

    private TestDatabase db;
    private Path savepoints;

    abstract Stream<Variation> variations();

    @BeforeEach
    void createTable(@TempDir Path directory) {
        savepoints = directory;
        db = LocalMySql.shared().createDatabase("time");
        db.execute("CREATE TABLE orders (id INT PRIMARY KEY, status INT, create_time DATETIME(3))");
    }

    @AfterEach
    void dropTable() {
        db.close();
    }

    @ParameterizedTest
    @MethodSource("variations")
    void slowSnapshotInReverseOrderIsCountedRight(Variation v) throws Exception {
        db.execute(
                """
                SET cte_max_recursion_depth = 50000;
                INSERT INTO orders WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 50000)
                SELECT i, 1, '2025-06-14' + INTERVAL (50000 - i) * 3600000 + 3000000 MICROSECOND FROM n;
                ANALYZE TABLE orders""");
        STALLED.set(false);
        // One reader stalls for longer than the quiet period, while the others finish.
        ChangeTransform stall =
                (change, out) -> {
                    if (change.operation().isRow()
                            && change.row().get("id").equals(20_000)
                            && !STALLED.getAndSet(true)) {
                        Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(3));
                    }
                    out.collect(change);
                };
        EventTime<DataChangeInfo> time = createTime().delay(Duration.ZERO).quietAfter(SECOND);
        try (Job job =
                new Job(
                        v.parallelism,
                        (env, outputs) -> {
                            DataStream<DataChangeInfo> changes =
                                    orders(v).transform(stall).eventTime(time).read(env);
                            window(changes, HOUR, outputs);
                            outputs.collect(
                                    "finished",
                                    ChangeStreams.snapshotFinished(changes).map(Object::toString));
                        })) {
            job.await("the stall", STALLED::get);
            assertThat(job.output("windows")).isEmpty();
            assertThat(job.output("finished")).isEmpty();
            restoreIfAsked(v, job);

            assertThat(job.await("windows", 50).stream().map(w -> w.replaceAll(" \\[.*", "")))
                    .containsExactlyInAnyOrderElementsOf(
                            db.column(
                                    "SELECT CONCAT(DATE_FORMAT(MIN(create_time), '%Y-%m-%dT%H:00'),"
                                            + " ' ', COUNT(*)) FROM orders"
                                            + " GROUP BY DATE(create_time), HOUR(create_time)"));
            assertThat(job.output("dropped")).isEmpty();
            assertThat(job.output("finished")).hasSize(1);
            assertThat(Metrics.sum("cdc.lateRows")).isZero();
        }
    }

    @ParameterizedTest
    @MethodSource("variations")
    void windowsFireThoughOneReaderHasAllTheWork(Variation v) throws Exception {
        EventTime<Order> time = EventTime.of(Order::createTime).delay(Duration.ofSeconds(10));
        try (Job job =
                new Job(
                        v.parallelism,
                        (env, outputs) ->
                                windowIds(
                                        orders(v)
                                                .read(env, Formats.pojo(Order.class), time)
                                                .map(Order::id),
                                        TWENTY_SECONDS,
                                        outputs))) {
            job.awaitCaughtUp();
            insert(29, "08:50:01");
            insert(30, "08:50:10");
            insert(31, "08:50:20");
            awaitWatermark(job, "08:50:10");
            restoreIfAsked(v, job);
            insert(32, "08:50:15");
            insert(33, "08:50:25");
            awaitWatermark(job, "08:50:15");
            assertThat(job.output("windows")).isEmpty();

            insert(34, "08:50:30");
            assertThat(job.await("windows", 1)).containsExactly("2025-06-14T08:50 3 [29, 30, 32]");
            insert(35, "08:50:50");
            assertThat(job.await("windows", 2)).endsWith("2025-06-14T08:50:20 3 [31, 33, 34]");

            job.awaitCaughtUp();
            awaitWatermark(job, "08:50:40");
            assertThat(job.output("windows")).hasSize(2);
            assertThat(job.output("dropped")).isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource("variations")
    void quietTableClosesItsWindowAndLetsAJoinGoOn(Variation v) throws Exception {
        db.execute("CREATE TABLE busy LIKE orders", "CREATE TABLE unused LIKE orders");
        insert(1, "08:50:17");
        db.execute("INSERT INTO busy VALUES (2, 1, '2025-06-14 08:00:00')");
        EventTime<DataChangeInfo> time =
                createTime().delay(SECOND).quietAfter(Duration.ofSeconds(2));
        try (Job job =
                new Job(
                        v.parallelism,
                        (env, outputs) -> {
                            DataStream<DataChangeInfo> quiet = orders(v).eventTime(time).read(env);
                            window(quiet, TWENTY_SECONDS, outputs);
                            DataStream<DataChangeInfo> empty =
                                    v.entrance.tables(db, "unused").eventTime(time).read(env);
                            DataStream<DataChangeInfo> busy =
                                    v.entrance.tables(db, "busy").eventTime(createTime()).read(env);
                            outputs.collect("joined", join(quiet.union(empty), busy));
                        })) {
            job.await("the snapshots", () -> Metrics.sum("cdc.phase") == 3L * v.parallelism);
            restoreIfAsked(v, job);
            assertThat(job.await("windows", 1)).containsExactly("2025-06-14T08:50 1 [1]");

            // The quiet table's own time would need ten minutes to leave the join's hour.
            db.execute("INSERT INTO busy VALUES (3, 1, '2025-06-14 09:30:00')");
            assertThat(job.await("joined", 1)).containsExactly("1 with 2");
        }
    }

    @ParameterizedTest
    @MethodSource("variations")
    void nothingIsLateInAnHourOldLog(Variation v) throws Exception {
        StartMode before = StartMode.afterGtids(db.column("SELECT @@gtid_executed").get(0));
        long start = (Instant.now().getEpochSecond() / 60 - 65) * 60;
        StringBuilder log = new StringBuilder();
        for (int id = 0; id < 300; id++) {
            log.append("SET timestamp = %d;".formatted(start + id))
                    .append(
                            "INSERT INTO orders VALUES (%d, 1, NOW() - INTERVAL %d SECOND);"
                                    .formatted(id, id % 3));
        }
        db.execute(log + "INSERT INTO orders VALUES (300, 1, NOW() + INTERVAL 10 SECOND)");
        STALLED.set(false);
        // The wall clock passes the quiet period in the middle of the backlog.
        ChangeTransform stall =
                (change, out) -> {
                    if (change.operation().isRow() && change.row().get("id").equals(150)) {
                        STALLED.set(true);
                        Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(3));
                    }
                    out.collect(change);
                };
        EventTime<DataChangeInfo> time =
                createTime().delay(Duration.ofSeconds(3)).quietAfter(Duration.ofSeconds(2));
        try (Job job =
                new Job(
                        v.parallelism,
                        (env, outputs) ->
                                window(
                                        orders(v)
                                                .start(before)
                                                .transform(stall)
                                                .eventTime(time)
                                                .read(env),
                                        Duration.ofMinutes(1),
                                        outputs))) {
            job.await("the stall", STALLED::get);
            restoreIfAsked(v, job);
            assertThat(job.await("windows", 5).subList(0, 5).stream().map(w -> w.split(" ")[1]))
                    .containsExactlyElementsOf(
                            db.column(
                                    "SELECT COUNT(*) FROM orders WHERE id < 300 GROUP BY"
                                            + " UNIX_TIMESTAMP(create_time) DIV 60 ORDER BY MIN(id)"));
            assertThat(job.output("dropped")).isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource("variations")
    void oddTimesDoNoHarmAndLateRowsAreOffered(Variation v) throws Exception {
        String odd =
                "SET sql_mode = ''; INSERT INTO orders VALUES (%d, 1, '2099-01-01'), (%d, 1, NULL),"
                        + " (%d, 1, '0000-00-00')";
        db.execute(odd.formatted(101, 102, 103));
        insert(1, "08:50:01");
        try (Job job =
                new Job(
                        v.parallelism,
                        (env, outputs) -> {
                            LateRows<DataChangeInfo> rows =
                                    LateRows.split(orders(v).eventTime(createTime()).read(env));
                            window(rows.onTime(), TWENTY_SECONDS, outputs);
                            outputs.collectRows("late", rows.late());
                        })) {
            job.awaitCaughtUp();
            db.execute(odd.formatted(201, 202, 203));
            insert(2, "08:50:02");
            insert(3, "08:50:30");
            assertThat(job.await("windows", 1)).containsExactly("2025-06-14T08:50 2 [1, 2]");
            assertThat(Metrics.sum("cdc.futureRows")).isEqualTo(2);
            assertThat(Metrics.sum("cdc.lateRows")).isEqualTo(4);

            // After a restore this is the very first row, and must not open its window again.
            Runnable update = () -> db.execute("UPDATE orders SET status = 2 WHERE id = 1");
            if (v.restoredAt > 0) {
                job.restore(savepoints, v.restoredAt, update);
            } else {
                update.run();
            }
            insert(4, "08:51:00");
            assertThat(job.await("windows", 2))
                    .containsExactly("2025-06-14T08:50 2 [1, 2]", "2025-06-14T08:50:20 1 [3]");
            assertThat(job.await("late", 5))
                    .containsExactlyInAnyOrder(
                            "SNAPSHOT 102", "SNAPSHOT 103", "INSERT 202", "INSERT 203", "UPDATE 1");
            assertThat(job.output("dropped")).isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource("variations")
    void changeTimeFiresWindowsOnASilentServer(Variation v) throws Exception {
        insert(1, "08:50:01");
        EventTime<DataChangeInfo> time = EventTime.changeTime().delay(SECOND);
        try (Job job =
                new Job(
                        v.parallelism,
                        (env, outputs) ->
                                window(orders(v).eventTime(time).read(env), SECOND, outputs))) {
            assertThat(job.await("windows", 1).get(0)).endsWith(" 1 [1]");
            restoreIfAsked(v, job);
            job.awaitCaughtUp();
            Instant before = Instant.now();
            db.execute("DELETE FROM orders");
            String window = job.await("windows", 2).get(1);
            assertThat(window).endsWith(" 1 [1]");
            assertThat(LocalDateTime.parse(window.split(" ")[0]).toInstant(ZoneOffset.ofHours(8)))
                    .isBetween(before.minus(SECOND), Instant.now());
            assertThat(job.output("dropped")).isEmpty();
        }
    }

    private SourceBuilder<?> orders(Variation v) {
        return v.entrance.tables(db, "orders");
    }

    private static EventTime<DataChangeInfo> createTime() {
        return EventTime.column("create_time");
    }

    private void insert(int id, String time) {
        db.execute("INSERT INTO orders VALUES (%d, 1, '2025-06-14 %s')".formatted(id, time));
    }

    private void restoreIfAsked(Variation v, Job job) throws Exception {
        if (v.restoredAt > 0) {
            job.restore(savepoints, v.restoredAt);
        }
    }

    private static void awaitWatermark(Job job, String justBefore) throws Exception {
        long wanted = Instant.parse("2025-06-14T" + justBefore + "+08:00").toEpochMilli() - 1;
        job.await(
                "the watermark before " + justBefore,
                () -> Metrics.max("currentOutputWatermark") == wanted);
    }

    static void window(DataStream<DataChangeInfo> changes, Duration size, Job outputs) {
        windowIds(ids(changes), size, outputs);
    }

    private static DataStream<Long> ids(DataStream<DataChangeInfo> changes) {
        return changes.filter(change -> change.operation().isRow())
                .map(change -> ((Number) change.row().get("id")).longValue(), Types.LONG);
    }

    /** Outputs each window's start, count and ids, and the ids that Flink would drop as late. */
    static void windowIds(DataStream<Long> ids, Duration size, Job outputs) {
        OutputTag<Long> dropped = new OutputTag<>("dropped", Types.LONG);
        SingleOutputStreamOperator<String> windows =
                ids.keyBy(id -> 0)
                        .window(TumblingEventTimeWindows.of(size))
                        .sideOutputLateData(dropped)
                        .process(new Describe())
                        .uid("windows");
        outputs.collect("windows", windows);
        outputs.collect("dropped", windows.getSideOutput(dropped).map(id -> id.toString()));
    }

    private static DataStream<String> join(
            DataStream<DataChangeInfo> left, DataStream<DataChangeInfo> right) {
        KeySelector<Long, Integer> all = id -> 0;
        JoinFunction<Long, Long, String> pair = (a, b) -> a + " with " + b;
        return ids(left)
                .join(ids(right))
                .where(all, Types.INT)
                .equalTo(all, Types.INT)
                .window(TumblingEventTimeWindows.of(HOUR))
                .apply(pair, Types.STRING);
    }

    private static final class Describe
            extends ProcessWindowFunction<Long, String, Integer, TimeWindow> {
        @Override
        public void process(
                Integer key, Context context, Iterable<Long> ids, Collector<String> out) {
            List<Long> sorted = new ArrayList<>();
            ids.forEach(sorted::add);
            sorted.sort(null);
            Instant start = Instant.ofEpochMilli(context.window().getStart());
            out.collect(
                    LocalDateTime.ofInstant(start, ZoneOffset.ofHours(8))
                            + " "
                            + sorted.size()
                            + " "
                            + sorted);
        }
    }
}
