package io.cdckit.sinks.internal.table;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.Index;
import io.cdckit.model.MySqlType;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.model.ValueKind;
import io.cdckit.sinks.internal.jdbc.Dialect;
import io.cdckit.sinks.internal.jdbc.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tables on PostgreSQL. They have no defaults, since every write gives every column. */
final class PostgresCatalog implements Catalog {
    /** A B-tree entry has at most about 2,700 bytes, and a character up to four. */
    private static final int LONGEST_INDEXED = 600;

    private static final String TABLE =
            """
            SELECT c.oid, obj_description(c.oid, 'pg_class'), c.relkind = 'p',
              EXISTS (SELECT 1 FROM pg_trigger WHERE tgrelid = c.oid)
              OR EXISTS (SELECT 1 FROM pg_index WHERE indrelid = c.oid AND indisexclusion)
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE n.nspname = ? AND c.relname = ? AND c.relkind IN ('r', 'p')""";
    private static final String COLUMNS =
            """
            SELECT attname, format_type(base, limits), format_type(base, -1), NOT attnotnull, attgenerated <> ''
            FROM pg_attribute JOIN pg_type t ON t.oid = atttypid,
              LATERAL (SELECT COALESCE(NULLIF(typbasetype, 0), atttypid) AS base, GREATEST(atttypmod, typtypmod) AS limits) b
            WHERE attrelid = ?::oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum""";
    private static final String INDEXES =
            """
            SELECT c.relname, indisunique, indisprimary,
              ARRAY(SELECT COALESCE(attname::text, '') FROM unnest(indkey::int2[]) WITH ORDINALITY k (number, place)
                LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = number
                WHERE place <= indnkeyatts ORDER BY place)
              || CASE WHEN indpred IS NULL THEN '{}'::text[] ELSE '{""}' END
            FROM pg_index JOIN pg_class c ON c.oid = indexrelid WHERE indrelid = ?::oid""";

    private record Facts(long oid, boolean own, boolean partitioned, boolean linked) {}

    private final Session session;
    private final Dialect dialect;

    PostgresCatalog(Session session) {
        this.session = session;
        this.dialect = session.dialect();
    }

    @Override
    public @Nullable TargetTable describe(TableId id) throws SQLException {
        List<Facts> found =
                session.query(
                        TABLE,
                        row ->
                                new Facts(
                                        row.getLong(1),
                                        TargetTable.OWN_MARK.equals(row.getString(2)),
                                        row.getBoolean(3),
                                        row.getBoolean(4)),
                        id.database(),
                        id.table());
        if (found.isEmpty()) {
            return null;
        }
        Facts facts = found.get(0);
        return new TargetTable(
                id,
                session.query(
                        COLUMNS,
                        row ->
                                new TargetColumn(
                                        row.getString(1),
                                        PostgresTypes.parse(row.getString(2)),
                                        row.getString(3),
                                        row.getBoolean(4),
                                        row.getBoolean(5),
                                        false),
                        facts.oid),
                session.query(
                        INDEXES,
                        row ->
                                new TargetTable.Key(
                                        row.getString(1),
                                        List.of((String[]) row.getArray(4).getArray()),
                                        row.getBoolean(2),
                                        row.getBoolean(3)),
                        facts.oid),
                facts.own,
                facts.linked,
                facts.partitioned);
    }

    @Override
    public ColumnType stored(ColumnType type) {
        return Objects.requireNonNullElse(PostgresTypes.parse(PostgresTypes.of(type)), type);
    }

    @Override
    public List<String> creation(TableDefinition table) {
        String name = dialect.quote(table.id());
        List<String> elements = new ArrayList<>();
        table.columns()
                .forEach(
                        column ->
                                elements.add(
                                        declaration(column)
                                                + (column.nullable() ? "" : " NOT NULL")));
        if (!table.primaryKey().isEmpty()) {
            elements.add("PRIMARY KEY (" + dialect.quote(table.primaryKey()) + ")");
        }
        List<String> statements = new ArrayList<>();
        statements.add("CREATE TABLE " + name + " (\n  " + String.join(",\n  ", elements) + "\n)");
        statements.add("COMMENT ON TABLE " + name + " IS '" + TargetTable.OWN_MARK + "'");
        table.columns().stream()
                .filter(column -> column.comment() != null)
                .forEach(column -> statements.add(comment(table.id(), column)));
        addIndexes(statements, table, table.indexes());
        return statements;
    }

    @Override
    public void create(TableDefinition table) throws SQLException {
        session.create(table.id(), creation(table));
    }

    private String comment(TableId table, Column column) {
        String text = Objects.requireNonNullElse(column.comment(), "").replace("\0", "");
        return "COMMENT ON COLUMN %s.%s IS %s"
                .formatted(
                        dialect.quote(table),
                        dialect.quote(column.name()),
                        PostgresRows.quoted(text));
    }

    private String declaration(Column column) {
        return dialect.quote(column.name()) + " " + PostgresTypes.of(column.type());
    }

    /** Leaves out the indexes that could refuse a row: those on expressions and long values. */
    private void addIndexes(List<String> statements, TableDefinition table, List<Index> indexes) {
        for (Index index : indexes) {
            long length = 0;
            for (String name : TargetTable.columns(index)) {
                ColumnType type =
                        name.isEmpty() ? null : table.columns().get(table.indexOf(name)).type();
                length +=
                        type == null
                                ? Integer.MAX_VALUE
                                : Family.of(type) == Family.TEXT || Values.isBinary(type)
                                        ? Widening.capacity(type)
                                        : 8;
            }
            if (length <= LONGEST_INDEXED) {
                statements.add(
                        "CREATE INDEX ON "
                                + dialect.quote(table.id())
                                + " ("
                                + dialect.quote(TargetTable.columns(index))
                                + ")");
            }
        }
    }

    @Override
    public void alter(AlterPlan plan, String partitions) throws SQLException {
        List<String> statements = new ArrayList<>();
        List<TargetTable.Key> present = new ArrayList<>(plan.table.indexes());
        for (Index index : plan.droppedIndexes) {
            List<String> columns = TargetTable.columns(index);
            int found =
                    Iterables.indexOf(
                            present, key -> !key.unique() && key.columns().equals(columns));
            if (found >= 0) {
                TableId name =
                        new TableId(plan.table.id().database(), present.remove(found).name());
                statements.add("DROP INDEX " + dialect.quote(name));
            }
        }
        for (String clause : clauses(plan)) {
            statements.add("ALTER TABLE " + dialect.quote(plan.table.id()) + " " + clause);
        }
        for (AlterPlan.Step step : plan.steps) {
            Column was = step.was();
            if (plan.table.own()
                    && !Objects.equals(
                            was == null ? null : was.comment(), step.column().comment())) {
                statements.add(comment(plan.table.id(), step.column()));
            }
        }
        addIndexes(statements, plan.after, plan.addedIndexes);
        for (String statement : statements) {
            session.execute(statement);
        }
    }

    private List<String> clauses(AlterPlan plan) throws SQLException {
        List<String> clauses = new ArrayList<>();
        TargetTable.Key key = plan.table.primaryKey();
        if (plan.dropsKey && key != null) {
            clauses.add("DROP CONSTRAINT " + dialect.quote(key.name()));
        }
        plan.dropped.forEach(column -> clauses.add("DROP COLUMN " + dialect.quote(column.name())));
        List<String> rest = new ArrayList<>();
        List<String> added = new ArrayList<>();
        for (AlterPlan.Step step : plan.steps) {
            TargetColumn from = step.from();
            Column was = step.was();
            if (from == null || was == null) {
                add(added, step.column(), plan);
                continue;
            }
            String name = dialect.quote(from.name());
            change(clauses, name, was, step.column());
            if (!was.name().equals(step.column().name())) { // in two steps, since names may swap
                String spare = "cdckit_" + rest.size();
                clauses.add("RENAME COLUMN " + name + " TO " + spare);
                rest.add("RENAME COLUMN " + spare + " TO " + dialect.quote(step.column().name()));
            }
        }
        clauses.addAll(rest);
        clauses.addAll(added);
        plan.relaxed.forEach(
                column ->
                        clauses.add(
                                "ALTER COLUMN " + dialect.quote(column.name()) + " DROP NOT NULL"));
        if (plan.addsKey) {
            List<String> changed = Lists.transform(plan.steps, step -> step.column().name());
            List<String> names =
                    Lists.transform(
                            plan.after.primaryKey(),
                            name -> changed.contains(name) ? name : plan.table.spelling(name));
            clauses.add("ADD PRIMARY KEY (" + dialect.quote(names) + ")");
        }
        return clauses;
    }

    private void add(List<String> clauses, Column column, AlterPlan plan) throws SQLException {
        Object fill = plan.fills.get(column.name());
        if (fill == null) {
            clauses.add("ADD COLUMN " + declaration(column));
            return;
        }
        String name = dialect.quote(column.name());
        TargetColumn target =
                new TargetColumn(
                        column.name(),
                        null,
                        PostgresTypes.unlimited(PostgresTypes.of(column.type())),
                        true,
                        false,
                        false);
        String value =
                new PostgresRows(session).literal(fill, new Field(0, column.type(), target, name));
        clauses.add(
                "ADD COLUMN "
                        + declaration(column)
                        + " DEFAULT "
                        + value
                        + (column.nullable() ? "" : " NOT NULL"));
        clauses.add("ALTER COLUMN " + name + " DROP DEFAULT");
    }

    private void change(List<String> clauses, String name, Column was, Column column) {
        String type = PostgresTypes.of(column.type());
        boolean trims =
                column.type().name() == MySqlType.CHAR && was.type().name() != MySqlType.CHAR;
        if (trims || !type.equals(PostgresTypes.of(was.type()))) {
            String using = "";
            if (trims) {
                using = " USING rtrim(" + name + "::text)";
            } else if (Family.of(stored(was.type())) != Family.of(stored(column.type()))) {
                String number = was.type().kind() == ValueKind.BOOLEAN ? "::int" : "";
                using = " USING " + name + number + "::text::" + PostgresTypes.unlimited(type);
            }
            clauses.add("ALTER COLUMN " + name + " TYPE " + type + using);
        }
        if (was.nullable() != column.nullable()) {
            clauses.add(
                    "ALTER COLUMN " + name + (column.nullable() ? " DROP" : " SET") + " NOT NULL");
        }
    }

    @Override
    public void rename(TableId from, TableId to) throws SQLException {
        TableId now = from;
        if (!from.database().equals(to.database())) {
            // Under a spare name, since either schema may have a table of the other name.
            TableId spare = new TableId(from.database(), "cdckit_moving");
            rename(from, spare);
            session.execute(
                    "ALTER TABLE "
                            + dialect.quote(spare)
                            + " SET SCHEMA "
                            + dialect.quote(to.database()));
            now = new TableId(to.database(), spare.table());
        }
        session.execute(
                "ALTER TABLE " + dialect.quote(now) + " RENAME TO " + dialect.quote(to.table()));
    }

    @Override
    public @Nullable String fingerprint(TableId table) {
        return null;
    }
}
