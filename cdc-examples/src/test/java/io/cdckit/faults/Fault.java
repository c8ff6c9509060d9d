package io.cdckit.faults;

import io.cdckit.testkit.LocalServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;

/** What can befall a running job. */
enum Fault {
    KILL_JOB,
    RESCALE,
    RESTART_SOURCE,
    RESTART_TARGET,
    CUT_CONNECTIONS,
    STALL_SINK;

    void cause(Rig rig, Workload workload, Random random) throws Exception {
        LocalServer target = rig.targets().get(random.nextInt(2));
        boolean coin = random.nextBoolean();
        switch (this) {
            case KILL_JOB, RESCALE -> {
                rig.killJob();
                if (this == RESCALE) {
                    rig.rescale(coin);
                }
                rig.startJob();
            }
            case RESTART_SOURCE -> workload.withoutDdl(() -> restart(rig.source, coin));
            // Killing PostgreSQL's first process would leave the others holding its files.
            case RESTART_TARGET -> restart(target, coin && target == rig.mysql);
            case CUT_CONNECTIONS -> {
                for (LocalServer server : List.of(rig.source, target)) {
                    rig.connections(server).forEach(id -> cut(server, id));
                }
            }
            case STALL_SINK -> stall(rig, 1_000 + random.nextInt(3_000));
        }
    }

    private static void restart(LocalServer server, boolean crash) {
        if (crash) {
            server.kill();
        }
        server.restart();
    }

    private static void cut(LocalServer server, String connection) {
        try {
            server.execute(
                    (server.database().isMySql() ? "KILL %s" : "SELECT pg_terminate_backend(%s)")
                            .formatted(connection));
        } catch (IllegalStateException e) {
            if (!e.getMessage().contains("Unknown thread id")) {
                throw e;
            }
        }
    }

    private static void stall(Rig rig, int millis) throws SQLException, InterruptedException {
        try (Connection connection = rig.mysql.connect();
                Statement sql = connection.createStatement()) {
            sql.execute("FLUSH TABLES WITH READ LOCK");
            Thread.sleep(millis);
        }
    }
}
