package io.cdckit.sinks.internal.table;

import static java.util.stream.Collectors.joining;

import io.cdckit.format.internal.TextBuffer;
import io.cdckit.format.internal.ValueText;
import io.cdckit.model.Geometry;
import io.cdckit.model.InvalidDate;
import io.cdckit.model.RowImage;
import io.cdckit.model.RowKey;
import io.cdckit.model.ValueKind;
import io.cdckit.sinks.internal.jdbc.BadValue;
import io.cdckit.sinks.internal.jdbc.Fault;
import io.cdckit.sinks.internal.jdbc.PostgresCopy;
import io.cdckit.sinks.internal.jdbc.Session;
import io.cdckit.sinks.internal.jdbc.Sizes;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Rows for PostgreSQL: {@code COPY} for new ones, and one array for each column otherwise. */
final class PostgresRows implements RowDialect {
    private static final String UNIQUE_VIOLATION = "23505";

    private final Session session;

    private final TextBuffer one = new TextBuffer(64);

    PostgresRows(Session session) {
        this.session = session;
    }

    @Override
    public void put(Binding binding, List<RowImage> rows, boolean likelyNew) throws SQLException {
        if (binding.ordered() && !binding.key().isEmpty()) {
            // One statement may not touch a row twice.
            Set<RowKey> seen = new HashSet<>();
            int from = 0;
            for (int i = 0; i < rows.size(); i++) {
                if (!seen.add(rows.get(i).key())) {
                    upsert(binding, rows.subList(from, i));
                    from = i;
                    seen = new HashSet<>(Set.of(rows.get(i).key()));
                }
            }
            upsert(binding, rows.subList(from, rows.size()));
        } else if (!likelyNew || rows.size() < PostgresCopy.FEWEST_ROWS || !copied(binding, rows)) {
            upsert(binding, rows);
        }
    }

    /**
     * Returns false, having written nothing, if one of the rows exists or is too large to print.
     */
    private boolean copied(Binding binding, List<RowImage> rows) throws SQLException {
        if (rows.stream().anyMatch(row -> Sizes.of(row) > PostgresCopy.LARGEST_ROW)) {
            return false;
        }
        Field[] fields = binding.written().toArray(Field[]::new);
        String into = binding.sql() + " (" + Binding.names(binding.written()) + ")";
        Fault fault =
                PostgresCopy.attempt(
                        session, into, rows, (out, row) -> appendLine(out, fields, row));
        if (fault != null && !fault.sqlState().equals(UNIQUE_VIOLATION)) {
            throw new SQLException("One of the rows was rejected", fault.sqlState());
        }
        return fault == null;
    }

    private void appendLine(TextBuffer out, Field[] fields, RowImage row) throws BadValue {
        for (int i = 0; i < fields.length; i++) {
            Object value = row.get(fields[i].index());
            if (i > 0) {
                out.raw('\t');
            }
            if (value == null) {
                out.raw(PostgresCopy.NULL);
            } else if (value instanceof String || Values.isBinary(fields[i].type())) {
                out.raw(PostgresCopy.escaped(text(value, fields[i])));
            } else {
                append(out, value, fields[i]);
            }
        }
    }

    private void upsert(Binding binding, List<RowImage> rows) throws SQLException {
        List<Field> fields = binding.written();
        try (PreparedStatement statement =
                session.connection().prepareStatement(statement(binding))) {
            for (int i = 0; i < fields.size(); i++) {
                Field field = fields.get(i);
                boolean bytes = isBytes(field);
                @Nullable Object[] column =
                        bytes ? new byte[rows.size()][] : new String[rows.size()];
                for (int row = 0; row < column.length; row++) {
                    Object value = rows.get(row).get(field.index());
                    if (value != null && !bytes) {
                        column[row] = text(value, field);
                    } else {
                        column[row] =
                                value instanceof Geometry geometry ? geometry.toMySql() : value;
                    }
                }
                statement.setObject(i + 1, column);
            }
            statement.executeUpdate();
        }
    }

    private static boolean isBytes(Field field) {
        return Values.isBinary(field.type()) && field.column().castType().equals("bytea");
    }

    private String statement(Binding binding) {
        if (binding.statement == null) {
            List<Field> fields = binding.written();
            List<String> key = binding.key().stream().map(field -> field.column().name()).toList();
            List<String> rest =
                    fields.stream()
                            .map(field -> field.column().name())
                            .filter(name -> !key.contains(name))
                            .toList();
            String casts =
                    fields.stream()
                            .map(
                                    field ->
                                            isBytes(field)
                                                    ? "unnest(?::bytea[])"
                                                    : "unnest(?::text[])::"
                                                            + field.column().castType())
                            .collect(joining(", "));
            binding.statement =
                    new String[] {
                        "INSERT INTO "
                                + binding.sql()
                                + " ("
                                + Binding.names(fields)
                                + ") OVERRIDING SYSTEM VALUE SELECT "
                                + casts
                                + (key.isEmpty() ? "" : session.dialect().onConflict(key, rest))
                    };
        }
        return binding.statement[0];
    }

    private String text(Object value, Field field) throws BadValue {
        if (value instanceof String text) {
            check(text, field);
            return text;
        }
        append(one.clear(), value, field);
        return one.toString();
    }

    private void append(TextBuffer out, Object value, Field field) throws BadValue {
        check(value, field);
        if (value instanceof byte[] bytes) {
            out.raw("\\x").raw(HexFormat.of().formatHex(bytes));
        } else if (value instanceof Geometry geometry) {
            append(out, geometry.toMySql(), field);
        } else if (value instanceof Float || value instanceof Double) {
            boolean widened = field.column().castType().equals("double precision");
            if (widened && Double.isFinite(((Number) value).doubleValue())) {
                out.floating(((Number) value).doubleValue());
            } else {
                out.raw(value.toString());
            }
        } else {
            ValueText.append(out, value, field.type(), ZoneOffset.UTC);
        }
    }

    private void check(Object value, Field field) throws BadValue {
        if (!canHold(value)
                && !(field.column().castType().matches("text|character varying")
                        && !(value instanceof String))) {
            String column = "Column '" + field.column().name() + "' ";
            throw value instanceof String
                    ? new BadValue(
                            column + "has a NUL character, which PostgreSQL cannot store", "22021")
                    : new BadValue(
                            column + "has a zero or invalid date, which PostgreSQL cannot store",
                            "22008");
        }
    }

    @Override
    public boolean canHold(Object value) {
        if (value instanceof String text) {
            return text.indexOf('\0') < 0;
        }
        return !(value instanceof InvalidDate
                || (value instanceof LocalDate date && date.getYear() == 0)
                || (value instanceof LocalDateTime time && time.getYear() == 0));
    }

    @Override
    public String literal(@Nullable Object value, Field field) throws BadValue {
        return value == null ? "NULL" : quoted(text(value, field));
    }

    /** Text as SQL, for a session whose strings conform to the standard. */
    static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    @Override
    public String exactly(Field field, Object value) throws BadValue {
        return field.type().kind() == ValueKind.JSON && field.column().castType().startsWith("json")
                ? field.sql() + "::jsonb::text = " + literal(value, field) + "::jsonb::text"
                : field.sql() + " = " + literal(value, field);
    }

    @Override
    public String deleteSome(Binding binding, String condition, int count) {
        // A ctid repeats between partitions, so the condition is asked twice.
        return "DELETE FROM %1$s WHERE ctid = ANY (ARRAY(SELECT ctid FROM %1$s WHERE %2$s LIMIT %3$s))%4$s"
                .formatted(
                        binding.sql(),
                        condition,
                        count,
                        binding.table().partitioned() ? " AND " + condition : "");
    }

    @Override
    public String printed(Field field) {
        return field.column().castType().equals("real") ? field.sql() + "::float8" : field.sql();
    }

    @Override
    public int streamingFetchSize() {
        return 1_000;
    }

    @Override
    public void withoutForeignKeys(Session.Action action) throws SQLException {
        action.run();
    }

    @Override
    public String after(List<Field> fields, List<String> values) {
        return "(" + Binding.names(fields) + ") > (" + String.join(", ", values) + ")";
    }
}
