package io.cdckit.format;

import io.cdckit.model.DataChangeInfo;
import java.io.Serializable;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.Collector;

/**
 * Turns a change into any number of records. Flink gives each subtask its own copy, so a format
 * need not be thread-safe.
 *
 * @param <T> the type of the records
 */
public interface ChangeFormat<T> extends Serializable {

    /** Emits the records for one change of any operation, or none. */
    void format(DataChangeInfo change, Collector<T> out);

    /** How Flink serializes the records. */
    TypeInformation<T> producedType();
}
