package io.cdckit.model;

import static org.apache.flink.util.InstantiationUtil.serializeToByteArray;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.cdckit.ddl.Catalog;
import io.cdckit.ddl.DdlSession;
import io.cdckit.model.internal.ModelBytes;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;

class ModelSerializerTest {
    private static final TableId ORDERS = new TableId("shop", "orders");

    public record Holder(DataChangeInfo change, RowImage row, RowKey key, TableDefinition table) {}

    private static <T> TypeSerializer<T> serializer(Class<T> type) {
        SerializerConfigImpl config = new SerializerConfigImpl();
        config.setGenericTypes(false);
        return InstantiationUtil.cloneUnchecked(TypeInformation.of(type).createSerializer(config));
    }

    private static <T> T roundTrip(TypeSerializer<T> serializer, T value) throws IOException {
        return InstantiationUtil.deserializeFromByteArray(
                serializer, serializeToByteArray(serializer, value));
    }

    @Test
    void randomChangesComeBackEqualAsFieldsOfARecord() throws IOException {
        TypeSerializer<Holder> serializer = serializer(Holder.class);
        for (int seed = 0; seed < 200; seed++) {
            RandomChanges random = new RandomChanges(seed);
            TableDefinition table = random.definition();
            for (int i = 0; i < 10; i++) {
                DataChangeInfo change = random.change(table);
                Holder holder = new Holder(change, change.row(), change.key(), table);
                Holder copy = roundTrip(serializer, holder);
                assertThat(copy).as("seed %s", seed).isEqualTo(holder);
                assertThat(copy.table).isSameAs(table);
                assertThat(copy.key).hasSameHashCodeAs(holder.key);
                assertThat(ModelBytes.toBytes(copy.change.key()))
                        .isEqualTo(ModelBytes.toBytes(holder.key));
            }
        }
    }

    /** An image that moves to another change must not take the first one's differences along. */
    @Test
    void aCarriedChangeIsWrittenTheSameWhetherOrNotItWasRead() throws IOException {
        TypeSerializer<DataChangeInfo> serializer = serializer(DataChangeInfo.class);
        List<UnaryOperator<DataChangeInfo>> uses =
                List.of(
                        change -> change,
                        change -> DataChangeInfo.insert(change.row()),
                        change -> DataChangeInfo.update(change.row(), change.row()),
                        change -> DataChangeInfo.update(change.row(), first(change)),
                        change -> DataChangeInfo.update(first(change), change.row()));
        for (int seed = 0; seed < 300; seed++) {
            RandomChanges random = new RandomChanges(seed);
            DataChangeInfo change = random.change(random.definition());
            for (UnaryOperator<DataChangeInfo> use : uses) {
                byte[] expected = serializeToByteArray(serializer, use.apply(change));
                DataChangeInfo carried = use.apply(roundTrip(serializer, change));

                assertThat(serializeToByteArray(serializer, carried)).isEqualTo(expected);
                assertThat(carried.key()).isEqualTo(use.apply(change).key());
                assertThat(carried).as("seed %s", seed).isEqualTo(use.apply(change));
                assertThat(serializeToByteArray(serializer, carried)).isEqualTo(expected);
            }
        }
    }

    private static RowImage first(DataChangeInfo change) {
        return change.before() != null ? change.before() : change.row();
    }

    @Test
    void schemaChangesMarksAndUpdatesAcrossDefinitionsComeBackEqual() throws IOException {
        Catalog catalog = Catalog.complete(table -> true);
        List<DataChangeInfo> changes = new ArrayList<>();
        for (String sql :
                List.of(
                        "CREATE TABLE t (id INT PRIMARY KEY, e ENUM('a') DEFAULT 'a', KEY (e DESC))",
                        "ALTER TABLE t ADD c INT FIRST, RENAME COLUMN e TO f, DROP PRIMARY KEY,"
                                + " ADD FOREIGN KEY (c) REFERENCES p (id) ON DELETE CASCADE",
                        "TRUNCATE t",
                        "RENAME TABLE t TO u",
                        "DROP TABLE u")) {
            catalog.apply(sql, DdlSession.of("shop"))
                    .forEach(ddl -> changes.add(DataChangeInfo.ddl(ddl.table(), ddl.change())));
        }
        RandomChanges random = new RandomChanges(1);
        RowImage row = random.row(random.definition());
        changes.add(DataChangeInfo.mark(new Mark.SnapshotFinished()));
        changes.add(DataChangeInfo.mark(new Mark.CopyTable(row.definition(), "copy")));
        changes.add(DataChangeInfo.mark(new Mark.StaleRow(row.definition(), row.key())));
        changes.add(DataChangeInfo.update(row, random.row(random.definition())));

        assertThat(changes).hasSize(9);
        for (DataChangeInfo change : changes) {
            assertThat(roundTrip(serializer(DataChangeInfo.class), change)).isEqualTo(change);
        }
    }

    @Test
    void snapshotRestoresItsOwnTypeAndRefusesNewerVersions() throws IOException {
        TypeSerializerSnapshot<RowKey> current = serializer(RowKey.class).snapshotConfiguration();
        DataOutputSerializer out = new DataOutputSerializer(64);
        TypeSerializerSnapshot.writeVersionedSnapshot(out, current);
        TypeSerializerSnapshot<RowKey> read =
                TypeSerializerSnapshot.readVersionedSnapshot(
                        new DataInputDeserializer(out.getCopyOfBuffer()),
                        getClass().getClassLoader());

        assertThat(read.restoreSerializer()).isEqualTo(serializer(RowKey.class));
        assertThat(current.resolveSchemaCompatibility(read).isCompatibleAsIs()).isTrue();
        assertThatThrownBy(() -> read.readSnapshot(2, new DataInputDeserializer(), null))
                .hasMessageContaining("format version 2");
        assertThatThrownBy(() -> ModelBytes.fromBytes(RowKey.class, new byte[] {2}))
                .hasMessageContaining("format version 2");
    }

    @Test
    void bytesCutShortAreAnError() {
        RandomChanges random = new RandomChanges(7);
        byte[] bytes = ModelBytes.toBytes(random.change(random.definition()));
        for (int length = 0; length < bytes.length; length++) {
            byte[] cut = Arrays.copyOf(bytes, length);
            assertThat(catchThrowable(() -> ModelBytes.fromBytes(DataChangeInfo.class, cut)))
                    .isInstanceOf(IOException.class);
        }
    }

    /** Savepoints depend on both: the hash picks the key group, and the bytes find the state. */
    @Test
    void keysKeepTheirHashAndBytes() {
        RowKey key =
                RowKey.of(
                        ORDERS,
                        7,
                        "杭",
                        new byte[] {1, 2},
                        new BigDecimal("12.30"),
                        BigInteger.TWO.pow(63),
                        LocalDate.of(2025, 6, 14),
                        LocalDate.of(2025, 6, 14).atTime(8, 50),
                        Instant.ofEpochMilli(1234),
                        Duration.ofMillis(-1),
                        InvalidDate.ZERO);

        assertThat(
                        key.hashCode()
                                + " "
                                + Base64.getEncoder().encodeToString(ModelBytes.toBytes(key)))
                .isEqualTo(
                        "567793165 AQRzaG9wBm9yZGVycwoDAAAAAAAAAAcOA+adrQ8CAQIFAAAAAAAABM4CBAkAgAAAAAAAAAAKAAAH6QYOCwAAB+kGDgAAHOwDtDAADAAAAAAAAAABDfKOgA3//////////zuLh8ARAAAAAAAAAAAAAAA=");
    }

    @Test
    void widenedKeyStaysEqualAndNothingPrintsValues() {
        assertThat(RowKey.of(ORDERS, 7)).isEqualTo(RowKey.of(ORDERS, BigInteger.valueOf(7)));
        TableDefinition table =
                TableDefinition.builder(ORDERS)
                        .columns(List.of(Column.of("card", ColumnType.of(MySqlType.TEXT), false)))
                        .primaryKey(List.of("card"))
                        .build();
        DataChangeInfo change = DataChangeInfo.insert(RowImage.of(table, "4111"));

        assertThat(change + " " + change.row() + " " + change.key()).doesNotContain("4111");
    }
}
