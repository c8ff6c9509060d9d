package io.cdckit.sinks.internal.replica;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.sinks.DryRunReport;
import io.cdckit.sinks.ExistingRows;
import io.cdckit.sinks.internal.jdbc.Session;
import io.cdckit.sinks.internal.jdbc.Sizes;
import io.cdckit.sinks.internal.writer.BatchWriter;
import io.cdckit.sinks.internal.writer.Metrics;
import io.cdckit.sinks.internal.writer.Settings;
import io.cdckit.sinks.internal.writer.Transactions;
import java.util.UUID;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;

/** The sink of {@link io.cdckit.sinks.JdbcSinks#replica}. It keeps no state in Flink. */
public final class ReplicaSink implements Sink<DataChangeInfo> {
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
        TaskInfo task = context.getTaskInfo();
        // A lone writer that restarts with no checkpoint gets everything again, as a new job would.
        int attempt = task.getNumberOfParallelSubtasks() == 1 ? task.getAttemptNumber() : 0;
        Replica.Identity identity =
                new Replica.Identity(
                        submission + "/" + attempt,
                        task.getIndexOfThisSubtask(),
                        context.getRestoredCheckpointId().isPresent(),
                        task.getAttemptNumber() == 0);
        Transactions transactions =
                new Transactions(settings, Session.Use.ROWS, new Metrics(context.metricGroup()));
        Replica replica =
                new Replica(settings, layout, existingRows, identity, transactions.session());
        DryRunReport report = settings.dryRun();
        return new BatchWriter<DataChangeInfo, DataChangeInfo>(
                settings,
                context,
                change -> change,
                change -> Sizes.of(change.before()) + Sizes.of(change.after()),
                report != null
                        ? new DryRun(transactions, replica, report)
                        : new ReplicaWriter(transactions, replica, connections));
    }
}
