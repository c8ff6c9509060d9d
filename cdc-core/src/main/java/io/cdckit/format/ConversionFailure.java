package io.cdckit.format;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Position;
import io.cdckit.model.TableId;
import org.jspecify.annotations.Nullable;

/**
 * A change that could not be converted, for jobs that route such changes instead of failing. Its
 * {@code toString()} has no row values.
 *
 * @param column the column at fault, if one is
 * @param position absent for a snapshot row
 * @param reason the cause and the fix
 * @param change the change, with masks applied; absent if not even the model could be built
 */
public record ConversionFailure(
        TableId table,
        @Nullable String column,
        @Nullable Position position,
        String reason,
        @Nullable DataChangeInfo change) {}
