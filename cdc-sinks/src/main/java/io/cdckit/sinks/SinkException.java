package io.cdckit.sinks;

import org.apache.flink.runtime.throwable.ThrowableAnnotation;
import org.apache.flink.runtime.throwable.ThrowableType;

/**
 * A fault that trying again cannot cure. Flink fails the job instead of restarting it. The message
 * names the fix and holds no row values, and for that reason the driver's exception is not
 * attached.
 */
@ThrowableAnnotation(ThrowableType.NonRecoverableError)
public final class SinkException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** A fault with this message, whose {@code %s} are filled as by {@link String#format}. */
    public SinkException(String template, Object... arguments) {
        super(template.formatted(arguments));
    }
}
