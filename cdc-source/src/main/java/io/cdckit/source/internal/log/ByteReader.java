package io.cdckit.source.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A cursor over part of an array, which never reads past that part. */
final class ByteReader {
    private final byte[] bytes;
    private final int end;
    private int at;

    ByteReader(byte[] bytes) {
        this(bytes, 0, bytes.length);
    }

    ByteReader(byte[] bytes, int from, int end) {
        this.bytes = bytes;
        this.at = from;
        this.end = end;
    }

    byte[] array() {
        return bytes;
    }

    int remaining() {
        return end - at;
    }

    /** Passes over some bytes, and returns the index of the first in {@link #array()}. */
    int take(long count) {
        if (count < 0 || count > end - at) {
            throw LogFault.damaged("a length points past the end of its event");
        }
        int start = at;
        at += (int) count;
        return start;
    }

    int u8() {
        return bytes[take(1)] & 0xFF;
    }

    int u16() {
        return (int) littleEndian(2);
    }

    long littleEndian(int size) {
        int start = take(size);
        long value = 0;
        for (int i = size - 1; i >= 0; i--) {
            value = value << 8 | (bytes[start + i] & 0xFF);
        }
        return value;
    }

    long bigEndian(int size) {
        int start = take(size);
        long value = 0;
        for (int i = 0; i < size; i++) {
            value = value << 8 | (bytes[start + i] & 0xFF);
        }
        return value;
    }

    /** The client protocol's length-encoded integer. */
    long packed() {
        int first = u8();
        return switch (first) {
            case 252 -> littleEndian(2);
            case 253 -> littleEndian(3);
            case 254 -> littleEndian(8);
            case 251, 255 -> throw LogFault.damaged("a packed number is malformed");
            default -> first;
        };
    }

    /** The integer of newer events, whose first byte gives its length in trailing ones. */
    long varying() {
        int first = u8();
        int more = Integer.numberOfTrailingZeros(~first);
        return more == 8 ? littleEndian(8) : (littleEndian(more) << 8 | first) >>> (more + 1);
    }

    ByteReader slice(long count) {
        int start = take(count);
        return new ByteReader(bytes, start, at);
    }

    byte[] bytes(long count) {
        int start = take(count);
        return Arrays.copyOfRange(bytes, start, at);
    }

    String text(long count) {
        int start = take(count);
        return new String(bytes, start, at - start, UTF_8);
    }

    /** A second cursor over what remains. */
    ByteReader view() {
        return new ByteReader(bytes, at, end);
    }

    byte[] copyOfRemaining() {
        return Arrays.copyOfRange(bytes, at, end);
    }

    boolean remainingEquals(byte[] other) {
        return Arrays.equals(bytes, at, end, other, 0, other.length);
    }
}
