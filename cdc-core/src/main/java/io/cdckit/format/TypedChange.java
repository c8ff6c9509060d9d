package io.cdckit.format;

import static java.util.Objects.requireNonNull;

import io.cdckit.model.Operation;
import io.cdckit.model.Position;
import io.cdckit.model.TableId;
import java.time.Instant;
import org.apache.flink.api.common.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/**
 * A change whose images are POJOs or records.
 *
 * @param operation that of a row, or {@code TRUNCATE}, which has no images
 * @param position absent for a snapshot row
 * @param changeTime absent for a snapshot row
 */
@TypeInfo(PojoTypeFactory.class)
public record TypedChange<T>(
        Operation operation,
        TableId table,
        @Nullable T before,
        @Nullable T after,
        @Nullable Position position,
        @Nullable Instant changeTime) {

    /** The before image of a delete, and the after image of any other row change. */
    public T row() {
        return requireNonNull(
                after != null ? after : before,
                "A TRUNCATE has no row. Filter by operation().isRow() first.");
    }
}
