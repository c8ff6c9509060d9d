package io.cdckit.connect.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.connect.Database;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class FaultsTest {
    private static final Database SHOP = Database.at("jdbc:mysql://db:3306");

    @Test
    void aClashOfJarsFailsTheJobOnce() {
        assertThat(
                        Faults.setupFault(SHOP, new IOException(new NoSuchFieldError("ALL")))
                                .orElseThrow())
                .hasMessageContainingAll("class path", "NoSuchFieldError: ALL");
    }

    @Test
    void soDoesInputThatDebeziumRefuses() {
        Exception refusal = new IllegalArgumentException("a row's value");
        assertThat(Faults.setupFault(SHOP, new IOException(refusal))).isEmpty();

        refusal.setStackTrace(
                new StackTraceElement[] {
                    new StackTraceElement("io.debezium.relational.Table", "read", null, 1)
                });
        assertThat(Faults.setupFault(SHOP, new IOException(refusal)).orElseThrow())
                .hasMessageContaining("MySqlCdc")
                .hasMessageNotContaining("a row's value");
    }
}
