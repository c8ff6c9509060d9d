package io.cdckit.connect.internal;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.model.TableId;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongSupplier;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/** One reader's metrics, in the group {@code cdc}. */
public final class SourceMetrics {
    public static final String GROUP = "cdc";
    public static final String CHANGES = "changes";
    public static final String PHASE = "phase";
    public static final String LAG = "lagMillis";
    public static final String SNAPSHOT_ROWS = "snapshotRows";
    public static final String SNAPSHOT_ESTIMATE = "snapshotRowsEstimated";
    public static final String LATE_ROWS = "lateRows";
    private static final String FUTURE_ROWS = "futureRows";

    /** Tables beyond this number share counters, so that a churn of names leaks nothing. */
    private static final int MOST_TABLES = 10_000;

    private static final TableId OTHERS = new TableId("*", "*");

    private final MetricGroup group;
    private final Map<TableId, @Nullable Counter[]> tables = new HashMap<>();
    private TableId lastTable = OTHERS;
    private @Nullable Counter[] lastCounters = new Counter[0];

    final Counter snapshotRows;
    final Counter lateRows;
    final Counter futureRows;

    SourceMetrics(MetricGroup reader) {
        group = reader.addGroup(GROUP);
        snapshotRows = group.counter(SNAPSHOT_ROWS);
        lateRows = group.counter(LATE_ROWS);
        futureRows = group.counter(FUTURE_ROWS);
    }

    void gauge(String name, LongSupplier value) {
        group.gauge(name, (Gauge<Long>) value::getAsLong);
    }

    void count(DataChangeInfo change) {
        Operation operation = change.operation();
        if (operation == Operation.SNAPSHOT) {
            snapshotRows.inc();
        } else if (change.position() == null || operation == Operation.MARK) {
            return;
        }
        if (change.table() != lastTable || lastTable == OTHERS) {
            boolean room = tables.size() < MOST_TABLES || tables.containsKey(change.table());
            lastTable = room ? change.table() : OTHERS;
            lastCounters =
                    tables.computeIfAbsent(lastTable, id -> new Counter[Operation.values().length]);
        }
        Counter counter = lastCounters[operation.ordinal()];
        if (counter == null) {
            counter =
                    group.addGroup("database", lastTable.database())
                            .addGroup("table", lastTable.table())
                            .addGroup("operation", operation.name().toLowerCase(Locale.ROOT))
                            .counter(CHANGES);
            lastCounters[operation.ordinal()] = counter;
        }
        counter.inc();
    }
}
