package io.cdckit.sinks.internal.replica;

import io.cdckit.model.TableId;
import io.cdckit.sinks.internal.writer.Batch;
import io.cdckit.sinks.internal.writer.Hashes;
import java.util.List;

/**
 * A source table and the target table that holds its copy.
 *
 * @param merged whether that table is shared with others
 */
public record Member(TableId source, TableId target, boolean merged) {

    /** The key of its state and of its dead letters. */
    Batch.Scope scope() {
        return new Batch.Scope(
                Hashes.of(
                        List.of(
                                source.database(),
                                source.table(),
                                target.database(),
                                target.table())),
                "the table " + target);
    }

    @Override
    public String toString() {
        return source.equals(target) ? source.toString() : source + " (copied to " + target + ")";
    }
}
