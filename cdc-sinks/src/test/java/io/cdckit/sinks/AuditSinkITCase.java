package io.cdckit.sinks;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.model.DataChangeInfo;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AuditSinkITCase {

    @ParameterizedTest
    @EnumSource
    void appendsEachChangeOnceHoweverOftenItIsRead(Target kind) throws Exception {
        try (Feed feed = new Feed(kind)) {
            feed.run(
                    "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9))",
                    "CREATE TABLE k (v INT)",
                    "INSERT INTO t VALUES (1, 'a\\0')",
                    "INSERT INTO k VALUES (1), (1)");
            List<DataChangeInfo> snapshot = feed.snapshot("t", "k");
            List<DataChangeInfo> log =
                    feed.run(
                            "UPDATE t SET v = '新'",
                            "INSERT INTO k VALUES (1), (1)",
                            "DELETE FROM t",
                            "TRUNCATE k");
            for (int run = 0; run < 2; run++) {
                try (Driven<DataChangeInfo> sink =
                        Driven.start(
                                JdbcSinks.audit(feed.target.database(), "history")
                                        .controlDatabase(feed.control())
                                        .build())) {
                    sink.write(snapshot).write(log);
                }
            }
            assertThat(
                            feed.lines(
                                    "SELECT operation, source_table, row_key, before_row, after_row, changed_columns, statement, binlog_offset, gtid FROM history ORDER BY id"))
                    .containsExactly(
                            "snapshot t {\"id\":1} null {\"id\":1,\"v\":\"a\\u0000\"} null null null null",
                            "snapshot k null null {\"v\":1} null null null null",
                            "snapshot k null null {\"v\":1} null null null null",
                            "update t {\"id\":1} {\"id\":1,\"v\":\"a\\u0000\"} {\"id\":1,\"v\":\"新\"} [\"v\"] null 500 server:5",
                            "insert k null null {\"v\":1} null null 600 server:6",
                            "insert k null null {\"v\":1} null null 600 server:6",
                            "delete t {\"id\":1} {\"id\":1,\"v\":\"新\"} null null null 700 server:7",
                            "truncate k null null null null TRUNCATE k 800 server:8");
            assertThat(feed.target.number("SELECT COUNT(changed_at) FROM history")).isEqualTo(5);
        }
    }
}
