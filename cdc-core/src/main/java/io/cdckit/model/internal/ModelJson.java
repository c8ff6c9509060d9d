package io.cdckit.model.internal;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.cdckit.model.Mark;
import io.cdckit.model.RowKey;
import io.cdckit.model.SchemaAction;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * The stored form of definitions, schema changes and marks: deflated JSON, so that a record can
 * gain a component and old data still reads. A component it does not know is an error.
 */
final class ModelJson {
    static final ObjectMapper MAPPER = mapper();

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "mark")
    private interface NamedMark {}

    private ModelJson() {}

    private static ObjectMapper mapper() {
        SimpleModule keys = new SimpleModule();
        keys.addSerializer(
                RowKey.class,
                new JsonSerializer<>() {
                    @Override
                    public void serialize(RowKey key, JsonGenerator out, SerializerProvider all)
                            throws IOException {
                        out.writeBinary(ModelBytes.toBytes(key));
                    }
                });
        keys.addDeserializer(
                RowKey.class,
                new JsonDeserializer<>() {
                    @Override
                    public RowKey deserialize(JsonParser in, DeserializationContext context)
                            throws IOException {
                        return ModelBytes.fromBytes(RowKey.class, in.getBinaryValue());
                    }
                });
        return JsonMapper.builder()
                .addModule(keys)
                .addMixIn(Mark.class, NamedMark.class)
                .registerSubtypes(records(Mark.class).toList())
                .registerSubtypes(records(SchemaAction.class).toList())
                .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
                .defaultPropertyInclusion(JsonInclude.Value.ALL_NON_NULL)
                .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
                .build();
    }

    private static Stream<Class<?>> records(Class<?> type) {
        return type.isSealed()
                ? Stream.of(type.getPermittedSubclasses()).flatMap(ModelJson::records)
                : Stream.of(type);
    }

    static byte[] pack(Object value) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (var out = new DeflaterOutputStream(packed)) {
            MAPPER.writeValue(out, value);
        }
        return packed.toByteArray();
    }

    static <T> T unpack(byte[] packed, Class<T> type) throws IOException {
        try (var in = new InflaterInputStream(new ByteArrayInputStream(packed))) {
            return MAPPER.readValue(in, type);
        } catch (IOException e) {
            throw new IOException(
                    "A stored %s is damaged, or was written by a newer CDC Kit"
                            .formatted(type.getSimpleName()),
                    e);
        }
    }
}
