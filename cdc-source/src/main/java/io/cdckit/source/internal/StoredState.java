package io.cdckit.source.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.cdckit.model.RowKey;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.internal.ModelBytes;
import java.io.IOException;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Stores the source's records as versioned JSON, with the model's own bytes for its parts. */
final class StoredState<T> implements SimpleVersionedSerializer<T> {
    private static final int VERSION = 2;
    private static final ObjectMapper JSON =
            new ObjectMapper()
                    .registerModule(
                            asBytes(
                                    asBytes(new SimpleModule(), RowKey.class),
                                    TableDefinition.class));

    private final Class<T> type;

    StoredState(Class<T> type) {
        this.type = type;
    }

    static {
        JSON.registerSubtypes(Split.class.getPermittedSubclasses());
    }

    private static <V> SimpleModule asBytes(SimpleModule module, Class<V> model) {
        return module.addSerializer(
                        model,
                        new JsonSerializer<>() {
                            @Override
                            public void serialize(
                                    V value, JsonGenerator out, SerializerProvider ignored)
                                    throws IOException {
                                out.writeBinary(ModelBytes.toBytes(value));
                            }
                        })
                .addDeserializer(
                        model,
                        new JsonDeserializer<V>() {
                            @Override
                            public V deserialize(JsonParser in, DeserializationContext ignored)
                                    throws IOException {
                                return ModelBytes.fromBytes(model, in.getBinaryValue());
                            }
                        });
    }

    @Override
    public int getVersion() {
        return VERSION;
    }

    @Override
    public byte[] serialize(T value) throws IOException {
        return JSON.writerFor(type).writeValueAsBytes(value);
    }

    @Override
    public T deserialize(int version, byte[] bytes) throws IOException {
        if (version > VERSION) {
            throw new IOException(
                    "This state was written by a newer CDC Kit, in format %s; this one reads up to %s."
                                    .formatted(version, VERSION)
                            + " Upgrade the library, or start without the state.");
        }
        if (bytes.length == 0 || bytes[0] != '{') {
            throw new IOException(
                    "This state was not written by MySqlCdc. Give the source another uid, or start"
                            + " without the state.");
        }
        return JSON.readValue(bytes, type);
    }
}
