package io.cdckit.format;

import static io.cdckit.format.internal.TextBuffer.quote;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.cdckit.ddl.MySqlText;
import io.cdckit.format.internal.JavaValues;
import io.cdckit.format.internal.JsonRowWriter.ValueWriter;
import io.cdckit.format.internal.TextBuffer;
import io.cdckit.format.internal.ValueText;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Geometry;
import io.cdckit.model.MySqlType;
import io.cdckit.model.Operation;
import io.cdckit.model.Position;
import io.cdckit.model.RowImage;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import java.sql.Types;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The messages of {@link Formats#canal()}. Each has one row, because Flink's reader mistakes the
 * old values of a message with several.
 */
final class CanalEnvelope extends Envelope {

    CanalEnvelope(JsonOptions options) {
        super(options);
    }

    @Override
    @Nullable ValueWriter valueWriter(Column column) {
        ColumnType type = column.type();
        boolean stock = options.stockEncodings;
        return switch (type.kind()) {
            case TEXT -> stock && !type.labels().isEmpty() ? labelNumber(type) : null;
            case JSON -> (out, value) -> out.quoted((String) value);
            case BYTES -> (out, value) -> bytes(out, (byte[]) value);
            case GEOMETRY -> (out, value) -> bytes(out, ((Geometry) value).toMySql());
            // Flink's reader takes "1" for false.
            case BOOLEAN -> stock ? text(type) : (out, value) -> out.quoted(value.toString());
            case FLOAT, DOUBLE -> (out, value) -> out.quoted(ValueText.shortest((Number) value));
            default -> text(type);
        };
    }

    private ValueWriter text(ColumnType type) {
        return (out, value) -> ValueText.append(out.raw('"'), value, type, options.zone).raw('"');
    }

    private void bytes(TextBuffer to, byte[] bytes) {
        if (options.stockEncodings) {
            to.quoted(new String(bytes, ISO_8859_1));
        } else {
            to.base64(bytes);
        }
    }

    private static ValueWriter labelNumber(ColumnType type) {
        List<String> labels = type.labels();
        if (type.name() == MySqlType.ENUM) {
            return (out, value) -> out.raw('"').number(labels.indexOf(value) + 1L).raw('"');
        }
        return (out, value) -> {
            long bits = 0;
            for (String label : JavaValues.labels((String) value)) {
                bits |= 1L << labels.indexOf(label);
            }
            out.quoted(Long.toUnsignedString(bits));
        };
    }

    @Override
    List<String> constants(TableDefinition table) {
        return List.of(
                "],\"database\":" + quote(table.id().database()),
                ",\"id\":0,\"isDdl\":false,\"mysqlType\":"
                        + byColumn(table, type -> quote(MySqlText.type(type)))
                        + ",\"old\":",
                ",\"pkNames\":%s,\"sql\":\"\",\"sqlType\":%s,\"table\":%s,\"ts\":"
                        .formatted(
                                table.primaryKey().isEmpty() ? "null" : array(table.primaryKey()),
                                byColumn(table, type -> Integer.toString(sqlType(type))),
                                quote(table.id().table())));
    }

    private static String byColumn(TableDefinition table, Function<ColumnType, String> toJson) {
        return table.columns().stream()
                .map(column -> quote(column.name()) + ":" + toJson.apply(column.type()))
                .collect(Collectors.joining(",", "{", "}"));
    }

    /** Canal widens an unsigned type for the rows that need it; this does so for all. */
    private int sqlType(ColumnType type) {
        int plain = JdbcTypes.of(type);
        return switch (type.name()) {
            case TINYINT -> type.unsigned() ? Types.SMALLINT : plain;
            case SMALLINT -> type.unsigned() ? Types.INTEGER : plain;
            case INT -> type.unsigned() ? Types.BIGINT : plain;
            case BIGINT -> type.unsigned() ? Types.DECIMAL : plain;
            case YEAR -> Types.VARCHAR;
            case ENUM -> options.stockEncodings ? Types.INTEGER : plain;
            case SET -> options.stockEncodings ? Types.BIT : plain;
            default -> plain;
        };
    }

    @Override
    void writeRow(DataChangeInfo change, Layout layout) {
        layout.rows().write(out.raw("{\"data\":["), change.row());
        out.raw(layout.constants()[0]);
        origin(change);
        out.raw(layout.constants()[1]);
        RowImage before = change.before();
        if (before != null && change.operation() == Operation.UPDATE) {
            out.raw('[');
            oldValues(before, change.row());
            out.raw(']');
        } else {
            out.raw("null");
        }
        out.raw(layout.constants()[2]).number(change.readTimeMillis());
        out.raw(
                switch (change.operation()) {
                    case UPDATE -> ",\"type\":\"UPDATE\"}";
                    case DELETE -> ",\"type\":\"DELETE\"}";
                    default -> ",\"type\":\"INSERT\"}";
                });
    }

    private void origin(DataChangeInfo change) {
        Position position = change.position();
        String gtid = position == null ? null : position.gtid();
        out.raw(",\"es\":").number(change.getOperatorTime());
        out.raw(",\"gtid\":").quoted(gtid == null ? "" : gtid);
    }

    @Override
    void writeDdl(DataChangeInfo change, SchemaChange ddl) {
        out.raw("{\"data\":null,\"database\":").quoted(change.table().database());
        origin(change);
        out.raw(",\"id\":0,\"isDdl\":true,\"mysqlType\":null,\"old\":null,\"pkNames\":null");
        out.raw(",\"sql\":").quoted(ddl.statement());
        out.raw(",\"sqlType\":null,\"table\":").quoted(change.table().table());
        out.raw(",\"ts\":").number(change.readTimeMillis());
        out.raw(",\"type\":").quoted(ddlType(ddl.actions())).raw('}');
    }

    private static String ddlType(List<SchemaAction> actions) {
        SchemaAction only = actions.size() == 1 ? actions.get(0) : null;
        if (only instanceof SchemaAction.CreateTable) {
            return "CREATE";
        } else if (only instanceof SchemaAction.DropTable) {
            return "ERASE";
        } else if (only instanceof SchemaAction.TruncateTable) {
            return "TRUNCATE";
        } else if (only instanceof SchemaAction.RenameTable) {
            return "RENAME";
        } else if (only instanceof SchemaAction.AddIndex) {
            return "CINDEX";
        }
        return only instanceof SchemaAction.DropIndex ? "DINDEX" : "ALTER";
    }
}
