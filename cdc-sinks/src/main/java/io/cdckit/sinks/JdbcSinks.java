package io.cdckit.sinks;

import io.cdckit.connect.Database;

/**
 * Sinks for MySQL and PostgreSQL.
 *
 * <p>All of them write in batches, flushed by size, by time and at each checkpoint, and sort faults
 * into three kinds. A row that the database rejects becomes a {@link DeadLetter}, in the same
 * transaction as the rest of its batch. A passing fault, such as a deadlock or a lost connection,
 * is retried, and never writes a batch twice. Anything else fails the job with a {@link
 * SinkException}.
 */
public final class JdbcSinks {
    private JdbcSinks() {}

    /**
     * A sink that runs one statement for each record. After a restore Flink sends the records since
     * the last checkpoint again, so make the statement an upsert.
     *
     * <pre>{@code
     * orders.sinkTo(JdbcSinks.<Order>statement(shop, "REPLACE INTO totals VALUES (?, ?)",
     *         (statement, order) -> {
     *             statement.setLong(1, order.id());
     *             statement.setBigDecimal(2, order.total());
     *         }).build());
     * }</pre>
     */
    public static <T> StatementSinkBuilder<T> statement(
            Database target, String sql, StatementBinder<T> binder) {
        return new StatementSinkBuilder<>(target, sql, binder);
    }

    /**
     * A sink that keeps a copy of any number of tables. It creates what is missing, follows schema
     * changes, and applies each change once, also across restores. Connect it to the source with no
     * shuffle between them.
     *
     * <pre>{@code
     * MySqlCdc.from(shop).tables("shop.*").read(env).sinkTo(JdbcSinks.replica(warehouse).build());
     * }</pre>
     */
    public static ReplicaSinkBuilder replica(Database target) {
        return new ReplicaSinkBuilder(target);
    }

    /**
     * A sink that appends each change to a history table, once: its operation, table, key, images,
     * changed columns, position and time. It creates the table if need be.
     *
     * @param table {@code database.table}, or only a name if the URL has a database
     */
    public static AuditSinkBuilder audit(Database target, String table) {
        return new AuditSinkBuilder(target, table);
    }
}
