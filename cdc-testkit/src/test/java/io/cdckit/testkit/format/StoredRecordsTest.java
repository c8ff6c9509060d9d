package io.cdckit.testkit.format;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import io.cdckit.ddl.Catalog;
import io.cdckit.ddl.DdlSession;
import io.cdckit.format.ChangeFormat;
import io.cdckit.format.ConversionFailure;
import io.cdckit.format.Formats;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Geometry;
import io.cdckit.model.InvalidDate;
import io.cdckit.model.Mark;
import io.cdckit.model.Position;
import io.cdckit.model.RowImage;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.model.ValueKind;
import io.cdckit.model.internal.ModelBytes;
import io.cdckit.testkit.Outputs;
import io.cdckit.testkit.TestTable;
import io.cdckit.transform.Changes;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.java.typeutils.TypeExtractor;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.types.Either;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Opens what each release stored. Never rewrite a file: a new format gets a file of its own, whose
 * lines {@link #main} prints.
 */
public class StoredRecordsTest {
    private static final String CREATE =
            """
            CREATE TABLE shop.orders (id BIGINT PRIMARY KEY AUTO_INCREMENT, n INT DEFAULT 7 COMMENT '数量',
              big BIGINT UNSIGNED, amount DECIMAL(12,2), wide DECIMAL(40,5), f FLOAT, d DOUBLE, flag BIT(1),
              day DATE, never DATE, at DATETIME(6) DEFAULT NOW(6) ON UPDATE NOW(6), stamp TIMESTAMP(3),
              zoned TIMESTAMP, span TIME, note TEXT, state ENUM('new','paid'), doc JSON, token BINARY(16),
              place POINT SRID 3857, year YEAR, twice INT AS (n * 2) STORED INVISIBLE,
              UNIQUE KEY by_note (note(9) DESC), FOREIGN KEY (n) REFERENCES parts (id) ON DELETE CASCADE)
              CHARSET utf8mb4""";
    private static final List<String> STATEMENTS =
            List.of(
                    CREATE,
                    "CREATE TABLE t (a INT, b INT, c INT, d TEXT, e INT, PRIMARY KEY (a), KEY i (b), KEY j (c), CONSTRAINT f FOREIGN KEY (b) REFERENCES p (id))",
                    "ALTER TABLE t ADD x INT FIRST, DROP e, RENAME COLUMN a TO y, MODIFY d TEXT AFTER x, ALTER b SET DEFAULT 1, ALTER c SET INVISIBLE,"
                            + " DROP PRIMARY KEY, ADD PRIMARY KEY (d(5)), ADD KEY k (x), DROP KEY i, RENAME KEY j TO l, DROP FOREIGN KEY f,"
                            + " ADD FOREIGN KEY (x) REFERENCES p (id), DROP CONSTRAINT checked, CHARSET gbk",
                    "ALTER TABLE t PARTITION BY KEY (y) PARTITIONS 2",
                    "TRUNCATE t",
                    "RENAME TABLE t TO u",
                    "CREATE TABLE other.t (id INT)",
                    "RENAME TABLE other.t TO t",
                    "ALTER TABLE t SOMETHING NEW",
                    "DROP TABLE t");

    private static final RowImage ROW =
            TestTable.of(CREATE)
                    .row(
                            1,
                            -2,
                            "18446744073709551615",
                            "12.30",
                            "-12345678901234567890123.45678",
                            0.1f,
                            1e-7,
                            true,
                            "2025-06-14",
                            "1987-06-00",
                            "2025-06-14 08:50:01.000120",
                            "2025-06-14 08:50:01.5",
                            "2025-11-02 06:30:00",
                            "-838:59:59",
                            "杭州 😀".repeat(40),
                            "paid",
                            "{\"a\": 1}",
                            "0123456789abcdef",
                            Geometry.of(3857, new byte[] {1, 2, 3}),
                            2025,
                            null);
    private static final DataChangeInfo UPDATE =
            logged(DataChangeInfo.update(ROW, ROW.with("n", 3)));

    public enum State {
        NEW,
        PAID
    }

    public record Order(
            long id,
            BigDecimal amount,
            LocalDate day,
            LocalDateTime at,
            OffsetDateTime stamp,
            ZonedDateTime zoned,
            Duration span,
            String note,
            State state,
            Map<String, Integer> doc,
            UUID token,
            Geometry place,
            Year year) {}

    public static class Bean {
        public long id;
        public Instant stamp;
        public byte[] token;
    }

    record Sample<T>(String name, TypeInformation<T> type, List<T> values) {
        TypeSerializer<T> serializer() {
            SerializerConfigImpl config = new SerializerConfigImpl();
            config.setGenericTypes(false);
            return type.createSerializer(config);
        }

        byte[] write() throws IOException {
            DataOutputSerializer out = new DataOutputSerializer(256);
            TypeSerializerSnapshot.writeVersionedSnapshot(
                    out, serializer().snapshotConfiguration());
            for (T value : values) {
                serializer().serialize(value, out);
            }
            return out.getCopyOfBuffer();
        }

        @Override
        public String toString() {
            return name;
        }
    }

    static List<Sample<?>> samples() {
        ChangeFormat<Order> orders = Formats.pojo(Order.class).zone(ZoneId.of("America/New_York"));
        ConversionFailure failure =
                new ConversionFailure(UPDATE.table(), "n", UPDATE.position(), "why", UPDATE);
        return List.of(
                new Sample<>("changes", DataChangeInfo.typeInfo(), changes()),
                of("row", ROW),
                of("key", ROW.key()),
                of("definition", ROW.definition()),
                of("schema-change", schemaChanges(catalog()).get(2).schemaChange()),
                of("invalid-date", InvalidDate.ZERO),
                formatted("record", orders),
                formatted("pojo", Formats.pojo(Bean.class)),
                formatted("typed-change", Formats.pojo(Order.class).changes()),
                formatted("keyed-message", Formats.json().keyed()),
                new Sample<>(
                        "failure-or-record",
                        Changes.eitherType(Types.STRING),
                        List.of(Either.Left(failure), Either.Right("{}"))));
    }

    private static <T> Sample<T> of(String name, T value) {
        return new Sample<>(name, TypeExtractor.getForObject(value), List.of(value));
    }

    private static <T> Sample<T> formatted(String name, ChangeFormat<T> format) {
        return new Sample<>(name, format.producedType(), Outputs.of(format, UPDATE));
    }

    private static DataChangeInfo logged(DataChangeInfo change) {
        return change.at(
                new Position(
                        7,
                        "binlog.000042",
                        5_000_000_000L,
                        3,
                        "3e11fa47-71ca-11e1-9e33-c80aa9429562:23"),
                Instant.parse("2025-06-14T00:50:01.000120Z"),
                Instant.parse("2025-06-14T00:50:02Z"));
    }

    private static Catalog catalog() {
        Catalog catalog = Catalog.complete(table -> table.database().equals("shop"));
        catalog.putDatabase("shop", "utf8mb4_bin");
        return catalog;
    }

    private static List<DataChangeInfo> schemaChanges(Catalog catalog) {
        return STATEMENTS.stream()
                .flatMap(
                        sql ->
                                catalog
                                        .apply(sql, DdlSession.of("shop").withTimeZone("+08:00"))
                                        .stream())
                .map(ddl -> logged(DataChangeInfo.ddl(ddl.table(), ddl.change())))
                .toList();
    }

    private static List<DataChangeInfo> changes() {
        TableDefinition table = ROW.definition();
        List<DataChangeInfo> changes = new ArrayList<>(schemaChanges(catalog()));
        changes.addAll(
                List.of(
                        DataChangeInfo.ddl(
                                table.id(),
                                new SchemaChange(
                                        "",
                                        List.of(new SchemaAction.CopyAgain()),
                                        null,
                                        null,
                                        null)),
                        DataChangeInfo.snapshot(ROW),
                        logged(DataChangeInfo.insert(ROW)).withEndsTransaction(true),
                        UPDATE,
                        DataChangeInfo.update(
                                ROW, TestTable.of("CREATE TABLE shop.orders (id INT)").row(1)),
                        DataChangeInfo.delete(ROW)
                                .with(
                                        new TableId("shop", "orders_1"),
                                        new Position(1, "b.1", 4, 0, null),
                                        5,
                                        6,
                                        DataChangeInfo.SKIPS_FOREIGN_KEYS),
                        DataChangeInfo.mark(new Mark.CopyTable(table, "copy")),
                        DataChangeInfo.mark(new Mark.StaleRow(table, ROW.key())),
                        DataChangeInfo.mark(new Mark.SnapshotFinished())));
        return changes;
    }

    private static byte[] stored(String release, String name) throws IOException {
        Properties all = new Properties();
        String file = "stored/records-" + release + ".properties";
        try (InputStream in = Resources.getResource(file).openStream()) {
            all.load(in);
        }
        return Base64.getDecoder().decode(all.getProperty(name));
    }

    static Stream<Arguments> storedSamples() {
        return Stream.of("0.1", "0.2")
                .flatMap(release -> samples().stream().map(one -> Arguments.of(release, one)));
    }

    @ParameterizedTest
    @MethodSource("storedSamples")
    <T> void stateRestoresAndKeepsItsForm(String release, Sample<T> sample) throws IOException {
        DataInputDeserializer in = new DataInputDeserializer(stored(release, sample.name));
        TypeSerializerSnapshot<T> old =
                TypeSerializerSnapshot.readVersionedSnapshot(in, getClass().getClassLoader());
        var fit = sample.serializer().snapshotConfiguration().resolveSchemaCompatibility(old);
        TypeSerializer<T> serializer =
                fit.isCompatibleAsIs() ? sample.serializer() : fit.getReconfiguredSerializer();

        assertThat(serializer).isEqualTo(old.restoreSerializer());
        for (T value : sample.values) {
            assertThat(serializer.deserialize(in))
                    .usingRecursiveComparison()
                    .withEqualsForType(RowImage::equals, RowImage.class)
                    .isEqualTo(value);
        }
        assertThat(in.available()).isZero();
    }

    @Test
    void versionedBytesAndTheCatalogOpen() throws IOException {
        Catalog expected = catalog();
        schemaChanges(expected);
        Catalog restored = Catalog.fromBytes(stored("0.1", "catalog"), table -> true);

        assertThat(ModelBytes.fromBytes(DataChangeInfo.class, stored("0.1", "bytes")))
                .isEqualTo(UPDATE);
        assertThat(restored.tables()).hasSize(2).isEqualTo(expected.tables());
        assertThat(
                        restored.apply("CREATE TABLE v (s TEXT)", DdlSession.of("shop"))
                                .get(0)
                                .change()
                                .after()
                                .collation())
                .isEqualTo("utf8mb4_bin");
    }

    @Test
    void theSamplesHaveEveryActionAndKindOfValue() {
        Stream<Class<?>> actions =
                changes().stream()
                        .filter(change -> change.schemaChange() != null)
                        .flatMap(change -> change.schemaChange().actions().stream())
                        .map(Object::getClass);

        assertThat(actions).contains(SchemaAction.class.getPermittedSubclasses());
        assertThat(ROW.definition().columns().stream().map(column -> column.type().kind()))
                .contains(ValueKind.values());
    }

    /** Prints the samples as this release stores them. */
    public static void main(String[] arguments) throws IOException {
        Base64.Encoder base64 = Base64.getEncoder();
        for (Sample<?> sample : samples()) {
            System.out.println(sample.name + " = " + base64.encodeToString(sample.write()));
        }
        Catalog catalog = catalog();
        schemaChanges(catalog);
        System.out.println("catalog = " + base64.encodeToString(catalog.toBytes()));
        System.out.println("bytes = " + base64.encodeToString(ModelBytes.toBytes(UPDATE)));
    }
}
