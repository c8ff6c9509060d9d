package io.cdckit.connect;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import java.io.Serializable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** A MySQL or PostgreSQL server and an account on it. Immutable. */
public final class Database implements Serializable {
    private static final long serialVersionUID = 1L;

    private final String url;
    private final String user;
    private final String password;
    private final @Nullable String passwordVariable;

    private Database(String url, String user, String password, @Nullable String passwordVariable) {
        this.url = url;
        this.user = user;
        this.password = password;
        this.passwordVariable = passwordVariable;
    }

    /** The server at a JDBC URL, as {@code root} with no password. */
    public static Database at(String jdbcUrl) {
        String url = jdbcUrl.strip();
        checkArgument(
                url.startsWith("jdbc:mysql://") || url.startsWith("jdbc:postgresql://"),
                "A database URL starts with jdbc:mysql:// or jdbc:postgresql://");
        return new Database(url, "root", "", null);
    }

    /** The same server, as this user. */
    public Database user(String name) {
        return new Database(url, name, password, passwordVariable);
    }

    /** With this password, which then travels in the job graph. */
    public Database password(String value) {
        return new Database(url, user, value, null);
    }

    /** With the password in an environment variable, read wherever a connection is opened. */
    public Database passwordFromEnv(String variable) {
        return new Database(url, user, "", variable);
    }

    /** The JDBC URL. */
    public String url() {
        return url;
    }

    /** Opens a connection. */
    public Connection connect() throws SQLException {
        return connect(new Properties());
    }

    /** Opens a connection with further driver properties. */
    public Connection connect(Properties driverProperties) throws SQLException {
        String secret = passwordVariable == null ? password : System.getenv(passwordVariable);
        checkState(secret != null, "The environment variable %s is not set", passwordVariable);
        Properties properties = new Properties();
        properties.putAll(driverProperties);
        properties.setProperty("user", user);
        properties.setProperty("password", secret);
        return DriverManager.getConnection(url, properties);
    }
}
