package io.cdckit.entrances;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.connect.StartMode;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.time.EventTime;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TimeColumnsITCase {

    @Test
    void everyKindOfColumnGivesTheSameInstant() throws Exception {
        try (TestDatabase db = LocalMySql.shared().createDatabase("columns")) {
            List<String> columns =
                    List.of(
                            "DATETIME DEFAULT '2025-06-14 08:50:01'",
                            "TIMESTAMP DEFAULT '2025-06-14 08:50:01'",
                            "INT UNSIGNED DEFAULT 1749862201",
                            "BIGINT UNSIGNED DEFAULT 1749862201000",
                            "DECIMAL(13, 3) DEFAULT 1749862201",
                            "VARCHAR(30) DEFAULT '2025/6/14 8:50:01'");
            for (int i = 0; i < columns.size(); i++) {
                db.execute(
                        "CREATE TABLE t%d (id INT PRIMARY KEY, At %s); INSERT INTO t%1$d (id) VALUES (1)"
                                .formatted(i, columns.get(i)));
            }
            EventTime<DataChangeInfo> time = EventTime.column("at");
            try (Job job =
                    new Job(
                            1,
                            (env, outputs) -> {
                                for (Entrance entrance : Entrance.values()) {
                                    outputs.collect(
                                            "server",
                                            entrance.tables(db, "*")
                                                    .start(StartMode.snapshotOnly())
                                                    .eventTime(time)
                                                    .read(env)
                                                    .process(new Timestamps()));
                                }
                                outputs.collect(
                                        "paris",
                                        Entrance.EXACT
                                                .tables(db, "t0")
                                                .start(StartMode.snapshotOnly())
                                                .eventTime(time.inZone(ZoneId.of("Europe/Paris")))
                                                .read(env)
                                                .process(new Timestamps()));
                            })) {
                job.running().awaitFinished();
                assertThat(job.output("server"))
                        .hasSize(2 * columns.size())
                        .containsOnly("2025-06-14T00:50:01Z");
                assertThat(job.output("paris")).containsExactly("2025-06-14T06:50:01Z");
            }
        }
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource(Entrance.class)
    void byDefaultTheLastWindowClosesAfterAMinuteOfQuiet(Entrance entrance) throws Exception {
        try (TestDatabase db = LocalMySql.shared().createDatabase("quiet")) {
            db.execute("CREATE TABLE t (id INT PRIMARY KEY, at DATETIME)");
            try (Job job =
                    new Job(
                            2,
                            (env, outputs) ->
                                    EventTimeCases.window(
                                            entrance.tables(db, "t")
                                                    .eventTime(EventTime.column("at"))
                                                    .read(env),
                                            Duration.ofSeconds(20),
                                            outputs))) {
                job.awaitCaughtUp();
                Instant inserted = Instant.now();
                db.execute("INSERT INTO t VALUES (35, '2025-06-14 08:50:50')");
                job.running().await("the window", () -> !job.output("windows").isEmpty());
                assertThat(Duration.between(inserted, Instant.now()))
                        .isGreaterThan(Duration.ofSeconds(58));
                assertThat(job.output("windows")).containsExactly("2025-06-14T08:50:40 1 [35]");
            }
        }
    }

    private static final class Timestamps extends ProcessFunction<DataChangeInfo, String> {
        @Override
        public void processElement(DataChangeInfo change, Context context, Collector<String> out) {
            if (change.operation().isRow()) {
                out.collect(Instant.ofEpochMilli(context.timestamp()).toString());
            }
        }
    }
}
