package io.cdckit.source.internal.log;

import com.github.shyiko.mysql.binlog.network.ServerException;
import com.github.shyiko.mysql.binlog.network.protocol.ErrorPacket;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** The events of a dump, one after another, without the packets that carry them. */
final class PacketStream extends InputStream {
    private static final int FULL_PACKET = 0xFFFFFF;

    private final InputStream in;
    private final InputStream wire;
    private final byte[] buffer = new byte[128 * 1024];
    private int at;
    private int end;
    private int leftInPacket;
    private boolean continued;

    /** The wire is the socket's own stream, which {@code in} may decrypt. */
    PacketStream(InputStream in, InputStream wire) {
        this.in = in;
        this.wire = wire;
    }

    @Override
    public int read() throws IOException {
        enterPacket();
        leftInPacket--;
        return nextByte();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        enterPacket();
        fill();
        int count = Math.min(Math.min(length, leftInPacket), end - at);
        System.arraycopy(buffer, at, into, offset, count);
        at += count;
        leftInPacket -= count;
        return count;
    }

    /** More than zero if the server has sent more. */
    @Override
    public int available() throws IOException {
        return at < end ? end - at : wire.available();
    }

    /** Closes the socket, and so ends the dump on the server. */
    @Override
    public void close() throws IOException {
        wire.close();
    }

    private void enterPacket() throws IOException {
        while (leftInPacket == 0) {
            boolean startsMessage = !continued;
            leftInPacket = nextByte() | nextByte() << 8 | nextByte() << 16;
            continued = leftInPacket == FULL_PACKET;
            nextByte(); // the sequence number
            if (startsMessage) {
                checkStatus(read());
            }
        }
    }

    private void checkStatus(int status) throws IOException {
        if (status == 0xFF) {
            throw refusal(readNBytes(leftInPacket));
        }
        if (status != 0) {
            throw new EOFException("MySQL ended the binlog stream");
        }
    }

    static ServerException refusal(byte[] errorPacket) throws IOException {
        ErrorPacket error = new ErrorPacket(errorPacket);
        return new ServerException(
                error.getErrorMessage(), error.getErrorCode(), error.getSqlState());
    }

    private int nextByte() throws IOException {
        fill();
        return buffer[at++] & 0xFF;
    }

    private void fill() throws IOException {
        if (at == end) {
            int count = in.read(buffer);
            if (count < 0) {
                throw new EOFException("MySQL closed the binlog connection");
            }
            at = 0;
            end = count;
        }
    }
}
