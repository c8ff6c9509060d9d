package io.cdckit.benchmarks.records;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import io.cdckit.deserializers.CdcDeserializer;
import io.cdckit.format.ChangeFormat;
import io.cdckit.format.Formats;
import io.cdckit.format.TypedChange;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.RowImage;
import io.cdckit.model.RowKey;
import io.cdckit.testkit.LocalJob;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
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
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.InstantiationUtil;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** What a job can carry rows in. The model is keyed by its own key, the others by their bare id. */
public enum Carrier {
    MODEL,
    ROW_DATA,
    POJO;

    private static final AtomicLong SEEN = new AtomicLong();
    private static volatile List<?> records = List.of();

    /** Where values escape to, so that reading them is not optimized away. */
    static @Nullable Object escaped;

    /** What follows the {@code keyBy}. Both the model and {@code RowData} decode only on demand. */
    public enum Use {
        /** Nothing. */
        SHUFFLE,
        /** Every value is read as a Java object. */
        SHUFFLE_READ,
        /** Each record replaces the last one of its key in RocksDB. */
        KEYED_STATE
    }

    /** A job's rate, and the serialized size of its first record. */
    public record Figures(double perSecond, int bytes) implements Serializable {}

    /**
     * Runs a job that sends a shape's records round and round through a {@code keyBy}.
     *
     * @param cold whether this is the JVM's first job, which takes longer to warm up
     */
    public Figures time(StreamExecutionEnvironment env, Shape shape, Use use, boolean cold)
            throws Exception {
        if (use == Use.KEYED_STATE) {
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
                                    use,
                                    Carrier::read);
                    case ROW_DATA ->
                            build(
                                    env,
                                    shape,
                                    Formats.rowData(shape.definition()),
                                    row -> row.getLong(0),
                                    Types.LONG,
                                    use,
                                    reader(Formats.rowData(shape.definition()).rowType()));
                    case POJO ->
                            build(
                                    env,
                                    shape,
                                    Formats.pojo(shape.pojo).changes(),
                                    Carrier::id,
                                    Types.LONG,
                                    use,
                                    change -> escaped = change);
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

    private static void read(DataChangeInfo change) {
        RowImage row = change.row();
        for (int i = 0; i < row.size(); i++) {
            escaped = row.get(i);
        }
    }

    private static SerializableConsumer<RowData> reader(RowType type) {
        RowData.FieldGetter[] getters = new RowData.FieldGetter[type.getFieldCount()];
        Arrays.setAll(getters, i -> RowData.createFieldGetter(type.getTypeAt(i), i));
        return row -> {
            for (RowData.FieldGetter getter : getters) {
                Object value = getter.getFieldOrNull(row);
                escaped = value instanceof StringData text ? text.toString() : value;
            }
        };
    }

    private interface SerializableConsumer<T> extends Consumer<T>, Serializable {}

    private static <T, K> int build(
            StreamExecutionEnvironment env,
            Shape shape,
            ChangeFormat<T> format,
            KeySelector<T, K> key,
            TypeInformation<K> keyType,
            Use use,
            SerializableConsumer<T> reader)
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
                .filter(new Last<>(type, use, reader))
                .sinkTo(new DiscardingSink<>());
        return InstantiationUtil.serializeToByteArray(
                        type.createSerializer(new SerializerConfigImpl()), made.get(0))
                .length;
    }

    private static final class Last<T> extends RichFilterFunction<T> {
        private static final long serialVersionUID = 1L;
        private final TypeInformation<T> type;
        private final Use use;
        private final SerializableConsumer<T> reader;
        private transient @Nullable ValueState<T> last;

        Last(TypeInformation<T> type, Use use, SerializableConsumer<T> reader) {
            this.type = type;
            this.use = use;
            this.reader = reader;
        }

        @Override
        public void open(OpenContext context) {
            last = getRuntimeContext().getState(new ValueStateDescriptor<>("last", type));
        }

        @Override
        public boolean filter(T record) throws Exception {
            SEEN.lazySet(SEEN.get() + 1);
            if (use == Use.SHUFFLE_READ) {
                reader.accept(record);
            }
            if (use != Use.KEYED_STATE) {
                return false;
            }
            boolean first = requireNonNull(last).value() == null;
            last.update(record);
            return first;
        }
    }
}
