package io.cdckit.examples;

import io.cdckit.connect.Database;
import io.cdckit.connect.StartMode;
import io.cdckit.format.Formats;
import io.cdckit.source.MySqlCdc;
import java.time.Duration;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Prints each change to {@code chat_message} from now on, as Debezium JSON. */
public final class ChatListener {
    private ChatListener() {}

    /** A Flink in this JVM with its Web UI on, which needs {@code flink-runtime-web}. */
    public static StreamExecutionEnvironment withWebUi(int port) {
        Configuration settings = new Configuration();
        settings.setString("rest.port", Integer.toString(port));
        // The UI has no login, so only this machine may reach it.
        settings.setString("rest.bind-address", "127.0.0.1");
        settings.setString("jobmanager.bind-host", "127.0.0.1");
        settings.setString("web.submit.enable", "false");
        return StreamExecutionEnvironment.createLocalEnvironmentWithWebUI(settings)
                .setParallelism(1)
                .enableCheckpointing(Duration.ofSeconds(5).toMillis());
    }

    /** Adds the job, and returns the messages that it prints. */
    public static DataStream<String> define(StreamExecutionEnvironment env, Database chat) {
        DataStream<String> messages =
                MySqlCdc.from(chat)
                        .tables(chat.name() + ".chat_message")
                        .start(StartMode.latest())
                        .read(env, Formats.debezium());
        messages.print();
        return messages;
    }
}
