package io.cdckit.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cdckit.connect.SetupException;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.TableDefinition;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.Outputs;
import io.cdckit.testkit.TestTable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChangeTablesTest {
    private static final StreamExecutionEnvironment ENV = LocalJob.environment(1);
    private static final StreamTableEnvironment SQL = StreamTableEnvironment.create(ENV);

    private final TestTable orders =
            TestTable.of(
                    "CREATE TABLE shop.orders (id INT PRIMARY KEY, total DECIMAL(10,2), wide DECIMAL(50,2),"
                            + " city VARCHAR(10), town VARCHAR(10), code BINARY(2))");

    private ChangeTables tables(TestTable... more) {
        return ChangeTables.of(
                ENV.fromData(DataChangeInfo.typeInfo(), orders.announce()),
                SQL,
                Stream.concat(Stream.of(orders), Stream.of(more))
                        .map(TestTable::definition)
                        .toArray(TableDefinition[]::new));
    }

    private static List<String> rows(TableBuilder table, DataChangeInfo... changes) {
        return rows(table.scan(), changes);
    }

    private static List<String> rows(Scan scan, DataChangeInfo... changes) {
        return Outputs.of(scan.changelog(), changes).stream()
                .map(row -> row.getRowKind().shortString() + row.getInt(0))
                .toList();
    }

    private DataChangeInfo insert(int id) {
        return orders.insert(orders.rowOf(Map.of("id", id)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ADD note TEXT FIRST",
                "ADD state INT NOT NULL DEFAULT 1",
                "ADD INDEX (city)",
                "MODIFY id BIGINT",
                "MODIFY total DECIMAL(14,4)",
                "MODIFY city TEXT AFTER id",
                "RENAME COLUMN city TO CITY",
                "ALTER city SET DEFAULT 'x'",
                "DROP PRIMARY KEY, ADD PRIMARY KEY (id)"
            })
    void goesOnAfterDdlThatKeepsItsValues(String clause) {
        TableBuilder table = tables().table("orders");

        assertThat(rows(table, insert(1), orders.ddl("ALTER TABLE orders " + clause), insert(2)))
                .containsExactly("+I1", "+I2");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    DROP city                                              | city
                    DROP city, ADD city VARCHAR(10)                        | city
                    RENAME COLUMN city TO town, RENAME COLUMN town TO city | city
                    CHANGE city place VARCHAR(10)                          | city
                    MODIFY city CHAR(10)                                   | city
                    MODIFY city INT                                        | city
                    MODIFY total DECIMAL(10,1)                             | total
                    MODIFY wide DECIMAL(52,4)                              | wide
                    MODIFY code BINARY(4)                                  | code
                    """)
    void stopsAtDdlThatRewritesAColumnThatTheQueryUses(String clause, String column) {
        ChangeTables tables = tables();
        DataChangeInfo ddl = orders.ddl("ALTER TABLE orders " + clause);

        assertThatThrownBy(() -> rows(tables.table("orders").ignoreTruncate(), ddl))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("shop.orders", "column '" + column + "'", "afresh");
        Scan ids = tables.table("orders").scan();
        ids.applyProjection(new int[][] {{0}}, DataTypes.ROW(DataTypes.INT()));
        assertThat(rows(ids, ddl, insert(1))).containsExactly("+I1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TRUNCATE orders", "DROP TABLE orders", "RENAME TABLE orders TO old"})
    void stopsWhenRowsGoWithoutEventsUnlessToldNotTo(String statement) {
        ChangeTables tables = tables();
        DataChangeInfo ddl = orders.ddl(statement);

        assertThatThrownBy(() -> rows(tables.table("orders"), ddl))
                .hasMessageContainingAll("shop.orders", "ignoreTruncate()");
        assertThat(rows(tables.table("orders").ignoreTruncate(), ddl)).isEmpty();
    }

    @Test
    void stopsWhenTheKeyNoLongerHolds() {
        TableBuilder table = tables().table("orders");
        DataChangeInfo ddl =
                orders.ddl("ALTER TABLE orders DROP PRIMARY KEY, ADD PRIMARY KEY (id, total)");

        assertThatThrownBy(() -> rows(table, ddl)).hasMessageContaining("primary key");
    }

    @Test
    void aRowFromBeforeAColumnExistedIsNotGivenNull() {
        DataChangeInfo old = insert(1);
        orders.ddl("ALTER TABLE orders ADD state INT NOT NULL DEFAULT 1");

        assertThatThrownBy(() -> rows(tables().table("orders"), old))
                .hasMessageContainingAll("no column 'state'", "afresh");
    }

    @Test
    void aValueThatDoesNotFitItsChosenTypeIsNeverNull() {
        TableBuilder table = tables().table("orders").type("WIDE", DataTypes.DECIMAL(38, 2));
        DataChangeInfo fits = orders.insert(1, null, "9".repeat(36), null, null, null);
        DataChangeInfo tooWide = orders.insert(2, null, "7".repeat(37), null, null, null);

        assertThat(rows(table, fits)).containsExactly("+I1");
        assertThatThrownBy(() -> rows(table, tooWide))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("shop.orders", "wide", "more digits")
                .hasMessageNotContaining("7777");
        assertThatThrownBy(() -> table.type("total", DataTypes.DATE()))
                .hasMessageContainingAll("total", "DECIMAL(10, 2)");
    }

    @Test
    void aTableCanBeMadeTwiceAndGivesThePlannerItsKey() {
        ChangeTables tables = tables();
        tables.toTable("orders");
        assertThat(tables.changes().getType()).isEqualTo(DataChangeInfo.typeInfo());

        Table narrow = tables.table("orders").type("wide", DataTypes.DECIMAL(38, 2)).toTable();

        assertThat(narrow.getResolvedSchema().getPrimaryKeyIndexes()).containsExactly(0);
        assertThat(narrow.getResolvedSchema().getColumnDataTypes().get(2))
                .isEqualTo(DataTypes.DECIMAL(38, 2));
    }

    @Test
    void shardsGiveAllTheirColumnsAndMustAgreeOnTypes() {
        TestTable other =
                TestTable.of("CREATE TABLE shop.orders (id BIGINT PRIMARY KEY, coupon INT)");
        ChangeTables tables = tables(other);

        assertThatThrownBy(() -> tables.toTable("orders"))
                .hasMessageContainingAll("column 'id'", "INT, BIGINT");
        TableBuilder table = tables.table("orders").type("id", DataTypes.INT());
        assertThat(table.toTable().getResolvedSchema().getColumnNames()).contains("city", "coupon");
        assertThat(table.toTable().getResolvedSchema().getPrimaryKey()).isEmpty();
        assertThat(rows(table, insert(1), other.insert(2, 5))).containsExactly("+I1", "+I2");
    }

    @Test
    void namesAreTakenAsTypedOrExplained() {
        ChangeTables tables = tables(TestTable.of("CREATE TABLE archive.orders (id INT)"));

        assertThat(tables.toTable(" `Shop`.`ORDERS` ").getResolvedSchema().getColumnCount())
                .isEqualTo(6);
        assertThatThrownBy(() -> tables.toTable("orders"))
                .hasMessageContaining("[shop.orders, archive.orders]");
        assertThatThrownBy(() -> tables.toTable("shop.oders"))
                .hasMessageContaining("'shop.orders'");
        assertThatThrownBy(() -> tables.table("shop.orders").type("totl", DataTypes.STRING()))
                .hasMessageContaining("'total'");
    }

    @Test
    void aCascadeIsRefusedUnlessAccepted() {
        ChangeTables tables =
                tables(
                        TestTable.of(
                                "CREATE TABLE shop.items (o INT, FOREIGN KEY (o) REFERENCES orders (id) ON DELETE CASCADE)"));

        assertThatThrownBy(() -> tables.toTable("items"))
                .hasMessageContainingAll("shop.items", "ignoreCascades()");
        assertThat(
                        tables.table("items")
                                .ignoreCascades()
                                .toTable()
                                .getResolvedSchema()
                                .getColumnNames())
                .containsExactly("o");
    }
}
