package io.cdckit.source.internal.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cdckit.source.internal.log.LogStream;
import io.cdckit.testkit.LocalMySql;
import java.lang.ref.Reference;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class SourceServerITCase {
    private final LocalMySql mysql = LocalMySql.shared();

    private List<String> dumpsBeside(List<String> others) {
        List<String> ids =
                new ArrayList<>(
                        mysql.column(
                                "SELECT id FROM information_schema.processlist WHERE command = 'Binlog Dump'"));
        ids.removeAll(others);
        return ids;
    }

    /**
     * On a busy server each chunk takes such a look, and the server has only so many connections.
     */
    @Test
    void aLookAtTheLogEndsItsConnection() throws Exception {
        List<String> others = dumpsBeside(List.of());
        try (SourceServer server = new SourceServer(mysql.database(), 5400)) {
            LogStream look = server.look(server.head().offset());
            look.next();
            assertThat(dumpsBeside(others)).hasSize(1);

            look.close();
            long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(20);
            while (!dumpsBeside(others).isEmpty() && System.nanoTime() < deadline) {
                Thread.sleep(50);
            }
            assertThat(dumpsBeside(others)).isEmpty();
            Reference.reachabilityFence(look); // or the garbage collector would close it
        }
    }

    @Test
    void aStatementThatDiedWithItsConnectionIsTriedOnAnother() throws Exception {
        List<String> sessions = new ArrayList<>();
        try (Reconnector reconnector =
                new Reconnector(mysql.database(), 5400, Duration.ofSeconds(20))) {
            reconnector.run(
                    server -> {
                        sessions.add(server.value("SELECT CONNECTION_ID()"));
                        Statement statement = server.statement();
                        if (sessions.size() == 1) {
                            mysql.execute("KILL " + sessions.get(0));
                            assertThatThrownBy(() -> server.execute("DO SLEEP(10)"))
                                    .isInstanceOf(SQLException.class);
                        }
                        return statement.execute("DO 1");
                    });
        }
        assertThat(sessions).hasSize(2).doesNotHaveDuplicates();
    }
}
