package io.cdckit.sinks.internal.writer;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.TableId;
import io.cdckit.model.internal.ModelBytes;
import io.cdckit.sinks.DeadLetter;
import io.cdckit.sinks.SinkException;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of what a dead letter holds. A statement is JSON, with each parameter as its type
 * and its text. A row is its target's two names, then the change in the model's own bytes.
 */
public final class LetterFormat {
    static final int VERSION = 1;

    private static final ObjectMapper JSON =
            new ObjectMapper(
                    JsonFactory.builder()
                            .streamReadConstraints(
                                    StreamReadConstraints.builder()
                                            .maxStringLength(Integer.MAX_VALUE)
                                            .build())
                            .build());

    private LetterFormat() {}

    static String kind(DeadLetter.Write write) {
        return write instanceof DeadLetter.Row ? "row" : "statement";
    }

    static String target(DeadLetter.Write write) {
        return write instanceof DeadLetter.Row row
                ? row.target().toString()
                : ((DeadLetter.Statement) write).sql();
    }

    static byte[] encode(DeadLetter.Write write) {
        if (write instanceof DeadLetter.Row row) {
            ByteArrayDataOutput out = ByteStreams.newDataOutput();
            out.writeUTF(row.target().database());
            out.writeUTF(row.target().table());
            out.write(ModelBytes.toBytes(row.change()));
            return out.toByteArray();
        }
        try {
            return JSON.writeValueAsBytes(describe((DeadLetter.Statement) write));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ObjectNode describe(DeadLetter.Statement statement) {
        ObjectNode node = JSON.createObjectNode();
        node.put("database", statement.database());
        node.put("sql", statement.sql());
        node.put("replayable", statement.replayable());
        ArrayNode parameters = node.putArray("parameters");
        for (Object value : statement.parameters()) {
            if (value == null) {
                parameters.addNull();
            } else {
                String type = Objects.requireNonNull(ParameterType.of(value)).name();
                parameters
                        .addObject()
                        .put("type", type.toLowerCase(Locale.ROOT))
                        .put("value", ParameterType.print(value));
            }
        }
        return node;
    }

    static DeadLetter.Write decode(int version, String kind, byte[] record) {
        if (version > VERSION) {
            throw new SinkException(
                    "A dead letter has format %s, and this version of CDC Kit reads up to %s."
                            + " Use the version that wrote it.",
                    version, VERSION);
        }
        try {
            if (kind.equals("row")) {
                DataInputStream in = new DataInputStream(new ByteArrayInputStream(record));
                return new DeadLetter.Row(
                        new TableId(in.readUTF(), in.readUTF()),
                        ModelBytes.fromBytes(DataChangeInfo.class, in.readAllBytes()));
            }
            JsonNode node = JSON.readTree(record);
            List<@Nullable Object> parameters = new ArrayList<>();
            for (JsonNode value : node.required("parameters")) {
                String type = value.path("type").asText().toUpperCase(Locale.ROOT);
                parameters.add(
                        value.isNull()
                                ? null
                                : ParameterType.valueOf(type)
                                        .parse(value.required("value").asText()));
            }
            return new DeadLetter.Statement(
                    node.required("database").asText(),
                    node.required("sql").asText(),
                    Collections.unmodifiableList(parameters),
                    node.required("replayable").asBoolean());
        } catch (IOException | RuntimeException e) {
            throw new SinkException(
                    "A stored dead letter is damaged or from a newer version (%s).",
                    e.getClass().getSimpleName());
        }
    }

    /** A letter as people read it. */
    public static String toJson(DeadLetter letter) {
        ObjectNode node = JSON.createObjectNode();
        node.put("job", letter.job());
        node.put("key", letter.key());
        node.put("failedAt", letter.failedAt().toString());
        node.put("sqlState", letter.sqlState());
        node.put("errorCode", letter.errorCode());
        node.put("error", letter.error());
        node.put("position", letter.position());
        if (letter.write() instanceof DeadLetter.Row row) {
            DataChangeInfo change = row.change();
            node.put("database", row.target().database());
            node.put("table", row.target().table());
            node.put("operation", change.operation().name().toLowerCase(Locale.ROOT));
            node.putRawValue(
                    "before",
                    new RawValue(change.before() == null ? "null" : change.getBeforeData()));
            node.putRawValue(
                    "after", new RawValue(change.after() == null ? "null" : change.getAfterData()));
        } else {
            node.setAll(describe((DeadLetter.Statement) letter.write()));
        }
        return node.toString();
    }
}
