package io.cdckit.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.testkit.Collected;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.util.TimeZone;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OrderWindowsITCase {
    private static final String FIRST = "window 08:50:00-08:50:20, status 1: orders 29, 30, 32";
    private static final String SECOND = "window 08:50:20-08:50:40, status 1: orders 31, 33, 34";

    private final TimeZone usualZone = TimeZone.getDefault();

    @AfterEach
    void restoreZone() {
        TimeZone.setDefault(usualZone);
    }

    @ParameterizedTest
    @CsvSource({"America/New_York, 1", "Asia/Kolkata, 4"})
    void eachWindowFiresOnTheOrderThatPassesItsEnd(String zone, int parallelism) throws Exception {
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        try (TestDatabase shop = LocalMySql.shared().createDatabase("shop")) {
            shop.execute(
                    """
                    CREATE TABLE flink_input (id INT PRIMARY KEY, status INT, create_time DATETIME);
                    CREATE TABLE flink_output (id INT PRIMARY KEY, record_time DATETIME)""");
            insert(shop, 1, 0, "08:49:00");
            StreamExecutionEnvironment env = LocalJob.environment(parallelism);
            Collected<String> windows = Collected.from(OrderWindows.define(env, shop.database()));
            try (LocalJob job = LocalJob.start(env)) {
                insert(shop, 29, 1, "08:50:01");
                job.await("the window before", () -> windows.size() == 1);
                insert(shop, 30, 1, "08:50:10");
                insert(shop, 31, 1, "08:50:20");
                insert(shop, 32, 1, "08:50:15");
                insert(shop, 33, 1, "08:50:25");
                insert(shop, 2, 1, "08:49:01");
                job.await("the late order", () -> windows.size() > 1);
                assertThat(windows.list())
                        .containsExactly(
                                "window 08:49:00-08:49:20, status 0: orders 1",
                                "late: order 2 of 2025-06-14T08:49:01");

                insert(shop, 34, 1, "08:50:30");
                job.await("the first window", () -> windows.size() > 2);
                assertThat(windows.list()).hasSize(3).endsWith(FIRST);

                shop.execute("DELETE FROM flink_input WHERE id IN (29, 33)");
                insert(shop, 35, 1, "08:50:50");
                job.await("the second window", () -> windows.size() > 3);
                job.await(
                        "the output", () -> shop.number("SELECT COUNT(*) FROM flink_output") >= 6);
            }

            assertThat(windows.list()).hasSize(4).endsWith(FIRST, SECOND);
            assertThat(
                            shop.column(
                                    "SELECT CONCAT(id, ' ', record_time) FROM flink_output ORDER BY id"))
                    .containsExactly(
                            "29 2025-06-14 08:50:01",
                            "30 2025-06-14 08:50:10",
                            "31 2025-06-14 08:50:20",
                            "32 2025-06-14 08:50:15",
                            "33 2025-06-14 08:50:25",
                            "34 2025-06-14 08:50:30");
        }
    }

    private static void insert(TestDatabase shop, int id, int status, String clock) {
        shop.execute(
                "INSERT INTO flink_input VALUES (%s, %s, '2025-06-14 %s')"
                        .formatted(id, status, clock));
    }
}
