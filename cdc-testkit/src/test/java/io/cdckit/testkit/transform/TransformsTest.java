package io.cdckit.testkit.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.cdckit.ddl.Catalog;
import io.cdckit.ddl.DdlSession;
import io.cdckit.ddl.Definitions;
import io.cdckit.model.Column;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.model.RowImage;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.testkit.Outputs;
import io.cdckit.testkit.TestTable;
import io.cdckit.transform.NameCase;
import io.cdckit.transform.TransformBuilder;
import io.cdckit.transform.Transforms;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransformsTest {
    private final TestTable orders =
            TestTable.of(
                    "CREATE TABLE shop.orders (order_id INT PRIMARY KEY, status TINYINT, cents BIGINT DEFAULT 250,"
                            + " paid TINYINT(1), note TEXT, KEY by_cents (cents), KEY by_status (status))");
    private final RowImage row = orders.row(1, 1, 1230, 1, "n");
    private final TransformBuilder rules = Transforms.builder();

    private static TestTable table(String name) {
        return TestTable.of("CREATE TABLE " + name + " (id INT PRIMARY KEY)");
    }

    @Test
    void keepsAndDropsOperationsTablesAndColumns() {
        rules.keepTables("shop.*")
                .dropTables("shop.tmp_*")
                .dropOperations(Operation.DELETE)
                .keepColumns("shop.orders", "ORDER_ID, status", "note")
                .dropColumns("*", "no*");

        assertThat(
                        Outputs.of(
                                rules.build(),
                                orders.insert(row),
                                orders.delete(row),
                                table("shop.tmp_1").insert(1),
                                table("other.t").announce(),
                                table("shop.t").insert(2)))
                .extracting(DataChangeInfo::getData)
                .containsExactly("{\"order_id\":1,\"status\":1}", "{\"id\":2}");
        assertThat(
                        Outputs.of(
                                Transforms.builder().keepOperations(Operation.INSERT).build(),
                                orders.announce(),
                                orders.insert(row)))
                .extracting(DataChangeInfo::operation)
                .containsExactly(Operation.INSERT);
    }

    @Test
    void updateThatCrossesAFilterBecomesAnInsertOrADelete() {
        rules.filterRows("shop.orders", r -> r.getInt("status") == 1)
                .dropColumns("shop.orders", "status");
        RowImage closed = row.with("status", 2);
        DataChangeInfo leaves = orders.update(row, closed);

        List<DataChangeInfo> out =
                Outputs.of(
                        rules.build(),
                        leaves,
                        orders.update(closed, row),
                        orders.update(closed, "note", "x"),
                        orders.update(row, "note", "x"),
                        orders.snapshot(closed));

        assertThat(out)
                .extracting(DataChangeInfo::operation, DataChangeInfo::skipsForeignKeys)
                .containsExactly(
                        tuple(Operation.DELETE, true),
                        tuple(Operation.INSERT, false),
                        tuple(Operation.UPDATE, false));
        assertThat(out.get(0).position()).isEqualTo(leaves.position());
    }

    @Test
    void mapsValuesByColumnAndByType() {
        rules.mapValue(
                        "shop.orders",
                        "cents",
                        Long.class,
                        "decimal(12,2)",
                        c -> BigDecimal.valueOf(c, 2))
                .renameColumn("shop.orders", "cents", "amount")
                .mapLabels("shop.orders", "status", Map.of(1, "open"))
                .mapType("TINYINT (1)", Boolean.class, "BIT(1)", flag -> flag)
                .columnCase(NameCase.CAMEL);

        DataChangeInfo out = Outputs.of(rules.build(), orders.insert(row)).get(0);

        assertThat(out.getData())
                .isEqualTo(
                        "{\"orderId\":1,\"status\":\"open\",\"amount\":\"12.30\",\"paid\":true,\"note\":\"n\"}");
        assertThat(out.row().definition().primaryKey()).containsExactly("orderId");
        assertThat(out.row().definition().columns().get(2).defaultValue().text()).isEqualTo("2.50");
        assertThatThrownBy(() -> Outputs.of(rules.build(), orders.insert(row.with("status", 77))))
                .hasMessageContainingAll("column 'status' of shop.orders at binlog", "no label");
    }

    @Test
    void faultsInUsersFunctionsNameNoValue() {
        DataChangeInfo change = orders.insert(row.with("note", "secret"));

        assertThatThrownBy(
                        () ->
                                Outputs.of(
                                        rules.mapValue(
                                                        "*",
                                                        "note",
                                                        String.class,
                                                        "INT",
                                                        Integer::parseInt)
                                                .build(),
                                        change))
                .hasMessageContainingAll("column 'note'", "NumberFormatException")
                .hasMessageNotContaining("secret")
                .hasNoCause();
        assertThatThrownBy(
                        () ->
                                Outputs.of(
                                        Transforms.builder()
                                                .mapValue(
                                                        "*", "cents", Long.class, "TINYINT", c -> c)
                                                .build(),
                                        change))
                .hasMessageContaining("outside the range of TINYINT");
        assertThatThrownBy(
                        () ->
                                Outputs.of(
                                        Transforms.builder()
                                                .filterRows("*", r -> r.get("staus") != null)
                                                .build(),
                                        change))
                .hasMessageContaining("Did you mean 'status'?");
        assertThatThrownBy(() -> rules.mapValue("*", "a", Long.class, "money", c -> c))
                .hasMessageContaining("not a MySQL type");
    }

    @Test
    void listsChangedColumnsAndDropsNoOps() {
        rules.dropColumns("shop.orders", "note")
                .mask("shop.orders", "cents")
                .dropNoOpUpdates()
                .addChangedColumns("changed")
                .addSourceTable("origin");
        DataChangeInfo update =
                orders.update(row, row.with("cents", 1L).with("status", null).with("note", "x"));

        List<DataChangeInfo> out =
                Outputs.of(rules.build(), orders.update(row, "note", "x"), update);

        assertThat(update.changedColumns()).containsExactly("status", "cents", "note");
        assertThat(out)
                .extracting(c -> c.row().get("changed"), c -> c.row().get("origin"))
                .containsExactly(tuple("[\"status\", \"cents\"]", "shop.orders"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    shop.orders_1   | dw.orders             | dw.orders        | false
                    shop.orders_*   | dw.orders             | dw.orders        | true
                    shop.*          | dw.ods_*              | dw.ods_orders_1  | false
                    sh*.orders_1    | dw.*                  | dw.orders_1      | true
                    *.*             | dw.{database}_{table} | dw.shop_orders_1 | false
                    shop.orders_1,shop.b | *.all            | shop.all         | true
                    """)
    void routesRowsAndTruncations(String from, String to, String target, boolean merges) {
        TestTable shard = table("shop.orders_1");

        assertThat(
                        Outputs.of(
                                rules.route(from, to).build(),
                                shard.announce(),
                                shard.insert(1),
                                shard.truncate()))
                .extracting(c -> c.table().toString(), DataChangeInfo::shard)
                .hasSize(3)
                .containsOnly(tuple(target, merges ? shard.definition().id() : null));
    }

    @Test
    void twoRoutesToOneTargetMergeAndAnAccidentalCollisionFails() {
        DataChangeInfo[] both = {table("a.t").insert(1), table("b.t").insert(1)};

        assertThat(Outputs.of(rules.route("a.*", "dw.*").route("b.t", "dw.t").build(), both))
                .extracting(c -> String.valueOf(c.shard()))
                .containsExactly("a.t", "b.t");
        assertThatThrownBy(() -> Outputs.of(Transforms.builder().route("a.t", "b.t").build(), both))
                .hasMessageContaining("would both become b.t");
        assertThat(
                        Outputs.of(
                                Transforms.builder()
                                        .tableCase(NameCase.SNAKE)
                                        .tablePrefix("ods_")
                                        .build(),
                                table("a.HTTPLogV2").insert(1)))
                .extracting(DataChangeInfo::getTableName)
                .containsExactly("ods_http_log_v2");
    }

    /** The actions, the statement and the two definitions must tell one story. */
    @Test
    void rewrittenSchemaChangesApplyToTheRewrittenTable() {
        rules.dropColumns("shop.*", "note*")
                .mask("shop.*", "cents*")
                .columnCase(NameCase.UPPER)
                .route("shop.*", "dw.*")
                .addChangedColumns("changed");
        DataChangeInfo[] changes = {
            orders.announce(),
            orders.ddl("ALTER TABLE orders ADD a INT AFTER note, ADD note2 INT, ADD z INT"),
            orders.ddl(
                    "ALTER TABLE orders ADD cents2 INT NOT NULL FIRST, ADD UNIQUE u (cents2), ADD KEY k (a)"),
            orders.ddl(
                    "ALTER TABLE orders CHANGE a b BIGINT AFTER note2, DROP note, RENAME COLUMN z TO y"),
            orders.ddl(
                    "ALTER TABLE orders DROP KEY by_cents, DROP KEY by_status, RENAME KEY k TO k2"),
            orders.ddl(
                    "ALTER TABLE orders ALTER cents SET DEFAULT 987, ALTER status SET DEFAULT 3"),
            orders.ddl("ALTER TABLE orders DROP PRIMARY KEY, ADD PRIMARY KEY (order_id, y)"),
            orders.ddl("RENAME TABLE orders TO sales")
        };
        Catalog replayed = Catalog.complete(table -> true);
        TableDefinition copy = null;

        for (DataChangeInfo change : Outputs.of(rules.build(), changes)) {
            SchemaChange ddl = change.schemaChange();
            copy = Definitions.apply(copy == null ? ddl.after() : copy, ddl.actions());
            replayed.apply(ddl.statement(), DdlSession.of(null));
            assertThat(ddl.statement()).doesNotContain("987", "250", "note", "NOTE");
            assertThat(ddl.actions()).noneMatch(SchemaAction.Unparsed.class::isInstance);
            assertThat(outline(copy)).as(ddl.statement()).isEqualTo(outline(ddl.after()));
            assertThat(outline(replayed.get(copy.id())))
                    .as(ddl.statement())
                    .isEqualTo(outline(copy));
        }

        assertThat(outline(copy))
                .isEqualTo(
                        "dw.sales[CENTS2, ORDER_ID, STATUS, CENTS, PAID, B, Y, changed][ORDER_ID, Y]1");
        assertThat(copy.columns().get(0).defaultValue().text()).isEqualTo("****");
        assertThat(copy.columns()).extracting(Column::name).doesNotContain("NOTE2");
    }

    private static String outline(TableDefinition table) {
        return table.toString() + table.primaryKey() + table.indexes().size();
    }

    @Test
    void whatSentRowsCannotFollowIsFlagged() {
        rules.columnCase(NameCase.UPPER);

        assertThat(
                        Outputs.of(
                                        rules.build(),
                                        orders.ddl(
                                                "ALTER TABLE orders ADD twice INT AS (status * 2)"))
                                .get(0)
                                .schemaChange()
                                .actions())
                .anyMatch(SchemaAction.Unparsed.class::isInstance);
    }

    @Test
    void rulesThatMatchNothingAreReported() {
        List<TableDefinition> tables = List.of(orders.definition());
        rules.route("shop.order", "dw.o")
                .renameColumn("shop.*", "notes", "n")
                .mapType("JSON", String.class, "TEXT", s -> s)
                .dropColumns("*", "paid");

        assertThat(rules.build().check(tables))
                .containsExactly(
                        "Rule route(shop.order) matches no table. Did you mean 'shop.orders'?",
                        "Rule renameColumn(shop.*, notes) matches no column. Did you mean 'note'?",
                        "Rule mapType(`JSON`) matches no column's type.");
        assertThatThrownBy(() -> rules.mask("shop.order", "note").build().check(tables))
                .hasMessageContaining("Did you mean 'shop.orders'?");
    }
}
