package io.cdckit.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cdckit.connect.Checkpoints;
import io.cdckit.connect.Database;
import io.cdckit.connect.SourceBuilder;
import io.cdckit.deserializers.ConnectorCdc;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Mark;
import io.cdckit.model.SchemaAction;
import io.cdckit.sinks.JdbcSinks;
import io.cdckit.source.MySqlCdc;
import io.cdckit.testkit.LocalJob;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * The job under test, for a JVM of its own: one source into a MySQL replica, a PostgreSQL replica
 * and an audit table. It answers each line of input with its heap and threads.
 */
public final class ReplicationJob {
    static final String ACCOUNT = "job";
    private static final int CHUNK_ROWS = 150;

    private ReplicationJob() {}

    /** Takes: exact or not, tables, state directory, parallelism, and three URLs. */
    public static void main(String[] arguments) {
        try {
            StreamExecutionEnvironment env = LocalJob.environment(Integer.parseInt(arguments[3]));
            System.err.println(
                    "Resumes: "
                            + Checkpoints.resume(
                                    env, Path.of(arguments[2]), Duration.ofMillis(700)));
            Database source = account(arguments[4]);
            Database mysql = account(arguments[5]);
            SourceBuilder<?> entrance =
                    Boolean.parseBoolean(arguments[0])
                            ? MySqlCdc.from(source)
                                    .chunkRows(CHUNK_ROWS)
                                    .snapshotRowsPerSecond(1_500)
                            : ConnectorCdc.from(source).tune(b -> b.splitSize(CHUNK_ROWS));
            DataStream<DataChangeInfo> changes =
                    entrance.tables(arguments[1]).read(env).map(ReplicationJob::trace);
            changes.sinkTo(JdbcSinks.replica(mysql).build()).uid("mysql");
            changes.sinkTo(JdbcSinks.replica(account(arguments[6])).build()).uid("postgres");
            changes.sinkTo(JdbcSinks.audit(mysql, "audit.history").build()).uid("audit");
            new Thread(ReplicationJob::answer).start();
            env.execute();
        } catch (Exception e) {
            e.printStackTrace();
        }
        Runtime.getRuntime().halt(1);
    }

    /** Logs all but rows, which is what explains a failed run. */
    private static DataChangeInfo trace(DataChangeInfo change) {
        if (change.schemaChange() != null) {
            System.err.println(
                    change
                            + " "
                            + change.schemaChange().actions().stream()
                                    .map(
                                            action ->
                                                    action instanceof SchemaAction.RenameTable
                                                            ? action
                                                            : action.getClass().getSimpleName())
                                    .toList());
        } else if (change.mark() instanceof Mark.CopyTable copy) {
            System.err.println(change + " " + copy.copyId());
        }
        return change;
    }

    private static Database account(String url) {
        return Database.at(url).user(ACCOUNT).password(ACCOUNT);
    }

    /** The input ends with the test's JVM, and so does this one. */
    private static void answer() {
        try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            while (in.readLine() != null) {
                System.gc();
                System.out.println(
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed()
                                + " "
                                + ManagementFactory.getThreadMXBean().getThreadCount());
            }
        } catch (IOException e) {
            e.printStackTrace();
        }
        Runtime.getRuntime().halt(1);
    }
}
