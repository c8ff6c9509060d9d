package io.cdckit.tour.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.cdckit.examples.kafka.KafkaRelay;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.relay.DebeziumMessages;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.tour.Stage;
import io.cdckit.tour.Tour;
import java.io.IOException;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The story of {@link KafkaRelay}. */
public final class KafkaRelayTour implements Tour {
    @Override
    public void run(Stage stage) throws Exception {
        TestDatabase shop = stage.mysql("shop", "");
        TestDatabase copy = stage.mysql("copy", "");
        Broker broker = Broker.start(stage);

        stage.say("One job writes these tables to Kafka, and a second keeps a replica from there:");
        stage.execute(
                shop,
                "CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(20))",
                "CREATE TABLE orders (id BIGINT PRIMARY KEY, total DECIMAL(10,2), placed DATETIME)",
                "INSERT INTO customers VALUES (7, '小明')",
                "INSERT INTO orders VALUES (1, 19.90, '2025-06-14 08:50:01'), (2, 5.00, NULL)");
        stage.start(env -> KafkaRelay.toKafka(env, shop.database(), broker.address()));
        stage.start(
                env -> KafkaRelay.toReplica(env, broker.address(), shop.name(), copy.database()));
        stage.awaitRow(copy, "SELECT 1 FROM orders, customers WHERE orders.id = 2");

        stage.say("While both run:");
        stage.execute(
                shop,
                "DELETE FROM orders WHERE id = 2",
                "ALTER TABLE orders ADD COLUMN note VARCHAR(20)",
                "UPDATE orders SET total = 17.90, note = 'discount' WHERE id = 1");
        stage.awaitRow(copy, "SELECT 1 FROM orders WHERE note = 'discount'");

        for (String table : List.of("customers", "orders")) {
            String topic = "cdc." + shop.name() + "." + table;
            stage.say("Topic " + topic + ", by key:");
            for (ConsumerRecord<String, String> message : broker.read(topic)) {
                String key = message.key() == null ? "-" : message.key();
                stage.print("  %-9s %s".formatted(key, describe(message)));
            }
        }
        stage.say("The replica's orders:");
        stage.show(copy, "SELECT * FROM orders");
    }

    private static String describe(ConsumerRecord<String, String> message) throws IOException {
        if (message.value() == null) {
            return "tombstone";
        }
        JsonNode value = new ObjectMapper().readTree(message.value());
        if (value.has("op")) {
            String op = value.path("op").asText();
            return "op " + op + "  " + value.path(op.equals("d") ? "before" : "after");
        }
        DataChangeInfo change =
                requireNonNull(DebeziumMessages.reader().read(message.value().getBytes(UTF_8)));
        return change.mark() != null
                ? "a copy of the table begins"
                : value.path("ddl").asText("the table's definition");
    }
}
