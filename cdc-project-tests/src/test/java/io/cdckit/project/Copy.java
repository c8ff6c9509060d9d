package io.cdckit.project;

import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.LocalPostgres;
import io.cdckit.testkit.TestDatabase;

/** A MySQL table and its copy in PostgreSQL, for the starter's CopyJob. */
final class Copy implements AutoCloseable {
    final TestDatabase source = LocalMySql.shared().createDatabase("stock");
    final TestDatabase target = LocalPostgres.shared().createDatabase("copy");
    private int round;

    Copy() {
        source.execute(
                "CREATE TABLE items (id INT PRIMARY KEY, name VARCHAR(40), price DECIMAL(9,2))",
                """
                INSERT INTO items
                WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)
                SELECT i, CONCAT('商品 ', i), i / 4 FROM n
                """);
    }

    /** Inserts, updates and deletes rows, and changes a key. */
    void change() {
        round++;
        source.execute(
                "INSERT INTO items (id, name) VALUES (%d, 'new')".formatted(2000 + round),
                "UPDATE items SET price = price + 1 WHERE id % 7 = " + round,
                "DELETE FROM items WHERE id % 100 = " + round,
                "UPDATE items SET id = -id WHERE id = " + (50 + round));
    }

    boolean isEqual() {
        String table = source.name() + ".items";
        String rows = "SELECT * FROM " + table + " ORDER BY id";
        return target.number("SELECT COUNT(to_regclass('" + table + "'))") == 1
                && target.query(rows).equals(source.query(rows));
    }

    @Override
    public void close() {
        source.close();
        target.close();
    }
}
