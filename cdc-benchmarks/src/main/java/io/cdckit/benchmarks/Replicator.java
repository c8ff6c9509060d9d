package io.cdckit.benchmarks;

import io.cdckit.connect.Database;
import io.cdckit.connect.SourceBuilder;
import io.cdckit.connect.StartMode;
import io.cdckit.deserializers.ConnectorCdc;
import io.cdckit.sinks.JdbcSinks;
import io.cdckit.sinks.ReplicaSinkBuilder;
import io.cdckit.source.MySqlCdc;
import io.cdckit.testkit.LocalJob;
import java.io.Serializable;
import java.util.TimeZone;
import java.util.logging.LogManager;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.jspecify.annotations.Nullable;

/** The ways to copy {@link Orders} from one database to another. */
enum Replicator {
    FLINK_SQL("Flink SQL, mysql-cdc to jdbc, tuned"),
    CONNECTOR("ConnectorCdc to the replica sink"),
    EXACT("MySqlCdc to the replica sink");

    private static final String COLUMNS =
            """
            id BIGINT, customer_id INT, order_no STRING, status TINYINT, amount DECIMAL(12,2), quantity INT,
            weight DOUBLE, city STRING, note STRING, ship_date DATE, created_at TIMESTAMP(3),
            updated_at TIMESTAMP(3), PRIMARY KEY (id) NOT ENFORCED""";

    /** A place in the binlog. */
    record Offset(String file, long position) implements Serializable {}

    final String label;

    Replicator(String label) {
        this.label = label;
    }

    /** Starts a job that reads the log from an offset, or with none, takes a snapshot. */
    LocalJob start(Database source, Database target, @Nullable Offset from) throws Exception {
        LogManager.getLogManager().reset(); // the binlog client logs each connection here
        StreamExecutionEnvironment env = Throughput.environment();
        if (this == FLINK_SQL) {
            sql(env, source, target, from);
        } else {
            SourceBuilder<?> reader =
                    this == EXACT ? MySqlCdc.from(source) : ConnectorCdc.from(source);
            reader.tables(source.name() + ".*")
                    .start(
                            StartMode.parse(
                                    from == null ? "initial" : from.file + ":" + from.position,
                                    source))
                    .read(env)
                    .sinkTo(replica(source.name(), target).build());
        }
        return LocalJob.start(env);
    }

    /** A sink that copies into the target database itself. */
    static ReplicaSinkBuilder replica(String source, Database target) {
        return JdbcSinks.replica(target)
                .route(source + ".*", (target.isMySql() ? target.name() : "public") + ".*")
                .name(target.name());
    }

    /** With a 5 ms poll, flushes of 5,000 rows, rewritten batches and object reuse. */
    private static void sql(
            StreamExecutionEnvironment env,
            Database source,
            Database target,
            @Nullable Offset from) {
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Shanghai")); // or else it shifts a TIMESTAMP
        String start =
                from == null
                        ? "'initial'"
                        : "'specific-offset', 'scan.startup.specific-offset.file' = '%s', 'scan.startup.specific-offset.pos' = '%s'"
                                .formatted(from.file, from.position);
        StreamTableEnvironment tables = StreamTableEnvironment.create(env);
        tables.executeSql(
                """
                CREATE TABLE changes (%s) WITH ('connector' = 'mysql-cdc', 'hostname' = '%s', 'port' = '%s',
                  'username' = '%s', 'password' = '', 'database-name' = '%s', 'table-name' = 'orders',
                  'server-time-zone' = 'Asia/Shanghai', 'debezium.poll.interval.ms' = '5', 'scan.startup.mode' = %s)"""
                        .formatted(
                                COLUMNS,
                                source.host(),
                                source.port(),
                                source.user(),
                                source.name(),
                                start));
        tables.executeSql(
                """
                CREATE TABLE copied (%s) WITH ('connector' = 'jdbc', 'url' = '%s', 'username' = '%s', 'password' = '',
                  'table-name' = 'orders', 'driver' = '%s', 'sink.buffer-flush.max-rows' = '5000', 'sink.buffer-flush.interval' = '500ms')"""
                        .formatted(
                                COLUMNS,
                                batching(target),
                                target.user(),
                                target.isMySql()
                                        ? "com.mysql.cj.jdbc.Driver"
                                        : "org.postgresql.Driver"));
        tables.createStatementSet()
                .addInsertSql("INSERT INTO copied SELECT * FROM changes")
                .attachAsDataStream();
    }

    /** The URL with the option that turns a JDBC batch into multi-row statements. */
    static String batching(Database target) {
        return target.url()
                + (target.isMySql()
                        ? "?rewriteBatchedStatements=true"
                        : "?reWriteBatchedInserts=true");
    }
}
