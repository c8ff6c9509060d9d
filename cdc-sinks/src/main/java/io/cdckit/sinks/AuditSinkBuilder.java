package io.cdckit.sinks;

import static com.google.common.base.Preconditions.checkArgument;

import io.cdckit.connect.Database;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.TableId;
import io.cdckit.sinks.internal.jdbc.Dialect;
import io.cdckit.sinks.internal.statement.AuditSink;
import io.cdckit.sinks.internal.writer.Hashes;
import org.apache.flink.api.connector.sink2.Sink;

/** Builds the sink of {@link JdbcSinks#audit}. */
public final class AuditSinkBuilder extends SinkBuilder<AuditSinkBuilder> {
    private final TableId table;

    AuditSinkBuilder(Database target, String name) {
        super(target);
        String[] parts = name.strip().split("\\.", 2);
        String named = Dialect.databaseOf(target);
        String usual = named.isEmpty() && !target.isMySql() ? "public" : named;
        table =
                parts.length == 2
                        ? new TableId(parts[0].strip(), parts[1].strip())
                        : new TableId(usual, parts[0]);
        checkArgument(
                !table.database().isEmpty() && !table.table().isEmpty(),
                "'%s' names no table: write database.table, or name a database in the URL",
                name);
    }

    @Override
    AuditSinkBuilder self() {
        return this;
    }

    /** The sink. Unless named, it is called {@code audit-} and a hash of its table's name. */
    public Sink<DataChangeInfo> build() {

        return new AuditSink(settings("audit-" + Hashes.of(table).substring(0, 12)), table);
    }
}
