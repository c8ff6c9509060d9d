package io.cdckit.deserializers;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.TableId;
import java.util.function.Predicate;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;

/** Reads the connector's DDL records. */
final class SchemaRecords {

    SchemaRecords(Predicate<TableId> captured) {}

    static boolean accepts(Schema value) {
        return value.type() == Schema.Type.STRUCT && value.field("historyRecord") != null;
    }

    void read(SourceRecord record, Collector<DataChangeInfo> out) {}
}
