package io.cdckit.sinks.internal.writer;

import io.cdckit.model.Position;
import io.cdckit.sinks.DeadLetter;
import org.jspecify.annotations.Nullable;

/** The smallest thing that a target can reject. */
public interface Write {

    /** The {@link Hashes hash} under which its dead letter is kept. */
    String key();

    /** Whether it makes an earlier dead letter of its key obsolete. */
    boolean supersedes();

    /** What its dead letter holds. */
    DeadLetter.Write content();

    /** Where it came from. */
    @Nullable Position position();
}
