package io.cdckit.examples.kafka;

import io.cdckit.connect.Database;
import io.cdckit.format.KeyedMessage;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.relay.DebeziumMessages;
import io.cdckit.relay.MessageReader;
import io.cdckit.sinks.JdbcSinks;
import io.cdckit.source.MySqlCdc;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Two jobs. The first writes each table to a topic of its own, exactly once, keyed by primary key
 * and with a tombstone after each delete. The second reads the topics into a replica, and never
 * talks to MySQL. A replica needs topics that are not compacted.
 */
public final class KafkaRelay {
    private KafkaRelay() {}

    /** Adds the first job. Its messages become visible at each checkpoint. */
    public static void toKafka(StreamExecutionEnvironment env, Database shop, String brokers) {
        KafkaSink<KeyedMessage> topics =
                KafkaSink.<KeyedMessage>builder()
                        .setBootstrapServers(brokers)
                        .setRecordSerializer(
                                (message, context, time) ->
                                        new ProducerRecord<>(
                                                DebeziumMessages.topic("cdc", message.table()),
                                                0, // one partition keeps rows and DDL in order
                                                message.key(),
                                                message.value()))
                        .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                        .setTransactionalIdPrefix("cdc-" + shop.name())
                        // Must outlast any downtime. A default broker allows 15 minutes.
                        .setProperty("transaction.timeout.ms", "900000")
                        // Every message repeats its table's definition, which compresses well.
                        .setProperty("compression.type", "lz4")
                        .build();
        MySqlCdc.from(shop)
                .tables(shop.name() + ".*")
                .read(env, DebeziumMessages.format())
                .sinkTo(topics)
                .uid("topics");
    }

    /** Adds the second job, which copies the tables of one database. */
    public static void toReplica(
            StreamExecutionEnvironment env, String brokers, String database, Database target) {
        KafkaSource<DataChangeInfo> topics =
                KafkaSource.<DataChangeInfo>builder()
                        .setBootstrapServers(brokers)
                        .setTopicPattern(DebeziumMessages.topics("cdc", database))
                        .setStartingOffsets(OffsetsInitializer.earliest())
                        .setProperty("isolation.level", "read_committed")
                        .setProperty("partition.discovery.interval.ms", "2000")
                        .setDeserializer(new ToChanges(DebeziumMessages.reader()))
                        .build();
        // One reader, which can then tell if changes that belong in order come from two partitions.
        env.fromSource(topics, WatermarkStrategy.noWatermarks(), "Kafka")
                .uid("topics")
                .setParallelism(1)
                .sinkTo(JdbcSinks.replica(target).build())
                .uid("replica")
                .setParallelism(1);
    }

    private record ToChanges(MessageReader reader)
            implements KafkaRecordDeserializationSchema<DataChangeInfo> {
        @Override
        public void deserialize(
                ConsumerRecord<byte[], byte[]> record, Collector<DataChangeInfo> out) {
            DataChangeInfo change =
                    reader.readForReplica(
                            record.topic(), record.partition(), record.offset(), record.value());
            if (change != null) {
                out.collect(change);
            }
        }

        @Override
        public TypeInformation<DataChangeInfo> getProducedType() {
            return DataChangeInfo.typeInfo();
        }
    }
}
