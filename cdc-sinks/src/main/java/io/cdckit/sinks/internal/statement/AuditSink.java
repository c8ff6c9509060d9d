package io.cdckit.sinks.internal.statement;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.TableId;
import io.cdckit.sinks.internal.jdbc.Dialect;
import io.cdckit.sinks.internal.writer.BatchWriter;
import io.cdckit.sinks.internal.writer.Settings;
import java.util.Collections;
import java.util.List;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.jspecify.annotations.Nullable;

/**
 * The sink of {@link io.cdckit.sinks.JdbcSinks#audit}. Each change has an id that is the same when
 * it is read again, and the table takes each id once. So it needs no state, and no order.
 */
public final class AuditSink implements Sink<DataChangeInfo> {
    private static final long serialVersionUID = 1L;
    private static final String COLUMNS =
            """
             id <id> PRIMARY KEY, change_id VARCHAR(48) NOT NULL UNIQUE, operation VARCHAR(8) NOT NULL,
              source_database VARCHAR(255) NOT NULL, source_table VARCHAR(255) NOT NULL, row_key <json>,
              before_row <json>, after_row <json>, changed_columns <json>, statement <text>,
              binlog_file VARCHAR(255), binlog_offset BIGINT, ordinal BIGINT, gtid VARCHAR(100),
              changed_at <time>, read_at <time> NOT NULL""";

    private final Settings settings;
    private final TableId table;

    public AuditSink(Settings settings, TableId table) {
        this.settings = settings;
        this.table = table;
    }

    @Override
    public SinkWriter<DataChangeInfo> createWriter(WriterInitContext context) {
        Dialect dialect = Dialect.of(settings.target());
        String insert =
                dialect.insert(table, AuditEntries.COLUMNS)
                        + dialect.onConflict(List.of("change_id"), List.of());
        StatementWriter writer = new StatementWriter(settings, insert, context);
        writer.creating(table, dialect.ownTable(table, COLUMNS));
        AuditEntries entries = new AuditEntries();
        return new BatchWriter<DataChangeInfo, StatementWriter.Call>(
                settings,
                context,
                change -> {
                    @Nullable Object[] entry = entries.of(change);
                    return entry == null
                            ? null
                            : writer
                            .new Call(
                                    entry, Collections.singletonList(entry[0]), change.position());
                },
                StatementWriter.Call::size,
                writer);
    }
}
