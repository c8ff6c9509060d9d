package io.cdckit.model.internal;

import static java.util.Objects.requireNonNull;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Geometry;
import io.cdckit.model.InvalidDate;
import io.cdckit.model.RowImage;
import io.cdckit.model.RowKey;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import java.io.IOException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/**
 * How one immutable class is stored: those of the model, and those that a POJO's field may have and
 * Flink would hand to Kryo.
 *
 * @param name what a savepoint calls it
 */
record Stored<T>(String name, Class<T> type, Writer<T> writer, Reader<T> reader) {
    private static final List<Stored<?>> ALL =
            List.of(
                    new Stored<>(
                            "change",
                            DataChangeInfo.class,
                            (change, out) -> ModelCodec.writeChange(change, false, out),
                            ModelCodec::readChange),
                    new Stored<>("row", RowImage.class, ModelCodec::writeRow, ModelCodec::readRow),
                    new Stored<>("key", RowKey.class, ModelCodec::writeKey, ModelCodec::readKey),
                    new Stored<>(
                            "definition",
                            TableDefinition.class,
                            ModelCodec::writeDefinition,
                            ModelCodec::readDefinition),
                    new Stored<>(
                            "schema-change",
                            SchemaChange.class,
                            ModelCodec::writeJson,
                            in -> ModelCodec.readJson(SchemaChange.class, in)),
                    value("geometry", Geometry.class),
                    value("invalid-date", InvalidDate.class),
                    value("duration", Duration.class),
                    text("offset-date-time", OffsetDateTime.class, OffsetDateTime::parse),
                    text("zoned-date-time", ZonedDateTime.class, ZonedDateTime::parse),
                    text("year", Year.class, year -> Year.of(Integer.parseInt(year))),
                    text("uuid", UUID.class, UUID::fromString));

    private static final Stored<DataChangeInfo> PACKED_CHANGE =
            new Stored<>(
                    "packed-change",
                    DataChangeInfo.class,
                    (change, out) -> ModelCodec.writeChange(change, true, out),
                    ModelCodec::readChange);

    interface Writer<T> {
        void write(T value, DataOutputView out) throws IOException;
    }

    interface Reader<T> {
        T read(DataInputView in) throws IOException;
    }

    private static <T> Stored<T> value(String name, Class<T> type) {
        return new Stored<>(
                name,
                type,
                ValueCodec::write,
                in -> type.cast(requireNonNull(ValueCodec.read(in))));
    }

    private static <T> Stored<T> text(String name, Class<T> type, Function<String, T> parser) {
        return new Stored<>(
                name,
                type,
                (value, out) -> ValueCodec.writeText(value.toString(), out),
                in -> parser.apply(ValueCodec.readText(in)));
    }

    @SuppressWarnings("unchecked")
    static <T> Optional<Stored<T>> find(Class<T> type) {
        for (Stored<?> stored : ALL) {
            if (stored.type == type) {
                return Optional.of((Stored<T>) stored);
            }
        }
        return Optional.empty();
    }

    static <T> Stored<T> of(Class<T> type) {
        return find(type)
                .orElseThrow(() -> new IllegalArgumentException(type + " has no stored form"));
    }

    /** The form that Flink is given. Its changes are not checked as they are read. */
    @SuppressWarnings("unchecked")
    static <T> Stored<T> inFlink(Class<T> type) {
        return type == DataChangeInfo.class ? (Stored<T>) PACKED_CHANGE : of(type);
    }

    static Stored<?> named(String name) throws IOException {
        return Stream.concat(ALL.stream(), Stream.of(PACKED_CHANGE))
                .filter(stored -> stored.name.equals(name))
                .findFirst()
                .orElseThrow(
                        () ->
                                new IOException(
                                        "This state holds a '%s', which needs a newer CDC Kit"
                                                .formatted(name)));
    }
}
