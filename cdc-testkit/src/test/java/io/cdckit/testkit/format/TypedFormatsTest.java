package io.cdckit.testkit.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.cdckit.format.ConversionException;
import io.cdckit.format.Formats;
import io.cdckit.format.PojoTypeFactory;
import io.cdckit.format.TypedChange;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.model.RowImage;
import io.cdckit.testkit.Outputs;
import io.cdckit.testkit.TestTable;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.api.common.typeinfo.TypeHint;
import org.apache.flink.api.common.typeinfo.TypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypedFormatsTest {
    public enum Status {
        IN_TRANSIT,
        @JsonProperty("已付")
        PAID
    }

    public record Address(String city, Instant since) {}

    public record Order(
            long orderId,
            @JsonProperty("amt") BigDecimal amount,
            @JsonIgnore int unbound,
            Status status,
            List<Status> history,
            LocalDateTime createTime,
            Instant paidAt,
            Duration delay,
            UUID token,
            Address address,
            List<Duration> waits,
            Map<String, BigDecimal> fees) {}

    public static class Base {
        public long id;
    }

    public static class Bean extends Base {
        @JsonAlias("nick")
        private String name;

        public Integer discount;

        public String getName() {
            return name;
        }

        public void setName(String name) {
            this.name = name.strip();
        }
    }

    @TypeInfo(PojoTypeFactory.class)
    public record Small(int id, Instant at) {}

    public record WithSet(Set<String> tags) {}

    record Hidden(int id) {}

    @Test
    void recordTakesEveryKindOfFieldWithoutKryo() {
        TestTable orders =
                TestTable.of(
                        """
                        CREATE TABLE o (extra INT, ORDER_ID INT PRIMARY KEY, amt DECIMAL(6,2), status VARCHAR(20),
                          history SET('in-transit','已付'), create_time DATETIME, paid_at TIMESTAMP, delay TIME,
                          token CHAR(36), address JSON, waits JSON, fees JSON)""");
        UUID token = new UUID(1, 2);
        Instant paid = Instant.parse("2025-06-14T00:50:01Z");
        RowImage row =
                orders.row(
                        0,
                        29,
                        "12.3",
                        "in transit",
                        "in-transit,已付",
                        "0000-00-00",
                        paid,
                        "-25:00:00",
                        token.toString(),
                        "{\"city\":\"杭州\",\"since\":\"" + paid + "\"}",
                        "[\"PT1S\"]",
                        "{\"tax\":0.1}");

        assertThat(
                        Outputs.of(
                                Formats.pojo(Order.class),
                                orders.announce(),
                                orders.insert(row),
                                orders.delete(row)))
                .containsExactly(
                        new Order(
                                29,
                                new BigDecimal("12.30"),
                                0,
                                Status.IN_TRANSIT,
                                List.of(Status.IN_TRANSIT, Status.PAID),
                                null,
                                paid,
                                Duration.ofHours(-25),
                                token,
                                new Address("杭州", paid),
                                List.of(Duration.ofSeconds(1)),
                                Map.of("tax", new BigDecimal("0.1"))));
    }

    @Test
    void tablesOfDifferentShapesMergeByName() {
        TestTable a = TestTable.of("CREATE TABLE a (id INT PRIMARY KEY, name TEXT, discount INT)");
        TestTable b = TestTable.of("CREATE TABLE b (nick TEXT, id BIGINT UNSIGNED PRIMARY KEY)");
        DataChangeInfo[] changes = {
            a.insert(1, " x ", 5), b.update(b.row("y", 2), "nick", "z"), b.delete("z", 2)
        };

        assertThat(Outputs.of(Formats.pojo(Bean.class).optional("discount").changes(), changes))
                .extracting(
                        TypedChange::operation,
                        c -> c.row().id,
                        c -> c.row().getName(),
                        c -> c.row().discount,
                        c -> c.before() != null)
                .containsExactly(
                        tuple(Operation.INSERT, 1L, "x", 5, false),
                        tuple(Operation.UPDATE, 2L, "z", null, true),
                        tuple(Operation.DELETE, 2L, "z", null, true));
        RowType type =
                row(
                        DataTypes.FIELD("discount", DataTypes.INT()),
                        DataTypes.FIELD("ID", DataTypes.BIGINT()));
        assertThat(Outputs.of(Formats.rowData(type).optional("discount"), changes))
                .extracting(RowData::getRowKind, r -> r.isNullAt(0), r -> r.getLong(1))
                .containsExactly(
                        tuple(RowKind.INSERT, false, 1L),
                        tuple(RowKind.UPDATE_BEFORE, true, 2L),
                        tuple(RowKind.UPDATE_AFTER, true, 2L),
                        tuple(RowKind.DELETE, true, 2L));
    }

    private static RowType row(DataTypes.Field... fields) {
        DataType type = DataTypes.ROW(fields);
        return (RowType) type.getLogicalType();
    }

    @Test
    void failuresNameTableColumnFieldAndPositionButNoValue() {
        TestTable t = TestTable.of("CREATE TABLE shop.t (id BIGINT, at TIMESTAMP)");
        DataChangeInfo big = t.insert(98765432109L, null);

        assertThatThrownBy(() -> Outputs.of(Formats.pojo(Small.class), big))
                .isInstanceOf(ConversionException.class)
                .hasMessageContainingAll(
                        "column 'id' of shop.t at " + big.position(), "Small.id (int)", "use Long")
                .hasMessageNotContaining("98765432109");
        assertThatThrownBy(() -> Outputs.of(Formats.pojo(Small.class), t.insert(null, null)))
                .hasMessageContaining("Use Integer");
        assertThatThrownBy(
                        () ->
                                Outputs.of(
                                        Formats.pojo(Bean.class),
                                        TestTable.of("CREATE TABLE b (id INT, nmae TEXT)")
                                                .insert(1, "")))
                .hasMessageContainingAll("Bean.name", "Did you mean 'nmae'?");
    }

    @Test
    void wallClockBecomesAnInstantOnlyInAZone() {
        DataChangeInfo change =
                TestTable.of("CREATE TABLE t (id INT, at DATETIME)")
                        .insert(1, "2025-06-14 08:00:00");

        assertThatThrownBy(() -> Outputs.of(Formats.pojo(Small.class), change))
                .hasMessageContaining("zone(...)");
        assertThat(Outputs.of(Formats.pojo(Small.class).zone(ZoneOffset.ofHours(8)), change))
                .containsExactly(new Small(1, Instant.parse("2025-06-14T00:00:00Z")));
    }

    @Test
    void flinkFindsTheSameTypesByItself() {
        assertThat(TypeInformation.of(new TypeHint<TypedChange<Order>>() {}))
                .isEqualTo(Formats.pojo(Order.class).changes().producedType());
        assertThat(TypeInformation.of(Small.class)).isEqualTo(PojoTypeFactory.of(Small.class));
        assertThatThrownBy(() -> Formats.pojo(WithSet.class))
                .hasMessageContainingAll("WithSet.tags", "Use a List");
        assertThatThrownBy(() -> Formats.pojo(Hidden.class))
                .hasMessageContaining("Make it a public record");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    DECIMAL(5,2)    | 12.00                | java.lang.Integer    | 12
                    DECIMAL(5,2)    | 12.30                | java.lang.Integer    | has a fraction
                    DECIMAL(5,2)    | 12.30                | java.lang.Double     | 12.3
                    BIGINT          | 9007199254740993     | java.lang.Double     | would lose digits
                    BIGINT UNSIGNED | 18446744073709551615 | java.lang.Long       | use BigInteger
                    FLOAT           | 0.1                  | java.math.BigDecimal | 0.1
                    DOUBLE          | 0.123456789012       | java.lang.Float      | would lose digits
                    TINYINT(1)      | 1                    | java.lang.Boolean    | true
                    TINYINT(1)      | 9                    | java.lang.Boolean    | outside 0 to 1
                    BIT(1)          | 1                    | java.lang.Long       | 1
                    TIME            | 24:00:00             | java.time.LocalTime  | use Duration
                    DATETIME(3)     | 2025-06-14 08:50     | java.lang.String     | 2025-06-14 08:50:00.000
                    DATETIME        | 2025-06-14 08:50     | java.time.LocalDate  | use LocalDateTime
                    DATE            | 2025-02-31           | java.time.LocalDate  | null
                    TEXT            | 12                   | java.lang.Integer    | use String
                    """)
    void gettersLoseNothing(String type, String value, Class<?> to, String expected) {
        RowImage row = TestTable.of("CREATE TABLE t (c " + type + ")").row(value);
        try {
            assertThat(String.valueOf(row.get("C", to))).isEqualTo(expected);
        } catch (ConversionException e) {
            assertThat(expected).contains(" ");
            assertThat(e).hasMessageContainingAll("column 'c' of test.t", expected);
        }
    }

    @Test
    void rowDataNeverNullsRoundsOrForgetsSilently() {
        TestTable t =
                TestTable.of(
                        "CREATE TABLE t (id INT PRIMARY KEY, p DECIMAL(9,3), at DATETIME(6), span TIME)");
        DataChangeInfo change =
                t.insert(1, "1234.567", "2025-06-14 08:00:00.000001", LocalTime.NOON);

        for (DataTypes.Field narrow :
                List.of(
                        DataTypes.FIELD("p", DataTypes.DECIMAL(5, 3)),
                        DataTypes.FIELD("p", DataTypes.DECIMAL(9, 2)),
                        DataTypes.FIELD("at", DataTypes.TIMESTAMP(3)))) {
            assertThatThrownBy(() -> Outputs.of(Formats.rowData(row(narrow)), change))
                    .hasMessageContaining("more digits");
        }
        assertThat(Outputs.of(Formats.rowData(t.definition()), t.update(change.row(), "id", 2)))
                .extracting(RowData::getRowKind)
                .containsExactly(RowKind.DELETE, RowKind.INSERT);
        assertThatThrownBy(() -> Outputs.of(Formats.rowData(t.definition()), t.truncate()))
                .hasMessageContaining("ignoreTruncate()");
        assertThat(Outputs.of(Formats.rowData(t.definition()).ignoreTruncate(), t.truncate()))
                .isEmpty();
    }

    @Test
    void gettersReadTheirTypesAndAnInvalidDateAsNull() {
        RowImage row =
                TestTable.of(
                                "CREATE TABLE t (d DATE, never DATE, at TIMESTAMP, span TIME, n TINYINT)")
                        .row("2025-06-14", "0000-00-00", "2025-06-14 08:00", "-25:00", 1);

        assertThat(row.getDate("d")).hasToString("2025-06-14");
        assertThat(row.getDate("never")).isNull();
        assertThat(row.getDateTime("d")).hasToString("2025-06-14T00:00");
        assertThat(row.getInstant("at")).hasToString("2025-06-14T08:00:00Z");
        assertThat(row.getDuration("span")).hasHours(-25);
        assertThat(row.getDouble("n")).isEqualTo(1);
        assertThat(row.getBoolean("n")).isTrue();
    }

    public static class Picky {
        private int n;

        public void setN(int n) {
            throw new IllegalStateException("not " + n);
        }
    }

    @Test
    void aSetterThatThrowsIsNamedWithoutItsMessage() {
        assertThatThrownBy(
                        () ->
                                Outputs.of(
                                        Formats.pojo(Picky.class),
                                        TestTable.of("CREATE TABLE t (n INT)").insert(987654)))
                .isInstanceOf(ConversionException.class)
                .hasMessageContainingAll("IllegalStateException", "Picky.setN")
                .hasMessageNotContaining("987654");
    }
}
