package io.cdckit.deserializers;

import io.cdckit.connect.TablePattern;
import io.cdckit.connect.internal.ReadProgress;
import io.cdckit.ddl.DdlSession;
import io.cdckit.model.DataChangeInfo;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplit;
import org.apache.flink.cdc.connectors.mysql.source.utils.RecordUtils;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * The deserializer of one {@link ConnectorReader}, which also learns from heartbeats how far the
 * log has been read. It is made on the worker and never serialized.
 */
@SuppressWarnings("serial")
final class ConnectorRecords implements DebeziumDeserializationSchema<DataChangeInfo> {
    private final ChangeReader changes;
    private final ReadProgress progress;
    private final FinishedDdl finishedDdl = new FinishedDdl();
    private long count;

    ConnectorRecords(TablePattern tables, DdlSession server, ReadProgress progress) {
        this.changes = new ChangeReader(new SchemaRecords(tables::matches, server), true);
        this.progress = progress;
    }

    @Override
    public void deserialize(SourceRecord record, Collector<DataChangeInfo> out) {
        count++;
        finishedDdl.note(record);
        if (RecordUtils.isHeartbeatEvent(record)) {
            changes.flush(out);
            Map<String, ?> offset = record.sourceOffset();
            progress.readTo(
                    String.valueOf(offset.get(BinlogOffset.BINLOG_FILENAME_OFFSET_KEY)),
                    Long.parseLong(
                            String.valueOf(offset.get(BinlogOffset.BINLOG_POSITION_OFFSET_KEY))));
        } else {
            changes.read(record, out);
        }
    }

    /** A split as it should be checkpointed. */
    MySqlSplit toCheckpoint(MySqlSplit split) {
        return finishedDdl.addTo(split);
    }

    /** The number of records so far, heartbeats included. */
    long count() {
        return count;
    }

    boolean awaitsSecondHalf() {
        return changes.awaitsSecondHalf();
    }

    @Override
    public TypeInformation<DataChangeInfo> getProducedType() {
        return DataChangeInfo.typeInfo();
    }
}
