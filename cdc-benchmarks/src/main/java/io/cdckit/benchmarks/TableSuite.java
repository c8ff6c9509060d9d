package io.cdckit.benchmarks;

import io.cdckit.connect.Database;
import io.cdckit.connect.StartMode;
import io.cdckit.format.Formats;
import io.cdckit.source.MySqlCdc;
import io.cdckit.table.ChangeTables;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.testkit.TestTable;
import java.util.List;
import java.util.logging.LogManager;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * {@code toTable} beside Flink SQL's {@code mysql-cdc}, under the same query. The peer has a 5 ms
 * poll, and declares only the columns that the query uses. Rows are those of the result's
 * changelog.
 */
final class TableSuite implements Suite {
    private static final String SNAPSHOT = "table-snapshot";
    private static final String BINLOG = "table-binlog";
    private static final String GROUP_BY = "table-group-by";
    private static final String ALL = "SELECT * FROM orders";
    private static final String TOTALS =
            "SELECT city, COUNT(*), SUM(amount) FROM orders GROUP BY city";
    private static final int CITIES = 5;

    @Override
    public List<String> names() {
        return List.of(SNAPSHOT, BINLOG, GROUP_BY);
    }

    @Override
    public void run(Run run) throws Exception {
        try (LocalMySql server = Orders.server()) {
            TestDatabase shop = server.createDatabase("shop");
            Orders orders = new Orders(shop, "orders");
            List<@Nullable String> end = shop.query("SHOW BINARY LOG STATUS").get(0);
            StartMode log = StartMode.parse(end.get(0) + ":" + end.get(1), shop.database());
            int rows = Math.max(2 * CITIES, run.scaled(400_000));
            orders.insert(1, rows, Orders.ROWS_PER_STATEMENT);
            orders.update(1, rows, Orders.ROWS_PER_STATEMENT);

            compare(run, SNAPSHOT, shop.database(), StartMode.initial(), ALL, rows);
            compare(run, BINLOG, shop.database(), log, ALL, 3L * rows);
            // Each row that enters or leaves a group retracts its total, unless it is the first.
            compare(run, GROUP_BY, shop.database(), log, TOTALS, 6L * rows - CITIES);
        }
    }

    private static void compare(
            Run run, String name, Database shop, StartMode start, String query, long results)
            throws Exception {
        if (run.wants(name)) {
            run.print("%s: %s, %,d result rows", name, query, results);
            Throughput ours =
                    Fork.run(() -> measure(true, shop, start, query, results))
                            .print(run, "MySqlCdc, toTable");
            Throughput stock =
                    Fork.run(() -> measure(false, shop, start, query, results))
                            .print(run, "mysql-cdc, 5 ms poll");
            run.ratio(name, ours.perSecond() / stock.perSecond());
        }
    }

    private static Throughput measure(
            boolean ours, Database shop, StartMode start, String query, long results)
            throws Exception {
        LogManager.getLogManager().reset(); // the binlog client logs each connection here
        StreamExecutionEnvironment env = Throughput.environment();
        StreamTableEnvironment sql = StreamTableEnvironment.create(env);
        MySqlCdc source = MySqlCdc.from(shop).tables(shop.name() + ".orders").start(start);
        Table orders =
                ours
                        ? ChangeTables.read(source, env, sql).toTable("orders")
                        : sql.from(stock(shop, start, query));
        sql.createTemporaryView("orders", orders);
        return Throughput.of(sql.toChangelogStream(sql.sqlQuery(query)), results);
    }

    private static TableDescriptor stock(Database shop, StartMode start, String query) {
        Schema.Builder schema = Schema.newBuilder();
        Formats.rowData(TestTable.of("CREATE TABLE orders (" + Orders.COLUMNS + ")").definition())
                .rowType()
                .getFields()
                .stream()
                .filter(field -> query.equals(ALL) || field.getName().matches("id|city|amount"))
                .forEach(field -> schema.column(field.getName(), DataTypes.of(field.getType())));
        TableDescriptor.Builder table =
                TableDescriptor.forConnector("mysql-cdc")
                        .schema(schema.primaryKey("id").build())
                        .option("hostname", shop.host())
                        .option("port", Integer.toString(shop.port()))
                        .option("username", shop.user())
                        .option("password", "")
                        .option("database-name", shop.name())
                        .option("table-name", "orders")
                        .option("server-time-zone", "Asia/Shanghai")
                        .option("debezium.poll.interval.ms", "5");
        if (start instanceof StartMode.AtPosition at) {
            table.option("scan.startup.mode", "specific-offset")
                    .option("scan.startup.specific-offset.file", at.file())
                    .option("scan.startup.specific-offset.pos", Long.toString(at.offset()));
        }
        return table.build();
    }
}
