package io.cdckit.format;

import static io.cdckit.format.internal.TextBuffer.quote;

import io.cdckit.format.internal.DebeziumValues;
import io.cdckit.format.internal.JsonRowWriter.ValueWriter;
import io.cdckit.format.internal.Literal;
import io.cdckit.format.internal.ValueText;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Geometry;
import io.cdckit.model.MySqlType;
import io.cdckit.model.Operation;
import io.cdckit.model.Position;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.model.ValueKind;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The messages of {@link Formats#debezium()}, laid out as Debezium 1.9 does. */
final class DebeziumEnvelope extends Envelope {
    private static final Literal NULL = new Literal("null");
    private static final Literal BEFORE = new Literal("{\"before\":");
    private static final Literal IN_SNAPSHOT = new Literal(",\"snapshot\":\"true\"");
    private static final Literal IN_LOG = new Literal(",\"snapshot\":\"false\"");
    private static final Literal NO_POSITION =
            new Literal("0,\"gtid\":null,\"file\":\"\",\"pos\":0,\"row\":0");
    private static final Literal SOURCE_END = new Literal(",\"thread\":null,\"query\":null}");
    private static final Literal END = new Literal(",\"transaction\":null}");
    private static final Literal AFTER = new Literal(",\"after\":");
    private static final Literal SOURCE =
            new Literal(
                    "\"source\":{\"version\":\"1.9.8.Final\",\"connector\":\"mysql\","
                            + "\"name\":\"mysql_binlog_source\",\"ts_ms\":");

    DebeziumEnvelope(JsonOptions options) {
        super(options);
    }

    @Override
    @Nullable ValueWriter valueWriter(Column column) {
        ColumnType type = column.type();
        if (type.kind() == ValueKind.JSON) {
            return (out, value) -> out.quoted((String) value);
        } else if (options.stockEncodings) {
            return stockWriter(column);
        } else if (type.kind() == ValueKind.TIMESTAMP) {
            // Flink's reader takes one separator for a whole table, and DATETIME has a space.
            return (out, value) -> {
                if (value instanceof Instant time) {
                    out.raw('"').timestamp(time, options.zone, ' ', type.scale()).raw('"');
                } else {
                    out.quoted(ValueText.of(value, type));
                }
            };
        }
        return null;
    }

    private static @Nullable ValueWriter stockWriter(Column column) {
        ValueKind kind = column.type().kind();
        if (kind == ValueKind.GEOMETRY) {
            return (out, value) -> {
                Geometry geometry = (Geometry) value;
                out.raw('{');
                if (column.type().name() == MySqlType.POINT) {
                    double[] point = WellKnownText.point(geometry.wkb());
                    out.raw("\"x\":" + point[0] + ",\"y\":" + point[1] + ",");
                }
                out.raw("\"wkb\":").base64(geometry.wkb()).raw(",\"srid\":");
                out.raw(geometry.srid() == 0 ? "null" : Long.toString(geometry.srid())).raw('}');
            };
        }
        if (!DebeziumValues.recodes(column.type())) {
            return null;
        }
        return (out, value) -> {
            Object encoded = DebeziumValues.encode(value, column);
            if (encoded instanceof BigDecimal number) {
                out.base64(number.unscaledValue().toByteArray());
            } else if (encoded instanceof byte[] bytes) {
                out.base64(bytes);
            } else if (encoded instanceof Number number) {
                out.number(number.longValue());
            } else {
                out.quoted((String) encoded);
            }
        };
    }

    @Override
    List<String> constants(TableDefinition table) {
        return List.of(names(table.id()));
    }

    private static String names(TableId table) {
        return ",\"db\":%s,\"sequence\":null,\"table\":%s,\"server_id\":"
                .formatted(quote(table.database()), quote(table.table()));
    }

    @Override
    void writeRow(DataChangeInfo change, Layout layout) {
        out.raw(BEFORE);
        images(change, layout, AFTER, NULL);
        out.raw(',');
        source(change, layout.constants()[0]);
        ending(change);
    }

    private void source(DataChangeInfo change, Literal names) {
        boolean snapshot = change.operation() == Operation.SNAPSHOT;
        out.raw(SOURCE).number(change.getOperatorTime());
        out.raw(snapshot ? IN_SNAPSHOT : IN_LOG).raw(names);
        Position position = change.position();
        if (position == null) {
            out.raw(NO_POSITION);
        } else {
            out.number(position.serverId()).raw(",\"gtid\":").quoted(position.gtid());
            out.raw(",\"file\":").quoted(position.file());
            out.raw(",\"pos\":").number(position.offset());
            out.raw(",\"row\":").number(position.ordinal());
        }
        out.raw(SOURCE_END);
    }

    private void ending(DataChangeInfo change) {
        out.raw(
                switch (change.operation()) {
                    case SNAPSHOT -> ",\"op\":\"r\",\"ts_ms\":";
                    case INSERT -> ",\"op\":\"c\",\"ts_ms\":";
                    case UPDATE -> ",\"op\":\"u\",\"ts_ms\":";
                    case DELETE -> ",\"op\":\"d\",\"ts_ms\":";
                    default -> ",\"op\":\"t\",\"ts_ms\":";
                });
        out.number(change.readTimeMillis()).raw(END);
    }

    @Override
    void writeDdl(DataChangeInfo change, SchemaChange ddl) {
        boolean truncate = change.operation() == Operation.TRUNCATE;
        out.raw(truncate ? "{\"before\":null,\"after\":null," : "{");
        source(change, new Literal(names(change.table())));
        if (truncate) {
            ending(change);
            return;
        }
        String type = "ALTER";
        if (ddl.actions().contains(new SchemaAction.DropTable())) {
            type = "DROP";
        } else if (ddl.actions().stream().anyMatch(SchemaAction.CreateTable.class::isInstance)) {
            type = "CREATE";
        }
        TableDefinition after = ddl.after();
        TableId id = after == null ? change.table() : after.id();
        out.raw(",\"databaseName\":").quoted(change.table().database());
        out.raw(",\"schemaName\":null,\"ddl\":").quoted(ddl.statement());
        out.raw(",\"tableChanges\":[{\"type\":").quoted(type);
        out.raw(",\"id\":").quoted("\"" + id.database() + "\".\"" + id.table() + "\"");
        out.raw(",\"table\":").raw(after == null ? "null" : describe(after)).raw("}]}");
    }

    private static String describe(TableDefinition table) {
        return "{\"defaultCharsetName\":%s,\"primaryKeyColumnNames\":%s,\"columns\":%s}"
                .formatted(
                        orNull(table.charset()),
                        array(table.primaryKey()),
                        array(table.columns(), c -> describe(c, table.indexOf(c.name()) + 1)));
    }

    private static String describe(Column column, int position) {
        ColumnType type = column.type();
        String name = quote(type.name() + (type.unsigned() ? " UNSIGNED" : ""));
        return ("{\"name\":%s,\"jdbcType\":%s,\"nativeType\":null,\"typeName\":%s,"
                        + "\"typeExpression\":%s,\"charsetName\":%s,\"length\":%s,\"scale\":%s,"
                        + "\"position\":%s,\"optional\":%s,\"autoIncremented\":%s,\"generated\":%s}")
                .formatted(
                        quote(column.name()),
                        JdbcTypes.of(type),
                        name,
                        name,
                        orNull(type.charset()),
                        type.length() < 0 ? null : type.length(),
                        type.scale() < 0 ? null : type.scale(),
                        position,
                        column.nullable(),
                        column.autoIncrement(),
                        column.autoIncrement() || column.generatedAs() != null);
    }
}
