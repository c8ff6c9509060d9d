package io.cdckit.model.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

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
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.stream.Stream;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;

/**
 * The stored form of definitions, schema changes and marks: deflated JSON, so that a record can
 * gain a component and old data still reads. A component it does not know is an error.
 */
final class ModelJson {
    static final ObjectMapper MAPPER = mapper();

    /**
     * What most definitions say, which halves the bytes that each record carries. Stored data needs
     * it exactly as it is.
     */
    private static final byte[] DICTIONARY =
            """
        {"id":{"database":"","table":""},"columns":[{"name":"id","type":{"name":"BIGINT","length":-1,\
        "scale":-1,"unsigned":true,"labels":[],"zerofill":false},"nullable":false,"autoIncrement":true,\
        "invisible":false,"comment":"","stored":false,"onUpdateNow":true},{"name":"status","type":\
        {"name":"TINYINT","length":-1,"scale":-1,"unsigned":false,"labels":[],"zerofill":false},\
        "nullable":false,"defaultValue":{"kind":"NUMBER","text":"0"},"autoIncrement":false,\
        "invisible":false,"stored":false,"onUpdateNow":false},{"name":"name","type":{"name":"VARCHAR",\
        "length":255,"scale":-1,"unsigned":false,"labels":[],"charset":"utf8mb4",\
        "collation":"utf8mb4_0900_ai_ci","zerofill":false},"nullable":true,"autoIncrement":false,\
        "invisible":false,"stored":false,"onUpdateNow":false},{"name":"amount","type":{"name":"DECIMAL",\
        "length":10,"scale":2,"unsigned":false,"labels":[],"zerofill":false},"nullable":true,\
        "autoIncrement":false,"invisible":false,"stored":false,"onUpdateNow":false},{"name":"created_at",\
        "type":{"name":"DATETIME","length":-1,"scale":0,"unsigned":false,"labels":[],"zerofill":false},\
        "nullable":false,"autoIncrement":false,"invisible":false,"stored":false,"onUpdateNow":false},\
        {"name":"updated_at","type":{"name":"TIMESTAMP","length":-1,"scale":-1,"unsigned":false,\
        "labels":[],"zerofill":false},"nullable":true,"autoIncrement":false,"invisible":false,\
        "stored":false,"onUpdateNow":false}],"primaryKey":["id"],"keyPrefixes":[],"indexes":[{"name":"",\
        "kind":"PLAIN","parts":[{"column":"","prefix":0,"descending":false}],"implicit":false}],\
        "indexes":[],"foreignKeys":[],"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci"}LONGTEXT"""
                    .getBytes(US_ASCII);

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
                .defaultPropertyInclusion(
                        JsonInclude.Value.construct(
                                JsonInclude.Include.NON_NULL, JsonInclude.Include.NON_NULL))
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
        Deflater deflater = new Deflater();
        deflater.setDictionary(DICTIONARY);
        try (var out = new DeflaterOutputStream(packed, deflater)) {
            MAPPER.writeValue(out, value);
        } finally {
            deflater.end();
        }
        return packed.toByteArray();
    }

    static <T> T unpack(byte[] packed, Class<T> type) throws IOException {
        Inflater inflater = new Inflater();
        inflater.setInput(packed);
        try (var in = new InflaterInputStream(InputStream.nullInputStream(), inflater)) {
            // The header, which gives no bytes, says whether there is a dictionary.
            if (inflater.inflate(new byte[0]) == 0 && inflater.needsDictionary()) {
                inflater.setDictionary(DICTIONARY);
            }
            return MAPPER.readValue(in, type);
        } catch (IOException | DataFormatException | IllegalArgumentException e) {
            throw new IOException(
                    "A stored %s is damaged, or was written by a newer CDC Kit"
                            .formatted(type.getSimpleName()),
                    e);
        } finally {
            inflater.end();
        }
    }
}
