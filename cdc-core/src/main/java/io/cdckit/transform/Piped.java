package io.cdckit.transform;

import io.cdckit.format.ChangeFormat;
import io.cdckit.format.ConversionException;
import io.cdckit.model.DataChangeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.Collector;

/** A transform, then a format. */
record Piped<T>(ChangeTransform transform, ChangeFormat<T> next) implements ChangeFormat<T> {

    @Override
    public void format(DataChangeInfo change, Collector<T> out) {
        transform.apply(change, new Into<>(next, out));
    }

    @Override
    public TypeInformation<T> producedType() {
        return next.producedType();
    }

    private record Into<T>(ChangeFormat<T> format, Collector<T> out)
            implements Collector<DataChangeInfo> {
        @Override
        public void collect(DataChangeInfo change) {
            try {
                format.format(change, out);
            } catch (ConversionException e) {
                // Whoever catches this holds the change as it was before any mask.
                throw e.showing(change);
            }
        }

        @Override
        public void close() {}
    }
}
