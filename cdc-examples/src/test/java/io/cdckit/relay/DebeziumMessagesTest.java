package io.cdckit.relay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cdckit.connect.SetupException;
import io.cdckit.format.Formats;
import io.cdckit.format.KeyedMessage;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Mark;
import io.cdckit.model.TableId;
import io.cdckit.testkit.Outputs;
import io.cdckit.testkit.TestTable;
import io.cdckit.transform.Transforms;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class DebeziumMessagesTest {
    private final TestTable orders =
            TestTable.of(
                    "CREATE TABLE shop.orders (id INT PRIMARY KEY, phone VARCHAR(20), total DECIMAL(10,2))");
    private final MessageReader reader = DebeziumMessages.reader();

    private static List<KeyedMessage> messages(DataChangeInfo... changes) {
        return Outputs.of(DebeziumMessages.format(), changes);
    }

    private static byte[] value(DataChangeInfo change) {
        return messages(change).get(0).value();
    }

    @Test
    void aRowIsDebeziumsMessageWithOneMoreMember() throws Exception {
        DataChangeInfo update = orders.update(orders.row(1, "138", "9.90"), "total", "10.00");
        ObjectMapper json = new ObjectMapper();

        ObjectNode message = (ObjectNode) json.readTree(value(update));

        assertThat(message.remove("cdckit")).isNotNull();
        assertThat(message).isEqualTo(json.readTree(Outputs.of(Formats.debezium(), update).get(0)));
    }

    @Test
    void aKeyChangeClearsTheOldKeyAndReadsBackAsOneUpdate() {
        DataChangeInfo move = orders.update(orders.row(1, "138", "9.90"), "id", 2);

        List<KeyedMessage> messages = messages(move);

        assertThat(messages)
                .extracting(KeyedMessage::keyText)
                .containsExactly("{\"id\":1}", "{\"id\":1}", "{\"id\":2}");
        assertThat(messages.get(1).value()).isNull();
        assertThat(messages)
                .extracting(message -> reader.read(message.value()))
                .containsExactly(null, null, move);
    }

    @Test
    void mergedShardsReadBackWithTheirOrigin() {
        Transforms merge = Transforms.builder().route("shop.orders*", "dw.all_orders").build();
        List<DataChangeInfo> changes =
                Outputs.of(
                        merge,
                        orders.announce(),
                        orders.snapshot(1, null, "1.00"),
                        orders.truncate());

        assertThat(messages(changes.toArray(DataChangeInfo[]::new)))
                .extracting(message -> reader.read(message.value()))
                .isEqualTo(changes);
        assertThat(changes).hasSize(3).extracting(DataChangeInfo::shard).doesNotContainNull();
    }

    @Test
    void theStartOfACopyIsSentOnce() {
        DataChangeInfo first = DataChangeInfo.mark(new Mark.CopyTable(orders.definition(), "a"));
        DataChangeInfo second = DataChangeInfo.mark(new Mark.CopyTable(orders.definition(), "b"));
        DataChangeInfo finished = DataChangeInfo.mark(new Mark.SnapshotFinished());

        assertThat(messages(first, first, finished, second, second))
                .extracting(message -> reader.read(message.value()))
                .containsExactly(first, second);
    }

    @Test
    void aMessageCutShortAnywhereIsRefusedWithoutItsValues() {
        byte[] whole = value(orders.insert(1, "13812345678", "9.90"));

        for (int length = 0; length < whole.length; length++) {
            byte[] part = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> reader.read(part))
                    .isInstanceOf(SetupException.class)
                    .hasNoCause()
                    .hasMessageNotContaining("138");
        }
    }

    @Test
    void otherMessagesAreRefusedWithTheirPlaceAndCause() {
        DataChangeInfo insert = orders.insert(1, "138", "9.90");
        String text = new String(value(insert), UTF_8);

        assertRefused(
                text.replace("\"9.90\"", "\"lots\""), "damaged in column 'total' of shop.orders");
        assertRefused(text.replace("{\"version\":1", "{\"version\":2"), "newer CDC Kit");
        assertRefused(Outputs.of(Formats.debezium(), insert).get(0), "DebeziumMessages.format()");
    }

    private void assertRefused(String message, String cause) {
        assertThatThrownBy(() -> reader.readForReplica("cdc", 0, 42, message.getBytes(UTF_8)))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("Message 42 of cdc-0", cause);
    }

    @Test
    void aReplicaRefusesChangesWhoseOrderIsLost() {
        TestTable items =
                TestTable.of(
                        "CREATE TABLE shop.items (id INT PRIMARY KEY, o INT, FOREIGN KEY (o) REFERENCES orders (id) ON DELETE CASCADE)");
        byte[] row = value(orders.insert(1, null, null));
        assertThat(Objects.requireNonNull(reader.readForReplica("orders", 0, 7, row)).getFilePos())
                .isEqualTo(7);

        assertThatThrownBy(() -> reader.readForReplica("orders", 1, 0, row))
                .hasMessageContainingAll("shop.orders", "orders-0 and orders-1");
        assertThatThrownBy(() -> reader.readForReplica("items", 0, 0, value(items.insert(1, 1))))
                .hasMessageContaining("shop.orders and shop.items");
        reader.readForReplica("orders", 0, 8, value(orders.ddl("RENAME TABLE orders TO sales")));
        assertThatThrownBy(
                        () ->
                                reader.readForReplica(
                                        "sales", 0, 0, value(orders.insert(2, null, null))))
                .hasMessageContainingAll("shop.sales", "orders-0 and sales-0");
    }

    @Test
    void anyTableHasATopic() {
        assertThat(topic("my-shop", "Order_1")).isEqualTo("cdc.my-shop.Order_1");
        assertThat(topic("店", "a.b $"))
                .isEqualTo("cdc._u5e97.a_u002eb_u0020_u0024")
                .matches(DebeziumMessages.topics("cdc", "店"));
        assertThat(topic("shop.eu", "orders")).doesNotMatch(DebeziumMessages.topics("cdc", "shop"));
        assertThat(topic("shop", "客".repeat(64))).hasSize(249);
    }

    private static String topic(String database, String table) {
        return DebeziumMessages.topic("cdc", new TableId(database, table));
    }
}
