package io.cdckit.sinks.internal.writer;

import io.cdckit.connect.Database;
import io.cdckit.model.TableId;
import io.cdckit.sinks.DeadLetterHandler;
import io.cdckit.sinks.DryRunReport;
import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What {@link io.cdckit.sinks.SinkBuilder} collects.
 *
 * @param maxDeadLettersInARow 0 to fail at the first
 */
public record Settings(
        Database target,
        String job,
        String controlDatabase,
        int batchRows,
        Duration flushInterval,
        Duration retryFor,
        int maxDeadLettersInARow,
        @Nullable DeadLetterHandler handler,
        @Nullable DryRunReport dryRun)
        implements Serializable {

    public static final String USUAL_CONTROL_DATABASE = "cdckit";

    /** One of the sinks' own tables. */
    public TableId controlTable(String name) {
        return new TableId(controlDatabase, name);
    }
}
