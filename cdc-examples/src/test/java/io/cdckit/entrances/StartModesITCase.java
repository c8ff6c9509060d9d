package io.cdckit.entrances;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.connect.StartMode;
import io.cdckit.connect.internal.MySqlServer;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StartModesITCase {

    @ParameterizedTest
    @EnumSource(Entrance.class)
    void eachModeStartsWhereItSays(Entrance entrance) throws Exception {
        try (LocalMySql server = LocalMySql.start()) {
            startInEachMode(entrance, server, true);
        }
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource(Entrance.class)
    void eachModeWorksWithoutGtids(Entrance entrance) throws Exception {
        try (LocalMySql server = LocalMySql.start("--gtid-mode=OFF")) {
            startInEachMode(entrance, server, false);
        }
    }

    private static void startInEachMode(Entrance entrance, LocalMySql server, boolean gtids)
            throws Exception {
        TestDatabase db = server.createDatabase("start");
        db.execute(
                "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1); FLUSH BINARY LOGS",
                "TRUNCATE t; INSERT INTO t VALUES (2); DO SLEEP(1.1)");
        MySqlServer.LogEnd place;
        try (Connection connection = db.connect()) {
            place = MySqlServer.logEnd(connection);
        }
        String time = db.column("SELECT CONCAT(NOW())").get(0);
        db.execute("INSERT INTO t VALUES (3); FLUSH BINARY LOGS; INSERT INTO t VALUES (4)");
        String rest = "INSERT 3, INSERT 4, INSERT 5";
        Map<String, String> expected =
                Map.of(
                        "initial",
                        "SNAPSHOT 2, SNAPSHOT 3, SNAPSHOT 4, INSERT 5",
                        "earliest",
                        "INSERT 1, TRUNCATE, INSERT 2, " + rest,
                        "latest",
                        "INSERT 5",
                        time,
                        rest,
                        place.file() + ":" + place.offset(),
                        rest,
                        gtids ? place.gtids() : "position=" + place.file() + " " + place.offset(),
                        rest);
        try (Job job =
                new Job(
                        1,
                        (env, outputs) -> {
                            for (String mode : expected.keySet()) {
                                StartMode start = StartMode.parse(mode, db.database());
                                outputs.collect(
                                        mode,
                                        describe(entrance.tables(db, "t").start(start).read(env)));
                            }
                        })) {
            job.await("every log", () -> Metrics.sum("cdc.phase") == expected.size());
            db.execute("INSERT INTO t VALUES (5)");
            for (String mode : expected.keySet()) {
                job.await("row 5 from " + mode, () -> job.output(mode).contains("INSERT 5"));
                List<String> found = new ArrayList<>(job.output(mode));
                found.subList(0, mode.equals("initial") ? 3 : 0).sort(null);
                assertThat(String.join(", ", found)).as(mode).isEqualTo(expected.get(mode));
            }
        }
        try (Job job =
                new Job(
                        2,
                        (env, outputs) ->
                                outputs.collectRows(
                                        "rows",
                                        entrance.tables(db, "t")
                                                .start(StartMode.snapshotOnly())
                                                .read(env)))) {
            job.running().awaitFinished();
            assertThat(job.output("rows"))
                    .containsExactlyInAnyOrder(
                            "SNAPSHOT 2", "SNAPSHOT 3", "SNAPSHOT 4", "SNAPSHOT 5");
        }
    }

    private static DataStream<String> describe(DataStream<DataChangeInfo> changes) {
        return changes.filter(c -> c.operation().isRow() || c.operation() == Operation.TRUNCATE)
                .map(c -> c.operation() + (c.operation().isRow() ? " " + c.row().get("id") : ""));
    }
}
