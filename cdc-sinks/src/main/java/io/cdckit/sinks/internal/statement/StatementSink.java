package io.cdckit.sinks.internal.statement;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.RowKey;
import io.cdckit.sinks.StatementBinder;
import io.cdckit.sinks.internal.writer.BatchWriter;
import io.cdckit.sinks.internal.writer.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.api.java.functions.KeySelector;
import org.jspecify.annotations.Nullable;

/** The sink of {@link io.cdckit.sinks.JdbcSinks#statement}. */
public final class StatementSink<T> implements Sink<T> {
    private static final long serialVersionUID = 1L;

    private final Settings settings;
    private final String sql;
    private final StatementBinder<T> binder;
    private final @Nullable KeySelector<T, ?> key;

    public StatementSink(
            Settings settings,
            String sql,
            StatementBinder<T> binder,
            @Nullable KeySelector<T, ?> key) {
        this.settings = settings;
        this.sql = sql;
        this.binder = binder;
        this.key = key;
    }

    @Override
    public SinkWriter<T> createWriter(WriterInitContext context) {
        StatementWriter writer = new StatementWriter(settings, sql, context);
        Parameters parameters = new Parameters();
        return new BatchWriter<T, StatementWriter.Call>(
                settings,
                context,
                record ->
                        writer
                        .new Call(
                                parameters.of(binder, record),
                                keyOf(record),
                                record instanceof DataChangeInfo change ? change.position() : null),
                StatementWriter.Call::size,
                writer);
    }

    private @Nullable List<@Nullable Object> keyOf(T record) throws IOException {
        if (key == null) {
            return null;
        }
        Object selected;
        try {
            selected = key.getKey(record);
        } catch (Exception e) {
            throw new IOException("The statement's key selector failed", e);
        }
        if (selected instanceof RowKey rowKey) {
            List<@Nullable Object> values = new ArrayList<>(rowKey.values());
            values.add(rowKey.table());
            return values;
        }
        List<@Nullable Object> values = new ArrayList<>();
        for (Object part :
                selected instanceof List<?> list ? list : Collections.singleton(selected)) {
            values.add(Parameters.kept(part));
        }
        return values;
    }
}
