package io.cdckit.deserializers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.cdckit.format.Formats;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Geometry;
import io.cdckit.model.RowImage;
import io.cdckit.testkit.Collected;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.MySqlOracle;
import io.cdckit.testkit.Outputs;
import io.cdckit.testkit.SourceRecords;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.testkit.TestTable;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.flink.cdc.debezium.JsonDebeziumDeserializationSchema;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the test kit's builders and the stock Debezium encodings to the real connector. */
class StockRecordsITCase {
    private static final String COLUMNS =
            """
            (id BIGINT PRIMARY KEY, t TINYINT NOT NULL DEFAULT 3, su SMALLINT UNSIGNED, m MEDIUMINT,
             iu INT UNSIGNED, bu BIGINT UNSIGNED, amount DECIMAL(8,4) DEFAULT 1.5, f FLOAT, fm FLOAT(6,2), d DOUBLE,
             flag BIT(1), bits BIT(12), y YEAR, day DATE, span TIME(3), at DATETIME, fine DATETIME(6),
             stamp TIMESTAMP(3) NULL, name VARCHAR(20) DEFAULT 'none', e ENUM('red','white'), s SET('a','b'),
             doc JSON, raw VARBINARY(4), p POINT, g GEOMETRY, made DATETIME NULL DEFAULT CURRENT_TIMESTAMP)""";
    private static final String VALUES =
            """
            -128, 65535, -8388608, 4294967295, 18446744073709551615, -123.4567, 123.102, 2.5, 1e-7, 1, 258, 2021,
            '1969-07-20', '18:00:22.120', '2024-10-17 11:21:15', '2020-07-17 18:00:22.123456',
            '2020-07-17 18:00:22.120+00:00', '杭州 "q"', 'white', 'a,b', '{"a": [1, "x y"]}', X'00FF', POINT(3, 2.5),
            ST_SRID(POINT(3, 2.5), 3857), '2020-01-01'""";
    private static final List<SourceRecord> REAL = new CopyOnWriteArrayList<>();

    private static List<DataChangeInfo> built;

    @BeforeAll
    static void capture() throws Exception {
        try (TestDatabase database = LocalMySql.shared().createDatabase("stock")) {
            database.execute(
                    "CREATE TABLE t " + COLUMNS, "INSERT INTO t VALUES (1, " + VALUES + ")");
            Properties properties = new Properties();
            properties.setProperty("poll.interval.ms", "5");
            StreamExecutionEnvironment env = LocalJob.environment(1);
            Collected.from(
                    env.fromSource(
                            Connector.<String>builder(List.of(database))
                                    .debeziumProperties(properties)
                                    .deserializer(new Keeper())
                                    .build(),
                            WatermarkStrategy.noWatermarks(),
                            "mysql"));
            try (LocalJob job = LocalJob.start(env)) {
                job.await("the snapshot", () -> REAL.size() == 1);
                database.execute(
                        "INSERT INTO t VALUES (2, " + VALUES + ")",
                        "UPDATE t SET m = NULL WHERE id = 2",
                        "UPDATE t SET id = 3 WHERE id = 1",
                        "DELETE FROM t WHERE id = 3",
                        "INSERT INTO t (id, made) VALUES (4, '2020-01-01')");
                job.await("the changes", () -> REAL.size() == 7);
            }
            built = build(TestTable.of("CREATE TABLE " + database.name() + ".t " + COLUMNS));
        }
    }

    private static List<DataChangeInfo> build(TestTable t) {
        byte[] point = HexFormat.of().parseHex("010100000000000000000008400000000000000440");
        RowImage one =
                t.row(
                        1,
                        -128,
                        65535,
                        -8388608,
                        4294967295L,
                        "18446744073709551615",
                        -123.4567,
                        123.102,
                        2.5,
                        1e-7,
                        true,
                        258,
                        2021,
                        "1969-07-20",
                        "18:00:22.120",
                        "2024-10-17 11:21:15",
                        "2020-07-17 18:00:22.123456",
                        "2020-07-17 18:00:22.120",
                        "杭州 \"q\"",
                        "white",
                        "a,b",
                        "{\"a\":[1,\"x y\"]}",
                        new byte[] {0, -1},
                        Geometry.of(0, point),
                        Geometry.of(3857, point),
                        "2020-01-01");
        RowImage two = one.with("id", 2L);
        return List.of(
                t.snapshot(one),
                t.insert(two),
                t.update(two, "m", null),
                t.update(one, "id", 3),
                t.delete(one.with("id", 3L)),
                t.insert(t.rowOf(Map.of("id", 4, "made", "2020-01-01"))));
    }

    @Test
    void builtRecordsEqualTheConnectors() {
        List<SourceRecord> records =
                built.stream().flatMap(c -> SourceRecords.of(c).stream()).toList();

        assertThat(records).hasSameSizeAs(REAL);
        SoftAssertions softly = new SoftAssertions();
        for (Field field : REAL.get(0).valueSchema().field("after").schema().fields()) {
            softly.assertThat(
                            records.get(0)
                                    .valueSchema()
                                    .field("after")
                                    .schema()
                                    .field(field.name())
                                    .schema())
                    .as(field.name())
                    .usingRecursiveComparison()
                    .isEqualTo(field.schema());
        }
        softly.assertAll();
        for (int i = 0; i < records.size(); i++) {
            SourceRecord ours = records.get(i);
            SourceRecord real = REAL.get(i);
            assertThat(ours.valueSchema())
                    .usingRecursiveComparison()
                    .ignoringFieldsMatchingRegexes(".*hash")
                    .isEqualTo(real.valueSchema());
            assertThat(ours.topic()).isEqualTo(real.topic());
            assertThat(ours.key()).isEqualTo(real.key());
            assertThat(ours.headers()).containsExactlyElementsOf(real.headers());
            assertThat(values(ours)).as("record %s", i).containsExactlyElementsOf(values(real));
        }
    }

    private static List<Object> values(SourceRecord record) {
        Struct envelope = (Struct) record.value();
        List<Object> values = new ArrayList<>(List.of(envelope.get("op")));
        for (String image : List.of("before", "after")) {
            Struct row = envelope.getStruct(image);
            if (row != null) {
                row.schema()
                        .fields()
                        .forEach(field -> values.add(row.getWithoutDefault(field.name())));
            }
        }
        return values;
    }

    @Test
    void builtChangesEqualTheDeserializers() throws Exception {
        List<DataChangeInfo> real = run(CdcDeserializer.model());

        assertThat(
                        built.stream()
                                .flatMap(change -> change.splitKeyChange().stream())
                                .map(StockRecordsITCase::content))
                .containsExactlyElementsOf(real.stream().map(StockRecordsITCase::content).toList());
    }

    private static List<Object> content(DataChangeInfo change) {
        List<Object> content = new ArrayList<>(List.of(change.operation(), change.key()));
        for (RowImage row : new RowImage[] {change.before(), change.after()}) {
            content.add(row == null ? null : MySqlOracle.comparable(row.with("fm", null)));
        }
        return content;
    }

    @Test
    void stockEncodingsEqualTheStockDeserializers() throws Exception {
        List<String> stock = run(new JsonDebeziumDeserializationSchema());
        List<String> fromConnector = run(CdcDeserializer.of(Formats.debezium().stockEncodings()));
        List<String> fromFullDefinition =
                Outputs.of(
                        Formats.debezium().stockEncodings(), built.toArray(DataChangeInfo[]::new));

        ObjectMapper mapper = new ObjectMapper();
        for (int i = 0; i < stock.size(); i++) {
            // Only the binlog's JSON documents lack MySQL's spaces.
            JsonNode expected = mapper.readTree(stock.get(i).replace("[1,\\\"x", " [1, \\\"x"));
            for (List<String> ours : List.of(fromConnector, fromFullDefinition)) {
                JsonNode actual = mapper.readTree(ours.get(i));
                assertThat(actual.fieldNames())
                        .toIterable()
                        .containsExactlyElementsOf(expected::fieldNames);
                assertThat(actual.get("source").fieldNames())
                        .toIterable()
                        .containsExactlyElementsOf(expected.get("source")::fieldNames);
                for (String part : List.of("before", "after", "op", "transaction")) {
                    assertThat(actual.get(part)).as("record %s", i).isEqualTo(expected.get(part));
                }
            }
        }
    }

    private static <T> List<T> run(DebeziumDeserializationSchema<T> deserializer) throws Exception {
        List<T> out = new ArrayList<>();
        for (SourceRecord record : REAL) {
            deserializer.deserialize(record, new ListCollector<>(out));
        }
        assertThat(out).hasSameSizeAs(REAL);
        return out;
    }

    private record Keeper() implements DebeziumDeserializationSchema<String> {
        @Override
        public void deserialize(SourceRecord record, Collector<String> out) {
            REAL.add(record);
        }

        @Override
        public TypeInformation<String> getProducedType() {
            return Types.STRING;
        }
    }
}
