package io.cdckit.model.internal;

import io.cdckit.model.RowImage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/**
 * A row's values as Flink carried them, decoded when one is first asked for. A change that an
 * operator only routes, keys or stores is never decoded, and is written again by copying its bytes.
 * Thread-safe: two threads may both decode it.
 */
public final class PackedValues {
    private static final int KEPT_BYTES = 1 << 20;
    private static final ThreadLocal<DataOutputSerializer> SCRATCH =
            ThreadLocal.withInitial(() -> new DataOutputSerializer(1024));

    private final int size;
    private final @Nullable PackedValues before;

    /** The bytes, and then in their place the values. */
    private volatile Object form;

    private PackedValues(int size, @Nullable PackedValues before, byte[] bytes) {
        this.size = size;
        this.before = before;
        this.form = bytes;
    }

    /** Writes the length of a row's values, then those that differ from the image before it. */
    static void write(RowImage row, @Nullable RowImage before, DataOutputView out)
            throws IOException {
        PackedValues packed = row.packed();
        if (packed != null && packed.follows(before) && packed.form instanceof byte[] bytes) {
            ValueCodec.writeBytes(bytes, out);
            return;
        }
        DataOutputSerializer scratch = SCRATCH.get();
        scratch.clear();
        ValueCodec.writeAll(row, before, scratch);
        ValueCodec.writeLength(scratch.length(), out);
        out.write(scratch.getSharedBuffer(), 0, scratch.length());
        if (scratch.length() > KEPT_BYTES) {
            SCRATCH.remove();
        }
    }

    private boolean follows(@Nullable RowImage image) {
        return image == null ? before == null : before != null && before == image.packed();
    }

    static PackedValues read(int size, @Nullable PackedValues before, DataInputView in)
            throws IOException {
        return new PackedValues(size, before, ValueCodec.readBytes(in));
    }

    /** At least the first {@code count} values. The caller must not change the array. */
    public @Nullable Object[] first(int count) {
        Object now = form;
        return now instanceof byte[] bytes ? decode(bytes, count) : (Object[]) now;
    }

    private @Nullable Object[] decode(byte[] bytes, int count) {
        try {
            @Nullable Object[] values =
                    ValueCodec.readAll(
                            count,
                            before == null ? null : Arrays.asList(before.first(count))::get,
                            new DataInputDeserializer(bytes));
            if (count == size) {
                form = values;
            }
            return values;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
