package io.cdckit.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FailoverITCase {
    @TempDir Path savepoints;

    /** The replica takes over the old server's port, as it would a virtual address. */
    @Test
    void followsAFailoverByGtid() throws Exception {
        try (LocalMySql first = LocalMySql.start();
                LocalMySql second = LocalMySql.start("--skip-replica-start");
                Recording recording = new Recording()) {
            second.execute(
                    "CREATE DATABASE elsewhere; FLUSH BINARY LOGS; FLUSH BINARY LOGS",
                    "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = %s, SOURCE_USER = 'root', SOURCE_AUTO_POSITION = 1; START REPLICA"
                            .formatted(first.port()));
            TestDatabase db = first.createDatabase("failover");
            db.execute("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)");
            recording.start(Recording.source(db), 2).awaitSnapshot();
            db.execute(
                    "INSERT INTO t VALUES (2)",
                    "XA START 'x'; INSERT INTO t VALUES (4); XA END 'x'; XA PREPARE 'x'");
            recording.drain(db);
            recording.savepoint(savepoints);
            db.execute("SET gtid_next = 'AUTOMATIC:tagged'; INSERT INTO t VALUES (3)");
            String executed = first.column("SELECT @@gtid_executed").get(0);
            assertThat(second.number("SELECT WAIT_FOR_EXECUTED_GTID_SET('" + executed + "', 60)"))
                    .isZero();

            first.kill();
            second.execute(
                    "STOP REPLICA; XA COMMIT 'x'; INSERT INTO " + db.name() + ".t VALUES (5)");
            second.stop();
            first.restart(
                    "--datadir=" + second.dataDirectory(), "--server-id=2", "--skip-replica-start");
            db.execute("ALTER TABLE t ADD v INT; INSERT INTO t VALUES (6, 6)");
            recording.drain(db);
            List<String> expected =
                    IntStream.rangeClosed(1, 6)
                            .mapToObj(id -> (id == 1 ? "SNAPSHOT t " : "INSERT t ") + id)
                            .toList();
            assertThat(recording.rows()).isEqualTo(expected);

            recording.job().close();
            recording.start(Recording.source(db), 1).drain(db);
            assertThat(recording.rows()).isEqualTo(expected);
            first.stop();
        }
    }
}
