package io.cdckit.benchmarks;

import io.cdckit.ddl.Catalog;
import io.cdckit.ddl.DdlSession;
import io.cdckit.ddl.TableChange;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Position;
import io.cdckit.model.TableDefinition;
import java.time.Instant;
import java.util.Objects;

/** Makes up a source's changes, for benchmarks of the sinks alone. */
final class Shop {
    /** The table of {@link Orders}, with wall-clock times only. */
    static final TableDefinition ORDERS =
            new Shop()
                    .run(
                            "CREATE TABLE orders ("
                                    + Orders.COLUMNS.replace("TIMESTAMP", "DATETIME")
                                    + ")")
                    .after();

    private final Catalog catalog = Catalog.complete(table -> true);
    private final DdlSession session =
            DdlSession.of("shop").withServerCollation("utf8mb4_0900_ai_ci");

    Shop() {
        catalog.apply("CREATE DATABASE shop", session);
    }

    /** What a statement on one table did. */
    record Ddl(DataChangeInfo change, TableDefinition after) {}

    Ddl run(String ddl) {
        TableChange made = catalog.apply(ddl, session).get(0);
        return new Ddl(
                DataChangeInfo.ddl(made.table(), made.change()),
                Objects.requireNonNull(made.change().after()));
    }

    /** A change as the log's nth. */
    static DataChangeInfo logged(DataChangeInfo change, long n) {
        Instant time = Instant.ofEpochMilli(1_750_000_000_000L + n);
        return change.at(new Position(1, "binlog.000001", 4 + n, 0, null), time, time);
    }
}
