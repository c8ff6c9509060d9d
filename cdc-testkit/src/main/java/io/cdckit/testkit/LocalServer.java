package io.cdckit.testkit;

import static com.google.common.base.Preconditions.checkState;

import io.cdckit.connect.Database;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A real database server for tests. One that the kit started listens on a free loopback port, and
 * is stopped and deleted by {@link #close()} or when the JVM ends.
 */
public abstract sealed class LocalServer extends SqlClient implements AutoCloseable
        permits LocalMySql, LocalPostgres {

    /** Where a server is and how to log in. */
    record Address(
            String scheme, String host, int port, String query, String user, String password) {

        /** The server that {@code PREFIX_URL}, {@code _USER} and {@code _PASSWORD} name, if any. */
        static @Nullable Address named(
                Map<String, String> environment, String prefix, int usualPort, String usualUser) {
            String url = environment.getOrDefault(prefix + "_URL", "").strip();
            if (url.isEmpty()) {
                return null;
            }
            URI uri = URI.create(url.replaceFirst("^jdbc:", ""));
            checkState(uri.getHost() != null, "%s_URL must be a JDBC URL, with a host", prefix);
            return new Address(
                    uri.getScheme(),
                    uri.getHost(),
                    uri.getPort() < 0 ? usualPort : uri.getPort(),
                    uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery(),
                    environment.getOrDefault(prefix + "_USER", usualUser),
                    environment.getOrDefault(prefix + "_PASSWORD", ""));
        }

        String url(String database) {
            return "jdbc:"
                    + scheme
                    + "://"
                    + host
                    + ":"
                    + port
                    + (database.isEmpty() ? "" : "/" + database)
                    + query;
        }

        @Override
        public String toString() {
            return host + ":" + port;
        }
    }

    private final Address address;
    private final @Nullable ServerProcess process;
    private final List<String> command;

    LocalServer(Address address, @Nullable ServerProcess process, List<String> command) {
        this.address = address;
        this.process = process;
        this.command = command;
    }

    /** The database that a connection to the server itself opens, or an empty string. */
    abstract String defaultDatabase();

    /** The signal that shuts the server down cleanly without waiting for its clients. */
    abstract String stopSignal();

    abstract String dropStatement(String database);

    abstract Properties scriptProperties();

    /** The host. */
    public String host() {
        return address.host();
    }

    /** The port. */
    public int port() {
        return address.port();
    }

    /** The administrator's name. */
    public String user() {
        return address.user();
    }

    /** The administrator's password. */
    public String password() {
        return address.password();
    }

    @Override
    public String url() {
        return url(defaultDatabase());
    }

    String url(String database) {
        return address.url(database);
    }

    @Override
    public Database database() {
        return account(url());
    }

    Database account(String url) {
        return Database.at(url).user(user()).password(password());
    }

    @Override
    public Connection connect() throws SQLException {
        return database().connect(scriptProperties());
    }

    /** Creates a database whose name is this prefix and a random suffix. */
    public TestDatabase createDatabase(String prefix) {
        String plain = prefix.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
        String name = "%.50s_%08x".formatted(plain, ThreadLocalRandom.current().nextInt());
        execute("CREATE DATABASE " + name);
        return new TestDatabase(this, name);
    }

    /** Shuts the server down cleanly, and keeps its data. */
    public void stop() {
        signal(stopSignal());
    }

    /** Ends the server as a crash would, and keeps its data. */
    public void kill() {
        signal("KILL");
    }

    /** Starts the server again on the same port and data, stopping it first if it runs. */
    public void restart(String... moreOptions) {
        stop();
        List<String> full = new ArrayList<>(command);
        full.addAll(List.of(moreOptions));
        try {
            owned().start(full, database());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void signal(String signal) {
        try {
            owned().stop(signal);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    ServerProcess owned() {
        if (process == null) {
            throw new IllegalStateException(
                    "The server at "
                            + address
                            + " was named in the environment, so the kit cannot control it");
        }
        return process;
    }

    /** Stops a server that the kit started, and deletes its data. */
    @Override
    public void close() {
        if (process != null) {
            process.destroy();
        }
    }
}
