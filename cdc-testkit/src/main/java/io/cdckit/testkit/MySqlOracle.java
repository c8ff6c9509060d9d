package io.cdckit.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.cdckit.model.Geometry;
import io.cdckit.model.InvalidDate;
import io.cdckit.model.RowImage;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the model should hold for a table's rows, according to MySQL. The server prints every value,
 * so the answer owes nothing to the driver's conversions or to any source's.
 */
public final class MySqlOracle {
    /** Stands for a byte array, which has no {@code equals}. */
    private record Bytes(String hex) {}

    private record Field(String name, String type, boolean unsigned, int bits) {}

    private MySqlOracle() {}

    /** The names of a database's base tables. */
    public static List<String> tables(TestDatabase database) {
        return database
                .column(
                        "SELECT table_name FROM information_schema.tables"
                                + " WHERE table_schema = DATABASE() AND table_type = 'BASE TABLE' ORDER BY 1")
                .stream()
                .map(String::valueOf)
                .toList();
    }

    /** A table's rows, in no order, each comparable with {@link #comparable}. */
    public static List<Map<String, @Nullable Object>> rows(TestDatabase database, String table) {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute("SET time_zone = '+00:00'");
            List<Field> fields = fields(connection, table);
            String columns = fields.stream().map(MySqlOracle::printed).collect(joining(", "));
            List<Map<String, @Nullable Object>> rows = new ArrayList<>();
            try (ResultSet result =
                    statement.executeQuery("SELECT " + columns + " FROM " + quote(table))) {
                while (result.next()) {
                    Map<String, @Nullable Object> row = new LinkedHashMap<>();
                    for (int i = 0; i < fields.size(); i++) {
                        byte[] value = result.getBytes(i + 1);
                        row.put(
                                fields.get(i).name(),
                                value == null ? null : parse(fields.get(i), value));
                    }
                    rows.add(row);
                }
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot read " + database.name() + "." + table, e);
        }
    }

    /** A row's values by column name, in a form that equals the oracle's if they are right. */
    public static Map<String, @Nullable Object> comparable(RowImage row) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (int i = 0; i < row.size(); i++) {
            values.put(
                    row.definition().columns().get(i).name(),
                    row.get(i) instanceof byte[] bytes
                            ? new Bytes(HexFormat.of().formatHex(bytes))
                            : row.get(i));
        }
        return values;
    }

    private static List<Field> fields(Connection connection, String table) throws SQLException {
        List<Field> fields = new ArrayList<>();
        try (PreparedStatement query =
                connection.prepareStatement(
                        "SELECT column_name, data_type, column_type LIKE '%unsigned%', numeric_precision"
                                + " FROM information_schema.columns WHERE table_schema = DATABASE()"
                                + " AND table_name = ? ORDER BY ordinal_position")) {
            query.setString(1, table);
            try (ResultSet result = query.executeQuery()) {
                while (result.next()) {
                    fields.add(
                            new Field(
                                    result.getString(1),
                                    result.getString(2),
                                    result.getBoolean(3),
                                    result.getInt(4)));
                }
            }
        }
        return fields;
    }

    private static String printed(Field field) {
        String column = quote(field.name());
        if (isBinary(field) || isSpatial(field)) {
            return "CAST(" + column + " AS BINARY)";
        }
        return switch (field.type()) {
            case "float", "double" -> "CAST(" + column + " AS DOUBLE)"; // a FLOAT prints six digits
            case "bit", "year" -> column + " + 0";
            default -> "CAST(CONVERT(" + column + " USING utf8mb4) AS BINARY)";
        };
    }

    private static Object parse(Field field, byte[] value) {
        if (isSpatial(field)) {
            return Geometry.fromMySql(value);
        }
        if (isBinary(field)) {
            return new Bytes(HexFormat.of().formatHex(value));
        }
        String text = new String(value, UTF_8);
        return switch (field.type()) {
            case "tinyint", "smallint", "mediumint", "year" -> Integer.valueOf(text);
            case "int" -> integer(text, field.unsigned() ? 32 : 31);
            case "bigint" -> integer(text, field.unsigned() ? 64 : 63);
            case "bit" ->
                    field.bits() == 1
                            ? Boolean.valueOf(text.equals("1"))
                            : integer(text, field.bits());
            case "decimal" -> new BigDecimal(text);
            case "float" -> Float.valueOf((float) Double.parseDouble(text));
            case "double" -> Double.valueOf(text);
            case "time" -> time(text);
            case "date", "datetime", "timestamp" -> date(field.type(), text);
            default -> text;
        };
    }

    private static Object integer(String text, int bits) {
        if (bits < Integer.SIZE) {
            return Integer.valueOf(text);
        }
        return bits < Long.SIZE ? Long.valueOf(text) : new BigInteger(text);
    }

    private static Duration time(String text) {
        return Duration.parse(text.replaceFirst("(-?)(\\d+):(\\d+):(.*)", "$1PT$2H$3M$4S"));
    }

    private static Object date(String type, String text) {
        try {
            if (type.equals("date")) {
                return LocalDate.parse(text);
            }
            LocalDateTime local = LocalDateTime.parse(text.replace(' ', 'T'));
            return type.equals("timestamp") ? local.toInstant(ZoneOffset.UTC) : local;
        } catch (DateTimeParseException e) {
            String full = text + "0000-00-00 00:00:00.000000".substring(text.length());
            int[] parts = Arrays.stream(full.split("\\D")).mapToInt(Integer::parseInt).toArray();
            return new InvalidDate(
                    parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], parts[6]);
        }
    }

    private static boolean isBinary(Field field) {
        return field.type().matches(".*(binary|blob)|vector");
    }

    private static boolean isSpatial(Field field) {
        return field.type().matches("geom.*|.*(point|linestring|polygon)");
    }

    private static String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }
}
