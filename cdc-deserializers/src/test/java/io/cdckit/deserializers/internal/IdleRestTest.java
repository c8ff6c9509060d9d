package io.cdckit.deserializers.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class IdleRestTest {
    private final IdleRest rest = IdleRest.create();
    private final CompletableFuture<Void> batch = new CompletableFuture<>();

    @Test
    void aQuietReaderRestsForABoundedTime() {
        assertThat(rest.nextPoll(() -> batch))
                .isNotSameAs(batch)
                .succeedsWithin(Duration.ofSeconds(30));
    }

    @Test
    void itsConverterWakesItAndThenItFollowsTheConnector() {
        Properties converter = new Properties();
        converter.setProperty("rest", rest.debeziumProperties().get("cdckit.rest"));
        CompletableFuture<Void> resting = rest.nextPoll(() -> batch);

        IdleRest.named(converter).stir();

        assertThat(resting).isCompleted();
        assertThat(rest.nextPoll(() -> batch)).isSameAs(batch);
    }
}
