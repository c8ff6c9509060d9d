package io.cdckit.testkit.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.format.Formats;
import io.cdckit.format.RowDataFormat;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.RowImage;
import io.cdckit.testkit.Outputs;
import io.cdckit.testkit.TestTable;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.canal.CanalJsonDeserializationSchema;
import org.apache.flink.formats.json.debezium.DebeziumJsonDeserializationSchema;
import org.apache.flink.formats.json.maxwell.MaxwellJsonDeserializationSchema;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.TimestampType;
import org.apache.flink.table.types.utils.TypeConversions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Flink's own readers, with their default options, must get from the JSON what RowData holds. */
class FlinkReadersTest {
    private final TestTable table =
            TestTable.of(
                    """
                    CREATE TABLE shop.t (id BIGINT PRIMARY KEY, big BIGINT UNSIGNED, amount DECIMAL(30,4),
                      f FLOAT, d DOUBLE, flag BIT(1), bits BIT(9), y YEAR, day DATE, span TIME(3),
                      at DATETIME(6), stamp TIMESTAMP(3), note TEXT, e ENUM('a','b'), s SET('x','y'),
                      doc JSON, raw VARBINARY(9))""");

    @ParameterizedTest
    @ValueSource(strings = {"debezium", "canal", "maxwell"})
    void readsEveryTypeAndOperation(String name) throws Exception {
        RowImage full =
                table.row(
                        1,
                        "18446744073709551615",
                        "-12345678901234567890.1230",
                        16777215f,
                        1e-7,
                        true,
                        511,
                        2025,
                        "2025-06-14",
                        "-838:59:59",
                        "2025-06-14 08:50:01.000120",
                        "2025-06-14 08:50:01.120",
                        "杭州 \"😀\"\n",
                        "b",
                        "x,y",
                        "{\"note\": 1}",
                        new byte[] {0, -1, 34});
        Object[] nulls = new Object[full.size()];
        nulls[0] = 1;
        RowImage empty = table.row(nulls);
        DataChangeInfo[] changes = {
            table.announce(),
            table.snapshot(full),
            table.insert(empty),
            table.update(full, empty),
            table.update(empty, full),
            table.update(full, "doc", "\"text\""),
            table.update(full, full),
            table.ddl("ALTER TABLE t COMMENT 'ignored'"),
            table.delete(full)
        };
        RowDataFormat rows = Formats.rowData(type(name)).zone(ZoneOffset.UTC);
        DeserializationSchema<RowData> reader = reader(name, rows.rowType());
        reader.open(null);

        List<RowData> read = new ArrayList<>();
        for (byte[] message : Outputs.of(Formats.named(name).bytes(), changes)) {
            reader.deserialize(message, new ListCollector<>(read));
        }

        List<RowData> expected = new ArrayList<>();
        Arrays.stream(changes)
                .forEach(change -> rows.format(change, new ListCollector<>(expected)));
        assertThat(expected).hasSize(11).allMatch(GenericRowData.class::isInstance);
        assertThat(read).isEqualTo(expected);
    }

    /** Canal and Maxwell send a TIMESTAMP with no offset, which Flink reads as its TIMESTAMP. */
    private RowType type(String name) {
        List<RowType.RowField> fields =
                new ArrayList<>(Formats.rowData(table.definition()).rowType().getFields());
        if (!name.equals("debezium")) {
            fields.set(
                    table.definition().indexOf("stamp"),
                    new RowType.RowField("stamp", new TimestampType(3)));
        }
        fields.set(0, new RowType.RowField("id", fields.get(0).getType().copy(true)));
        return new RowType(fields);
    }

    private static DeserializationSchema<RowData> reader(String name, RowType type) {
        DataType data = TypeConversions.fromLogicalToDataType(type);
        InternalTypeInfo<RowData> info = InternalTypeInfo.of(type);
        return switch (name) {
            case "debezium" ->
                    new DebeziumJsonDeserializationSchema(
                            data, List.of(), info, false, false, TimestampFormat.SQL);
            case "canal" -> CanalJsonDeserializationSchema.builder(data, List.of(), info).build();
            default ->
                    new MaxwellJsonDeserializationSchema(
                            data, List.of(), info, false, TimestampFormat.SQL);
        };
    }
}
