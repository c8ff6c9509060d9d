package io.cdckit.benchmarks;

import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.List;

/** The end-to-end workload: a 12-column orders table, filled and changed by the server itself. */
final class Orders {
    static final int ROWS_PER_STATEMENT = 1000;

    /** The columns, for {@code CREATE TABLE}. */
    static final String COLUMNS =
            """
            id BIGINT NOT NULL PRIMARY KEY, customer_id INT NOT NULL, order_no VARCHAR(32) NOT NULL,
            status TINYINT NOT NULL DEFAULT 0, amount DECIMAL(12,2) NOT NULL, quantity INT NOT NULL,
            weight DOUBLE, city VARCHAR(40), note VARCHAR(200), ship_date DATE,
            created_at DATETIME(3) NOT NULL, updated_at TIMESTAMP(3) NULL""";

    /** A row's values, as expressions of its id {@code n}. */
    private static final String VALUES =
            """
            n, n * 7919 % 100000, CONCAT('ORD-', LPAD(n, 12, '0')), n % 5, n * 104729 % 1000000 / 100, 1 + n % 9,
            n % 4000 / 8, ELT(1 + n % 5, 'Shanghai', 'Berlin', '杭州', 'São Paulo', 'New York'),
            IF(n % 4 = 0, NULL, CONCAT('leave at the front desk, ref ', MD5(n))), '2025-06-14' + INTERVAL n % 90 DAY,
            '2025-06-14 08:00:00' + INTERVAL n * 37000 MICROSECOND, '2025-06-14 08:00:00' + INTERVAL n * 41000 MICROSECOND""";

    private static final String CHANGES =
            "status = status + 1, amount = amount + 1.25, updated_at = updated_at + INTERVAL 1 HOUR";

    private final TestDatabase database;
    private final String table;

    /** Creates the table. */
    Orders(TestDatabase database, String table) {
        this.database = database;
        this.table = table;
        database.execute("CREATE TABLE " + table + " (" + COLUMNS + ")");
    }

    /** A server with room for the workload in memory. */
    static LocalMySql server(String... moreOptions) {
        List<String> options =
                new ArrayList<>(
                        List.of("--innodb-buffer-pool-size=2G", "--innodb-redo-log-capacity=1G"));
        options.addAll(List.of(moreOptions));
        return LocalMySql.start(options.toArray(String[]::new));
    }

    /** Inserts {@code count} rows from the id {@code first}, each statement a transaction. */
    void insert(long first, int count, int rowsPerStatement) {
        String rows =
                rowsPerStatement == 1
                        ? "VALUES (" + VALUES + ")"
                        : "WITH RECURSIVE ids (n) AS (SELECT low UNION ALL SELECT n + 1 FROM ids WHERE n < high) SELECT "
                                + VALUES.replaceAll("\\bn\\b", "ids.n")
                                + " FROM ids";
        repeat(
                "INSERT INTO "
                        + table
                        + " "
                        + (rowsPerStatement == 1 ? rows.replaceAll("\\bn\\b", "low") : rows),
                first,
                count,
                rowsPerStatement);
    }

    /** Changes three columns of {@code count} rows from the id {@code first}. */
    void update(long first, int count, int rowsPerStatement) {
        repeat(
                "UPDATE " + table + " SET " + CHANGES + " WHERE id BETWEEN low AND high",
                first,
                count,
                rowsPerStatement);
    }

    /** Runs a statement for each range of ids from {@code low} to {@code high}. */
    private void repeat(String statement, long first, int count, int step) {
        database.execute(
                "SET sql_log_bin = 0; DROP PROCEDURE IF EXISTS workload",
                """
                CREATE PROCEDURE workload() BEGIN
                  DECLARE low BIGINT DEFAULT %d;
                  DECLARE high BIGINT;
                  WHILE low <= %d DO
                    SET high = LEAST(low + %d - 1, %2$d);
                    %s;
                    SET low = high + 1;
                  END WHILE;
                END"""
                        .formatted(first, first + count - 1, step, statement),
                "SET sql_log_bin = 1, cte_max_recursion_depth = " + (step + 1),
                "CALL workload()");
    }
}
