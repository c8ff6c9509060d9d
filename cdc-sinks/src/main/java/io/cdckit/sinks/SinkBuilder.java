package io.cdckit.sinks;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import io.cdckit.connect.Database;
import io.cdckit.sinks.internal.writer.Settings;
import java.time.Duration;
import org.apache.flink.api.common.ExecutionConfig.ClosureCleanerLevel;
import org.apache.flink.api.java.ClosureCleaner;
import org.jspecify.annotations.Nullable;

/**
 * The settings that every sink has.
 *
 * @param <B> the type of the builder itself
 */
public abstract class SinkBuilder<B extends SinkBuilder<B>> {
    private static final int LONGEST_NAME = 100;

    final Database target;
    private @Nullable String name;
    private String controlDatabase = Settings.USUAL_CONTROL_DATABASE;
    private int batchRows = 10_000;
    private Duration flushInterval = Duration.ofMillis(100);
    private Duration retryFor = Duration.ofMinutes(5);
    private int maxDeadLettersInARow = 100;
    private boolean failFast;
    private @Nullable DeadLetterHandler handler;
    private @Nullable DryRunReport dryRun;

    SinkBuilder(Database target) {
        this.target = target;
    }

    abstract B self();

    /** The name under which the sink keeps its positions and dead letters in the target. */
    public B name(String value) {
        checkArgument(
                !value.isBlank() && value.strip().length() <= LONGEST_NAME,
                "A sink's name has 1 to %s characters",
                LONGEST_NAME);
        name = value.strip();
        return self();
    }

    /** The database (on PostgreSQL, the schema) of the sink's own tables. Default: cdckit. */
    public B controlDatabase(String value) {
        checkArgument(!value.isBlank(), "The control database needs a name");
        controlDatabase = value.strip();
        return self();
    }

    /** The most records in one transaction. Default: 10,000. Large rows make smaller batches. */
    public B batchSize(int records) {
        checkArgument(records > 0, "The batch size must be positive, not %s", records);
        batchRows = records;
        return self();
    }

    /** How long a record may wait for its batch to fill. Default: 100 ms. */
    public B flushInterval(Duration value) {
        checkArgument(value.toMillis() > 0, "The flush interval must be 1 ms or more: %s", value);
        flushInterval = value;
        return self();
    }

    /**
     * How long to retry a passing fault before handing it to Flink's restart strategy. Keep it
     * below the checkpoint timeout. Default: 5 minutes.
     */
    public B retryFor(Duration value) {
        checkArgument(!value.isNegative(), "The time to retry cannot be negative: %s", value);
        retryFor = value;
        return self();
    }

    /**
     * How many rows of one table may be rejected in a row, with none accepted between them, before
     * the job fails. Default: 100.
     */
    public B maxDeadLettersInARow(int count) {
        checkArgument(count > 0, "The limit must be positive; for none at all, use failFast()");
        maxDeadLettersInARow = count;
        return self();
    }

    /** Gives rejected rows to a handler instead of storing them. */
    public B onDeadLetter(DeadLetterHandler value) {
        handler = cleaned(value);
        return self();
    }

    /** Fails the job at the first rejected row. */
    public B failFast() {
        failFast = true;
        return self();
    }

    /**
     * Writes nothing, and reports what would be written: {@code dryRun(line -> LOG.info(line))}.
     */
    public B dryRun(DryRunReport report) {
        dryRun = cleaned(report);
        return self();
    }

    Settings settings(String usualName) {
        checkState(
                !failFast || handler == null,
                "With failFast() the handler would never be called. Choose one of the two.");
        return new Settings(
                target,
                name != null ? name : usualName,
                controlDatabase,
                batchRows,
                flushInterval,
                retryFor,
                failFast ? 0 : maxDeadLettersInARow,
                handler,
                dryRun);
    }

    /** Fails on the user's own line if a function cannot be serialized. */
    static <F> F cleaned(F function) {
        ClosureCleaner.clean(function, ClosureCleanerLevel.RECURSIVE, true);
        return function;
    }
}
