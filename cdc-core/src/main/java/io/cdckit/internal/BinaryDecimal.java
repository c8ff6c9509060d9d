package io.cdckit.internal;

import static com.google.common.base.Preconditions.checkArgument;

import java.math.BigDecimal;
import java.math.BigInteger;

/** Reads MySQL's packed decimals: big-endian groups of up to nine digits, inverted if negative. */
public final class BinaryDecimal {
    private static final int GROUP = 9;
    private static final int LONG_DIGITS = 18;
    private static final int[] BYTES_FOR_DIGITS = {0, 1, 1, 2, 2, 3, 3, 4, 4, 4};
    private static final int[] POWERS = {
        1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000
    };

    private BinaryDecimal() {}

    /** The number of bytes that a value of this precision and scale takes. */
    public static int size(int precision, int scale) {
        checkArgument(
                precision > 0 && scale >= 0 && scale <= precision,
                "No DECIMAL is (%s,%s)",
                precision,
                scale);
        return size(precision - scale) + size(scale);
    }

    private static int size(int digits) {
        return digits / GROUP * 4 + BYTES_FOR_DIGITS[digits % GROUP];
    }

    /** The value at an offset. The caller has checked that {@link #size} bytes are there. */
    public static BigDecimal read(byte[] bytes, int offset, int precision, int scale) {
        boolean negative = bytes[offset] >= 0;
        int flip = (negative ? 0xFF : 0) ^ 0x80; // the first byte's top bit is the sign
        long small = 0;
        BigInteger big = BigInteger.ZERO;
        for (int left = precision; left > 0; ) {
            // The short group comes first in the whole part, and last in the fraction.
            int digits = left > scale ? (left - scale - 1) % GROUP + 1 : Math.min(left, GROUP);
            int group = 0;
            for (int i = 0; i < BYTES_FOR_DIGITS[digits]; i++) {
                group = group << 8 | ((bytes[offset++] ^ flip) & 0xFF);
                flip = negative ? 0xFF : 0;
            }
            checkArgument(group >= 0 && group < POWERS[digits], "A DECIMAL has a damaged digit");
            if (precision <= LONG_DIGITS) {
                small = small * POWERS[digits] + group;
            } else {
                big =
                        big.multiply(BigInteger.valueOf(POWERS[digits]))
                                .add(BigInteger.valueOf(group));
            }
            left -= digits;
        }
        return precision <= LONG_DIGITS
                ? BigDecimal.valueOf(negative ? -small : small, scale)
                : new BigDecimal(negative ? big.negate() : big, scale);
    }
}
