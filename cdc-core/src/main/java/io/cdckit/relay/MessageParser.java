package io.cdckit.relay;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.cdckit.connect.SetupException;
import io.cdckit.format.internal.ModelValues;
import io.cdckit.model.Column;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Geometry;
import io.cdckit.model.Operation;
import io.cdckit.model.Position;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.model.internal.ModelBytes;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what {@link MessageWriter} writes. Its errors hold no values, and so have no cause. */
final class MessageParser {
    private static final int MOST_DEFINITIONS = 10_000;

    /** A value may be as long as a {@code LONGTEXT}. */
    private static final JsonFactory JSON =
            JsonFactory.builder()
                    .streamReadConstraints(
                            StreamReadConstraints.builder()
                                    .maxStringLength(Integer.MAX_VALUE)
                                    .build())
                    .build();

    private final Cache<String, TableDefinition> definitions =
            CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(MOST_DEFINITIONS).build();

    /** The parts of one message. Images are read last, once the definition is known. */
    private static final class Parts {
        int version;
        int beforeAt = -1;
        int afterAt = -1;
        String op = "";
        long readMillis;
        long micros = DataChangeInfo.NO_TIME;
        int flags;
        @Nullable Position position;
        @Nullable TableId shard;
        @Nullable String table;
        @Nullable String change;
        String reading = "";
    }

    @Nullable DataChangeInfo parse(byte[] message, String which) {
        Parts parts = new Parts();
        try {
            readEnvelope(message, parts);
            if (parts.version == MessageWriter.VERSION) {
                return build(message, parts);
            }
        } catch (IOException | RuntimeException e) {
            if (parts.version <= MessageWriter.VERSION) {
                throw new SetupException(
                        "%s is damaged%s, or was not written by this release's DebeziumMessages.format()."
                                .formatted(which, parts.reading));
            }
        }
        throw new SetupException(
                parts.version > MessageWriter.VERSION
                        ? which + " was written by a newer CDC Kit. Upgrade the job that reads it."
                        : which
                                + " does not say what types its columns have. Write it with"
                                + " DebeziumMessages.format(), not Formats.debezium().");
    }

    private static void readEnvelope(byte[] message, Parts parts) throws IOException {
        try (JsonParser in = JSON.createParser(message)) {
            expect(in.nextToken() == JsonToken.START_OBJECT);
            for (String name = next(in); name != null; name = next(in)) {
                switch (name) {
                    case "before" -> parts.beforeAt = skipImage(in);
                    case "after" -> parts.afterAt = skipImage(in);
                    case "source" -> parts.position = position(in);
                    case "op" -> parts.op = in.getText();
                    case "ts_ms" -> parts.readMillis = in.getLongValue();
                    case "cdckit" -> readExtension(in, parts);
                    default -> in.skipChildren();
                }
            }
        }
    }

    private static int skipImage(JsonParser in) throws IOException {
        if (in.currentToken() == JsonToken.VALUE_NULL) {
            return -1;
        }
        int start = (int) in.currentTokenLocation().getByteOffset();
        in.skipChildren();
        return start;
    }

    private static @Nullable Position position(JsonParser in) throws IOException {
        long server = 0;
        String file = "";
        long offset = 0;
        long ordinal = 0;
        String gtid = null;
        for (String name = next(in); name != null; name = next(in)) {
            switch (name) {
                case "server_id" -> server = in.getLongValue();
                case "file" -> file = in.getText();
                case "pos" -> offset = in.getLongValue();
                case "row" -> ordinal = in.getLongValue();
                case "gtid" -> gtid = in.getValueAsString();
                default -> in.skipChildren();
            }
        }
        return file.isEmpty() ? null : new Position(server, file, offset, ordinal, gtid);
    }

    private static void readExtension(JsonParser in, Parts parts) throws IOException {
        for (String name = next(in); name != null; name = next(in)) {
            switch (name) {
                case "version" -> parts.version = in.getIntValue();
                case "table" -> parts.table = in.getText();
                case "change" -> parts.change = in.getText();
                case "flags" -> parts.flags = in.getIntValue();
                case "micros" -> parts.micros = in.getLongValue();
                case "shard" -> {
                    parts.shard = new TableId(in.nextTextValue(), in.nextTextValue());
                    expect(in.nextToken() == JsonToken.END_ARRAY);
                }
                default -> throw new IOException();
            }
        }
    }

    private @Nullable DataChangeInfo build(byte[] message, Parts parts) throws IOException {
        if (parts.change != null) {
            return ModelBytes.fromBytes(
                    DataChangeInfo.class, Base64.getDecoder().decode(parts.change));
        } else if (parts.table == null) {
            expect(parts.op.equals("d"));
            return null;
        }
        TableDefinition table = definitions.getIfPresent(parts.table);
        if (table == null) {
            table =
                    ModelBytes.fromBytes(
                            TableDefinition.class, Base64.getDecoder().decode(parts.table));
            definitions.put(parts.table, table);
        }
        Operation operation =
                switch (parts.op) {
                    case "r" -> Operation.SNAPSHOT;
                    case "c" -> Operation.INSERT;
                    case "u" -> Operation.UPDATE;
                    case "d" -> Operation.DELETE;
                    default -> throw new IOException();
                };
        RowImage before = image(message, parts.beforeAt, table, parts);
        RowImage after = image(message, parts.afterAt, table, parts);
        return DataChangeInfo.row(operation, before, after, null, 0, 0)
                .with(parts.shard, parts.position, parts.micros, parts.readMillis, parts.flags);
    }

    private static @Nullable RowImage image(
            byte[] message, int start, TableDefinition table, Parts parts) throws IOException {
        if (start < 0) {
            return null;
        }
        List<Column> columns = table.columns();
        @Nullable Object[] values = new Object[columns.size()];
        int index = 0;
        try (JsonParser in = JSON.createParser(message, start, message.length - start)) {
            expect(in.nextToken() == JsonToken.START_OBJECT);
            for (; index < values.length; index++) {
                Column column = columns.get(index);
                expect(column.name().equals(next(in)));
                values[index] =
                        in.currentToken() == JsonToken.VALUE_NULL ? null : value(in, column);
            }
            expect(next(in) == null);
        } catch (IOException | RuntimeException e) {
            String column =
                    index < values.length ? "column '" + columns.get(index).name() + "'" : "a row";
            parts.reading = " in " + column + " of " + table.id();
            throw e;
        }
        return RowImage.wrap(table, values);
    }

    private static Object value(JsonParser in, Column column) throws IOException {
        return switch (column.type().kind()) {
            case INT -> whole(in).getIntValue();
            case LONG -> whole(in).getLongValue();
            case BIG_INTEGER -> whole(in).getBigIntegerValue();
            case DECIMAL -> new BigDecimal(text(in));
            // From the text, which keeps the sign of zero and rounds a FLOAT only once.
            case FLOAT -> Float.parseFloat(in.getText());
            case DOUBLE -> Double.parseDouble(in.getText());
            case BOOLEAN -> in.getBooleanValue();
            case DATE, DATETIME, TIMESTAMP, TIME -> ModelValues.of(text(in), column.type());
            case TEXT, JSON -> text(in);
            case BYTES -> in.getBinaryValue();
            case GEOMETRY -> geometry(in);
        };
    }

    private static Geometry geometry(JsonParser in) throws IOException {
        expect("srid".equals(next(in)));
        long srid = in.getLongValue();
        expect("wkb".equals(next(in)));
        byte[] wkb = in.getBinaryValue();
        expect(next(in) == null);
        return Geometry.of(srid, wkb);
    }

    private static JsonParser whole(JsonParser in) throws IOException {
        expect(in.currentToken() == JsonToken.VALUE_NUMBER_INT);
        return in;
    }

    private static String text(JsonParser in) throws IOException {
        expect(in.currentToken() == JsonToken.VALUE_STRING);
        return in.getText();
    }

    /** Moves to the next member's value and gives its name, or null at the object's end. */
    private static @Nullable String next(JsonParser in) throws IOException {
        String name = in.nextFieldName();
        if (name == null) {
            expect(in.currentToken() == JsonToken.END_OBJECT);
        } else {
            in.nextToken();
        }
        return name;
    }

    private static void expect(boolean condition) throws IOException {
        if (!condition) {
            throw new IOException();
        }
    }
}
