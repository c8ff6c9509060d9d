package io.cdckit.benchmarks.records;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.cdckit.benchmarks.records.Contender.Work;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.cdc.connectors.mysql.table.MySqlDeserializationConverterFactory;
import org.apache.flink.cdc.debezium.JsonDebeziumDeserializationSchema;
import org.apache.flink.cdc.debezium.table.RowDataDebeziumDeserializeSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** What people use today, each set up as well as it can be. */
final class Peers {
    /** The part of a Debezium message that a job binds. */
    record Envelope<T>(@Nullable T before, @Nullable T after, String op) {}

    private interface Parser<T> {
        T parse(JsonParser in) throws IOException;
    }

    private Peers() {}

    static Work rowData(RowType type, Consumer<? super RowData> out) {
        return Contender.run(
                RowDataDebeziumDeserializeSchema.newBuilder()
                        .setPhysicalRowType(type)
                        .setResultTypeInfo(InternalTypeInfo.of(type))
                        .setUserDefinedConverterFactory(
                                MySqlDeserializationConverterFactory.instance())
                        .build(),
                out);
    }

    /** Copies each field into a map and prints that. It converts no value. */
    static Work tutorial(Consumer<Object> out) {
        ObjectMapper mapper = new ObjectMapper();
        return record -> {
            Struct value = (Struct) record.value();
            Struct source = value.getStruct("source");
            Map<String, Object> message = new LinkedHashMap<>();
            message.put("database", source.getString("db"));
            message.put("table", source.getString("table"));
            message.put("type", value.getString("op"));
            message.put("before", map(value.getStruct("before")));
            message.put("after", map(value.getStruct("after")));
            out.accept(mapper.writeValueAsString(message));
        };
    }

    private static Map<String, Object> map(@Nullable Struct row) {
        Map<String, Object> map = new LinkedHashMap<>();
        if (row != null) {
            for (Field field : row.schema().fields()) {
                map.put(field.name(), row.get(field));
            }
        }
        return map;
    }

    static Work jsonThenJackson(Class<?> pojo, Consumer<Object> out) {
        SimpleModule times = new SimpleModule();
        add(times, LocalDate.class, in -> LocalDate.ofEpochDay(in.getIntValue()));
        add(times, Instant.class, in -> Instant.parse(in.getText()));
        add(
                times,
                LocalDateTime.class,
                in ->
                        LocalDateTime.ofInstant(
                                Instant.ofEpochMilli(in.getLongValue()), ZoneOffset.UTC));
        ObjectMapper mapper =
                new ObjectMapper()
                        .registerModule(times)
                        .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                        .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
        ObjectReader reader =
                mapper.readerFor(
                        mapper.getTypeFactory().constructParametricType(Envelope.class, pojo));
        return Contender.run(
                new JsonDebeziumDeserializationSchema(false, Map.of("decimal.format", "numeric")),
                json -> {
                    try {
                        out.accept(reader.readValue(json));
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                });
    }

    private static <T> void add(SimpleModule module, Class<T> type, Parser<T> parser) {
        module.addDeserializer(
                type,
                new JsonDeserializer<>() {
                    @Override
                    public T deserialize(JsonParser in, DeserializationContext context)
                            throws IOException {
                        return parser.parse(in);
                    }
                });
    }
}
