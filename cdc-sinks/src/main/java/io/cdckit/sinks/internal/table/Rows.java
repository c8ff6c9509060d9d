package io.cdckit.sinks.internal.table;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import io.cdckit.model.ColumnType;
import io.cdckit.model.RowImage;
import io.cdckit.sinks.internal.jdbc.Fault;
import io.cdckit.sinks.internal.jdbc.Session;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads and writes the rows of bound tables, on one session. Conditions are SQL. */
public final class Rows {
    /** The condition that every row meets. */
    public static final String ALL = "TRUE";

    private static final int KEYS_IN_A_STATEMENT = 1_000;

    private final Session session;
    private final RowDialect dialect;

    public Rows(Session session) {
        this.session = session;
        this.dialect = session.isMySql() ? new MySqlRows(session) : new PostgresRows(session);
    }

    /** Inserts rows in their order, or with a key, inserts or updates them. */
    public void put(Binding binding, List<RowImage> rows, boolean likelyNew) throws SQLException {
        for (RowImage row : rows) {
            binding.check(row);
        }
        dialect.put(binding, rows, likelyNew);
    }

    /** Deletes the rows with these keys, or in a keyless table, one equal row for each. */
    public void remove(Binding binding, List<RowImage> rows) throws SQLException {
        if (binding.key().isEmpty()) {
            Map<RowImage, Integer> counts = new LinkedHashMap<>();
            rows.forEach(row -> counts.merge(row, 1, Integer::sum));
            for (Map.Entry<RowImage, Integer> entry : counts.entrySet()) {
                session.execute(
                        dialect.deleteSome(
                                binding,
                                exactly(binding.written(), entry.getKey()),
                                entry.getValue()));
            }
        } else if (binding.ordered() && binding.table().linked()) {
            for (RowImage row : rows) { // a row may refer to the next
                delete(binding, equal(binding.key(), row));
            }
        } else {
            for (String condition : among(binding.key(), rows)) {
                delete(binding, condition);
            }
        }
    }

    /** Gives a row another key and keeps its other columns. If the target refuses, deletes it. */
    public void move(Binding binding, RowImage from, RowImage to) throws SQLException {
        String condition = equal(binding.key(), from);
        Fault refusal =
                session.attempt(
                        () -> {
                            binding.check(to);
                            update(binding, assignments(binding.written(), to), condition);
                        });
        if (refusal != null) {
            delete(binding, condition);
        }
    }

    public void delete(Binding binding, String condition) throws SQLException {
        session.execute("DELETE FROM " + binding.sql() + " WHERE " + condition);
    }

    /**
     * Sets columns, by their quoted names, to SQL. Columns that stamp an update stay as they are.
     */
    public void update(Binding binding, Map<String, String> assignments, String condition)
            throws SQLException {
        Map<String, String> all = new LinkedHashMap<>(assignments);
        for (TargetColumn column : binding.table().columns()) {
            if (column.stamped()) {
                String name = session.dialect().quote(column.name());
                all.putIfAbsent(name, name);
            }
        }
        String set =
                all.entrySet().stream()
                        .map(entry -> entry.getKey() + " = " + entry.getValue())
                        .collect(Collectors.joining(", "));
        session.execute("UPDATE " + binding.sql() + " SET " + set + " WHERE " + condition);
    }

    /** The assignments that give these columns a row's values. */
    public Map<String, String> assignments(List<Field> fields, RowImage row) throws SQLException {
        Map<String, String> assignments = new LinkedHashMap<>();
        for (Field field : fields) {
            assignments.put(field.sql(), literal(row.get(field.index()), field));
        }
        return assignments;
    }

    public String literal(@Nullable Object value, Field field) throws SQLException {
        return dialect.literal(value, field);
    }

    public boolean canHold(@Nullable Object value) {
        return value == null || dialect.canHold(value);
    }

    /** The condition that these columns equal a row's, as their collations have it. */
    public String equal(List<Field> fields, RowImage row) throws SQLException {
        List<String> conditions = among(fields, List.of(row));
        return conditions.isEmpty() ? "FALSE" : conditions.get(0);
    }

    /** The condition that these columns have a row's very values, NULL included. */
    public String exactly(List<Field> fields, RowImage row) throws SQLException {
        StringJoiner all = new StringJoiner(" AND ").setEmptyValue(ALL);
        for (Field field : fields) {
            Object value = row.get(field.index());
            all.add(
                    value == null
                            ? field.sql() + " IS NULL"
                            : matchable(value, field) ? dialect.exactly(field, value) : "FALSE");
        }
        return all.toString();
    }

    /** Conditions that together match where these columns equal those of any of the rows. */
    public List<String> among(List<Field> fields, List<RowImage> rows) throws SQLException {
        List<String> tuples = new ArrayList<>();
        boolean single = fields.size() == 1;
        for (RowImage row : rows) {
            if (fields.stream().allMatch(field -> matchable(row.get(field.index()), field))) {
                StringJoiner tuple =
                        single ? new StringJoiner(",") : new StringJoiner(",", "(", ")");
                for (Field field : fields) {
                    tuple.add(literal(row.get(field.index()), field));
                }
                tuples.add(tuple.toString());
            }
        }
        String start = "(" + Binding.names(fields) + ") IN (";
        return Lists.partition(tuples, KEYS_IN_A_STATEMENT).stream()
                .map(some -> start + String.join(",", some) + ")")
                .toList();
    }

    /** The number of the rows that meet a condition, and a sum of their hashes. Only on MySQL. */
    public List<Long> digest(Binding binding, List<Field> fields, String condition)
            throws SQLException {
        // Long values are hashed first, since a longer text than a packet is NULL. The outer CRC,
        // of the inner one's digits, keeps the changes of two rows from cancelling out.
        // The binary separator spares the server a conversion of each value to utf8mb4.
        String values =
                fields.stream()
                        .map(
                                field ->
                                        switch (Family.of(field.type())) {
                                                    case TEXT, JSON, BYTES, SPATIAL ->
                                                            "CRC32(" + field.sql() + ")";
                                                    default -> dialect.printed(field);
                                                }
                                                + (binding.definition()
                                                                .columns()
                                                                .get(field.index())
                                                                .nullable()
                                                        ? ", ISNULL(" + field.sql() + ")"
                                                        : ""))
                        .collect(Collectors.joining(", "));
        List<Long> digest = new ArrayList<>();
        select(
                "SELECT COUNT(*), SUM(CRC32(CRC32(CONCAT_WS(_binary'#', %s)))) FROM %s WHERE %s"
                        .formatted(values, binding.sql(), condition),
                false,
                result -> digest.addAll(List.of(result.getLong(1), result.getLong(2))));
        return digest;
    }

    /** Like {@link #among}, for rows in the order of these columns. It may match other rows too. */
    public List<String> around(List<Field> fields, List<RowImage> rows) throws SQLException {
        Field field = fields.get(0);
        ColumnType stored = field.column().type();
        if (fields.size() == 1
                && stored != null
                && Family.of(stored) == Family.EXACT
                && rows.stream().allMatch(row -> row.get(field.index()) instanceof Number)) {
            Comparator<RowImage> order =
                    Comparator.comparingDouble(
                            row ->
                                    ((Number) Objects.requireNonNull(row.get(field.index())))
                                            .doubleValue());
            Object low = rows.get(0).get(field.index());
            Object high = rows.get(rows.size() - 1).get(field.index());
            if (Comparators.isInOrder(rows, order)
                    && matchable(low, field)
                    && matchable(high, field)) {
                return List.of(
                        field.sql()
                                + " BETWEEN "
                                + literal(low, field)
                                + " AND "
                                + literal(high, field));
            }
        }
        return among(fields, rows);
    }

    /** What follows {@code ORDER BY} to walk a table by these columns. */
    public String order(Binding binding, List<Field> fields) {
        return fields.stream()
                .map(field -> binding.sql() + "." + field.sql())
                .collect(Collectors.joining(", "));
    }

    /** The condition that a row comes after one whose first values are those of these columns. */
    public String after(List<Field> fields, RowImage key) throws SQLException {
        List<String> values = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            values.add(dialect.sortKey(key.get(i), fields.get(i)));
        }
        return dialect.after(fields, values);
    }

    /** Whether a row of the target could have this value, so that it is worth asking for. */
    private boolean matchable(@Nullable Object value, Field field) {
        if (value == null) {
            return false;
        }
        ColumnType target = field.column().type();
        if (target == null || Family.of(target) == Family.TEXT && !(value instanceof String)) {
            return true;
        }
        return dialect.canHold(value)
                && !(Family.of(target) == Family.EXACT
                        && field.type().kind() != target.kind()
                        && Fit.overflows(value, target));
    }

    /** Does work with foreign keys unchecked, where the table has some and the database allows. */
    public void withoutForeignKeys(TargetTable table, Session.Action action) throws SQLException {
        if (table.linked()) {
            dialect.withoutForeignKeys(action);
        } else {
            action.run();
        }
    }

    /** Whether any row meets the condition. */
    public boolean any(Binding binding, String condition) throws SQLException {
        return !select(
                "SELECT 1 FROM " + binding.sql() + " WHERE " + condition + " LIMIT 1",
                false,
                result -> false);
    }

    /**
     * Streams columns as the server prints them, each a {@code String} or {@link Values#isBinary
     * bytes}, while the visitor returns true. The visitor must not use this session.
     *
     * @param rest the condition, and any order and limit
     * @return whether the visitor always returned true
     */
    public boolean scan(
            Binding binding, List<Field> fields, String rest, Predicate<@Nullable Object[]> visitor)
            throws SQLException {
        String columns = fields.stream().map(dialect::printed).collect(Collectors.joining(", "));
        boolean bytesAreText = session.isMySql();
        return select(
                "SELECT " + columns + " FROM " + binding.sql() + " WHERE " + rest,
                true,
                result -> {
                    @Nullable Object[] values = new Object[fields.size()];
                    for (int i = 0; i < values.length; i++) {
                        if (Values.isBinary(fields.get(i).type())) {
                            values[i] = result.getBytes(i + 1);
                        } else if (bytesAreText) { // the driver would try to understand dates
                            byte[] bytes = result.getBytes(i + 1);
                            values[i] =
                                    bytes == null
                                            ? null
                                            : new String(bytes, StandardCharsets.UTF_8);
                        } else {
                            values[i] = result.getString(i + 1);
                        }
                    }
                    return visitor.test(values);
                });
    }

    private boolean select(String sql, boolean streaming, Session.Reader<Boolean> visitor)
            throws SQLException {
        try (Statement statement = session.connection().createStatement()) {
            statement.setEscapeProcessing(false);
            statement.setFetchSize(streaming ? dialect.streamingFetchSize() : 0);
            try (ResultSet result = statement.executeQuery(sql)) {
                while (result.next()) {
                    if (!visitor.read(result)) {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    /** What {@link #scan} gave, as a row whose other columns are null. */
    public static RowImage parse(Binding binding, List<Field> fields, @Nullable Object[] printed) {
        @Nullable Object[] values = new Object[binding.definition().columns().size()];
        for (int i = 0; i < printed.length; i++) {
            Object value = printed[i];
            values[fields.get(i).index()] =
                    value == null ? null : Values.parse(value, fields.get(i).type());
        }
        return RowImage.wrap(binding.definition(), values);
    }
}
