package io.cdckit.deserializers.internal;

import static io.cdckit.internal.MySqlSyntax.QUOTED_NAME;

import com.google.common.reflect.Reflection;
import io.cdckit.ddl.MySqlText;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The connector's JDBC driver: MySQL's own, with sessions in UTC and with the query that reads a
 * snapshot chunk changed so that every value reaches {@link MendingConverter} exactly.
 */
public final class SnapshotDriver implements Driver {

    private static final Pattern CHUNK_QUERY =
            Pattern.compile(
                    "SELECT \\* FROM (" + QUOTED_NAME + "\\." + QUOTED_NAME + ")(.*)",
                    Pattern.DOTALL);

    @Override
    public Connection connect(String url, Properties info) throws SQLException {
        Connection connection = DriverManager.getConnection(url, info);
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET time_zone = '+00:00'");
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
        return Reflection.newProxy(
                Connection.class,
                (proxy, method, arguments) -> {
                    if (method.getName().equals("prepareStatement")) {
                        Matcher chunk = CHUNK_QUERY.matcher((String) arguments[0]);
                        if (chunk.matches()) {
                            return chunkQuery(connection, chunk.group(1), chunk.group(2));
                        }
                    }
                    return forward(connection, method, arguments);
                });
    }

    /** Names the columns, since {@code *} leaves out the invisible ones. */
    private static PreparedStatement chunkQuery(Connection connection, String table, String rest)
            throws SQLException {
        StringJoiner columns = new StringJoiner(", ");
        try (Statement statement = connection.createStatement();
                ResultSet described = statement.executeQuery("SHOW COLUMNS FROM " + table)) {
            while (described.next()) {
                columns.add(exactly(described.getString("Field"), described.getString("Type")));
            }
        }
        PreparedStatement query =
                connection.prepareStatement("SELECT " + columns + " FROM " + table + rest);
        return Reflection.newProxy(
                PreparedStatement.class,
                (proxy, method, arguments) -> {
                    if (method.getName().equals("setFetchSize")) {
                        // Streams the rows, so that they are converted while the server sends more.
                        query.setFetchSize(Integer.MIN_VALUE);
                        return null;
                    }
                    Object result = forward(query, method, arguments);
                    return result instanceof ResultSet rows ? SnapshotRows.over(rows) : result;
                });
    }

    private static String exactly(String column, String type) {
        String name = MySqlText.name(column);
        String value =
                switch (type.split("[( ]", 2)[0]) {
                    case "float", "double" ->
                            "CAST(" + name + " AS DOUBLE)"; // else printed rounded
                    case "tinyint", "year", "bit" ->
                            name + " + 0"; // else a Boolean, a date or bytes
                    case "timestamp" -> "CAST(UNIX_TIMESTAMP(" + name + ") AS DECIMAL(20, 6))";
                    default -> name;
                };
        return value + " AS " + name;
    }

    static @Nullable Object forward(Object target, Method method, Object[] arguments)
            throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    @Override
    public boolean acceptsURL(String url) {
        return url.startsWith("jdbc:mysql:");
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties info) {
        return new DriverPropertyInfo[0];
    }

    @Override
    public int getMajorVersion() {
        return 1;
    }

    @Override
    public int getMinorVersion() {
        return 0;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }
}
