package io.cdckit.format;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.cdckit.format.internal.JavaValues.Converter;
import io.cdckit.format.internal.JavaValues.DoesNotFit;
import io.cdckit.format.internal.ModelValues;
import java.io.IOException;
import java.lang.reflect.Type;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.Function;

/** Reads a {@code JSON} column into a list, a map or a nested POJO. */
final class JsonColumns {
    private static final ObjectMapper MAPPER = mapper();

    private JsonColumns() {}

    private static ObjectMapper mapper() {
        SimpleModule times = new SimpleModule();
        add(times, Instant.class, Instant::parse);
        add(times, Duration.class, Duration::parse);
        add(times, LocalDate.class, LocalDate::parse);
        add(times, LocalDateTime.class, text -> LocalDateTime.parse(text.replace(' ', 'T')));
        return JsonMapper.builder(ModelValues.documents())
                .addModule(times)
                .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
                .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
                .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                // Flink's list serializer takes no null elements.
                .withConfigOverride(
                        List.class,
                        list -> list.setSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL)))
                .build();
    }

    private static <T> void add(SimpleModule module, Class<T> type, Function<String, T> parser) {
        module.addDeserializer(
                type,
                new JsonDeserializer<>() {
                    @Override
                    public T deserialize(JsonParser in, DeserializationContext context)
                            throws IOException {
                        return parser.apply(in.getText());
                    }
                });
    }

    static Converter converter(Type type) {
        ObjectReader reader = MAPPER.readerFor(MAPPER.constructType(type));
        return value -> {
            try {
                return ((String) value).isEmpty() ? null : reader.readValue((String) value);
            } catch (IOException | DateTimeException e) {
                // Jackson's message quotes the document.
                throw new DoesNotFit(
                        "The document is not a %s (%s): use String."
                                .formatted(type.getTypeName(), e.getClass().getSimpleName()));
            }
        };
    }
}
