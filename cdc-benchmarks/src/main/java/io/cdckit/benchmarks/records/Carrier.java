package io.cdckit.benchmarks.records;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import io.cdckit.deserializers.CdcDeserializer;
import io.cdckit.format.ChangeFormat;
import io.cdckit.format.Formats;
import io.cdckit.format.TypedChange;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.RowKey;
import io.cdckit.testkit.LocalJob;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFilterFunction;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.util.InstantiationUtil;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * What a job can carry rows in. The model is keyed by its own key, and the others by their bare id.
 * Nothing reads the other values, which suits {@code RowData}: it decodes a field only on demand.
 */
public enum Carrier {
    MODEL,
    ROW_DATA,
    POJO;

    private static final AtomicLong SEEN = new AtomicLong();
    private static volatile List<?> records = List.of();

    /** A job's rate, and the serialized size of its first record. */
    public record Figures(double perSecond, int bytes) implements Serializable {}

    /**
     * Runs a job that sends a shape's records round and round through a {@code keyBy}.
     *
     * @param stateful whether each record then replaces the last one of its key in RocksDB
     * @param cold whether this is the JVM's first job, which takes longer to warm up
     */
    public Figures time(StreamExecutionEnvironment env, Shape shape, boolean stateful, boolean cold)
            throws Exception {
        if (stateful) {
            Configuration rocksDb = new Configuration();
            rocksDb.setString("state.backend.type", "rocksdb");
            env.configure(rocksDb);
        }
        int bytes =
                switch (this) {
                    case MODEL ->
                            build(
                                    env,
                                    shape,
                                    Formats.model(),
                                    DataChangeInfo::key,
                                    TypeInformation.of(RowKey.class),
                                    stateful);
                    case ROW_DATA ->
                            build(
                                    env,
                                    shape,
                                    Formats.rowData(shape.definition()),
                                    row -> row.getLong(0),
                                    Types.LONG,
                                    stateful);
                    case POJO ->
                            build(
                                    env,
                                    shape,
                                    Formats.pojo(shape.pojo).changes(),
                                    Carrier::id,
                                    Types.LONG,
                                    stateful);
                };
        SEEN.set(0);
        try (LocalJob job = LocalJob.start(env)) {
            job.await("the first record", () -> SEEN.get() > 0);
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(cold ? 2500 : 1000));
            long start = System.nanoTime();
            long before = SEEN.get();
            Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
            return new Figures((SEEN.get() - before) * 1e9 / (System.nanoTime() - start), bytes);
        }
    }

    private static long id(TypedChange<?> change) {
        return ((Shape.Identified) change.row()).id();
    }

    private static <T, K> int build(
            StreamExecutionEnvironment env,
            Shape shape,
            ChangeFormat<T> format,
            KeySelector<T, K> key,
            TypeInformation<K> keyType,
            boolean stateful)
            throws Exception {
        List<T> made = new ArrayList<>();
        CdcDeserializer<T> deserializer = CdcDeserializer.of(format);
        for (SourceRecord record : RecordFile.read(shape)) {
            deserializer.deserialize(record, new ListCollector<>(made));
        }
        records = made;
        TypeInformation<T> type = format.producedType();
        Class<T> recordClass = type.getTypeClass();
        env.fromSequence(0, Long.MAX_VALUE - 1)
                .map(n -> recordClass.cast(records.get((int) (n % records.size()))), type)
                .keyBy(key, keyType)
                .filter(new Last<>(type, stateful))
                .sinkTo(new DiscardingSink<>());
        return InstantiationUtil.serializeToByteArray(
                        type.createSerializer(new SerializerConfigImpl()), made.get(0))
                .length;
    }

    private static final class Last<T> extends RichFilterFunction<T> {
        private static final long serialVersionUID = 1L;
        private final TypeInformation<T> type;
        private final boolean stateful;
        private transient @Nullable ValueState<T> last;

        Last(TypeInformation<T> type, boolean stateful) {
            this.type = type;
            this.stateful = stateful;
        }

        @Override
        public void open(OpenContext context) {
            last = getRuntimeContext().getState(new ValueStateDescriptor<>("last", type));
        }

        @Override
        public boolean filter(T record) throws Exception {
            SEEN.lazySet(SEEN.get() + 1);
            if (!stateful) {
                return false;
            }
            boolean first = requireNonNull(last).value() == null;
            last.update(record);
            return first;
        }
    }
}
