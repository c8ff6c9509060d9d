package io.cdckit.deserializers;

import static java.util.Objects.requireNonNull;

import io.cdckit.model.DataChangeInfo;
import io.debezium.connector.mysql.MySqlConnection;
import io.debezium.connector.mysql.MySqlPartition;
import io.debezium.relational.TableId;
import io.debezium.relational.history.TableChanges.TableChange;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.cdc.connectors.mysql.debezium.DebeziumUtils;
import org.apache.flink.cdc.connectors.mysql.source.config.MySqlSourceConfig;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlBinlogSplit;
import org.apache.flink.cdc.connectors.mysql.source.utils.TableDiscoveryUtils;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * The table definitions under which the log is read after a snapshot.
 *
 * <p>That log begins where the first chunk ended, but the connector reads the definitions only when
 * the last has. After DDL in between, it would decode older rows under the newer columns. So they
 * are read here, ahead of this reader's first row. It is made on the worker and never serialized.
 */
@SuppressWarnings("serial")
final class LogSchemas implements DebeziumDeserializationSchema<DataChangeInfo> {
    private final DebeziumDeserializationSchema<DataChangeInfo> records;
    private @Nullable MySqlSourceConfig connector;
    private boolean due;
    private Map<TableId, TableChange> schemas = Map.of();

    LogSchemas(DebeziumDeserializationSchema<DataChangeInfo> records) {
        this.records = records;
    }

    /** The connector's settings, which exist only once it has its deserializer. */
    void readWith(MySqlSourceConfig settings) {
        connector = settings;
    }

    /** Says whether the coming records are snapshot rows. */
    void expectRows(boolean expected) {
        due = expected && schemas.isEmpty();
    }

    /** The log's first split, with the definitions if this reader has had any rows. */
    MySqlBinlogSplit fill(MySqlBinlogSplit split) {
        MySqlBinlogSplit filled = MySqlBinlogSplit.fillTableSchemas(split, new HashMap<>(schemas));
        schemas = Map.of();
        return filled;
    }

    @Override
    public void deserialize(SourceRecord record, Collector<DataChangeInfo> out) throws Exception {
        if (due) {
            due = false;
            MySqlSourceConfig settings = requireNonNull(connector);
            try (MySqlConnection connection = DebeziumUtils.createMySqlConnection(settings)) {
                schemas =
                        TableDiscoveryUtils.discoverSchemaForCapturedTables(
                                new MySqlPartition(
                                        settings.getMySqlConnectorConfig().getLogicalName()),
                                settings,
                                connection);
            }
        }
        records.deserialize(record, out);
    }

    @Override
    public TypeInformation<DataChangeInfo> getProducedType() {
        return records.getProducedType();
    }
}
