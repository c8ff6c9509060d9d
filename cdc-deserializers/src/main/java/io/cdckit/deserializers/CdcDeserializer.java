package io.cdckit.deserializers;

import static com.google.common.base.Preconditions.checkState;

import io.cdckit.format.ChangeFormat;
import io.cdckit.format.ConversionException;
import io.cdckit.format.ConversionFailure;
import io.cdckit.format.Formats;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.transform.Changes;
import org.apache.flink.api.common.ExecutionConfig.ClosureCleanerLevel;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.ClosureCleaner;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.flink.types.Either;
import org.apache.flink.util.Collector;
import org.apache.flink.util.function.SerializableFunction;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * The deserializer for Flink CDC's {@code MySqlSource}.
 *
 * <pre>{@code
 * MySqlSource.<Order>builder()
 *         // ...
 *         .deserializer(CdcDeserializer.of(Formats.pojo(Order.class)))
 *         .build();
 * }</pre>
 *
 * <p>It reads whatever the connector's settings produce. Some values are harmed before they reach
 * it unless the builder also has the {@link ConnectorDefaults}, and truncations and schema changes
 * come only with {@code includeSchemaChanges(true)}. A change of primary key is a delete and an
 * insert, as the connector sends it. A record that cannot be converted fails the job with a {@link
 * ConversionException}, unless failures are {@link #routingFailures() routed}.
 *
 * @param <T> the type of the records
 */
public final class CdcDeserializer<T> implements DebeziumDeserializationSchema<T> {
    private static final long serialVersionUID = 1L;

    private final ChangeFormat<T> format;
    private final @Nullable SerializableFunction<ConversionFailure, T> asRecord;
    private transient @Nullable Running running;

    private CdcDeserializer(
            ChangeFormat<T> format, @Nullable SerializableFunction<ConversionFailure, T> asRecord) {
        this.format = format;
        this.asRecord = asRecord;
    }

    /** A worker's class path may differ from the client's. */
    private Object readResolve() {
        Clashes.refuse();
        return this;
    }

    /** Yields the model. */
    public static CdcDeserializer<DataChangeInfo> model() {
        return of(Formats.model());
    }

    /** Yields the default JSON format, {@link Formats#json()}. */
    public static CdcDeserializer<String> json() {
        return of(Formats.json());
    }

    /** Yields a format. For a transform before it, pass {@code transform.into(format)}. */
    public static <T> CdcDeserializer<T> of(ChangeFormat<T> format) {
        Clashes.refuse();
        ClosureCleaner.clean(format, ClosureCleanerLevel.RECURSIVE, true);
        return new CdcDeserializer<>(format, null);
    }

    /** Yields each {@code SourceRecord} as text, for debugging. No transform can mask it. */
    public static DebeziumDeserializationSchema<String> raw() {
        Clashes.refuse();
        return new RawDeserializer();
    }

    /**
     * Yields what cannot be converted among the records, instead of failing. {@link Changes#split}
     * parts the two into streams of their own.
     */
    public CdcDeserializer<Either<ConversionFailure, T>> routingFailures() {
        checkState(asRecord == null, "Failures are already routed");
        return new CdcDeserializer<>(new AsRight<>(format), Either::Left);
    }

    @Override
    public void deserialize(SourceRecord record, Collector<T> out) {
        if (running == null) {
            running = new Running(out);
        }
        running.read(record, out);
    }

    @Override
    public TypeInformation<T> getProducedType() {
        return format.producedType();
    }

    /** A subtask's state. The connector gives a deserializer no {@code open}. */
    private final class Running implements Collector<DataChangeInfo> {
        private final ChangeReader reader = new ChangeReader(table -> true, false);
        private Collector<T> out;

        Running(Collector<T> out) {
            this.out = out;
        }

        void read(SourceRecord record, Collector<T> current) {
            out = current;
            try {
                reader.read(record, this);
            } catch (ConversionException e) {
                fail(e, null);
            }
        }

        @Override
        public void collect(DataChangeInfo change) {
            try {
                format.format(change, out);
            } catch (ConversionException e) {
                fail(e.at(change.position()), change);
            }
        }

        private void fail(ConversionException failure, @Nullable DataChangeInfo change) {
            if (asRecord == null) {
                throw failure;
            }
            out.collect(asRecord.apply(failure.toFailure(change)));
        }

        @Override
        public void close() {}
    }

    private record AsRight<T>(ChangeFormat<T> format)
            implements ChangeFormat<Either<ConversionFailure, T>> {
        @Override
        public void format(DataChangeInfo change, Collector<Either<ConversionFailure, T>> out) {
            format.format(
                    change,
                    new Collector<>() {
                        @Override
                        public void collect(T record) {
                            out.collect(Either.Right(record));
                        }

                        @Override
                        public void close() {}
                    });
        }

        @Override
        public TypeInformation<Either<ConversionFailure, T>> producedType() {
            return Changes.eitherType(format.producedType());
        }
    }
}
