package io.cdckit.testkit;

import io.cdckit.connect.Database;
import java.sql.Connection;
import java.sql.SQLException;

/** A database of one test's own, dropped by {@link #close()}. */
public final class TestDatabase extends SqlClient implements AutoCloseable {
    private final LocalServer server;
    private final String name;

    TestDatabase(LocalServer server, String name) {
        this.server = server;
        this.name = name;
    }

    /** The server that holds it. */
    public LocalServer server() {
        return server;
    }

    /** Its name, which needs no quoting. */
    public String name() {
        return name;
    }

    @Override
    public String url() {
        return server.url(name);
    }

    @Override
    public Database database() {
        return server.account(url());
    }

    @Override
    public Connection connect() throws SQLException {
        return database().connect(server.scriptProperties());
    }

    @Override
    public void close() {
        server.execute(server.dropStatement(name));
    }
}
