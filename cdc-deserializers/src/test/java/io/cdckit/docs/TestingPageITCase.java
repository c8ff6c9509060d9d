package io.cdckit.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.deserializers.ConnectorCdc;
import io.cdckit.format.Formats;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.testkit.Collected;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.Outputs;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.testkit.TestTable;
import io.cdckit.transform.Transforms;
import java.util.List;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;

/** The code of docs/testing.md. */
class TestingPageITCase {
    @Test
    void withNoDatabase() {
        TestTable users = TestTable.of("CREATE TABLE shop.users (id INT PRIMARY KEY, phone TEXT)");
        Transforms rules = Transforms.builder().mask("shop.users", "phone").build();

        List<DataChangeInfo> out =
                Outputs.of(
                        rules,
                        users.ddl("ALTER TABLE users RENAME COLUMN phone TO mobile"),
                        users.insert(1, "13812345678"));

        assertThat(out.get(1).getData()).isEqualTo("{\"id\":1,\"mobile\":\"****\"}");
    }

    @Test
    void withRealServers() throws Exception {
        try (TestDatabase shop = LocalMySql.shared().createDatabase("shop")) {
            shop.execute("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)");
            StreamExecutionEnvironment env = LocalJob.environment(1);
            Collected<String> seen =
                    Collected.from(
                            ConnectorCdc.from(shop.database())
                                    .tables(shop.name() + ".t")
                                    .read(env, Formats.flat()));
            try (LocalJob job = LocalJob.start(env)) {
                job.await("the snapshot", () -> seen.size() == 1);
                shop.execute("DELETE FROM t");
                job.await("the delete", () -> seen.size() == 2);
            }
        }
    }
}
