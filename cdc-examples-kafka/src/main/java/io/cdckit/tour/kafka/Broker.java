package io.cdckit.tour.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cdckit.testkit.internal.Ports;
import io.cdckit.tour.Jvm;
import io.cdckit.tour.Stage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;

/** A real Kafka broker on loopback, in a JVM of its own. */
public final class Broker {
    private static final String READY = "The broker is ready";

    private final String address;

    private Broker(String address) {
        this.address = address;
    }

    /** Starts a broker that ends with the stage. */
    public static Broker start(Stage stage) throws Exception {
        Path directory = stage.directory();
        String address = "127.0.0.1:" + Ports.free();
        String controller = "127.0.0.1:" + Ports.free();
        Path settings = directory.resolve("server.properties");
        Files.writeString(
                settings,
                """
                process.roles=broker,controller
                node.id=1
                controller.quorum.voters=1@%s
                controller.listener.names=CONTROLLER
                listeners=PLAINTEXT://%s,CONTROLLER://%s
                log.dirs=%s
                num.partitions=2
                log.cleaner.dedupe.buffer.size=2097152
                offsets.topic.replication.factor=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                """
                        .formatted(controller, address, controller, directory.resolve("data")),
                UTF_8);
        Jvm jvm =
                stage.launch(
                        Map.of("CLASSPATH", System.getProperty("java.class.path")),
                        Broker.class.getName(),
                        settings.toString());
        stage.await("the broker", () -> jvm.printed(READY));
        return new Broker(address);
    }

    /** Runs a broker until its standard input closes, as it does when the parent is killed. */
    public static void main(String[] arguments) {
        try {
            String[] format = {"format", "--cluster-id=" + Uuid.randomUuid(), "-c", arguments[0]};
            StorageTool.execute(format, System.out);
            new KafkaRaftServer(KafkaConfig.fromProps(Utils.loadProps(arguments[0])), Time.SYSTEM)
                    .startup();
            System.out.println(READY);
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException | RuntimeException | LinkageError e) {
            e.printStackTrace();
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    /** Its host and port. */
    public String address() {
        return address;
    }

    /** The committed messages of a topic's first partition. */
    public List<ConsumerRecord<String, String>> read(String topic) {
        return read(topic, IsolationLevel.READ_COMMITTED);
    }

    /** The messages of a topic's first partition that a consumer of this level sees. */
    public List<ConsumerRecord<String, String>> read(String topic, IsolationLevel level) {
        Map<String, Object> settings =
                Map.of(
                        "bootstrap.servers",
                        address,
                        "isolation.level",
                        level.toString(),
                        "fetch.max.wait.ms",
                        50);
        List<TopicPartition> partition = List.of(new TopicPartition(topic, 0));
        List<ConsumerRecord<String, String>> messages = new ArrayList<>();
        try (var consumer =
                new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(partition);
            consumer.seekToBeginning(partition);
            long end = consumer.endOffsets(partition).values().iterator().next();
            while (consumer.position(partition.get(0)) < end) {
                consumer.poll(Duration.ofMillis(100)).forEach(messages::add);
            }
        }
        return messages;
    }
}
