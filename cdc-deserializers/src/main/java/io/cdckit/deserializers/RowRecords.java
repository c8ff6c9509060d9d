package io.cdckit.deserializers;

import static io.cdckit.deserializers.TableReader.withoutDefault;

import io.cdckit.format.ConversionException;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.model.Position;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableId;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** Reads the row records that share one envelope schema, and so one table and one definition. */
final class RowRecords {
    private static final String NEW_KEY_HEADER = "__debezium.newkey";
    private static final String OLD_KEY_HEADER = "__debezium.oldkey";

    private final TableReader table;
    private final Field op;
    private final Field before;
    private final Field after;
    private final Field source;
    private final Field readTime;
    private final Field changeTime;
    private final Field serverId;
    private final Field file;
    private final Field offset;
    private final Field row;
    private final Field gtid;

    /** The rows of one binlog event share its place and its number, which is slow to look up. */
    private String eventFile = "";

    private long eventOffset = -1;
    private long eventNumber;

    RowRecords(SourceRecord first) {
        Schema envelope = first.valueSchema();
        op = withoutDefault(envelope.field("op"));
        before = withoutDefault(envelope.field("before"));
        after = withoutDefault(envelope.field("after"));
        source = withoutDefault(envelope.field("source"));
        readTime = withoutDefault(envelope.field("ts_ms"));
        Struct origin = (Struct) ((Struct) first.value()).get(source);
        changeTime = withoutDefault(origin.schema().field("ts_ms"));
        serverId = withoutDefault(origin.schema().field("server_id"));
        file = withoutDefault(origin.schema().field("file"));
        offset = withoutDefault(origin.schema().field("pos"));
        row = withoutDefault(origin.schema().field("row"));
        gtid = withoutDefault(origin.schema().field("gtid"));
        TableId id = new TableId(origin.getString("db"), origin.getString("table"));
        table = new TableReader(id, envelope.field("after").schema(), first.keySchema());
    }

    /** Whether records of this schema hold rows. DDL, heartbeats and transaction records do not. */
    static boolean accepts(Schema envelope) {
        return envelope.type() == Schema.Type.STRUCT && envelope.field("op") != null;
    }

    /** Whether this is the delete with which the connector starts a change of primary key. */
    static boolean startsKeyChange(SourceRecord record) {
        return record.headers().lastWithName(NEW_KEY_HEADER) != null;
    }

    /** Whether this is the insert with which the connector ends a change of primary key. */
    static boolean endsKeyChange(SourceRecord record) {
        return !record.headers().isEmpty() && record.headers().lastWithName(OLD_KEY_HEADER) != null;
    }

    DataChangeInfo read(SourceRecord record) {
        Struct envelope = (Struct) record.value();
        Struct origin = (Struct) envelope.get(source);
        Operation operation = operation((String) envelope.get(op));
        Position position = null;
        long micros = DataChangeInfo.NO_TIME;
        if (operation != Operation.SNAPSHOT) {
            position = position(record, origin, operation);
            micros = (Long) origin.get(changeTime) * 1000;
        }
        try {
            Struct oldRow = (Struct) envelope.get(before);
            RowImage old = table.read(oldRow, null, null);
            return DataChangeInfo.row(
                    operation,
                    old,
                    table.read((Struct) envelope.get(after), oldRow, old),
                    position,
                    micros,
                    (Long) envelope.get(readTime));
        } catch (ConversionException e) {
            throw e.at(position);
        }
    }

    private Operation operation(String code) {
        return switch (code.charAt(0)) {
            case 'r' -> Operation.SNAPSHOT;
            case 'c' -> Operation.INSERT;
            case 'u' -> Operation.UPDATE;
            case 'd' -> Operation.DELETE;
            default ->
                    throw new ConversionException(
                            table.table(),
                            null,
                            null,
                            "the operation '"
                                    + code
                                    + "' is not one that Flink CDC 3.6 sends for MySQL");
        };
    }

    /**
     * The ordinal rises through the transaction: it holds the event's number, the row's number in
     * the event, and a last bit that puts the second half of a key change after the first.
     */
    private Position position(SourceRecord record, Struct origin, Operation operation) {
        String rowFile = (String) origin.get(file);
        long rowOffset = (Long) origin.get(offset);
        int rowNumber = (Integer) origin.get(row);
        if (rowNumber == 0 || rowOffset != eventOffset || !rowFile.equals(eventFile)) {
            eventFile = rowFile;
            eventOffset = rowOffset;
            eventNumber =
                    record.sourceOffset().get("event") instanceof Number number
                            ? number.longValue()
                            : 0;
        }
        long ordinal = eventNumber << 32 | (long) rowNumber << 1;
        if (operation == Operation.INSERT && endsKeyChange(record)) {
            ordinal++;
        }
        return new Position(
                (Long) origin.get(serverId),
                rowFile,
                rowOffset,
                ordinal,
                (String) origin.get(gtid));
    }
}
