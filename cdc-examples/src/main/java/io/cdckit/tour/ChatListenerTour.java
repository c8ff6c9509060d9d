package io.cdckit.tour;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.cdckit.examples.ChatListener;
import io.cdckit.testkit.Collected;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.testkit.internal.Ports;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.util.List;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

final class ChatListenerTour implements Tour {
    static final String TABLE =
            """
            CREATE TABLE chat_message (id BIGINT PRIMARY KEY, sender VARCHAR(20) NOT NULL,
              content TEXT NOT NULL, sent_at DATETIME NOT NULL) CHARSET utf8mb4""";
    static final String INSERT =
            "INSERT INTO chat_message VALUES (1, '小明', '你好，订单发货了吗？', '2025-06-14 08:50:01')";
    static final String UPDATE = "UPDATE chat_message SET content = '已经收到，谢谢 👍' WHERE id = 1";
    static final String DELETE = "DELETE FROM chat_message WHERE id = 1";

    @Override
    public void run(Stage stage) throws Exception {
        TestDatabase chat = stage.mysql("chat", TABLE);
        int port = Ports.free();
        StreamExecutionEnvironment env = ChatListener.withWebUi(port);
        Collected<String> messages = Collected.from(ChatListener.define(env, chat.database()));
        stage.startReading(env);

        stage.say("The job prints each change to chat_message:");
        for (String statement : List.of(INSERT, UPDATE, DELETE)) {
            int seen = messages.size();
            stage.print("");
            stage.execute(chat, statement);
            stage.await("the message", () -> messages.size() > seen);
        }

        URI ui = URI.create("http://127.0.0.1:" + port + "/");
        try (InputStream jobs =
                ui.resolve("jobs/overview")
                        .toURL()
                        .openConnection(Proxy.NO_PROXY)
                        .getInputStream()) {
            JsonNode job = new ObjectMapper().readTree(jobs).path("jobs").path(0);
            stage.say(
                    "Flink's Web UI at %s shows the job as %s. Add --wait to look around in it."
                            .formatted(ui, job.path("state").asText()));
        }
    }
}
