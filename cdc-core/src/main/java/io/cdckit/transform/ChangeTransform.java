package io.cdckit.transform;

import io.cdckit.format.ChangeFormat;
import io.cdckit.model.DataChangeInfo;
import java.io.Serializable;
import org.apache.flink.util.Collector;

/**
 * Turns a change into any number of changes. Flink gives each subtask its own copy, so a transform
 * need not be thread-safe.
 */
@FunctionalInterface
public interface ChangeTransform extends Serializable {

    /** Emits what becomes of one change of any operation, or nothing. */
    void apply(DataChangeInfo change, Collector<DataChangeInfo> out);

    /** A format that applies this transform first, as a deserializer needs it. */
    default <T> ChangeFormat<T> into(ChangeFormat<T> format) {
        return new Piped<>(this, format);
    }
}
