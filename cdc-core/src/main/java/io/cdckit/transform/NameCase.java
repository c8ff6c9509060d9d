package io.cdckit.transform;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A way to spell the names of tables or columns. */
public enum NameCase {
    /** {@code OrderId} becomes {@code orderid}. */
    LOWER,
    /** {@code order_id} becomes {@code ORDER_ID}. */
    UPPER,
    /** {@code orderID} becomes {@code order_id}. */
    SNAKE,
    /** {@code ORDER_ID} becomes {@code orderId}. */
    CAMEL;

    private static final Pattern HUMP =
            Pattern.compile("(?<=[\\p{Ll}\\d])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})|[ -]");
    private static final Pattern JOINT = Pattern.compile("(?<=[^_])_+([^_])");

    String apply(String name) {
        return switch (this) {
            case LOWER -> name.toLowerCase(Locale.ROOT);
            case UPPER -> name.toUpperCase(Locale.ROOT);
            case SNAKE -> LOWER.apply(HUMP.matcher(name).replaceAll("_"));
            case CAMEL ->
                    JOINT.matcher(SNAKE.apply(name))
                            .replaceAll(
                                    joint -> Matcher.quoteReplacement(UPPER.apply(joint.group(1))));
        };
    }
}
