package io.cdckit.sinks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import io.cdckit.ddl.Catalog;
import io.cdckit.ddl.DdlSession;
import io.cdckit.ddl.TableChange;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Position;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.testkit.TestDatabase;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.connector.sink2.Sink;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Opens the sinks' own tables as version 0.1 wrote them. Each file under {@code stored} is a dump
 * of a target after {@link #LOG}'s first five changes, and after the statement sink "notes" had its
 * one record rejected. The files never change: a new format gets new files.
 */
class StoredTablesITCase {
    private static final TableId ORDERS = new TableId("shop", "orders");
    private static final List<DataChangeInfo> LOG = new ArrayList<>();

    static {
        Catalog catalog = Catalog.complete(table -> true);
        DdlSession session = DdlSession.of("shop").withServerCollation("utf8mb4_0900_ai_ci");
        catalog.apply("CREATE DATABASE shop", session);
        log(
                catalog.apply(
                                "CREATE TABLE orders (id BIGINT PRIMARY KEY, total DECIMAL(8,2), note VARCHAR(20), at DATETIME(3), raw BLOB)",
                                session)
                        .get(0));
        TableDefinition orders = catalog.get(ORDERS);
        log(DataChangeInfo.insert(order(orders, 1, "1.50")));
        log(DataChangeInfo.insert(order(orders, 2, "-2.50")));
        log(DataChangeInfo.insert(order(orders, 3, "-3.50")));
        log(DataChangeInfo.update(order(orders, 1, "1.50"), order(orders, 1, "11.50")));

        log(DataChangeInfo.update(order(orders, 3, "-3.50"), order(orders, 3, "3.50")));
        log(catalog.apply("ALTER TABLE orders ADD tier INT DEFAULT 7", session).get(0));
    }

    private static RowImage order(TableDefinition table, long id, String total) {
        return RowImage.of(
                table,
                id,
                new BigDecimal(total),
                "订单 🙂",
                LocalDateTime.parse("2025-06-14T08:50:01.120"),
                new byte[] {0, -1});
    }

    private static void log(TableChange ddl) {
        log(DataChangeInfo.ddl(ddl.table(), ddl.change()));
    }

    private static void log(DataChangeInfo change) {
        int number = LOG.size() + 1;
        Instant time = Instant.parse("2025-06-14T00:50:01Z");
        LOG.add(
                change.at(
                        new Position(
                                1,
                                "binlog.000001",
                                100L * number,
                                0,
                                "3e11fa47-71ca-11e1-9e33-c80aa9429562:" + number),
                        time,
                        time));
    }

    private static Sink<DataChangeInfo> replica(TestDatabase target) {
        return JdbcSinks.replica(target.database())
                .route("shop.*", "kept.*")
                .name("copy")
                .controlDatabase("kept")
                .build();
    }

    @ParameterizedTest
    @EnumSource
    void listsResumesAndReplays(Target kind) throws Exception {
        try (TestDatabase db = kind.shared().createDatabase("stored")) {
            try {
                db.execute(
                        Resources.toString(
                                Resources.getResource(
                                        kind.pick("stored/mysql-1.sql", "stored/postgres-1.sql")),
                                UTF_8));
                DeadLetters letters = DeadLetters.in(db.database()).controlDatabase("kept");
                assertThat(letters.job("copy").list())
                        .map(DeadLetter::write)
                        .containsExactly(
                                new DeadLetter.Row(new TableId("kept", "orders"), LOG.get(2)),
                                new DeadLetter.Row(new TableId("kept", "orders"), LOG.get(3)));
                assertThat(letters.job("notes").list())
                        .map(DeadLetter::write)
                        .containsExactly(
                                new DeadLetter.Statement(
                                        "",
                                        "INSERT INTO kept.notes VALUES (?, ?)",
                                        List.of(-1, LocalDate.parse("2025-06-14")),
                                        true));

                try (Driven<DataChangeInfo> sink = Driven.restore(replica(db))) {
                    assertThat(sink.write(LOG).count("replaysSkipped")).isEqualTo(5);
                }
                db.execute(
                        "ALTER TABLE kept.orders DROP CONSTRAINT paid",
                        "ALTER TABLE kept.notes DROP CONSTRAINT known");
                assertThat(letters.replay()).isEqualTo(new DeadLetters.Replayed(2, 0, 0));

                assertThat(
                                db.column(
                                        "SELECT CONCAT_WS(' ', id, total, note, LENGTH(raw), tier) FROM kept.orders ORDER BY id"))
                        .containsExactly(
                                "1 11.50 订单 🙂 2 7", "2 -2.50 订单 🙂 2 7", "3 3.50 订单 🙂 2 7");
                assertThat(db.column("SELECT day FROM kept.notes")).containsExactly("2025-06-14");
            } finally {
                db.execute(kind.pick("DROP DATABASE IF EXISTS kept", ""));
            }
        }
    }
}
