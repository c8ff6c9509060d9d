package io.cdckit.deserializers;

import com.github.shyiko.mysql.binlog.GtidSet;
import com.google.common.base.Strings;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.cdc.connectors.mysql.source.offset.BinlogOffset;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlBinlogSplitState;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplit;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a restore from reading the last DDL statement again.
 *
 * <p>The connector adds a statement's GTID to its offset only when the next transaction starts. A
 * checkpoint before that holds the table as the statement left it, and a place ahead of the
 * statement, so Debezium would apply it to the table a second time.
 */
final class FinishedDdl {
    private @Nullable String finished;
    private @Nullable String unfinished;

    /** Notes each of the connector's records, heartbeats included, in order. */
    void note(SourceRecord record) {
        if (record.value() instanceof Struct value && SchemaRecords.accepts(value.schema())) {
            // The CREATE of a CREATE TABLE ... SELECT has an event number: its rows follow.
            String gtid =
                    record.sourceOffset().get("event") == null
                            ? value.getStruct("source").getString("gtid")
                            : null;
            // More records may follow for the other tables of a DROP or RENAME.
            boolean whole = !SchemaRecords.mayBeOneOfSeveral(record);
            finished = whole ? gtid : null;
            unfinished = whole ? null : gtid;
        } else if (unfinished != null) {
            finished = unfinished;
            unfinished = null;
        }
    }

    /** A split as it should be checkpointed. */
    MySqlSplit addTo(MySqlSplit split) {
        BinlogOffset start =
                split.isBinlogSplit() ? split.asBinlogSplit().getStartingOffset() : null;
        if (finished == null || start == null || Strings.isNullOrEmpty(start.getGtidSet())) {
            return split;
        }
        GtidSet gtids = new GtidSet(start.getGtidSet());
        gtids.add(finished);
        Map<String, String> offset = new HashMap<>(start.getOffset());
        offset.put(BinlogOffset.GTID_SET_KEY, gtids.toString());
        MySqlBinlogSplitState state = new MySqlBinlogSplitState(split.asBinlogSplit());
        state.setStartingOffset(BinlogOffset.builder().setOffsetMap(offset).build());
        return state.toMySqlSplit();
    }
}
