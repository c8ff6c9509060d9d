package io.cdckit.connect.internal;

import io.cdckit.format.ChangeFormat;
import io.cdckit.time.internal.TimeRule;
import io.cdckit.transform.ChangeTransform;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What happens to a change inside the source, in this order.
 *
 * @param timesRecords whether the time is read from the format's records, not from the change
 */
public record Stages<T>(
        List<ChangeTransform> transforms,
        ChangeFormat<T> format,
        @Nullable TimeRule time,
        boolean timesRecords)
        implements Serializable {}
