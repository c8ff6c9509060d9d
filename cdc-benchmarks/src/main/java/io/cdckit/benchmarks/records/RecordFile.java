package io.cdckit.benchmarks.records;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Carries captured records into JMH's forks. Java serialization keeps identity, so the records come
 * back sharing exactly those schemas, strings and maps that the connector's own did.
 */
final class RecordFile {
    private RecordFile() {}

    static void write(Path file, List<SourceRecord> records) throws IOException {
        try (var out = new Replacing(new BufferedOutputStream(Files.newOutputStream(file)))) {
            out.writeObject(records.toArray(SourceRecord[]::new));
        }
    }

    static SourceRecord[] read(Shape shape) throws IOException, ClassNotFoundException {
        Path file = Capture.directory().resolve(shape.name());
        try (var in = new ObjectInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            return (SourceRecord[]) in.readObject();
        }
    }

    private static final class Replacing extends ObjectOutputStream {
        Replacing(OutputStream out) throws IOException {
            super(out);
            enableReplaceObject(true);
        }

        @Override
        protected Object replaceObject(Object object) {
            if (object instanceof SourceRecord r) {
                return new SavedRecord(
                        r.sourcePartition(),
                        r.sourceOffset(),
                        r.topic(),
                        (Struct) r.key(),
                        (Struct) r.value());
            } else if (object instanceof Struct struct) {
                return new SavedStruct(
                        struct.schema(),
                        struct.schema().fields().stream()
                                .map(field -> struct.getWithoutDefault(field.name()))
                                .toArray());
            } else if (object instanceof ByteBuffer buffer) {
                return new SavedBuffer(buffer.array());
            } else if (object instanceof Field field) {
                return new SavedField(field.name(), field.index(), field.schema());
            } else if (object instanceof Schema s) {
                return new SavedSchema(
                        s.type(),
                        s.isOptional(),
                        s.defaultValue(),
                        s.name(),
                        s.version(),
                        s.parameters(),
                        s.type() == Schema.Type.STRUCT ? s.fields() : null);
            }
            return object;
        }
    }

    private record SavedRecord(
            Map<String, ?> partition, Map<String, ?> offset, String topic, Struct key, Struct value)
            implements Serializable {
        private Object readResolve() {
            return new SourceRecord(
                    partition, offset, topic, null, key.schema(), key, value.schema(), value);
        }
    }

    private record SavedStruct(Schema schema, Object[] values) implements Serializable {
        private Object readResolve() {
            Struct struct = new Struct(schema);
            for (Field field : schema.fields()) {
                if (values[field.index()] != null) {
                    struct.put(field, values[field.index()]);
                }
            }
            return struct;
        }
    }

    private record SavedBuffer(byte[] bytes) implements Serializable {
        private Object readResolve() {
            return ByteBuffer.wrap(bytes);
        }
    }

    private record SavedField(String name, int index, Schema schema) implements Serializable {
        private Object readResolve() {
            return new Field(name, index, schema);
        }
    }

    private record SavedSchema(
            Schema.Type type,
            boolean optional,
            Object defaultValue,
            String name,
            Integer version,
            Map<String, String> parameters,
            @Nullable List<Field> fields)
            implements Serializable {
        private Object readResolve() {
            return new ConnectSchema(
                    type,
                    optional,
                    defaultValue,
                    name,
                    version,
                    null,
                    parameters,
                    fields,
                    null,
                    null);
        }
    }
}
