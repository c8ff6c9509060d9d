package io.cdckit.examples.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.testkit.TestDatabase;
import io.cdckit.tour.ChatApplicationTour;
import io.cdckit.tour.Example;
import io.cdckit.tour.Jvm;
import io.cdckit.tour.Stage;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs the fat jar with {@code java -jar}. */
class ChatApplicationITCase {

    @Test
    void aBeanGetsEachChangeOnceAcrossAStop() throws Exception {
        String shown = Example.SPRING.tour().transcript();

        assertThat(shown.lines().filter(line -> line.matches("  [^>].*")))
                .extracting(
                        line ->
                                line.strip()
                                        .replaceFirst(
                                                "\\{.*\"content\":\"(.*?)\".*\"op\":\"(.)\".*",
                                                "$2 $1"))
                .containsExactly(
                        "Listening to chat_message",
                        "Change 1: c 你好，订单发货了吗？",
                        "Change 2: u 已经收到，谢谢 👍",
                        "Closing the inbox after 2 change(s)",
                        "Change 1: d 已经收到，谢谢 👍");
    }

    @Test
    @Tag("long")
    void aCrashLosesNothingAndAFailureEndsTheApplication() throws Exception {
        try (Stage stage = new Stage(new PrintWriter(Writer.nullWriter()))) {
            TestDatabase chat =
                    stage.mysql("chat", "CREATE TABLE chat_message (id INT PRIMARY KEY)");
            Path state = stage.directory();
            Jvm first = ChatApplicationTour.launch(stage, chat, state);
            stage.await("the start", () -> first.printed("Listening"));
            first.kill();
            chat.execute("INSERT INTO chat_message VALUES (1)");

            Jvm second = ChatApplicationTour.launch(stage, chat, state);
            stage.await("the missed change", () -> second.printed("\"after\":{\"id\":1}"));

            Jvm rival = ChatApplicationTour.launch(stage, chat, state);
            assertThat(rival.awaitExit()).isEqualTo(1);
            assertThat(rival.printed("Another runner is using the state directory")).isTrue();
        }
    }
}
