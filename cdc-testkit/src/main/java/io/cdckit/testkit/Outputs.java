package io.cdckit.testkit;

import io.cdckit.format.ChangeFormat;
import io.cdckit.format.Formats;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.transform.ChangeTransform;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.util.Collector;
import org.apache.flink.util.InstantiationUtil;

/**
 * Runs a format or a transform with no job, under a job's conditions: a serialized copy does the
 * work, and each record passes through its Flink serializer, with Kryo forbidden. Each call starts
 * from a fresh copy, as a job does after a restore.
 */
public final class Outputs {
    private Outputs() {}

    /** What a transform makes of these changes. */
    public static List<DataChangeInfo> of(ChangeTransform transform, DataChangeInfo... changes) {
        return of(transform.into(Formats.model()), changes);
    }

    /** What a format makes of these changes. */
    public static <T> List<T> of(ChangeFormat<T> format, DataChangeInfo... changes) {
        SerializerConfigImpl config = new SerializerConfigImpl();
        config.setGenericTypes(false);
        Copies<T> out =
                new Copies<>(format.producedType().createSerializer(config), new ArrayList<>());
        ChangeFormat<T> copy = InstantiationUtil.cloneUnchecked(format);
        for (DataChangeInfo change : changes) {
            copy.format(change, out);
        }
        return out.records;
    }

    private record Copies<T>(TypeSerializer<T> serializer, List<T> records)
            implements Collector<T> {
        @Override
        public void collect(T record) {
            try {
                byte[] bytes = InstantiationUtil.serializeToByteArray(serializer, record);
                records.add(InstantiationUtil.deserializeFromByteArray(serializer, bytes));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void close() {}
    }
}
