package io.cdckit.deserializers;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.connect.StartMode;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.testkit.Collected;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.RelationalColumn;
import java.util.Properties;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.junit.jupiter.api.Test;

class DebeziumPropertyITCase {
    /** A user's converter, for one column. */
    public static final class Tagging implements CustomConverter<SchemaBuilder, RelationalColumn> {
        @Override
        public void configure(Properties properties) {}

        @Override
        public void converterFor(
                RelationalColumn column, ConverterRegistration<SchemaBuilder> registration) {
            if (column.name().equals("n")) {
                registration.register(SchemaBuilder.string().optional(), value -> "#" + value);
            }
        }
    }

    @Test
    void propertiesReachDebeziumAndKeepOurOwn() throws Exception {
        try (TestDatabase shop = LocalMySql.shared().createDatabase("properties")) {
            shop.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, secret INT, n INT, at DATETIME)",
                    "INSERT INTO t VALUES (1, 2, 3, '2025-06-14 08:50:01')");
            StreamExecutionEnvironment env = LocalJob.environment(1);
            Collected<DataChangeInfo> changes =
                    Collected.from(
                            ConnectorCdc.from(shop.database())
                                    .tables(shop.name() + ".t")
                                    .start(StartMode.snapshotOnly())
                                    .debeziumProperty("column.exclude.list", ".*\\.secret")
                                    .debeziumProperty("converters", "tagging")
                                    .debeziumProperty("tagging.type", Tagging.class.getName())
                                    .read(env));
            try (LocalJob job = LocalJob.start(env)) {
                job.awaitFinished();
            }

            assertThat(changes.list())
                    .filteredOn(change -> change.operation().isRow())
                    .extracting(DataChangeInfo::getData)
                    .containsExactly("{\"id\":1,\"n\":\"#3\",\"at\":\"2025-06-14 08:50:01\"}");
        }
    }
}
