package io.cdckit.deserializers;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.model.DataChangeInfo;
import io.debezium.pipeline.txmetadata.TransactionMonitor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

class CdcDeserializerTest {

    @Test
    void heartbeatsTransactionRecordsAndTombstonesGiveNothing() {
        Schema heartbeat =
                SchemaBuilder.struct()
                        .name("io.debezium.connector.common.Heartbeat")
                        .field("ts_ms", Schema.INT64_SCHEMA)
                        .build();
        Schema transaction =
                SchemaBuilder.struct()
                        .name("io.debezium.connector.common.TransactionMetadataValue")
                        .field(
                                TransactionMonitor.DEBEZIUM_TRANSACTION_STATUS_KEY,
                                Schema.STRING_SCHEMA)
                        .field(TransactionMonitor.DEBEZIUM_TRANSACTION_ID_KEY, Schema.STRING_SCHEMA)
                        .build();
        CdcDeserializer<DataChangeInfo> deserializer = CdcDeserializer.model();
        List<DataChangeInfo> changes = new ArrayList<>();

        for (SourceRecord record :
                List.of(
                        record(heartbeat, new Struct(heartbeat).put("ts_ms", 1L)),
                        record(
                                transaction,
                                new Struct(transaction).put("status", "BEGIN").put("id", "1")),
                        record(null, null))) {
            deserializer.deserialize(record, new ListCollector<>(changes));
        }

        assertThat(changes).isEmpty();
    }

    private static SourceRecord record(Schema schema, Struct value) {
        return new SourceRecord(Map.of(), Map.of(), "topic", schema, value);
    }
}
