package io.cdckit.benchmarks;

import io.cdckit.connect.Database;
import io.cdckit.connect.StartMode;
import io.cdckit.connect.internal.MySqlServer;
import io.cdckit.format.Formats;
import io.cdckit.source.MySqlCdc;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.cdc.connectors.mysql.table.StartupOptions;
import org.apache.flink.streaming.api.datastream.DataStream;

/** {@link MySqlCdc} beside the connector with a 5 ms poll, each writing its default JSON. */
final class ReadSuite implements Suite {
    private static final String BINLOG = "read-binlog";
    private static final String BINLOG_SMALL = "read-binlog-small";
    private static final String SNAPSHOT = "read-snapshot";

    @Override
    public List<String> names() {
        return List.of(BINLOG, BINLOG_SMALL, SNAPSHOT);
    }

    @Override
    public void run(Run run) throws Exception {
        try (LocalMySql server = Orders.server()) {
            TestDatabase shop = server.createDatabase("shop");
            if (run.wants(BINLOG) || run.wants(SNAPSHOT)) {
                int rows = run.scaled(1_000_000);
                StartMode start = write(shop, "bulk", rows, Orders.ROWS_PER_STATEMENT);
                compare(run, BINLOG, shop, "bulk", start, 2L * rows);
                compare(run, SNAPSHOT, shop, "bulk", StartMode.initial(), rows);
            }
            if (run.wants(BINLOG_SMALL)) {
                int rows = run.scaled(250_000);
                compare(
                        run,
                        BINLOG_SMALL,
                        shop,
                        "single",
                        write(shop, "single", rows, 1),
                        2L * rows);
            }
        }
    }

    /** Inserts and then updates the rows of a new table, and says where that starts in the log. */
    private static StartMode write(TestDatabase shop, String table, int rows, int perTransaction)
            throws SQLException {
        Orders orders = new Orders(shop, table);
        shop.execute("FLUSH BINARY LOGS");
        try (Connection connection = shop.connect()) {
            MySqlServer.LogEnd end = MySqlServer.logEnd(connection);
            orders.insert(1, rows, perTransaction);
            orders.update(1, rows, perTransaction);
            return StartMode.at(end.file(), end.offset());
        }
    }

    private static void compare(
            Run run, String name, TestDatabase shop, String table, StartMode start, long rows)
            throws Exception {
        if (!run.wants(name)) {
            return;
        }
        run.print("%s: %,d rows", name, rows);
        Database database = shop.database();
        Throughput ours =
                Fork.run(() -> Throughput.of(exact(database, table, start), rows))
                        .print(run, "MySqlCdc, Formats.json()");
        Throughput stock =
                Fork.run(() -> Throughput.of(connector(database, table, start), rows))
                        .print(run, "connector, stock JSON, 5 ms poll");
        run.ratio(name, ours.perSecond() / stock.perSecond());
    }

    private static DataStream<String> exact(Database database, String table, StartMode start) {
        return MySqlCdc.from(database)
                .tables(database.name() + "." + table)
                .start(start)
                .read(Throughput.environment(), Formats.json());
    }

    private static DataStream<String> connector(Database database, String table, StartMode start) {
        StartupOptions options =
                start instanceof StartMode.AtPosition at
                        ? StartupOptions.specificOffset(at.file(), at.offset())
                        : StartupOptions.initial();
        return Throughput.environment()
                .fromSource(
                        ConnectorSuite.stock(database, table, true).startupOptions(options).build(),
                        WatermarkStrategy.noWatermarks(),
                        "mysql");
    }
}
