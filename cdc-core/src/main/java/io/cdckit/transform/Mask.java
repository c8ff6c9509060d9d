package io.cdckit.transform;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.hash.HashCode;
import io.cdckit.connect.Secret;
import io.cdckit.connect.SetupException;
import io.cdckit.format.internal.JavaValues.Converter;
import io.cdckit.format.internal.ValueText;
import io.cdckit.model.ColumnType;
import io.cdckit.model.Geometry;
import io.cdckit.model.MySqlType;
import java.io.Serializable;
import java.math.BigDecimal;
import java.security.GeneralSecurityException;
import java.util.function.Supplier;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** What takes the place of a secret value. The column becomes text, and NULL stays NULL. */
public final class Mask implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final String STARS = "****";
    private static final String HMAC = "HmacSHA256";
    private static final int HASH_LENGTH = 64;
    private static final int MOST_KEPT = 255;

    /** Text that does not depend on a column's declared precision. */
    private static final ColumnType ANY = ColumnType.of(MySqlType.DATETIME);

    private final int first;
    private final int last;
    private final @Nullable Secret key;

    private Mask(int first, int last, @Nullable Secret key) {
        this.first = first;
        this.last = last;
        this.key = key;
    }

    /** Four stars, whatever the value's length. */
    public static Mask stars() {
        return keepEnds(0, 0);
    }

    /**
     * The first and last characters around four stars, as in {@code 138****5678}. A value so short
     * that fewer than two characters would be hidden gives the stars alone.
     */
    public static Mask keepEnds(int first, int last) {
        checkArgument(
                Math.min(first, last) >= 0 && Math.max(first, last) <= MOST_KEPT,
                "A mask keeps 0 to %s characters at each end",
                MOST_KEPT);
        return new Mask(first, last, null);
    }

    /**
     * HMAC-SHA256 of the value's text in UTF-8, in hexadecimal. Equal values stay equal and
     * different ones different, so it alone can mask a primary key.
     *
     * @param key from {@link Secret#fromEnv} or {@link Secret#fromFile}, it is read on the workers
     *     and stays out of the job graph
     */
    public static Mask hash(Secret key) {
        return new Mask(0, 0, requireNonNull(key, "key"));
    }

    boolean isHash() {
        return key != null;
    }

    ColumnType type() {
        int length = isHash() ? HASH_LENGTH : first + STARS.length() + last;
        return ColumnType.of(MySqlType.VARCHAR, length, ColumnType.UNSPECIFIED)
                .withCharset("utf8mb4", "utf8mb4_bin");
    }

    /** Reads the key only when it first hashes, so that a client without it can check rules. */
    Converter converter(ColumnType from) {
        if (key == null) {
            return first + last == 0 ? value -> STARS : value -> ends(ValueText.of(value, from));
        }
        Secret secret = key;
        Supplier<Mac> hmac = Suppliers.memoize(() -> hmac(secret));
        return value -> HashCode.fromBytes(hmac.get().doFinal(bytes(value))).toString();
    }

    private static Mac hmac(Secret key) {
        String text = key.resolve();
        if (text.isBlank()) {
            throw new SetupException(
                    "The hash key " + key + " is empty. Give it a long random text.");
        }
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(text.getBytes(UTF_8), HMAC));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JVM has " + HMAC, e);
        }
    }

    private static byte[] bytes(Object value) {
        if (value instanceof byte[] bytes) {
            return bytes;
        } else if (value instanceof Geometry geometry) {
            return geometry.toMySql();
        }
        Object plain = value instanceof BigDecimal number ? number.stripTrailingZeros() : value;
        return ValueText.of(plain, ANY).getBytes(UTF_8);
    }

    private String ends(String text) {
        if (text.codePointCount(0, text.length()) < first + last + 2) {
            return STARS;
        }
        return text.substring(0, text.offsetByCodePoints(0, first))
                + STARS
                + text.substring(text.offsetByCodePoints(text.length(), -last));
    }
}
