package io.cdckit.deserializers;

import static java.util.Objects.requireNonNull;

import io.cdckit.format.ChangeFormat;
import io.cdckit.model.DataChangeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * The deserializer for Flink CDC's {@code MySqlSource}.
 *
 * @param <T> the type of the records
 */
public final class CdcDeserializer<T> implements DebeziumDeserializationSchema<T> {
    private static final long serialVersionUID = 1L;

    private final ChangeFormat<T> format;
    private transient @Nullable ChangeReader reader;

    private CdcDeserializer(ChangeFormat<T> format) {
        this.format = format;
    }

    /** Yields the model. */
    public static CdcDeserializer<DataChangeInfo> model() {
        return of(
                new ChangeFormat<>() {
                    @Override
                    public void format(DataChangeInfo change, Collector<DataChangeInfo> out) {
                        out.collect(change);
                    }

                    @Override
                    public TypeInformation<DataChangeInfo> producedType() {
                        return DataChangeInfo.typeInfo();
                    }
                });
    }

    /** Yields a format. */
    public static <T> CdcDeserializer<T> of(ChangeFormat<T> format) {
        return new CdcDeserializer<>(requireNonNull(format, "format"));
    }

    /** Yields each {@code SourceRecord} as text, for debugging. */
    public static DebeziumDeserializationSchema<String> raw() {
        return new RawDeserializer();
    }

    @Override
    public void deserialize(SourceRecord record, Collector<T> out) {
        if (reader == null) {
            reader = new ChangeReader(table -> true, false);
        }
        reader.read(
                record,
                new Collector<>() {
                    @Override
                    public void collect(DataChangeInfo change) {
                        format.format(change, out);
                    }

                    @Override
                    public void close() {}
                });
    }

    @Override
    public TypeInformation<T> getProducedType() {
        return format.producedType();
    }
}
