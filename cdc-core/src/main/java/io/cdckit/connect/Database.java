package io.cdckit.connect;

import static java.util.Objects.requireNonNull;

import io.cdckit.connect.internal.TlsSupport;
import io.cdckit.internal.Jars;
import java.io.Serializable;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * A MySQL or PostgreSQL server and an account on it, for sources, sinks and tools. Immutable.
 *
 * <pre>{@code
 * Database.at("jdbc:mysql://db:3306").user("cdc").passwordFromEnv("CDC_PASSWORD")
 * }</pre>
 */
public final class Database implements Serializable {
    private static final long serialVersionUID = 1L;

    private final JdbcUrl url;
    private final String user;
    private final Secret password;
    private final Tls tls;

    private Database(JdbcUrl url, String user, Secret password, Tls tls) {
        this.url = url;
        this.user = requireNonNull(user, "The user cannot be null");
        this.password = password;
        this.tls = tls;
    }

    /**
     * The server at a JDBC URL, as {@code root} with no password, preferring TLS. A user, password
     * or TLS mode in the URL is taken out of it and applies to every connection.
     */
    public static Database at(String jdbcUrl) {
        Jars.refuseOldJackson();
        JdbcUrl url = JdbcUrl.parse(jdbcUrl);
        String user = take(url, "user");
        String password = take(url, "password");
        return new Database(
                url,
                user == null ? "root" : user,
                Secret.of(password == null ? "" : password),
                takeTls(url));
    }

    private static Tls takeTls(JdbcUrl url) {
        String named = take(url, "sslMode");
        String caFile = take(url, "sslrootcert");
        String use = take(url, "useSSL");
        boolean require = Boolean.parseBoolean(take(url, "requireSSL"));
        boolean verify = Boolean.parseBoolean(take(url, "verifyServerCertificate"));
        Tls.Mode mode = Tls.Mode.PREFERRED;
        if (named != null) {
            mode = Tls.Mode.parse(named);
        } else if (Boolean.parseBoolean(take(url, "ssl"))) {
            mode = Tls.Mode.VERIFY_IDENTITY;
        } else if ("false".equalsIgnoreCase(use)) {
            mode = Tls.Mode.DISABLED;
        } else if (verify || require) {
            mode = verify ? Tls.Mode.VERIFY_CA : Tls.Mode.REQUIRED;
        }
        return new Tls(caFile != null && !mode.verifies() ? Tls.Mode.VERIFY_CA : mode, caFile);
    }

    private static @Nullable String take(JdbcUrl url, String option) {
        Map<String, String> options = url.options();
        return options.keySet().stream()
                .filter(option::equalsIgnoreCase)
                .findFirst()
                .map(options::remove)
                .orElse(null);
    }

    /** The same server, as this user. */
    public Database user(String name) {
        return new Database(url, name, password, tls);
    }

    /** With this password, which then travels in the job graph. */
    public Database password(String value) {
        return password(Secret.of(value));
    }

    /** With this password. */
    public Database password(Secret value) {
        return new Database(url, user, value, tls);
    }

    /** With the password in an environment variable, read wherever a connection is opened. */
    public Database passwordFromEnv(String variable) {
        return password(Secret.fromEnv(variable));
    }

    /** With the password in a file, read wherever a connection is opened. */
    public Database passwordFromFile(Path file) {
        return password(Secret.fromFile(file));
    }

    /** With this encryption. */
    public Database tls(Tls value) {
        return new Database(url, user, password, value);
    }

    /** The JDBC URL, without user, passwords and TLS mode. */
    public String url() {
        return url.toString();
    }

    /** Whether the server is MySQL rather than PostgreSQL. */
    public boolean isMySql() {
        return url.scheme().equals("mysql");
    }

    /** The URL's first host. */
    public String host() {
        return url.firstHost().getHost();
    }

    /** The port of {@link #host()}. */
    public int port() {
        return url.firstHost().getPort();
    }

    /** The database that the URL names, or an empty string. */
    public String name() {
        return JdbcUrl.decode(url.database());
    }

    /** The account's name. */
    public String user() {
        return user;
    }

    /** The account's password. */
    public Secret password() {
        return password;
    }

    /** The encryption. */
    public Tls tls() {
        return tls;
    }

    /** Opens a connection. */
    public Connection connect() throws SQLException {
        return connect(new Properties());
    }

    /** Opens a connection with further driver properties. */
    public Connection connect(Properties driverProperties) throws SQLException {
        Properties properties = driverOptions();
        properties.putAll(driverProperties);
        properties.setProperty("user", user);
        properties.setProperty("password", password.resolve());
        try {
            // DriverManager finds drivers only once, and a job's class loader may be newer.
            Class.forName(isMySql() ? "com.mysql.cj.jdbc.Driver" : "org.postgresql.Driver");
        } catch (ClassNotFoundException e) {
            throw new SetupException("Add the JDBC driver for " + url.scheme() + " to the job.", e);
        }
        return DriverManager.getConnection(url(), properties);
    }

    /** The URL's options and the TLS settings, for a library that opens its own connections. */
    @Internal
    public Properties driverOptions() {
        Properties properties = new Properties();
        if (isMySql()) {
            properties.setProperty("connectTimeout", "10000");
            properties.putAll(TlsSupport.mysqlProperties(tls));
        } else {
            properties.putAll(TlsSupport.postgresProperties(tls));
        }
        properties.putAll(url.options());
        return properties;
    }

    /** The account and the server, safe to log. */
    @Override
    public String toString() {
        return user + "@" + url.firstHost();
    }
}
