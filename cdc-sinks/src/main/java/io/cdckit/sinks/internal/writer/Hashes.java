package io.cdckit.sinks.internal.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.cdckit.model.Geometry;
import io.cdckit.model.TableId;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hashes of values that are stored in the target, and so must be the same in every version. */
public final class Hashes {
    private Hashes() {}

    /** 32 hexadecimal digits. A number keeps its hash when its type is widened. */
    public static String of(List<? extends @Nullable Object> values) {
        Hasher hasher = Hashing.sha256().newHasher();
        for (Object value : values) {
            if (value == null) {
                hasher.putInt(-1);
            } else {
                byte[] bytes = bytes(value);
                hasher.putInt(bytes.length).putBytes(bytes);
            }
        }
        return HexFormat.of().formatHex(hasher.hash().asBytes(), 0, 16);
    }

    /** The hash of a table's two names. */
    public static String of(TableId table) {
        return of(List.of(table.database(), table.table()));
    }

    private static byte[] bytes(Object value) {
        if (value instanceof byte[] bytes) {
            return bytes;
        }
        if (value instanceof Geometry geometry) {
            return geometry.toMySql();
        }
        String text;
        if (value instanceof BigDecimal decimal) {
            text = decimal.stripTrailingZeros().toPlainString();
        } else if (value instanceof Float || value instanceof Double) {
            text = Double.toHexString(((Number) value).doubleValue());
        } else {
            text = value.toString();
        }
        return text.getBytes(UTF_8);
    }
}
