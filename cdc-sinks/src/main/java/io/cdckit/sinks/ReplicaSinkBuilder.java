package io.cdckit.sinks;

import static com.google.common.base.Preconditions.checkArgument;

import io.cdckit.connect.Database;
import io.cdckit.connect.TablePattern;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.sinks.internal.jdbc.Dialect;
import io.cdckit.sinks.internal.replica.Layout;
import io.cdckit.sinks.internal.replica.ReplicaSink;
import io.cdckit.sinks.internal.replica.Route;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.connector.sink2.Sink;
import org.jspecify.annotations.Nullable;

/** Builds the sink of {@link JdbcSinks#replica}. */
public final class ReplicaSinkBuilder extends SinkBuilder<ReplicaSinkBuilder> {
    private static final int MOST_CONNECTIONS = 32;

    private final List<Route> routes = new ArrayList<>();
    private SchemaChanges schemaChanges = SchemaChanges.FOLLOW;
    private ExistingRows existingRows = ExistingRows.REFUSE;
    private @Nullable String deletedColumn;
    private int connections = 2;

    ReplicaSinkBuilder(Database target) {
        super(target);
    }

    @Override
    ReplicaSinkBuilder self() {
        return this;
    }

    /**
     * Copies tables under other names, each to a table of its own: {@code route("shop.*",
     * "dw.ods_*")}. The first route or merge that matches a table counts.
     *
     * @param tables globs, as a source takes them
     * @param into {@code database.table}, where a {@code *} stands for that part of the source's
     *     name
     */
    public ReplicaSinkBuilder route(String tables, String into) {
        routes.add(Route.of(tables, into, false));
        return this;
    }

    /**
     * Copies several tables into one: {@code merge("shop_*.orders_*", "dw.orders")}. Its key starts
     * with the columns {@code _source_database} and {@code _source_table}, so equal keys of two
     * shards stay apart, and truncating, dropping or altering a shard touches only its own rows.
     */
    public ReplicaSinkBuilder merge(String tables, String into) {
        routes.add(Route.of(tables, into, true));
        return this;
    }

    /** What to do when a source table changes shape. Default: follow it. */
    public ReplicaSinkBuilder schemaChanges(SchemaChanges policy) {
        schemaChanges = policy;
        return this;
    }

    /** What to do on a fresh start onto a table that has rows. Default: refuse. */
    public ReplicaSinkBuilder existingRows(ExistingRows choice) {
        existingRows = choice;
        return this;
    }

    /** Keeps deleted rows, and sets this boolean column in them. It is added to every table. */
    public ReplicaSinkBuilder softDelete(String column) {
        checkArgument(!column.isBlank(), "The column that marks deleted rows needs a name");
        deletedColumn = column.strip();
        return this;
    }

    /**
     * How many connections each writer may use for a large batch. With 1, readers of the target
     * never see part of a batch. Default: 2.
     */
    public ReplicaSinkBuilder connections(int count) {
        checkArgument(
                count >= 1 && count <= MOST_CONNECTIONS,
                "A writer has 1 to %s connections, not %s",
                MOST_CONNECTIONS,
                count);
        connections = count;
        return this;
    }

    private Layout layout() {
        return new Layout(
                List.copyOf(routes), Dialect.databaseOf(target), deletedColumn, schemaChanges);
    }

    /**
     * The sink. Unless named, it is called {@code replica}, or after the URL's database {@code
     * replica-NAME}.
     */
    public Sink<DataChangeInfo> build() {
        Layout layout = layout();
        String name = layout.database().isEmpty() ? "replica" : "replica-" + layout.database();
        return new ReplicaSink(settings(name), layout, existingRows, connections);
    }

    /** A comparison of a source's tables with the copies that a sink of these settings makes. */
    public Verification verification(Database source, String... tables) {
        return new Verification(source, TablePattern.of(tables), target, layout());
    }
}
