package io.cdckit.deserializers;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.testkit.Collected;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.util.List;
import java.util.Properties;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSourceBuilder;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A running job with a user's own {@code MySqlSource}, over all tables of some databases. */
final class Connector implements AutoCloseable {
    static final String SENTINEL = "zz_sentinel";

    /** A choice of connector settings. */
    interface Settings extends UnaryOperator<MySqlSourceBuilder<DataChangeInfo>> {}

    static final Settings MENDED = ConnectorDefaults::applyTo;

    private final TestDatabase first;
    private final Collected<DataChangeInfo> changes;
    private final LocalJob job;
    private int marks;

    /** Starts the job, and returns once it reads the log. */
    Connector(List<TestDatabase> databases, Settings settings) throws Exception {
        first = databases.get(0);
        first.execute(
                "CREATE TABLE "
                        + SENTINEL
                        + " (id INT PRIMARY KEY); INSERT INTO "
                        + SENTINEL
                        + " VALUES (0)");
        StreamExecutionEnvironment env = LocalJob.environment(1);
        changes = read(databases, settings, env);
        job = LocalJob.start(env);
        try {
            awaitMark();
            drain();
        } catch (Exception | AssertionError e) {
            job.close();
            throw e;
        }
    }

    /** Adds a source of all tables of the databases to a job. */
    static Collected<DataChangeInfo> read(
            List<TestDatabase> databases, Settings settings, StreamExecutionEnvironment env) {
        MySqlSourceBuilder<DataChangeInfo> builder =
                Connector.<DataChangeInfo>builder(databases).deserializer(CdcDeserializer.model());
        return Collected.from(
                env.fromSource(
                        settings.apply(builder).build(),
                        WatermarkStrategy.noWatermarks(),
                        "mysql"));
    }

    /** Stock settings but for a short poll, and for these pairs of Debezium's names and values. */
    static Settings stock(String... pairs) {
        Properties properties = new Properties();
        properties.setProperty("poll.interval.ms", "5");
        for (int i = 0; i < pairs.length; i += 2) {
            properties.setProperty(pairs[i], pairs[i + 1]);
        }
        return builder -> builder.debeziumProperties(properties);
    }

    static <T> MySqlSourceBuilder<T> builder(List<TestDatabase> databases) {
        LocalMySql server = (LocalMySql) databases.get(0).server();
        return MySqlSource.<T>builder()
                .hostname(server.host())
                .port(server.port())
                .username(server.user())
                .password(server.password())
                .serverTimeZone("GMT+08:00")
                .databaseList(databases.stream().map(TestDatabase::name).toArray(String[]::new))
                .tableList(
                        databases.stream()
                                .map(database -> database.name() + ".*")
                                .toArray(String[]::new));
    }

    /** Waits until all that has been committed has arrived, and returns every change so far. */
    List<DataChangeInfo> drain() throws Exception {
        first.execute("INSERT INTO " + SENTINEL + " VALUES (" + ++marks + ")");
        awaitMark();
        return changes.list().stream()
                .filter(change -> !change.getTableName().equals(SENTINEL))
                .toList();
    }

    private void awaitMark() throws Exception {
        job.await(
                "the sentinel row",
                () ->
                        changes.list().stream()
                                .anyMatch(
                                        change ->
                                                change.getTableName().equals(SENTINEL)
                                                        && change.operation().isRow()
                                                        && change.row().get(0).equals(marks)));
    }

    @Override
    public void close() {
        job.close();
    }
}
