package io.cdckit.testkit;

import io.cdckit.connect.Database;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs SQL as the administrator, on a new connection for each call. Failures are unchecked. */
public abstract sealed class SqlClient permits LocalServer, TestDatabase {

    SqlClient() {}

    /** The JDBC URL. */
    public abstract String url();

    /** The URL with the administrator's account, for sources and sinks. */
    public abstract Database database();

    /** Opens a connection that accepts several statements at once. */
    public abstract Connection connect() throws SQLException;

    /** Runs scripts, each of any number of statements, in order on one connection. */
    public void execute(String... scripts) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            for (String script : scripts) {
                if (!script.isBlank()) {
                    statement.execute(script.strip());
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException("The server refused a statement: " + e.getMessage(), e);
        }
    }

    /** A query's rows, as text. */
    public List<List<@Nullable String>> query(String sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<List<@Nullable String>> rows = new ArrayList<>();
            while (result.next()) {
                List<@Nullable String> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(result.getString(i));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException("The server refused a query: " + e.getMessage(), e);
        }
    }

    /** The first column of a query's rows. */
    public List<@Nullable String> column(String sql) {
        return query(sql).stream().map(row -> row.get(0)).toList();
    }

    /** The number that a query such as {@code SELECT COUNT(*)} gives. */
    public long number(String sql) {
        return Long.parseLong(String.valueOf(column(sql).get(0)));
    }
}
