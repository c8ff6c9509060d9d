package io.cdckit.deserializers;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.testkit.CaseFile;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The widest table and the largest value that are promised, through the real connector. */
@Tag("long")
class LargeRowsITCase {
    @Test
    void aThousandColumns() throws Exception {
        String columns =
                IntStream.range(1, 1000)
                        .mapToObj(
                                i ->
                                        "c"
                                                + i
                                                + (i % 2 == 0 ? " INT" : " DECIMAL(6,1)")
                                                + " DEFAULT "
                                                + i)
                        .collect(joining(", "));
        CaseFile wide =
                new CaseFile(
                        "wide",
                        "CREATE TABLE t (id INT PRIMARY KEY, "
                                + columns
                                + "); INSERT INTO t (id) VALUES (1), (2)",
                        "UPDATE t SET c999 = NULL WHERE id = 2; ALTER TABLE t MODIFY c500 INT AFTER id; INSERT INTO t (id, c500) VALUES (3, 3)");

        assertThat(ValueCases.wrongValues(List.of(wide), Connector.MENDED)).isEmpty();
    }

    @Test
    void aValueOf64Megabytes() throws Exception {
        String line = "A line of \"text\", 32 bytes long\n";
        try (LocalMySql server = LocalMySql.start("--max-allowed-packet=256M");
                TestDatabase database = server.createDatabase("large")) {
            database.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, body LONGTEXT); INSERT INTO t VALUES (1, REPEAT('"
                            + line
                            + "', 2 << 20))");
            List<DataChangeInfo> changes;
            try (Connector connector = new Connector(List.of(database), Connector.MENDED)) {
                database.execute("INSERT INTO t SELECT 2, body FROM t");
                changes = connector.drain();
            }

            String body = line.repeat(2 << 20);
            assertThat(changes)
                    .extracting(DataChangeInfo::operation)
                    .containsExactly(Operation.SNAPSHOT, Operation.INSERT);
            assertThat(changes).allMatch(change -> body.equals(change.row().get("body")));
        }
    }
}
