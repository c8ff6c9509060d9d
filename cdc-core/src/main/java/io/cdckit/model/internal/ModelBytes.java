package io.cdckit.model.internal;

import io.cdckit.model.TableDefinition;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.core.memory.DataOutputView;

/**
 * Turns a {@code DataChangeInfo}, {@code RowImage}, {@code RowKey}, {@code TableDefinition} or
 * {@code SchemaChange} into versioned bytes and back. Equal keys give equal bytes. Thread-safe.
 */
public final class ModelBytes {
    private ModelBytes() {}

    /** The value's bytes. */
    public static byte[] toBytes(Object value) {
        DataOutputSerializer out = new DataOutputSerializer(256);
        try {
            write(value, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.getCopyOfBuffer();
    }

    /**
     * The value that {@link #toBytes} was given.
     *
     * @throws IOException if the bytes are damaged, or from a newer release
     */
    public static <T> T fromBytes(Class<T> type, byte[] bytes) throws IOException {
        DataInputDeserializer in = new DataInputDeserializer(bytes);
        T value = read(type, in);
        if (in.available() > 0) {
            throw ValueCodec.damaged("bytes follow the " + type.getSimpleName());
        }
        return value;
    }

    /** A definition as JSON text. */
    public static String toJson(TableDefinition definition) throws IOException {
        return ModelJson.MAPPER.writeValueAsString(definition);
    }

    /** The definition that {@link #toJson} was given. One from a newer release is an error. */
    public static TableDefinition fromJson(String json) throws IOException {
        return ModelJson.MAPPER.readValue(json, TableDefinition.class);
    }

    private static void write(Object value, DataOutputView out) throws IOException {
        out.writeByte(ModelCodec.VERSION);
        write(Stored.of(value.getClass()), value, out);
    }

    private static <T> void write(Stored<T> stored, Object value, DataOutputView out)
            throws IOException {
        stored.writer().write(stored.type().cast(value), out);
    }

    private static <T> T read(Class<T> type, DataInputView in) throws IOException {
        Stored<T> stored = Stored.of(type);
        ModelCodec.requireReadable(in.readUnsignedByte());
        try {
            return stored.reader().read(in);
        } catch (RuntimeException e) {
            throw ValueCodec.damaged("reading it gave " + e.getClass().getSimpleName());
        }
    }
}
