package io.cdckit.examples.sql;

import io.cdckit.connect.Database;
import io.cdckit.source.MySqlCdc;
import io.cdckit.table.ChangeTables;
import io.cdckit.transform.Mask;
import io.cdckit.transform.Transforms;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;

/**
 * Masks and filters a stream, then joins and sums it in SQL. No table is declared: columns, types
 * and keys come from MySQL. {@code points} is a DECIMAL(50,10), too wide for Flink, and so is text.
 */
public final class CustomerSpending {
    private CustomerSpending() {}

    /** Adds the job, and returns the changelog of what each customer has spent. */
    public static DataStream<Row> define(
            StreamExecutionEnvironment env, StreamTableEnvironment sql, Database shop) {
        String customers = shop.name() + ".customers";
        String orders = shop.name() + ".orders";
        Transforms rules =
                Transforms.builder()
                        .mask(customers, "phone", Mask.keepEnds(3, 4))
                        .filterRows(orders, order -> !"cancelled".equals(order.get("status")))
                        .build();
        MySqlCdc source = MySqlCdc.from(shop).tables(customers, orders).transform(rules);

        ChangeTables tables = ChangeTables.read(source, env, sql);
        sql.createTemporaryView("customers", tables.toTable("customers"));
        sql.createTemporaryView("orders", tables.toTable("orders"));

        return sql.toChangelogStream(
                sql.sqlQuery(
                        """
                        SELECT c.id, c.phone, c.points, COUNT(*) AS orders, SUM(o.total) AS spent
                        FROM orders o JOIN customers c ON c.id = o.customer_id
                        GROUP BY c.id, c.phone, c.points"""));
    }
}
