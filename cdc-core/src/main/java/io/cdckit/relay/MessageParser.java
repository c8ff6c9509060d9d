package io.cdckit.relay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.cdckit.connect.SetupException;
import io.cdckit.internal.SharedCache;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.model.Position;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.model.internal.ModelBytes;
import java.io.IOException;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Reads what {@link MessageWriter} writes. Its errors hold no values, and so have no cause. */
final class MessageParser {
    /** The base64 of a stored definition's version and fingerprint. */
    private static final int FINGERPRINT_CHARS = 23;

    /** A value may be as long as a {@code LONGTEXT}. */
    private static final JsonFactory JSON =
            JsonFactory.builder()
                    .streamReadConstraints(
                            StreamReadConstraints.builder()
                                    .maxStringLength(Integer.MAX_VALUE)
                                    .build())
                    .build();

    private final SharedCache<String, TableDefinition> definitions = new SharedCache<>();

    /** The parts of one message. Images get their types last, once the definition is known. */
    private static final class Parts {
        int version;
        @Nullable JsonImage before;
        @Nullable JsonImage after;
        String op = "";
        long readMillis;
        long micros = DataChangeInfo.NO_TIME;
        int flags;
        @Nullable Position position;
        @Nullable TableId shard;
        @Nullable TableDefinition table;
        @Nullable String change;
    }

    @Nullable DataChangeInfo parse(byte[] message, String which) {
        Parts parts = new Parts();
        try {
            readEnvelope(message, parts);
            if (parts.version == MessageWriter.VERSION) {
                return build(parts);
            }
        } catch (IOException | RuntimeException e) {
            if (parts.version <= MessageWriter.VERSION) {
                throw new SetupException(
                        "%s is damaged%s, or was not written by this release's DebeziumMessages.format()."
                                .formatted(
                                        which,
                                        e instanceof JsonImage.Misfit ? e.getMessage() : ""));
            }
        }
        throw new SetupException(
                parts.version > MessageWriter.VERSION
                        ? which + " was written by a newer CDC Kit. Upgrade the job that reads it."
                        : which
                                + " does not say what types its columns have. Write it with"
                                + " DebeziumMessages.format(), not Formats.debezium().");
    }

    private void readEnvelope(byte[] message, Parts parts) throws IOException {
        try (JsonParser in = JSON.createParser(message)) {
            expect(in.nextToken() == JsonToken.START_OBJECT);
            for (String name = next(in); name != null; name = next(in)) {
                switch (name) {
                    case "before" -> parts.before = JsonImage.read(in);
                    case "after" -> parts.after = JsonImage.read(in);
                    case "source" -> parts.position = position(in);
                    case "op" -> parts.op = in.getText();
                    case "ts_ms" -> parts.readMillis = in.getLongValue();
                    case "cdckit" -> readExtension(in, message, parts);
                    default -> in.skipChildren();
                }
            }
        }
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

    private void readExtension(JsonParser in, byte[] message, Parts parts) throws IOException {
        for (String name = next(in); name != null; name = next(in)) {
            switch (name) {
                case "version" -> parts.version = in.getIntValue();
                case "table" -> parts.table = definition(in, message);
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

    /** The text of a known definition is passed over: its start holds its fingerprint. */
    private TableDefinition definition(JsonParser in, byte[] message) throws IOException {
        int quote = (int) in.currentTokenLocation().getByteOffset();
        String start = new String(message, quote + 1, FINGERPRINT_CHARS, ISO_8859_1);
        TableDefinition known = definitions.find(start);
        return known != null
                ? known
                : definitions.put(
                        start, ModelBytes.fromBytes(TableDefinition.class, in.getBinaryValue()));
    }

    private static @Nullable DataChangeInfo build(Parts parts) throws IOException {
        if (parts.change != null) {
            return ModelBytes.fromBytes(
                    DataChangeInfo.class, Base64.getDecoder().decode(parts.change));
        } else if (parts.table == null) {
            expect(parts.op.equals("d"));
            return null;
        }
        Operation operation =
                switch (parts.op) {
                    case "r" -> Operation.SNAPSHOT;
                    case "c" -> Operation.INSERT;
                    case "u" -> Operation.UPDATE;
                    case "d" -> Operation.DELETE;
                    default -> throw new IOException();
                };
        RowImage before = parts.before == null ? null : parts.before.as(parts.table);
        RowImage after = parts.after == null ? null : parts.after.as(parts.table);
        return DataChangeInfo.row(operation, before, after, null, 0, 0)
                .with(parts.shard, parts.position, parts.micros, parts.readMillis, parts.flags);
    }

    /** Moves to the next member's value and gives its name, or null at the object's end. */
    static @Nullable String next(JsonParser in) throws IOException {
        String name = in.nextFieldName();
        if (name == null) {
            expect(in.currentToken() == JsonToken.END_OBJECT);
        } else {
            in.nextToken();
        }
        return name;
    }

    static void expect(boolean condition) throws IOException {
        if (!condition) {
            throw new IOException();
        }
    }
}
