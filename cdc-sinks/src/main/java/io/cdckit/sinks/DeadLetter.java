package io.cdckit.sinks;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.TableId;
import io.cdckit.sinks.internal.writer.LetterFormat;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A write that the target rejected.
 *
 * @param job the name of the sink that made it
 * @param key a hash of what was written to; a sink has at most one open letter for each
 * @param write what was rejected, with all its values
 * @param position the change's place in the binlog, where it has one
 * @param sqlState the SQL state of the error
 * @param errorCode MySQL's error number; 0 on PostgreSQL
 * @param error the database's message, which may quote values
 * @param failedAt when it was last rejected
 */
public record DeadLetter(
        String job,
        String key,
        Write write,
        @Nullable String position,
        String sqlState,
        int errorCode,
        String error,
        Instant failedAt) {

    /** What a sink tried to write. */
    public sealed interface Write {}

    /**
     * A change that a replica could not apply.
     *
     * @param target the table it was meant for
     * @param change the change, with any columns that the sink adds
     */
    public record Row(TableId target, DataChangeInfo change) implements Write {}

    /**
     * A statement that failed with these parameters.
     *
     * @param database the database it ran in, or an empty string
     * @param replayable whether running it late cannot overwrite newer data
     */
    public record Statement(
            String database, String sql, List<@Nullable Object> parameters, boolean replayable)
            implements Write {}

    /** The whole letter as one line of JSON, values included. */
    public String toJson() {
        return LetterFormat.toJson(this);
    }

    /** The job, position and error codes. It has no values, so it is safe to log. */
    @Override
    public String toString() {
        return "Dead letter of %s%s (SQL state %s, error %s)"
                .formatted(job, position == null ? "" : " at " + position, sqlState, errorCode);
    }
}
