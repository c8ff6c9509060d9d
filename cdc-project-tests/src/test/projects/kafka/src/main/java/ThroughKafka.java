import io.cdckit.connect.Checkpoints;
import io.cdckit.connect.Database;
import io.cdckit.deserializers.ConnectorCdc;
import io.cdckit.format.Formats;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.util.JacksonMapperFactory;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Writes the changes of a database to a topic, and prints what it reads back. */
public final class ThroughKafka {
    public static void main(String[] args) throws Exception {
        // Both libraries bring parts of Jackson, which must still fit together.
        System.out.println(
                JacksonMapperFactory.createObjectMapper()
                        .writeValueAsString(Optional.of(Instant.EPOCH)));

        Database shop = Database.at(args[0]).passwordFromEnv("CDC_PASSWORD");
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        Checkpoints.enable(env, "checkpoints");
        ConnectorCdc.from(shop)
                .tables(shop.name() + ".*")
                .read(env, Formats.json())
                .sinkTo(
                        KafkaSink.<String>builder()
                                .setBootstrapServers(args[1])
                                .setRecordSerializer(
                                        KafkaRecordSerializationSchema.builder()
                                                .setTopic("changes")
                                                .setValueSerializationSchema(
                                                        new SimpleStringSchema())
                                                .build())
                                .build());
        KafkaSource<String> topic =
                KafkaSource.<String>builder()
                        .setBootstrapServers(args[1])
                        .setTopicPattern(Pattern.compile("changes"))
                        .setProperty("partition.discovery.interval.ms", "500")
                        .setValueOnlyDeserializer(new SimpleStringSchema())
                        .build();
        env.fromSource(topic, WatermarkStrategy.noWatermarks(), "topic").print();
        env.execute();
    }
}
