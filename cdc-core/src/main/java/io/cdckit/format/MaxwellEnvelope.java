package io.cdckit.format;

import static io.cdckit.format.internal.TextBuffer.quote;

import io.cdckit.format.internal.JavaValues;
import io.cdckit.format.internal.JsonRowWriter.ValueWriter;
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
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The messages of {@link Formats#maxwell()}. */
final class MaxwellEnvelope extends Envelope {

    MaxwellEnvelope(JsonOptions options) {
        super(options);
    }

    @Override
    @Nullable ValueWriter valueWriter(Column column) {
        ColumnType type = column.type();
        boolean stock = options.stockEncodings;
        return switch (type.kind()) {
            case DECIMAL -> (out, value) -> out.decimal((BigDecimal) value);
            case TIMESTAMP ->
                    (out, value) ->
                            ValueText.append(out.raw('"'), value, type, options.zone).raw('"');
            case GEOMETRY -> (out, value) -> out.quoted(WellKnownText.of(((Geometry) value).wkb()));
            // Flink's reader takes 1 for false, and a key inside an old document for a column.
            case BOOLEAN -> stock ? (out, value) -> out.raw((Boolean) value ? '1' : '0') : null;
            case JSON -> stock ? null : (out, value) -> out.quoted((String) value);
            case TEXT ->
                    stock && type.name() == MySqlType.SET
                            ? (out, value) -> out.raw(array(JavaValues.labels((String) value)))
                            : null;
            default -> null;
        };
    }

    @Override
    List<String> constants(TableDefinition table) {
        return List.of(
                opening("database", table.id()),
                ",\"primary_key_columns\":" + array(table.primaryKey()) + ",\"data\":");
    }

    @Override
    void writeRow(DataChangeInfo change, Layout layout) {
        boolean bootstrap = options.stockEncodings && change.operation() == Operation.SNAPSHOT;
        out.raw(layout.constants()[0]);
        out.raw(
                switch (change.operation()) {
                    case UPDATE -> ",\"type\":\"update\",\"ts\":";
                    case DELETE -> ",\"type\":\"delete\",\"ts\":";
                    default ->
                            bootstrap
                                    ? ",\"type\":\"bootstrap-insert\",\"ts\":"
                                    : ",\"type\":\"insert\",\"ts\":";
                });
        out.number(Math.floorDiv(change.getOperatorTime(), 1000));
        if (change.endsTransaction()) {
            out.raw(",\"commit\":true");
        }
        position(change.position());
        layout.rows().write(out.raw(layout.constants()[1]), change.row());
        RowImage before = change.before();
        if (before != null && change.operation() == Operation.UPDATE) {
            out.raw(",\"old\":");
            oldValues(before, change.row());
        }
        out.raw('}');
    }

    private void position(@Nullable Position position) {
        if (position != null) {
            out.raw(",\"position\":").quoted(position.file() + ":" + position.offset());
            if (position.gtid() != null) {
                out.raw(",\"gtid\":").quoted(position.gtid());
            }
            out.raw(",\"server_id\":").number(position.serverId());
        }
    }

    @Override
    void writeDdl(DataChangeInfo change, SchemaChange ddl) {
        String type = "table-alter";
        if (change.operation() == Operation.TRUNCATE) {
            type = "table-truncate";
        } else if (ddl.actions().contains(new SchemaAction.DropTable())) {
            type = "table-drop";
        } else if (ddl.actions().stream().anyMatch(SchemaAction.CreateTable.class::isInstance)) {
            type = "table-create";
        }
        out.raw(opening("database", change.table())).raw(",\"type\":").quoted(type);
        if (ddl.before() != null && type.equals("table-alter")) {
            out.raw(",\"old\":").raw(describe(ddl.before()));
        }
        if (ddl.after() != null) {
            out.raw(",\"def\":").raw(describe(ddl.after()));
        }
        out.raw(",\"ts\":").number(change.getOperatorTime());
        out.raw(",\"sql\":").quoted(ddl.statement());
        position(change.position());
        out.raw('}');
    }

    private static String describe(TableDefinition table) {
        return "%s,\"charset\":%s,\"primary-key\":%s,\"columns\":%s}"
                .formatted(
                        opening("database", table.id()),
                        orNull(table.charset()),
                        array(table.primaryKey()),
                        array(table.columns(), MaxwellEnvelope::describe));
    }

    private static String describe(Column column) {
        ColumnType type = column.type();
        String more =
                switch (type.name()) {
                    case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT ->
                            ",\"signed\":" + !type.unsigned();
                    case TIME, DATETIME, TIMESTAMP ->
                            ",\"column-length\":" + Math.max(0, type.scale());
                    case ENUM, SET -> ",\"enum-values\":" + array(type.labels());
                    default ->
                            type.charset() == null ? "" : ",\"charset\":" + quote(type.charset());
                };
        return "{\"type\":\"%s\",\"name\":%s%s}"
                .formatted(type.name().name().toLowerCase(Locale.ROOT), quote(column.name()), more);
    }
}
