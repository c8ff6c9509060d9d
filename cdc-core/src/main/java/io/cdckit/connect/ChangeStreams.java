package io.cdckit.connect;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Mark;
import io.cdckit.model.Operation;
import io.cdckit.model.RowKey;
import io.cdckit.transform.Changes;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;

/** Steps that jobs on a source's changes often need. */
public final class ChangeStreams {

    private ChangeStreams() {}

    /**
     * Keys row changes by table and primary key. An update of the key becomes a delete under the
     * old key and an insert under the new. A {@code TRUNCATE} has no row, and comes once, under a
     * key of its table alone; other DDL and marks are left out.
     */
    public static KeyedStream<DataChangeInfo, RowKey> keyByRow(DataStream<DataChangeInfo> changes) {
        return Changes.transform(
                        changes,
                        (change, out) -> {
                            Operation operation = change.operation();
                            if (operation.isRow() || operation == Operation.TRUNCATE) {
                                change.splitKeyChange().forEach(out::collect);
                            }
                        })
                .name("Split key changes")
                .keyBy(DataChangeInfo::key, TypeInformation.of(RowKey.class));
    }

    /**
     * One element, when every reader has sent its snapshot rows and the log begins. Broadcast it to
     * the operators that must know. A source that reads only a snapshot just ends instead.
     */
    public static DataStream<DataChangeInfo> snapshotFinished(DataStream<DataChangeInfo> changes) {
        return Changes.transform(
                        changes,
                        (change, out) -> {
                            if (change.mark() instanceof Mark.SnapshotFinished) {
                                out.collect(change);
                            }
                        })
                .name("Snapshot finished");
    }
}
