package io.cdckit.source.internal.log;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.google.common.io.ByteStreams;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a stream into events and checks their checksums. A compressed transaction is inflated as it
 * arrives and gives the events inside it, so memory follows the largest single event.
 */
final class EventReader implements Closeable {
    static final int FORMAT_DESCRIPTION = 15;

    private static final int TRANSACTION_PAYLOAD = 40;
    private static final int HEADER = 19;
    private static final int CHECKSUM = 4;
    private static final int USUAL_BUFFER = 64 * 1024;
    private static final long LARGEST_EVENT = (1L << 30) + USUAL_BUFFER;

    /**
     * One event. Its body is valid until the next is read.
     *
     * @param endOffset the low 32 bits of the offset just after it, or 0 if it has no place of its
     *     own in a file
     * @param cut how many bytes the body lacks, because the event is over the {@link RowLimit}
     */
    record Event(
            int type,
            long seconds,
            long serverId,
            long size,
            long endOffset,
            int flags,
            ByteReader body,
            int cut) {}

    private final InputStream in;
    private final CRC32 crc = new CRC32();
    private final byte[] header = new byte[HEADER];
    private byte[] buffer = new byte[USUAL_BUFFER];
    private boolean checksums;
    private @Nullable Payload payload;

    EventReader(InputStream in) {
        this.in = in;
    }

    /** Whether the next event has begun to arrive. */
    boolean ready() throws IOException {
        return payload != null || in.available() > 0;
    }

    Event next() throws IOException {
        if (payload == null) {
            ByteStreams.readFully(in, header);
            if (header[4] != TRANSACTION_PAYLOAD) {
                return readPlain();
            }
            payload = new Payload();
        }
        try {
            Event event = payload.next();
            if (payload.left == 0) {
                close();
            }
            return event;
        } catch (ZstdIOException e) {
            throw LogFault.damaged("a compressed transaction does not inflate");
        }
    }

    private Event readPlain() throws IOException {
        int length = readBody(in);
        if (length < field(9) - HEADER) {
            return skipRest(length);
        } else if (header[4] == FORMAT_DESCRIPTION) {
            // It always has room for a checksum, after a byte that says whether events have them.
            ByteReader body = new ByteReader(buffer, 0, length);
            body.take(length - CHECKSUM - 1);
            checksums = body.u8() == 1;
        } else if (checksums) {
            ByteReader body = new ByteReader(buffer, 0, length);
            length -= CHECKSUM;
            body.take(length);
            crc.reset();
            crc.update(header);
            crc.update(buffer, 0, length);
            verify(body);
        }
        return event(length, field(13), 0);
    }

    private Event skipRest(int length) throws IOException {
        int cut = (int) field(9) - HEADER - length - (checksums ? CHECKSUM : 0);
        crc.reset();
        crc.update(header);
        crc.update(buffer, 0, length);
        skip(new CheckedInputStream(in, crc), cut);
        if (checksums) {
            verify(new ByteReader(in.readNBytes(CHECKSUM)));
        }
        return event(length, field(13), cut);
    }

    private static void skip(InputStream from, int count) throws IOException {
        if (ByteStreams.exhaust(ByteStreams.limit(from, count)) < count) {
            throw LogFault.damaged("an event is cut short");
        }
    }

    private void verify(ByteReader checksum) {
        if (checksum.littleEndian(CHECKSUM) != crc.getValue()) {
            throw LogFault.damaged("an event fails its checksum");
        }
    }

    /**
     * Reads the body, or only its start if it is too large to hold. The buffer grows only as bytes
     * arrive, so a false length costs no memory.
     */
    private int readBody(InputStream from) throws IOException {
        long size = field(9);
        if (size < HEADER || size > LARGEST_EVENT) {
            throw LogFault.damaged("an event claims to have " + size + " bytes");
        }
        int length = size > RowLimit.BYTES ? USUAL_BUFFER : (int) size - HEADER;
        if (buffer.length > USUAL_BUFFER && length <= USUAL_BUFFER) {
            buffer = new byte[USUAL_BUFFER];
        }
        for (int done = 0; done < length; ) {
            if (done == buffer.length) {
                buffer = Arrays.copyOf(buffer, (int) Math.min(length, 4L * done));
            }
            int count = from.read(buffer, done, Math.min(length, buffer.length) - done);
            if (count < 0) {
                throw LogFault.damaged("an event is cut short");
            }
            done += count;
        }
        return length;
    }

    private Event event(int length, long endOffset, int cut) {
        return new Event(
                header[4] & 0xFF,
                field(0),
                field(5),
                field(9),
                endOffset,
                header[17] & 0xFF,
                new ByteReader(buffer, 0, length),
                cut);
    }

    private long field(int offset) {
        return new ByteReader(header, offset, HEADER).littleEndian(4);
    }

    /** Releases the inflater. The stream itself stays open. */
    @Override
    public void close() throws IOException {
        if (payload != null) {
            payload.events.close();
            payload = null;
        }
    }

    /** The compressed transaction whose header was just read. */
    private final class Payload {
        private static final int COMPRESSION = 2;
        private static final int INFLATED_SIZE = 3;
        private static final int PAYLOAD_SIZE = 1;

        private final long endOffset = field(13);
        private final InputStream raw;
        private final InputStream events;
        private long left;

        Payload() throws IOException {
            crc.reset();
            crc.update(header);
            long length = Math.max(0, field(9) - HEADER - (checksums ? CHECKSUM : 0));
            raw =
                    new CheckedInputStream(ByteStreams.limit(in, length), crc) {
                        @Override
                        public void close() {}
                    };
            long compression = 0;
            for (int name; (name = raw.read()) > 0; ) {
                ByteReader value = new ByteReader(raw.readNBytes(Math.max(0, raw.read())));
                if (name == COMPRESSION) {
                    compression = value.packed();
                } else if (name == INFLATED_SIZE || (name == PAYLOAD_SIZE && left == 0)) {
                    left = value.packed();
                }
            }
            if (compression != 0 && compression != 255) {
                throw new LogFault("A transaction has the unknown compression " + compression);
            }
            events =
                    compression == 0
                            ? new BufferedInputStream(
                                    new ZstdInputStreamNoFinalizer(
                                            raw, RecyclingBufferPool.INSTANCE))
                            : raw;
        }

        /** The last event inside ends where the whole does. */
        Event next() throws IOException {
            if (ByteStreams.read(events, header, 0, HEADER) < HEADER || field(9) > left) {
                throw LogFault.damaged("a compressed transaction has the wrong size");
            }
            int length = readBody(events);
            int cut = (int) field(9) - HEADER - length;
            if (cut > 0) {
                skip(events, cut);
            }
            left -= field(9);
            if (left > 0) {
                return event(length, 0, cut);
            }
            ByteStreams.exhaust(raw);
            if (checksums) {
                verify(new ByteReader(in.readNBytes(CHECKSUM)));
            }
            return event(length, endOffset, cut);
        }
    }
}
