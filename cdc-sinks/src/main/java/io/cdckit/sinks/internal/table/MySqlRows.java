package io.cdckit.sinks.internal.table;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.mysql.cj.jdbc.JdbcConnection;
import io.cdckit.ddl.MySqlText;
import io.cdckit.format.internal.TextBuffer;
import io.cdckit.format.internal.ValueText;
import io.cdckit.model.ColumnType;
import io.cdckit.model.Geometry;
import io.cdckit.model.MySqlType;
import io.cdckit.model.RowImage;
import io.cdckit.model.ValueKind;
import io.cdckit.sinks.internal.jdbc.BadValue;
import io.cdckit.sinks.internal.jdbc.MySql;
import io.cdckit.sinks.internal.jdbc.Session;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows for MySQL, as multi-row statements with the values in their text. A large value is sent
 * ahead, as it is, into a session variable, so that escaping never makes it too large.
 */
final class MySqlRows implements RowDialect {
    private static final int STATEMENT_CHARS = 128 << 10;

    /** The server prepares each column for each statement, so wide rows need longer statements. */
    private static final int CHARS_PER_COLUMN = 1 << 10;

    private static final int LARGE_VALUE = 1 << 20;
    private static final int LONGEST_INDEXED_TEXT = 1_000;
    private static final int OUT_OF_RANGE = 1690;
    private static final int TRUNCATED = 1265;
    private static final int DEPRECATED = 1287;

    private final Session session;
    private final TextBuffer sql = new TextBuffer(1 << 12);
    private final TextBuffer one = new TextBuffer(64);
    private int variables;
    private int room;

    MySqlRows(Session session) {
        this.session = session;
    }

    /**
     * The text before and after the rows. {@code ON DUPLICATE KEY} would also update a row that
     * only shares some other unique value, so the first assignment overflows unless the key is the
     * same.
     */
    private static String[] statement(Binding binding) {
        if (binding.statement == null) {
            List<Field> fields = binding.written();
            String tail = "";
            if (!binding.key().isEmpty()) {
                String same =
                        binding.key().stream()
                                .map(key -> "%1$s = VALUES(%1$s)".formatted(key.sql()))
                                .collect(joining(" AND "));
                Field guard =
                        binding.key().stream()
                                .filter(fields::contains)
                                .findFirst()
                                .orElse(fields.get(0));
                tail =
                        " ON DUPLICATE KEY UPDATE %1$s = IF(EXP(IF(%2$s, 0, 1000)), VALUES(%1$s), %1$s)"
                                        .formatted(guard.sql(), same)
                                + fields.stream()
                                        .filter(field -> field != guard)
                                        .map(
                                                field ->
                                                        ", %1$s = VALUES(%1$s)"
                                                                .formatted(field.sql()))
                                        .collect(joining());
            }
            binding.statement =
                    new String[] {
                        " INTO " + binding.sql() + " (" + Binding.names(fields) + ") VALUES ", tail
                    };
        }
        return binding.statement;
    }

    @Override
    public void put(Binding binding, List<RowImage> rows, boolean likelyNew) throws SQLException {
        String[] text = statement(binding);
        try {
            send(binding, rows, text[0], text[1]);
        } catch (SQLException e) {
            if (e.getErrorCode() != OUT_OF_RANGE || rows.size() > 1 || text[1].isEmpty()) {
                throw e;
            }
            send(binding, rows, text[0], ""); // fails again, and names the unique key
        }
    }

    private void send(Binding binding, List<RowImage> rows, String head, String tail)
            throws SQLException {
        room = session.packetLimit() / 4;
        int full =
                Math.min(
                        Math.max(STATEMENT_CHARS, CHARS_PER_COLUMN * binding.written().size()),
                        room / 8);
        Field[] fields = binding.written().toArray(Field[]::new);
        List<Field> enums = binding.written().stream().filter(MySqlRows::lacksEmptyLabel).toList();
        sql.clear();
        for (RowImage row : rows) {
            List<String> invalid = enums.isEmpty() ? List.of() : invalidEnums(enums, row);
            if (!invalid.isEmpty()) {
                flush(tail);
                sql.raw("INSERT /*+ SET_VAR(sql_mode = '" + MySql.LAX_MODE + "') */").raw(head);
                append(fields, row);
                sendLax(sql.raw(tail).toString(), invalid);
                continue;
            }
            if (sql.size() == 0) {
                sql.raw("INSERT").raw(head);
            } else {
                sql.raw(',');
            }
            append(fields, row);
            if (sql.size() >= full || variables > 0) {
                flush(tail);
            }
        }
        flush(tail);
    }

    private void append(Field[] fields, RowImage row) throws SQLException {
        char separator = '(';
        for (Field field : fields) {
            append(sql.raw(separator), row.get(field.index()), field);
            separator = ',';
        }
        sql.raw(')');
    }

    private void flush(String tail) throws SQLException {
        if (sql.size() > 0) {
            String statement = sql.raw(tail).toString();
            sql.clear();
            session.execute(statement);
        }
        if (variables > 0) {
            String release =
                    IntStream.range(0, variables)
                            .mapToObj(i -> "@cdckit_" + i + " = NULL")
                            .collect(joining(", ", "SET ", ""));
            variables = 0;
            session.execute(release);
        }
    }

    private static boolean lacksEmptyLabel(Field field) {
        ColumnType target = field.column().type();
        return field.type().name() == MySqlType.ENUM
                && target != null
                && target.name() == MySqlType.ENUM
                && !target.labels().contains("");
    }

    private static List<String> invalidEnums(List<Field> enums, RowImage row) {
        List<String> invalid = new ArrayList<>(0);
        for (Field field : enums) {
            if ("".equals(row.get(field.index()))) {
                invalid.add(field.column().name());
            }
        }
        return invalid;
    }

    /**
     * Only a lax mode stores an ENUM's error value. Any warning about something else is an error.
     */
    private void sendLax(String insert, List<String> columns) throws SQLException {
        sql.clear();
        try (Statement statement = session.connection().createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(insert);
            for (SQLWarning warning = statement.getWarnings();
                    warning != null;
                    warning = warning.getNextWarning()) {
                String message = String.valueOf(warning.getMessage());
                boolean expected =
                        warning.getErrorCode() == TRUNCATED
                                && columns.stream()
                                        .anyMatch(
                                                name -> message.contains("column '" + name + "'"));
                if (!expected && warning.getErrorCode() != DEPRECATED) {
                    throw new SQLException(message, "22000", warning.getErrorCode());
                }
            }
        }
    }

    @Override
    public String literal(@Nullable Object value, Field field) throws SQLException {
        room = session.packetLimit() / 16;
        append(one.clear(), value, field);
        return one.toString();
    }

    private void append(TextBuffer out, @Nullable Object value, Field field) throws SQLException {
        if (value == null) {
            out.raw("NULL");
        } else if (value instanceof String text) {
            if (field.type().kind() == ValueKind.JSON && JsonNumbers.mayChange(text)) {
                appendJson(out, text, field);
            } else {
                appendText(out, text);
            }
        } else if (value instanceof Long || value instanceof Integer) {
            out.number(((Number) value).longValue());
        } else if (value instanceof Double || value instanceof Float) {
            double number = ((Number) value).doubleValue();
            if (!Double.isFinite(number)) {
                throw new BadValue(
                        "Column '" + field.column().name() + "' cannot hold NaN or infinity",
                        "22003");
            }
            // Without an exponent, the server would read a decimal.
            double magnitude = Math.abs(number);
            out.floating(number)
                    .raw(magnitude == 0 || (magnitude >= 1e-3 && magnitude < 1e7) ? "E0" : "");
        } else if (value instanceof Number || value instanceof Boolean) {
            ValueText.append(out, value, field.type(), ZoneOffset.UTC);
        } else if (value instanceof byte[] bytes) {
            appendBytes(out, bytes);
        } else if (value instanceof Geometry geometry) {
            appendBytes(out, geometry.toMySql());
        } else {
            ValueText.append(out.raw('\''), value, field.type(), ZoneOffset.UTC).raw('\'');
        }
    }

    private void appendText(TextBuffer out, String text) throws SQLException {
        if (isLarge(out, text.length())) {
            out.raw(upload("?", text));
        } else if (text.indexOf('\'') < 0 && text.indexOf('\\') < 0) {
            out.raw('\'').raw(text).raw('\'');
        } else {
            out.raw(MySqlText.literal(text));
        }
    }

    private void appendJson(TextBuffer out, String text, Field field) throws SQLException {
        ColumnType target = field.column().type();
        String repairs =
                target != null && target.kind() == ValueKind.JSON ? JsonNumbers.repairs(text) : "";
        appendText(out.raw(repairs.isEmpty() ? "" : "JSON_REPLACE("), text);
        out.raw(repairs).raw(repairs.isEmpty() ? "" : ")");
    }

    private void appendBytes(TextBuffer out, byte[] bytes) throws SQLException {
        if (isLarge(out, bytes.length)) {
            out.raw(upload("CONVERT(? USING binary)", bytes));
        } else {
            out.raw("X'").raw(HexFormat.of().formatHex(bytes)).raw('\'');
        }
    }

    private boolean isLarge(TextBuffer out, int size) {
        return size > LONGEST_INDEXED_TEXT && (size > LARGE_VALUE || out.size() + 2L * size > room);
    }

    private String upload(String expression, Object value) throws SQLException {
        String variable = "@cdckit_" + variables++;
        try (PreparedStatement statement =
                session.connection()
                        .unwrap(JdbcConnection.class)
                        .serverPrepareStatement("SET " + variable + " = " + expression)) {
            statement.setObject(1, value);
            statement.execute();
        }
        return variable;
    }

    @Override
    public String exactly(Field field, Object value) throws SQLException {
        if (value instanceof String text) {
            room = session.packetLimit() / 16;
            appendText(one.clear(), text);
            String bytes =
                    "CAST(CONVERT(%s USING utf8mb4) AS BINARY) = CAST(%s AS BINARY)"
                            .formatted(field.sql(), one);
            boolean indexable =
                    field.type().kind() == ValueKind.TEXT && text.length() <= LONGEST_INDEXED_TEXT;
            return indexable ? field.sql() + " = " + one + " AND " + bytes : bytes;
        }
        return (value instanceof Geometry ? "CAST(" + field.sql() + " AS BINARY)" : field.sql())
                + " = "
                + literal(value, field);
    }

    @Override
    public boolean canHold(Object value) {
        return true;
    }

    @Override
    public String deleteSome(Binding binding, String condition, int count) {
        return "DELETE FROM " + binding.sql() + " WHERE " + condition + " LIMIT " + count;
    }

    @Override
    public String printed(Field field) {
        ColumnType type = field.column().type();
        return switch (type == null ? MySqlType.TEXT : type.name()) {
            case FLOAT, DOUBLE -> "CAST(" + field.sql() + " AS DOUBLE)";
            case BIT, YEAR -> field.sql() + " + 0";
            default -> field.sql();
        };
    }

    @Override
    public int streamingFetchSize() {
        return Integer.MIN_VALUE;
    }

    @Override
    public void withoutForeignKeys(Session.Action action) throws SQLException {
        session.execute("SET foreign_key_checks = 0");
        try (Restore ignored = () -> session.execute("SET foreign_key_checks = 1")) {
            action.run();
        }
    }

    private interface Restore extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    /** Labels sort by their numbers. */
    @Override
    public String sortKey(@Nullable Object value, Field field) throws SQLException {
        ColumnType type = field.column().type();
        if (type == null || type.labels().isEmpty() || !(value instanceof String text)) {
            return literal(value, field);
        }
        if (type.name() == MySqlType.ENUM) {
            return Integer.toString(type.labels().indexOf(text) + 1);
        }
        return Long.toUnsignedString(
                Splitter.on(',')
                        .omitEmptyStrings()
                        .splitToStream(text)
                        .mapToLong(label -> 1L << type.labels().indexOf(label))
                        .sum());
    }

    @Override
    public String after(List<Field> fields, List<String> values) {
        String condition = "";
        for (int i = fields.size() - 1; i >= 0; i--) {
            String further =
                    condition.isEmpty()
                            ? ""
                            : " OR %s = %s AND %s"
                                    .formatted(fields.get(i).sql(), values.get(i), condition);
            condition = "(" + fields.get(i).sql() + " > " + values.get(i) + further + ")";
        }
        return condition;
    }
}
