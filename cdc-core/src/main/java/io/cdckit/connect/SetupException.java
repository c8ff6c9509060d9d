package io.cdckit.connect;

import org.apache.flink.runtime.throwable.ThrowableAnnotation;
import org.apache.flink.runtime.throwable.ThrowableType;
import org.jspecify.annotations.Nullable;

/**
 * A fault that someone must mend, such as a wrong password or a missing grant. Its message says
 * how. Flink fails the job on it once, whatever the restart strategy.
 */
@ThrowableAnnotation(ThrowableType.NonRecoverableError)
public final class SetupException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public SetupException(String message) {
        super(message);
    }

    public SetupException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
