package io.cdckit.benchmarks.records;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import io.cdckit.testkit.Collected;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.connectors.mysql.table.StartupOptions;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** Runs the real connector, with its stock encodings, and saves the records of each shape. */
public final class Capture {
    private static final Map<Shape, List<SourceRecord>> RECORDS = new ConcurrentHashMap<>();

    private Capture() {}

    /** Where the records are kept between runs. Another workload or connector has another place. */
    public static Path directory() {
        String made =
                Stream.of(Shape.values()).map(Shape::workload).toList()
                        + MySqlSource.class
                                .getProtectionDomain()
                                .getCodeSource()
                                .getLocation()
                                .getPath();
        return Path.of(
                System.getProperty("cdckit.root", "."),
                "cdc-benchmarks",
                "target",
                "records-" + Hashing.farmHashFingerprint64().hashUnencodedChars(made));
    }

    /** Writes one file for each shape into the {@link #directory()}. */
    public static void run() throws Exception {
        Path directory =
                Files.createTempDirectory(
                        Files.createDirectories(directory().resolveSibling("capture")), "records");
        try (LocalMySql server = LocalMySql.start();
                TestDatabase database = server.createDatabase("shop")) {
            for (Shape shape : Shape.values()) {
                RECORDS.put(shape, Collections.synchronizedList(new ArrayList<>()));
                shape.prepare(database);
            }
            List<String> end = database.query("SHOW BINARY LOG STATUS").get(0);
            for (Shape shape : Shape.values()) {
                shape.change(database);
            }
            StreamExecutionEnvironment env = LocalJob.environment(1);
            StartupOptions log =
                    StartupOptions.specificOffset(end.get(0), Long.parseLong(end.get(1)));
            read(env, server, database, ".*", log);
            read(
                    env,
                    server,
                    database,
                    Shape.SNAPSHOT_12_CHINESE.table(0),
                    StartupOptions.snapshot());
            try (LocalJob job = LocalJob.start(env)) {
                job.await(
                        "the records",
                        Duration.ofMinutes(5),
                        () ->
                                RECORDS.entrySet().stream()
                                        .allMatch(e -> e.getValue().size() == e.getKey().records));
            }
            for (Shape shape : Shape.values()) {
                RecordFile.write(directory.resolve(shape.name()), RECORDS.remove(shape));
            }
        }
        Files.move(directory, directory());
    }

    private static void read(
            StreamExecutionEnvironment env,
            LocalMySql server,
            TestDatabase database,
            String tables,
            StartupOptions start) {
        Properties properties = new Properties();
        properties.setProperty("poll.interval.ms", "5");
        MySqlSource<String> source =
                MySqlSource.<String>builder()
                        .hostname(server.host())
                        .port(server.port())
                        .username(server.user())
                        .password(server.password())
                        .serverTimeZone("GMT+08:00")
                        .databaseList(database.name())
                        .tableList(database.name() + "." + tables)
                        .startupOptions(start)
                        .debeziumProperties(properties)
                        .deserializer(new Keeper())
                        .build();
        Collected.from(env.fromSource(source, WatermarkStrategy.noWatermarks(), tables));
    }

    private record Keeper() implements DebeziumDeserializationSchema<String> {
        @Override
        public void deserialize(SourceRecord record, Collector<String> out) {
            String table = ((Struct) record.value()).getStruct("source").getString("table");
            Shape shape = Shape.valueOf(table.substring(0, table.lastIndexOf('_')));
            requireNonNull(RECORDS.get(shape)).add(record);
        }

        @Override
        public TypeInformation<String> getProducedType() {
            return Types.STRING;
        }
    }
}
