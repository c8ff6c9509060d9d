package io.cdckit.examples.sql;

import io.cdckit.connect.Database;
import java.time.ZoneId;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/**
 * Flink SQL and its stock connectors alone: sums the tables {@code orders_0}, {@code orders_1} and
 * so on by shard, into {@code shard_sales}. The password becomes part of the job graph.
 */
public final class ShardSales {
    /**
     * The changes come as appends with their kind. In a changelog a retraction would carry the new
     * change's {@code op_ts}, not the old row's, and a maximum of that is wrong.
     */
    private static final String ORDERS =
            """
            CREATE TABLE orders (
              database_name STRING METADATA VIRTUAL,
              table_name STRING METADATA VIRTUAL,
              op_ts TIMESTAMP_LTZ(3) METADATA VIRTUAL,
              row_kind STRING METADATA VIRTUAL,
              id BIGINT,
              total DECIMAL(10, 2)
            ) WITH (
              'connector' = 'mysql-cdc',
              'hostname' = %s, 'port' = %s, 'username' = %s, 'password' = %s,
              'database-name' = %s,
              'table-name' = 'orders_[0-9]+',
              'server-time-zone' = %s,
              'scan.incremental.snapshot.chunk.key-column' = 'id',
              'scan.read-changelog-as-append-only.enabled' = 'true',
              'debezium.poll.interval.ms' = '15'
            )""";

    private static final String SALES =
            """
            CREATE TABLE shard_sales (
              database_name STRING,
              table_name STRING,
              orders INT,
              revenue DECIMAL(38, 2),
              last_change TIMESTAMP(3),
              PRIMARY KEY (database_name, table_name) NOT ENFORCED
            ) WITH (
              'connector' = 'jdbc', 'table-name' = 'shard_sales',
              'driver' = 'com.mysql.cj.jdbc.Driver',
              'url' = %s, 'username' = %s, 'password' = %s
            )""";

    /** A snapshot row has no change time, and the connector gives it 1970. */
    private static final String QUERY =
            """
            INSERT INTO shard_sales
            SELECT database_name, table_name, SUM(weight), SUM(weight * total),
              CAST(MAX(NULLIF(op_ts, TO_TIMESTAMP_LTZ(0, 3))) AS TIMESTAMP(3))
            FROM (SELECT *, IF(row_kind IN ('+I', '+U'), 1, -1) AS weight FROM orders)
            GROUP BY database_name, table_name""";

    private ShardSales() {}

    /** Adds the job. The connector must be told the server's time zone. */
    public static void define(StreamExecutionEnvironment env, Database shop, ZoneId serverZone) {
        StreamTableEnvironment sql = StreamTableEnvironment.create(env);
        sql.getConfig().setLocalTimeZone(ZoneId.of("UTC"));
        String password = shop.password().resolve();
        sql.executeSql(
                fill(
                        ORDERS,
                        shop.host(),
                        shop.port(),
                        shop.user(),
                        password,
                        shop.name(),
                        serverZone));
        sql.executeSql(fill(SALES, shop.url(), shop.user(), password));
        sql.createStatementSet().addInsertSql(QUERY).attachAsDataStream();
    }

    private static String fill(String statement, Object... values) {
        return statement.formatted(
                Stream.of(values)
                        .map(value -> "'" + value.toString().replace("'", "''") + "'")
                        .toArray());
    }
}
