package io.cdckit.model.internal;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** Flink's serializer for one of the model's immutable classes. It has no state. */
public final class ModelSerializer<T> extends TypeSerializer<T> {
    private static final long serialVersionUID = 1L;

    private final String name;
    private final transient Stored<T> stored;

    ModelSerializer(Stored<T> stored) {
        this.name = stored.name();
        this.stored = stored;
    }

    private Object readResolve() throws IOException {
        return new ModelSerializer<>(Stored.named(name));
    }

    @Override
    public void serialize(T value, DataOutputView out) throws IOException {
        stored.writer().write(value, out);
    }

    @Override
    public T deserialize(DataInputView in) throws IOException {
        return stored.reader().read(in);
    }

    @Override
    public T deserialize(T reuse, DataInputView in) throws IOException {
        return deserialize(in);
    }

    @Override
    public void copy(DataInputView in, DataOutputView out) throws IOException {
        serialize(deserialize(in), out);
    }

    @Override
    public T copy(T value) {
        return value;
    }

    @Override
    public T copy(T value, T reuse) {
        return value;
    }

    @Override
    public boolean isImmutableType() {
        return true;
    }

    @Override
    public TypeSerializer<T> duplicate() {
        return this;
    }

    @Override
    public @Nullable T createInstance() {
        return null;
    }

    @Override
    public int getLength() {
        return -1;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ModelSerializer<?> serializer && stored == serializer.stored;
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public TypeSerializerSnapshot<T> snapshotConfiguration() {
        return new Snapshot<>(stored);
    }

    /** What a savepoint records of the serializer. Savepoints hold this class's name. */
    public static final class Snapshot<T> implements TypeSerializerSnapshot<T> {
        private @Nullable Stored<?> stored;

        /** For Flink, which then calls {@link #readSnapshot}. */
        public Snapshot() {}

        Snapshot(Stored<T> stored) {
            this.stored = stored;
        }

        @Override
        public int getCurrentVersion() {
            return ModelCodec.VERSION;
        }

        @Override
        public void writeSnapshot(DataOutputView out) throws IOException {
            out.writeUTF(requireNonNull(stored).name());
        }

        @Override
        public void readSnapshot(int version, DataInputView in, ClassLoader loader)
                throws IOException {
            ModelCodec.requireReadable(version);
            stored = Stored.named(in.readUTF());
        }

        @Override
        @SuppressWarnings("unchecked")
        public TypeSerializer<T> restoreSerializer() {
            return new ModelSerializer<>((Stored<T>) requireNonNull(stored));
        }

        /** State keeps the form it has, as a map may have the bytes for its keys. */
        @Override
        public TypeSerializerSchemaCompatibility<T> resolveSchemaCompatibility(
                TypeSerializerSnapshot<T> old) {
            if (!(old instanceof Snapshot<T> snapshot)
                    || requireNonNull(snapshot.stored).type() != requireNonNull(stored).type()) {
                return TypeSerializerSchemaCompatibility.incompatible();
            }
            return snapshot.stored == stored
                    ? TypeSerializerSchemaCompatibility.compatibleAsIs()
                    : TypeSerializerSchemaCompatibility.compatibleWithReconfiguredSerializer(
                            snapshot.restoreSerializer());
        }
    }
}
