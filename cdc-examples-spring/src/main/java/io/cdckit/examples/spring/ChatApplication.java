package io.cdckit.examples.spring;

import io.cdckit.connect.Database;
import io.cdckit.connect.StartMode;
import io.cdckit.embedded.EmbeddedCdc;
import io.cdckit.format.Formats;
import io.cdckit.source.MySqlCdc;
import jakarta.annotation.PreDestroy;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Service;

/** A Spring Boot application in which a bean gets each change to {@code chat_message}. */
@SpringBootApplication
public class ChatApplication {
    private static final Logger LOG = LoggerFactory.getLogger(ChatApplication.class);

    /** Takes {@code --chat.url}, {@code --chat.user}, {@code --chat.state} and CHAT_PASSWORD. */
    public static void main(String[] arguments) {
        SpringApplication.run(ChatApplication.class, arguments);
    }

    /** Spring closes the listener on shutdown, before the beans that it was given. */
    @Bean
    EmbeddedCdc chatListener(
            Inbox inbox,
            @Value("${chat.url}") String url,
            @Value("${chat.user}") String user,
            @Value("${chat.state}") String state) {
        Database chat = Database.at(url).user(user).passwordFromEnv("CHAT_PASSWORD");
        MySqlCdc source =
                MySqlCdc.from(chat).tables(chat.name() + ".chat_message").start(StartMode.latest());
        EmbeddedCdc listener =
                EmbeddedCdc.of(source, Formats.debezium())
                        .stateIn(Path.of(state))
                        .onFailure(ChatApplication::giveUp)
                        .start(inbox::receive);
        listener.started().thenRun(() -> LOG.info("Listening to chat_message"));
        return listener;
    }

    /** Ends the application, for its supervisor to start again. Nothing is lost meanwhile. */
    private static void giveUp(Throwable failure) {
        LOG.error("The listener has failed: {}", failure.getMessage());
        System.exit(1);
    }

    /** An ordinary bean. It is not serializable, and could use a repository or a web socket. */
    @Service
    static class Inbox {
        private final AtomicLong received = new AtomicLong();

        void receive(String json) {
            LOG.info("Change {}: {}", received.incrementAndGet(), json);
        }

        @PreDestroy
        void close() {
            LOG.info("Closing the inbox after {} change(s)", received);
        }
    }
}
