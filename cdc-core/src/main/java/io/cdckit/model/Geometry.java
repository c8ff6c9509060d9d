package io.cdckit.model;

import static com.google.common.base.Preconditions.checkArgument;

import io.cdckit.model.internal.ModelTypes;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.flink.api.common.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** A spatial value: an SRID, and WKB in the axis order MySQL stores, longitude first. */
@TypeInfo(ModelTypes.Factory.class)
public final class Geometry implements Serializable {
    private static final long serialVersionUID = 1L;

    private final byte[] stored;

    private Geometry(byte[] stored) {
        this.stored = stored;
    }

    /** A geometry from its two parts. */
    public static Geometry of(long srid, byte[] wkb) {
        ByteBuffer stored = ByteBuffer.allocate(Integer.BYTES + wkb.length);
        return new Geometry(
                stored.order(ByteOrder.LITTLE_ENDIAN).putInt((int) srid).put(wkb).array());
    }

    /** A geometry from MySQL's own form: a little-endian SRID, then the WKB. */
    public static Geometry fromMySql(byte[] stored) {
        checkArgument(stored.length >= Integer.BYTES, "A geometry starts with a four-byte SRID");
        return new Geometry(stored.clone());
    }

    /** The spatial reference system, or 0 for none. */
    public long srid() {
        return Integer.toUnsignedLong(
                ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN).getInt());
    }

    /** The shape, as well-known binary. */
    public byte[] wkb() {
        return Arrays.copyOfRange(stored, Integer.BYTES, stored.length);
    }

    /** The value in MySQL's own form, which a spatial column accepts as it is. */
    public byte[] toMySql() {
        return stored.clone();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Geometry geometry && Arrays.equals(stored, geometry.stored);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(stored);
    }

    @Override
    public String toString() {
        return "Geometry[srid=" + srid() + ", " + (stored.length - Integer.BYTES) + " bytes]";
    }
}
