package io.cdckit.benchmarks.records;

import io.cdckit.connect.Secret;
import io.cdckit.deserializers.CdcDeserializer;
import io.cdckit.format.ChangeFormat;
import io.cdckit.format.Formats;
import io.cdckit.format.RowDataFormat;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.testkit.TestTable;
import io.cdckit.transform.Mask;
import io.cdckit.transform.NameCase;
import io.cdckit.transform.Transforms;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.function.Consumer;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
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
    JSON,
    JSON_BYTES,
    JSON_KEYED,
    FLAT,
    DEBEZIUM,
    DEBEZIUM_STOCK,
    CANAL,
    MAXWELL,
    ROW_DATA,
    /** A row filter, a dropped column, a mask, a mapping, a change of case and a route. */
    MODEL_TRANSFORMED,
    MODEL_HASHED,
    /** Through Flink's serializer and back. */
    MODEL_SERIALIZED;

    /** Handles one record. */
    interface Work {
        void accept(SourceRecord record) throws Exception;
    }

    Work work(Shape shape, Consumer<Object> out) {
        return switch (this) {
            case STOCK_JSON -> run(new JsonDebeziumDeserializationSchema(), out);
            case TUTORIAL_JSON -> Peers.tutorial(out);
            case STOCK_ROW_DATA -> Peers.rowData(rowData(shape).rowType(), out);
            case STOCK_JSON_THEN_JACKSON -> Peers.jsonThenJackson(shape.pojo, out);
            case MODEL -> run(Formats.model(), out);
            case POJO -> run(Formats.pojo(shape.pojo).changes(), out);
            case JSON -> run(Formats.json(), out);
            case JSON_BYTES -> run(Formats.json().bytes(), out);
            case JSON_KEYED -> run(Formats.json().keyed(), out);
            case FLAT -> run(Formats.flat(), out);
            case DEBEZIUM -> run(Formats.debezium(), out);
            case DEBEZIUM_STOCK -> run(Formats.debezium().stockEncodings(), out);
            case CANAL -> run(Formats.canal(), out);
            case MAXWELL -> run(Formats.maxwell(), out);
            case ROW_DATA -> run(rowData(shape), out);
            case MODEL_TRANSFORMED -> run(rules().into(Formats.model()), out);
            case MODEL_HASHED ->
                    run(
                            Transforms.builder()
                                    .mask("*", "order_no", Mask.hash(Secret.of("benchmark")))
                                    .build()
                                    .into(Formats.model()),
                            out);
            case MODEL_SERIALIZED -> run(Formats.model(), roundTrip(out));
        };
    }

    private static RowDataFormat rowData(Shape shape) {
        return Formats.rowData(TestTable.of(shape.createTable(0)).definition());
    }

    private static Transforms rules() {
        return Transforms.builder()
                .filterRows("*", row -> row.get("id") != null)
                .dropColumns("*", "note")
                .mask("*", "order_no", Mask.keepEnds(4, 2))
                .mapValue(
                        "*",
                        "customer_id",
                        Integer.class,
                        "DECIMAL(12,2)",
                        n -> BigDecimal.valueOf(n, 2))
                .columnCase(NameCase.CAMEL)
                .route("*", "dw.{database}_{table}")
                .build();
    }

    private static Consumer<DataChangeInfo> roundTrip(Consumer<Object> out) {
        TypeSerializer<DataChangeInfo> serializer =
                DataChangeInfo.typeInfo().createSerializer(new SerializerConfigImpl());
        DataOutputSerializer bytes = new DataOutputSerializer(4096);
        DataInputDeserializer in = new DataInputDeserializer();
        return change -> {
            try {
                bytes.clear();
                serializer.serialize(change, bytes);
                in.setBuffer(bytes.getSharedBuffer(), 0, bytes.length());
                out.accept(serializer.deserialize(in));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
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
