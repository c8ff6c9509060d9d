package io.cdckit.examples;

import static java.math.BigDecimal.ZERO;

import io.cdckit.connect.Database;
import io.cdckit.connect.SetupException;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.model.RowImage;
import io.cdckit.sinks.JdbcSinks;
import io.cdckit.source.MySqlCdc;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.co.CoFlatMapFunction;
import org.apache.flink.util.Collector;

/**
 * Joins {@code orders} of one server with {@code payments} of another, and keeps for each order
 * what is due and what was paid. A change takes its old row out of the sums and puts its new row
 * in, so neither side need come first, and refunds and corrections need no code of their own.
 */
public final class Reconciliation {
    /** The sums of one order, or a change to them. */
    public record Balance(long orderId, BigDecimal due, BigDecimal paid) {
        Balance plus(Balance other) {
            return new Balance(orderId, due.add(other.due), paid.add(other.paid));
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
        DataStream<DataChangeInfo> orders =
                MySqlCdc.from(shop).tables(shop.name() + ".orders").uid("orders").read(env);
        DataStream<DataChangeInfo> payments =
                MySqlCdc.from(billing)
                        .tables(billing.name() + ".payments")
                        .uid("payments")
                        .read(env);

        orders.connect(payments)
                .flatMap(new Entries())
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

    private static final class Entries
            implements CoFlatMapFunction<DataChangeInfo, DataChangeInfo, Balance> {
        private static final long serialVersionUID = 1L;

        @Override
        public void flatMap1(DataChangeInfo order, Collector<Balance> out) {
            enter(order, "id", "total", (id, sum) -> out.collect(new Balance(id, sum, ZERO)));
        }

        @Override
        public void flatMap2(DataChangeInfo payment, Collector<Balance> out) {
            enter(
                    payment,
                    "order_id",
                    "amount",
                    (id, sum) -> out.collect(new Balance(id, ZERO, sum)));
        }

        private static void enter(
                DataChangeInfo change, String id, String amount, BiConsumer<Long, BigDecimal> out) {
            if (change.operation() == Operation.TRUNCATE) {
                throw new SetupException(
                        change + " has made the sums wrong. Start the job afresh.");
            }
            RowImage before = change.before();
            RowImage after = change.after();
            if (before != null) {
                out.accept(
                        before.getLong(id),
                        Objects.requireNonNullElse(before.getDecimal(amount), ZERO).negate());
            }
            if (after != null) {
                out.accept(
                        after.getLong(id),
                        Objects.requireNonNullElse(after.getDecimal(amount), ZERO));
            }
        }
    }
}
