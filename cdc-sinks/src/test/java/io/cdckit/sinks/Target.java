package io.cdckit.sinks;

import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.LocalPostgres;
import io.cdckit.testkit.LocalServer;

/** The kinds of target, for tests that run on each. */
enum Target {
    MYSQL,
    POSTGRES;

    LocalServer shared() {
        return this == MYSQL ? LocalMySql.shared() : LocalPostgres.shared();
    }

    <V> V pick(V mysql, V postgres) {
        return this == MYSQL ? mysql : postgres;
    }
}
