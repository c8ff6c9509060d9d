package io.cdckit.sinks;

import java.io.Serializable;

/** Takes the rows that the target rejects, in place of the dead-letter table. */
@FunctionalInterface
public interface DeadLetterHandler extends Serializable {

    /**
     * Keeps one rejected row. It is called before the rest of the batch commits, so after a failure
     * it may see a row again, under the same {@link DeadLetter#key()}. An exception fails the job.
     */
    void handle(DeadLetter letter) throws Exception;
}
