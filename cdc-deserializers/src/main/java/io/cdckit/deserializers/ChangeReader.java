package io.cdckit.deserializers;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.MapMaker;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.model.TableId;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Turns one reader's records into changes. */
final class ChangeReader {
    /**
     * By identity. The connector makes new schemas for each chunk and each DDL, and drops the old.
     */
    private final Map<Schema, RowRecords> tables =
            new MapMaker().weakKeys().concurrencyLevel(1).makeMap();

    private final SchemaRecords schemaRecords;
    private final boolean joinKeyChanges;
    private @Nullable Schema lastSchema;
    private @Nullable RowRecords last;
    private @Nullable DataChangeInfo firstHalf;

    /**
     * @param joinKeyChanges whether to make one update of the delete and the insert that the
     *     connector sends for a key change. The caller must then keep checkpoints from falling
     *     between the two, with {@link #awaitsSecondHalf} and {@link #flush}.
     */
    ChangeReader(Predicate<TableId> captured, boolean joinKeyChanges) {
        this(new SchemaRecords(captured), joinKeyChanges);
    }

    ChangeReader(SchemaRecords schemaRecords, boolean joinKeyChanges) {
        this.schemaRecords = schemaRecords;
        this.joinKeyChanges = joinKeyChanges;
    }

    /** Emits a record's changes. Heartbeats, transaction records and tombstones have none. */
    void read(SourceRecord record, Collector<DataChangeInfo> out) {
        if (record.value() == null) {
            return;
        }
        RowRecords rows = record.valueSchema() == lastSchema ? last : rows(record);
        if (rows == null) {
            flush(out);
            if (SchemaRecords.accepts(record.valueSchema())) {
                schemaRecords.read(record, out);
            }
            return;
        }
        DataChangeInfo change = rows.read(record);
        if (firstHalf != null && RowRecords.endsKeyChange(record) && follows(firstHalf, change)) {
            change = DataChangeInfo.update(firstHalf.row(), change.row()).withOriginOf(change);
            firstHalf = null;
        }
        flush(out);
        if (joinKeyChanges
                && change.operation() == Operation.DELETE
                && RowRecords.startsKeyChange(record)) {
            firstHalf = change;
        } else {
            out.collect(change);
        }
    }

    /** The connector leaves out either half where a snapshot chunk has covered it. */
    private static boolean follows(DataChangeInfo first, DataChangeInfo second) {
        return first.getFilePos() == second.getFilePos()
                && requireNonNull(first.position()).ordinal() + 1
                        == requireNonNull(second.position()).ordinal();
    }

    /** Whether the first half of a key change is being held. */
    boolean awaitsSecondHalf() {
        return firstHalf != null;
    }

    /** Gives up waiting for the second half of a key change, and emits the first as a delete. */
    void flush(Collector<DataChangeInfo> out) {
        DataChangeInfo held = firstHalf;
        if (held != null) {
            firstHalf = null;
            out.collect(held);
        }
    }

    private @Nullable RowRecords rows(SourceRecord record) {
        Schema schema = record.valueSchema();
        RowRecords rows = tables.get(schema);
        if (rows == null && RowRecords.accepts(schema) && !schemaRecords.isShadow(record)) {
            rows = new RowRecords(record);
            tables.put(schema, rows);
        }
        lastSchema = schema;
        last = rows;
        return rows;
    }
}
