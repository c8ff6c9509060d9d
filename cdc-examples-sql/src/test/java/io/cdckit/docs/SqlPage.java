package io.cdckit.docs;

import io.cdckit.connect.Database;
import io.cdckit.source.MySqlCdc;
import io.cdckit.table.ChangeTables;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/** The code of docs/sql.md. */
class SqlPage {
    Table[] tables(StreamExecutionEnvironment env, Database shop) {
        StreamTableEnvironment sql = StreamTableEnvironment.create(env);
        ChangeTables tables = ChangeTables.read(MySqlCdc.from(shop).tables("shop.*"), env, sql);
        sql.createTemporaryView("orders", tables.toTable("orders"));
        Table totals = sql.sqlQuery("SELECT city, SUM(total) FROM orders GROUP BY city");

        Table orders =
                tables.table("orders")
                        .type("total", DataTypes.DECIMAL(38, 2))
                        .schema(
                                schema ->
                                        schema.columnByMetadata("rowtime", "TIMESTAMP_LTZ(3)")
                                                .watermark("rowtime", "SOURCE_WATERMARK()"))
                        .toTable();
        return new Table[] {totals, orders};
    }
}
