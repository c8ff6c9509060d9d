package io.cdckit.source.internal.copy;

import com.google.common.collect.AbstractIterator;
import io.cdckit.connect.SetupException;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.source.internal.log.RowLimit;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A query's rows as MySQL printed them. Taking them all at once ends the transaction on the source
 * however slow the sink is. What does not fit in memory goes to a temporary file.
 */
final class RowSpool implements Closeable {
    private static final int BLOCK = 128 * 1024;
    private static final long IN_MEMORY = 16 << 20;

    private final TableDefinition definition;
    private final int width;
    private final Deque<ByteBuffer> blocks = new ArrayDeque<>();
    private ByteBuffer block = ByteBuffer.allocate(0);
    private @Nullable FileChannel file;
    private long bytes;
    private long rows;

    RowSpool(TableDefinition definition) {
        this.definition = definition;
        this.width = definition.columns().size();
    }

    long rows() {
        return rows;
    }

    void addAll(ResultSet result, Pace pace) throws SQLException, InterruptedIOException {
        try {
            while (result.next()) {
                long rowBytes = 0;
                for (int i = 1; i <= width; i++) {
                    byte[] value = result.getBytes(i);
                    rowBytes += value == null ? 0 : value.length;
                    if (rowBytes > RowLimit.BYTES) {
                        throw new SetupException(RowLimit.refusal(definition.id(), rowBytes));
                    }
                    add(value);
                }
                pace.count(++rows);
            }
            seal();
        } catch (OutOfMemoryError e) {
            // The driver takes a row in whole before its size can be seen.
            throw new IllegalStateException(
                    "The heap ran out while " + definition.id() + " was read. " + RowLimit.FIX, e);
        } catch (InterruptedIOException e) {
            throw e;
        } catch (IOException e) {
            throw noRoom(e);
        }
    }

    private void add(byte @Nullable [] value) throws IOException {
        int size = Integer.BYTES + (value == null ? 0 : value.length);
        if (block.remaining() < size) {
            seal();
            block = ByteBuffer.allocate(Math.max(BLOCK, size));
        }
        if (value == null) {
            block.putInt(-1);
        } else {
            block.putInt(value.length).put(value);
        }
    }

    private void seal() throws IOException {
        bytes += block.capacity();
        if (bytes <= IN_MEMORY) {
            blocks.add(block.flip());
        } else {
            if (file == null) {
                file =
                        FileChannel.open(
                                Files.createTempFile("cdckit-chunk", null),
                                StandardOpenOption.READ,
                                StandardOpenOption.WRITE,
                                StandardOpenOption.DELETE_ON_CLOSE);
            }
            DataOutputStream out = new DataOutputStream(Channels.newOutputStream(file));
            out.writeInt(block.position());
            // A channel copies all that it is given at once to direct memory, of which Flink has
            // little.
            for (int at = 0; at < block.position(); at += BLOCK) {
                out.write(block.array(), at, Math.min(BLOCK, block.position() - at));
            }
        }
        block = ByteBuffer.allocate(0);
    }

    /** The rows, once. */
    Iterator<RowImage> read() {
        TextValues.Parser[] parsers =
                definition.columns().stream()
                        .map(column -> TextValues.parser(column.type()))
                        .toArray(TextValues.Parser[]::new);
        return new AbstractIterator<>() {
            private long left = rows;
            private @Nullable DataInputStream spilled;

            @Override
            protected @Nullable RowImage computeNext() {
                if (left-- == 0) {
                    return endOfData();
                }
                @Nullable Object[] values = new Object[width];
                for (int i = 0; i < width; i++) {
                    while (!block.hasRemaining()) {
                        block = blocks.isEmpty() ? nextSpilled() : blocks.remove();
                    }
                    int length = block.getInt();
                    if (length >= 0) {
                        int at = block.position();
                        values[i] = parsers[i].parse(block.array(), at, length);
                        block.position(at + length);
                    }
                }
                return RowImage.wrap(definition, values);
            }

            private ByteBuffer nextSpilled() {
                try {
                    if (spilled == null) {
                        FileChannel start = Objects.requireNonNull(file).position(0);
                        spilled = new DataInputStream(Channels.newInputStream(start));
                    }
                    byte[] next = new byte[spilled.readInt()];
                    for (int at = 0; at < next.length; at += BLOCK) {
                        spilled.readFully(next, at, Math.min(BLOCK, next.length - at));
                    }
                    return ByteBuffer.wrap(next);
                } catch (IOException e) {
                    throw noRoom(e);
                }
            }
        };
    }

    private UncheckedIOException noRoom(IOException cause) {
        return new UncheckedIOException(
                "Cannot keep rows of "
                        + definition.id()
                        + " in a temporary file. Point java.io.tmpdir at a disk with room for the"
                        + " largest table that has no primary key.",
                cause);
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw noRoom(e);
        }
    }
}
