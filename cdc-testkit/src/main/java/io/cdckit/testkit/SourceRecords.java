package io.cdckit.testkit;

import static com.google.common.base.Preconditions.checkArgument;

import io.cdckit.internal.SharedCache;
import io.cdckit.model.Column;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.model.Position;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Makes the records that Flink CDC's MySQL connector gives a deserializer under its stock settings,
 * for testing deserializers with no database. It needs Kafka's {@code connect-api}.
 *
 * <pre>{@code
 * for (SourceRecord record : SourceRecords.of(orders.insert(29, "2025-06-14 08:50:01"))) {
 *     deserializer.deserialize(record, out);
 * }
 * }</pre>
 */
public final class SourceRecords {
    private static final String SERVER = "mysql_binlog_source";
    private static final SharedCache<TableDefinition, Schemas> SCHEMAS = new SharedCache<>();
    private static final Schema SOURCE =
            SchemaBuilder.struct()
                    .name("io.debezium.connector.mysql.Source")
                    .field("version", Schema.STRING_SCHEMA)
                    .field("connector", Schema.STRING_SCHEMA)
                    .field("name", Schema.STRING_SCHEMA)
                    .field("ts_ms", Schema.INT64_SCHEMA)
                    .field(
                            "snapshot",
                            ConnectValues.named(SchemaBuilder.string(), "data.Enum")
                                    .parameter("allowed", "true,last,false,incremental")
                                    .defaultValue("false")
                                    .optional()
                                    .build())
                    .field("db", Schema.STRING_SCHEMA)
                    .field("sequence", Schema.OPTIONAL_STRING_SCHEMA)
                    .field("table", Schema.OPTIONAL_STRING_SCHEMA)
                    .field("server_id", Schema.INT64_SCHEMA)
                    .field("gtid", Schema.OPTIONAL_STRING_SCHEMA)
                    .field("file", Schema.STRING_SCHEMA)
                    .field("pos", Schema.INT64_SCHEMA)
                    .field("row", Schema.INT32_SCHEMA)
                    .field("thread", Schema.OPTIONAL_INT64_SCHEMA)
                    .field("query", Schema.OPTIONAL_STRING_SCHEMA)
                    .build();
    private static final Schema TRANSACTION =
            SchemaBuilder.struct()
                    .optional()
                    .field("id", Schema.STRING_SCHEMA)
                    .field("total_order", Schema.INT64_SCHEMA)
                    .field("data_collection_order", Schema.INT64_SCHEMA)
                    .build();

    private record Schemas(String topic, @Nullable Schema key, Schema row, Schema envelope) {}

    private SourceRecords() {}

    /** The record for a row change, or for a key change its delete and its insert. */
    public static List<SourceRecord> of(DataChangeInfo change) {
        checkArgument(change.operation().isRow(), "Only row changes have records here: %s", change);
        List<SourceRecord> records =
                change.splitKeyChange().stream().map(SourceRecords::record).toList();
        if (records.size() == 2) {
            SourceRecord delete = records.get(0);
            SourceRecord insert = records.get(1);
            delete.headers().add("__debezium.newkey", insert.key(), insert.keySchema());
            insert.headers().add("__debezium.oldkey", delete.key(), delete.keySchema());
        }
        return records;
    }

    private static Schemas schemas(TableDefinition table) {
        String name = SERVER + "." + table.id();
        SchemaBuilder key = SchemaBuilder.struct().name(name + ".Key");
        for (String column : table.primaryKey()) {
            key.field(column, ConnectValues.schema(table.columns().get(table.indexOf(column))));
        }
        SchemaBuilder fields = SchemaBuilder.struct().name(name + ".Value").optional();
        table.columns()
                .forEach(column -> fields.field(column.name(), ConnectValues.schema(column)));
        Schema row = fields.build();
        Schema envelope =
                SchemaBuilder.struct()
                        .name(name + ".Envelope")
                        .field("before", row)
                        .field("after", row)
                        .field("source", SOURCE)
                        .field("op", Schema.STRING_SCHEMA)
                        .field("ts_ms", Schema.OPTIONAL_INT64_SCHEMA)
                        .field("transaction", TRANSACTION)
                        .build();
        return new Schemas(name, table.primaryKey().isEmpty() ? null : key.build(), row, envelope);
    }

    private static SourceRecord record(DataChangeInfo change) {
        Schemas schemas = SCHEMAS.get(change.row().definition(), SourceRecords::schemas);
        boolean snapshot = change.operation() == Operation.SNAPSHOT;
        Struct envelope =
                new Struct(schemas.envelope)
                        .put("before", struct(schemas.row, change.before(), snapshot))
                        .put("after", struct(schemas.row, change.after(), snapshot))
                        .put("source", source(change))
                        .put("op", List.of("r", "c", "u", "d").get(change.getOperatorType()))
                        .put("ts_ms", change.readTimeMillis());
        return new SourceRecord(
                Map.of("server", SERVER),
                Map.of("file", change.getFileName(), "pos", change.getFilePos()),
                schemas.topic,
                null,
                schemas.key,
                struct(schemas.key, change.row(), snapshot),
                schemas.envelope,
                envelope);
    }

    private static Struct source(DataChangeInfo change) {
        Position position = change.position();
        return new Struct(SOURCE)
                .put("version", "1.9.8.Final")
                .put("connector", "mysql")
                .put("name", SERVER)
                .put("ts_ms", position == null ? 0 : change.getOperatorTime())
                .put("db", change.getDatabase())
                .put("table", change.getTableName())
                .put("server_id", position == null ? 0 : position.serverId())
                .put("gtid", position == null ? null : position.gtid())
                .put("file", change.getFileName())
                .put("pos", change.getFilePos())
                .put("row", 0);
    }

    private static @Nullable Struct struct(
            @Nullable Schema schema, @Nullable RowImage row, boolean snapshot) {
        if (schema == null || row == null) {
            return null;
        }
        Struct struct = new Struct(schema);
        for (Field field : schema.fields()) {
            int index = row.definition().indexOf(field.name());
            Column column = row.definition().columns().get(index);
            Object value = row.get(index);
            if (value != null) {
                struct.put(field, ConnectValues.value(value, column, field.schema(), snapshot));
            }
        }
        return struct;
    }
}
