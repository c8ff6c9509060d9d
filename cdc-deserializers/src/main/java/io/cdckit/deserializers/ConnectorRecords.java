package io.cdckit.deserializers;

import io.cdckit.connect.StartMode;
import io.cdckit.connect.internal.ReadProgress;
import io.cdckit.connect.internal.SourceSettings;
import io.cdckit.model.DataChangeInfo;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.utils.RecordUtils;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.flink.util.Collector;

/**
 * The deserializer of one {@link ConnectorReader}, which also learns from heartbeats how far the
 * log has been read. It is made on the worker and never serialized.
 */
@SuppressWarnings("serial")
final class ConnectorRecords implements DebeziumDeserializationSchema<DataChangeInfo> {
    private final ChangeReader changes;
    private final ReadProgress progress;
    private final long startSecond;
    private long count;

    ConnectorRecords(SourceSettings settings, ReadProgress progress) {
        this.changes = new ChangeReader(settings.tables()::matches, true);
        this.progress = progress;
        this.startSecond =
                settings.start() instanceof StartMode.AtTime at ? at.time().getEpochSecond() : 0;
    }

    @Override
    public void deserialize(SourceRecord record, Collector<DataChangeInfo> out) {
        count++;
        if (RecordUtils.isHeartbeatEvent(record)) {
            changes.flush(out);
            Map<String, ?> offset = record.sourceOffset();
            progress.readTo(
                    String.valueOf(offset.get(BinlogOffset.BINLOG_FILENAME_OFFSET_KEY)),
                    Long.parseLong(
                            String.valueOf(offset.get(BinlogOffset.BINLOG_POSITION_OFFSET_KEY))));
        } else if (startSecond == 0 || !isBeforeStart(record)) {
            changes.read(record, out);
        }
    }

    /** The connector skips the rows before a start time, but not the DDL. */
    private boolean isBeforeStart(SourceRecord record) {
        Long millis = RecordUtils.getMessageTimestamp(record);
        return millis != null && millis < startSecond * 1000;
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
