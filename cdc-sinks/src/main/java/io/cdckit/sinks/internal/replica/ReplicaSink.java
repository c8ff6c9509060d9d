package io.cdckit.sinks.internal.replica;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.sinks.DryRunReport;
import io.cdckit.sinks.ExistingRows;
import io.cdckit.sinks.internal.jdbc.Session;
import io.cdckit.sinks.internal.jdbc.Sizes;
import io.cdckit.sinks.internal.writer.BatchWriter;
import io.cdckit.sinks.internal.writer.Settings;
import io.cdckit.sinks.internal.writer.Transactions;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * The sink of {@link io.cdckit.sinks.JdbcSinks#replica}. Its state in Flink is a {@link
 * WriterState}. A task with no state at all is not told that its job was restored.
 */
public final class ReplicaSink
        implements Sink<DataChangeInfo>, SupportsWriterState<DataChangeInfo, WriterState> {
    private static final long serialVersionUID = 1L;

    private final Settings settings;
    private final Layout layout;
    private final ExistingRows existingRows;
    private final int connections;
    private final String submission = UUID.randomUUID().toString();

    public ReplicaSink(
            Settings settings, Layout layout, ExistingRows existingRows, int connections) {
        this.settings = settings;
        this.layout = layout;
        this.existingRows = existingRows;
        this.connections = connections;
    }

    @Override
    public SinkWriter<DataChangeInfo> createWriter(WriterInitContext context) {
        return restoreWriter(context, List.of());
    }

    @Override
    public StatefulSinkWriter<DataChangeInfo, WriterState> restoreWriter(
            WriterInitContext context, Collection<WriterState> state) {
        Transactions transactions = new Transactions(settings, Session.Use.ROWS, context);
        Replica replica =
                new Replica(
                        settings,
                        layout,
                        existingRows,
                        new Lineage(submission, context, state),
                        transactions.session());
        DryRunReport report = settings.dryRun();
        return new Writer(
                replica,
                new BatchWriter<DataChangeInfo, DataChangeInfo>(
                        settings,
                        context,
                        change -> change,
                        change -> Sizes.of(change.before()) + Sizes.of(change.after()),
                        report != null
                                ? new DryRun(transactions, replica, report)
                                : new ReplicaWriter(transactions, replica, connections)));
    }

    @Override
    public SimpleVersionedSerializer<WriterState> getWriterStateSerializer() {
        return new WriterState.Serializer();
    }

    private record Writer(Replica replica, SinkWriter<DataChangeInfo> batches)
            implements StatefulSinkWriter<DataChangeInfo, WriterState> {
        @Override
        public void write(DataChangeInfo change, Context context)
                throws IOException, InterruptedException {
            batches.write(change, context);
        }

        @Override
        public void flush(boolean endOfInput) throws IOException, InterruptedException {
            batches.flush(endOfInput);
        }

        /** It follows a flush, so the background thread is at rest. */
        @Override
        public List<WriterState> snapshotState(long checkpoint) {
            return List.of(replica.lineage.state(checkpoint, !replica.claimed.isEmpty()));
        }

        @Override
        public void close() throws Exception {
            batches.close();
        }
    }
}
