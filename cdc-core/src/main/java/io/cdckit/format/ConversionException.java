package io.cdckit.format;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Position;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.util.Arrays;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * One change could not be converted. The message names the table, column and position, and holds no
 * row values; for that reason the exception has no cause.
 */
public final class ConversionException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final TableId table;
    private final @Nullable String column;
    private final @Nullable Position position;
    private final String reason;
    private transient boolean chosen;
    private transient @Nullable DataChangeInfo shown;

    /**
     * @param reason the cause and the fix, with no row values
     */
    public ConversionException(
            TableId table, @Nullable String column, @Nullable Position position, String reason) {
        super(
                "Cannot convert %s%s%s: %s"
                        .formatted(
                                column == null ? "a change of " : "column '" + column + "' of ",
                                table,
                                position == null ? "" : " at " + position,
                                reason));
        this.table = table;
        this.column = column;
        this.position = position;
        this.reason = reason;
    }

    /** This exception with a position, if it has none yet. */
    public ConversionException at(@Nullable Position place) {
        if (position != null || place == null) {
            return this;
        }
        ConversionException placed = new ConversionException(table, column, place, reason);
        placed.setStackTrace(getStackTrace());
        placed.chosen = chosen;
        placed.shown = shown;
        return placed;
    }

    /** Reports an exception from a user's code by class and place: its message may hold values. */
    @Internal
    public static ConversionException thrownBy(
            String who, TableId table, @Nullable String column, Throwable thrown) {
        StackTraceElement[] trace = thrown.getStackTrace();
        String place =
                Arrays.stream(trace)
                        .filter(frame -> frame.getModuleName() == null)
                        .findFirst()
                        .map(frame -> " at " + frame)
                        .orElse("");
        // A definition's own message names a missing column, and has no values.
        boolean ours =
                trace.length > 0 && trace[0].getClassName().equals(TableDefinition.class.getName());
        String what = ours ? thrown.toString() : thrown.getClass().getName() + place;
        ConversionException safe =
                new ConversionException(table, column, null, who + " threw " + what);
        safe.setStackTrace(trace);
        return safe;
    }

    /** Fixes the change that {@link #toFailure} shows, unless an earlier call has. */
    @Internal
    public ConversionException showing(@Nullable DataChangeInfo masked) {
        if (!chosen) {
            chosen = true;
            shown = masked;
        }
        return this;
    }

    /** This exception as a record, with the change if there is one that may be shown. */
    public ConversionFailure toFailure(@Nullable DataChangeInfo change) {
        Position place = position == null && change != null ? change.position() : position;
        return new ConversionFailure(table, column, place, reason, chosen ? shown : change);
    }
}
