package io.cdckit.benchmarks.records;

import static java.util.Objects.requireNonNull;

import io.cdckit.connect.Secret;
import io.cdckit.deserializers.CdcDeserializer;
import io.cdckit.format.ChangeFormat;
import io.cdckit.format.Formats;
import io.cdckit.format.RowDataFormat;
import io.cdckit.model.TableDefinition;
import io.cdckit.transform.Mask;
import io.cdckit.transform.NameCase;
import io.cdckit.transform.TransformBuilder;
import io.cdckit.transform.Transforms;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.function.Consumer;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.flink.cdc.debezium.JsonDebeziumDeserializationSchema;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.source.SourceRecord;

/** Everything that is timed. Each starts from the same {@code SourceRecord}. */
public enum Contender {
    STOCK_JSON,
    TUTORIAL_JSON,
    STOCK_ROW_DATA,
    STOCK_JSON_THEN_JACKSON,
    MODEL,
    POJO,
    ROW_DATA,
    JSON,
    JSON_BYTES,
    JSON_KEYED,
    FLAT,
    DEBEZIUM,
    DEBEZIUM_STOCK,
    CANAL,
    MAXWELL,
    /** From here to {@link #CHANGED_COLUMNS}: the model and a transform. */
    FILTER_ROWS,
    DROP_COLUMNS,
    MASK,
    HASH,
    MAP_VALUE,
    /** Every column's case, and a route. */
    RENAME,
    CHANGED_COLUMNS,
    /** From here on: through Flink's serializer and back. */
    MODEL_SERIALIZED,
    POJO_SERIALIZED,
    STOCK_ROW_DATA_SERIALIZED;

    /** Handles one record. */
    interface Work {
        void accept(SourceRecord record) throws Exception;
    }

    Work work(TableDefinition table, Class<?> pojo, Consumer<Object> out) {
        RowDataFormat rowData = Formats.rowData(table);
        TransformBuilder rules = Transforms.builder();
        return switch (this) {
            case STOCK_JSON -> run(new JsonDebeziumDeserializationSchema(), out);
            case TUTORIAL_JSON -> Peers.tutorial(out);
            case STOCK_ROW_DATA -> Peers.rowData(rowData.rowType(), out);
            case STOCK_JSON_THEN_JACKSON -> Peers.jsonThenJackson(pojo, out);
            case MODEL -> run(Formats.model(), out);
            case POJO -> run(Formats.pojo(pojo).changes(), out);
            case ROW_DATA -> run(rowData, out);
            case JSON -> run(Formats.json(), out);
            case JSON_BYTES -> run(Formats.json().bytes(), out);
            case JSON_KEYED -> run(Formats.json().keyed(), out);
            case FLAT -> run(Formats.flat(), out);
            case DEBEZIUM -> run(Formats.debezium(), out);
            case DEBEZIUM_STOCK -> run(Formats.debezium().stockEncodings(), out);
            case CANAL -> run(Formats.canal(), out);
            case MAXWELL -> run(Formats.maxwell(), out);
            case FILTER_ROWS ->
                    run(
                            rules.filterRows("*", row -> requireNonNull(row.getLong("cents")) >= 0),
                            out);
            case DROP_COLUMNS -> run(rules.dropColumns("*", "ref"), out);
            case MASK -> run(rules.mask("*", "ref", Mask.keepEnds(4, 2)), out);
            case HASH -> run(rules.mask("*", "ref", Mask.hash(Secret.of("benchmark"))), out);
            case MAP_VALUE ->
                    run(
                            rules.mapValue(
                                    "*",
                                    "cents",
                                    Long.class,
                                    "DECIMAL(12,2)",
                                    n -> BigDecimal.valueOf(n, 2)),
                            out);
            case RENAME ->
                    run(rules.columnCase(NameCase.UPPER).route("*", "dw.{database}_{table}"), out);
            case CHANGED_COLUMNS -> run(rules.addChangedColumns("changed").dropNoOpUpdates(), out);
            case MODEL_SERIALIZED -> serialized(Formats.model(), out);
            case POJO_SERIALIZED -> serialized(Formats.pojo(pojo).changes(), out);
            case STOCK_ROW_DATA_SERIALIZED ->
                    Peers.rowData(rowData.rowType(), roundTrip(rowData.producedType(), out));
        };
    }

    private static <T> Work serialized(ChangeFormat<T> format, Consumer<Object> out) {
        return run(format, roundTrip(format.producedType(), out));
    }

    private static <T> Consumer<T> roundTrip(TypeInformation<T> type, Consumer<Object> out) {
        TypeSerializer<T> serializer = type.createSerializer(new SerializerConfigImpl());
        DataOutputSerializer bytes = new DataOutputSerializer(4096);
        DataInputDeserializer in = new DataInputDeserializer();
        return record -> {
            try {
                bytes.clear();
                serializer.serialize(record, bytes);
                in.setBuffer(bytes.getSharedBuffer(), 0, bytes.length());
                out.accept(serializer.deserialize(in));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    private static Work run(TransformBuilder rules, Consumer<Object> out) {
        return run(rules.build().into(Formats.model()), out);
    }

    private static <T> Work run(ChangeFormat<T> format, Consumer<? super T> out) {
        return run(CdcDeserializer.of(format), out);
    }

    static <T> Work run(DebeziumDeserializationSchema<T> deserializer, Consumer<? super T> out) {
        Collector<T> collector =
                new Collector<>() {
                    @Override
                    public void collect(T record) {
                        out.accept(record);
                    }

                    @Override
                    public void close() {}
                };
        return record -> deserializer.deserialize(record, collector);
    }
}
