package io.cdckit.tour;

import io.cdckit.examples.OrderWindows;
import io.cdckit.sinks.DeadLetter;
import io.cdckit.sinks.DeadLetters;
import io.cdckit.testkit.Collected;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.TestDatabase;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The stories of {@link OrderWindows}: the example, and the demo. */
public final class OrderWindowsTour implements Tour {
    private static final String TABLES =
            """
            CREATE TABLE flink_input (id INT PRIMARY KEY, status INT NOT NULL, create_time DATETIME NOT NULL);
            CREATE TABLE flink_output (id SMALLINT PRIMARY KEY, record_time DATETIME NOT NULL)""";

    @Override
    public void run(Stage stage) throws Exception {
        Story eventTime = inEventTime(stage);
        stage.say("An order whose window has closed is reported, not dropped:");
        eventTime.insertAndAwaitLine(28, 1, "08:50:05");
        stage.stopJobs();

        TestDatabase shop = stage.mysql("shop", TABLES);
        StreamExecutionEnvironment env = LocalJob.environment(1);
        Collected<String> lines =
                Collected.from(
                        OrderWindows.defineInProcessingTime(
                                env, shop.database(), Duration.ofSeconds(2)));
        stage.startReading(env);
        stage.say(
                "In processing time, 2 s windows follow the clock, and create_time plays no part:");
        Story processingTime = new Story(stage, shop, lines);
        processingTime.insertAndAwaitLine(41, 1, "08:50:50");
        processingTime.insertAndAwaitLine(42, 1, "08:50:05");
        processingTime.showOutput(2);
    }

    /** The story of {@code ./cdc demo}. */
    public static void demo(Stage stage) throws Exception {
        Story story = inEventTime(stage);
        stage.say("A delete does no harm. The next order's id is too large for flink_output:");
        story.shop.execute("DELETE FROM flink_input WHERE id = 29");
        stage.print("  delete     29");
        story.insert(70_000, 1, "08:50:55");
        story.insertAndAwaitLine(36, 0, "08:51:10");
        story.showDeadLetter();
        stage.awaitRow(story.shop, "SELECT 1 FROM flink_output WHERE id = 35");
        stage.say("Order 35, from the same window, was written, and the job ran on.");
    }

    private static Story inEventTime(Stage stage) throws Exception {
        TestDatabase shop = stage.mysql("shop", TABLES);
        StreamExecutionEnvironment env = LocalJob.environment(1);
        Story story =
                new Story(stage, shop, Collected.from(OrderWindows.define(env, shop.database())));
        stage.startReading(env);
        stage.say(
                "The job groups orders into 20 s windows of create_time, and waits 10 s for stragglers.");
        stage.print(
                "This JVM is in " + ZoneId.systemDefault() + "; the orders' times are in +08:00.");

        stage.say("Orders go into flink_input:");
        story.insert(29, 1, "08:50:01");
        story.insert(30, 1, "08:50:10");
        story.insert(31, 1, "08:50:20");
        story.insert(32, 1, "08:50:15");
        story.insert(33, 1, "08:50:25");
        story.insertAndAwaitLine(34, 1, "08:50:30");
        story.insertAndAwaitLine(35, 1, "08:50:50");
        story.showOutput(6);
        return story;
    }

    private record Story(Stage stage, TestDatabase shop, Collected<String> lines) {
        void insert(int id, int status, String clock) {
            shop.execute(
                    "INSERT INTO flink_input VALUES (%s, %s, '2025-06-14 %s')"
                            .formatted(id, status, clock));
            stage.print("  insert %6s   status %s   2025-06-14 %s".formatted(id, status, clock));
        }

        void insertAndAwaitLine(int id, int status, String clock) throws Exception {
            stage.showNext(lines, 1, "      -> ", () -> insert(id, status, clock));
        }

        void showOutput(int rows) throws Exception {
            stage.await(
                    "the output", () -> shop.number("SELECT COUNT(*) FROM flink_output") >= rows);
            stage.say("flink_output now holds:");
            stage.show(shop, "SELECT * FROM flink_output ORDER BY id");
        }

        void showDeadLetter() throws Exception {
            stage.await("the dead letter", () -> !letters().isEmpty());
            stage.say("It is kept as a dead letter:");
            for (DeadLetter letter : letters()) {
                stage.print("  values  " + ((DeadLetter.Statement) letter.write()).parameters());
                stage.print(
                        "  cause   %s (SQL state %s, error %s)"
                                .formatted(letter.error(), letter.sqlState(), letter.errorCode()));
            }
        }

        /** A server named in the environment may hold the letters of earlier runs too. */
        private List<DeadLetter> letters() {
            return DeadLetters.in(shop.database()).job(OrderWindows.NAME).list().stream()
                    .filter(
                            letter ->
                                    letter.write() instanceof DeadLetter.Statement statement
                                            && statement.database().equals(shop.name()))
                    .toList();
        }
    }
}
