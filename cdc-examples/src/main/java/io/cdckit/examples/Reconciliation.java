package io.cdckit.examples;

import static java.math.BigDecimal.ZERO;

import io.cdckit.connect.Database;
import io.cdckit.connect.SetupException;
import io.cdckit.format.Formats;
import io.cdckit.model.Operation;
import io.cdckit.sinks.JdbcSinks;
import io.cdckit.source.MySqlCdc;
import java.math.BigDecimal;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Joins {@code orders} of one server with {@code payments} of another, and keeps for each order
 * what is due and what was paid. A change takes its old row out of the sums and puts its new row
 * in, so neither side need come first, and refunds and corrections need no code of their own.
 */
public final class Reconciliation {
    /** A row of {@code orders}. */
    public record Order(long id, BigDecimal total) {}

    /** A row of {@code payments}. */
    public record Payment(long orderId, BigDecimal amount) {}

    /** The sums of one order, or a change to them. */
    public record Balance(long orderId, BigDecimal due, BigDecimal paid) {
        Balance plus(Balance other) {
            return new Balance(orderId, due.add(other.due), paid.add(other.paid));
        }

        Balance reversed() {
            return new Balance(orderId, due.negate(), paid.negate());
        }

        String verdict() {
            int excess = paid.compareTo(due);
            if (excess == 0) {
                return "settled";
            } else if (excess < 0) {
                return paid.signum() == 0 ? "unpaid" : "underpaid";
            }
            return due.signum() == 0 ? "nothing due" : "overpaid";
        }
    }

    private Reconciliation() {}

    /** Adds the job, which writes to {@code reconciliation} beside the payments. */
    public static void define(StreamExecutionEnvironment env, Database shop, Database billing) {
        DataStream<Balance> due =
                entries(env, shop, "orders", Order.class, o -> new Balance(o.id, o.total, ZERO));
        DataStream<Balance> paid =
                entries(
                        env,
                        billing,
                        "payments",
                        Payment.class,
                        p -> new Balance(p.orderId, ZERO, p.amount));

        due.union(paid)
                .keyBy(Balance::orderId)
                .reduce(Balance::plus)
                .uid("balances")
                .sinkTo(
                        JdbcSinks.<Balance>statement(
                                        billing,
                                        "REPLACE INTO reconciliation VALUES (?, ?, ?, ?)",
                                        (statement, balance) -> {
                                            statement.setLong(1, balance.orderId());
                                            statement.setBigDecimal(2, balance.due());
                                            statement.setBigDecimal(3, balance.paid());
                                            statement.setString(4, balance.verdict());
                                        })
                                .key(Balance::orderId)
                                .build())
                .uid("verdicts");
    }

    private static <T> DataStream<Balance> entries(
            StreamExecutionEnvironment env,
            Database db,
            String table,
            Class<T> type,
            MapFunction<T, Balance> entry) {
        return MySqlCdc.from(db)
                .tables(db.name() + "." + table)
                .uid(table)
                .read(env, Formats.pojo(type).changes())
                .flatMap(
                        (change, out) -> {
                            if (change.operation() == Operation.TRUNCATE) {
                                throw new SetupException(table + " was emptied. Start afresh.");
                            }
                            if (change.before() != null) {
                                out.collect(entry.map(change.before()).reversed());
                            }
                            if (change.after() != null) {
                                out.collect(entry.map(change.after()));
                            }
                        },
                        TypeInformation.of(Balance.class));
    }
}
