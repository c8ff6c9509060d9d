package io.cdckit.sinks.internal.table;

import static io.cdckit.ddl.MySqlText.name;

import io.cdckit.ddl.Definitions;
import io.cdckit.ddl.MySqlText;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.sinks.SinkException;
import io.cdckit.sinks.internal.jdbc.MySql;
import io.cdckit.sinks.internal.jdbc.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Tables on MySQL. */
final class MySqlCatalog implements Catalog {
    private static final String FACTS =
            """
            SELECT table_comment, engine,
              (SELECT support <> 'NO' AND transactions = 'YES' FROM information_schema.engines e WHERE e.engine = t.engine),
              EXISTS (SELECT 1 FROM information_schema.triggers WHERE event_object_schema = ? AND event_object_table = ?)
              OR EXISTS (SELECT 1 FROM information_schema.referential_constraints WHERE unique_constraint_schema = ? AND referenced_table_name = ?)
            FROM information_schema.tables t WHERE table_schema = ? AND table_name = ?""";

    private record Facts(String comment, String engine, boolean transactional, boolean linked) {}

    private final Session session;

    MySqlCatalog(Session session) {
        this.session = session;
    }

    @Override
    public @Nullable TargetTable describe(TableId id) throws SQLException {
        List<Facts> found =
                session.query(
                        FACTS,
                        row ->
                                new Facts(
                                        row.getString(1),
                                        row.getString(2),
                                        row.getBoolean(3),
                                        row.getBoolean(4)),
                        id.database(),
                        id.table(),
                        id.database(),
                        id.table(),
                        id.database(),
                        id.table());
        TableDefinition table = found.isEmpty() ? null : Definitions.read(session.connection(), id);
        if (table == null) {
            return null;
        }
        Facts facts = found.get(0);
        if (!facts.transactional) {
            throw new SinkException(
                    "The target table %s uses the engine %s, which has no transactions. Change it to InnoDB.",
                    id, facts.engine);
        }
        return TargetTable.of(table, facts.comment.equals(TargetTable.OWN_MARK), facts.linked);
    }

    @Override
    public ColumnType stored(ColumnType type) {
        return type;
    }

    @Override
    public List<String> creation(TableDefinition table) {
        return List.of(
                MySqlText.createTable(table.toBuilder().partitioning(null).build())
                        + " ENGINE=InnoDB COMMENT="
                        + MySqlText.literal(TargetTable.OWN_MARK)
                        + (table.partitioning() == null ? "" : "\n" + table.partitioning()));
    }

    /**
     * A source can have what only a lax mode lets one declare, such as an ENUM with equal labels.
     */
    @Override
    public void create(TableDefinition table) throws SQLException {
        session.create(
                table.id(),
                List.of(mode(MySql.LAX_MODE), creation(table).get(0), mode(MySql.EXACT_MODE)));
    }

    private static String mode(String mode) {
        return "SET sql_mode = '" + mode + "'";
    }

    @Override
    public void alter(AlterPlan plan, String partitions) throws SQLException {
        List<String> clauses = new ArrayList<>();
        Set<String> touched = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        plan.droppedIndexes.forEach(index -> touched.add(String.valueOf(index.name())));
        plan.addedIndexes.forEach(index -> touched.add(String.valueOf(index.name())));
        plan.table.indexes().stream()
                .filter(index -> !index.primary() && touched.contains(index.name()))
                .forEach(index -> clauses.add("DROP INDEX " + name(index.name())));
        if (plan.dropsKey) {
            clauses.add("DROP PRIMARY KEY");
        }
        plan.dropped.forEach(column -> clauses.add("DROP COLUMN " + name(column.name())));
        plan.steps.forEach(step -> clauses.add(clause(plan, step)));
        if (!plan.relaxed.isEmpty()) {
            TableDefinition now =
                    Objects.requireNonNull(Definitions.read(session.connection(), plan.table.id()));
            for (TargetColumn column : plan.relaxed) {
                clauses.add(
                        "MODIFY COLUMN "
                                + MySqlText.column(
                                        now.columns()
                                                .get(now.indexOf(column.name()))
                                                .withNullable(true)));
            }
        }
        if (plan.addsKey) {
            clauses.add("ADD " + MySqlText.primaryKey(plan.after));
        }
        plan.addedIndexes.forEach(index -> clauses.add("ADD " + MySqlText.index(index)));
        if (clauses.isEmpty() && partitions.isEmpty()) {
            return;
        }
        // Where the source's statement changed values, it ran in a lax mode. An equal table follows
        // suit.
        session.execute(mode(plan.table.own() ? MySql.LAX_MODE : MySql.EXACT_MODE));
        session.execute(
                "ALTER TABLE "
                        + name(plan.table.id())
                        + " "
                        + String.join(", ", clauses)
                        + " "
                        + partitions);
        session.execute(mode(MySql.EXACT_MODE));
    }

    private static String clause(AlterPlan plan, AlterPlan.Step step) {
        Column column = step.column();
        Column was = step.was();
        TargetColumn from = step.from();
        String place = "";
        if (step.place()) {
            int index = plan.after.indexOf(column.name());
            place =
                    index == 0
                            ? " FIRST"
                            : " AFTER " + name(plan.after.columns().get(index - 1).name());
        }
        if (from == null || was == null) {
            return "ADD COLUMN " + MySqlText.column(column) + place;
        }
        if (isVirtual(was) != isVirtual(column)) {
            return "DROP COLUMN "
                    + name(from.name())
                    + ", ADD COLUMN "
                    + MySqlText.column(column)
                    + place;
        }
        if (!step.place() && was.withName(column.name()).equals(column)) {
            return "RENAME COLUMN " + name(from.name()) + " TO " + name(column.name());
        }
        return "CHANGE COLUMN " + name(from.name()) + " " + MySqlText.column(column) + place;
    }

    private static boolean isVirtual(Column column) {
        return column.generatedAs() != null && !column.stored();
    }

    @Override
    public void rename(TableId from, TableId to) throws SQLException {
        session.execute("RENAME TABLE " + name(from) + " TO " + name(to));
    }

    @Override
    public String fingerprint(TableId table) throws SQLException {
        try (Statement statement = session.connection().createStatement();
                ResultSet row = statement.executeQuery("SHOW CREATE TABLE " + name(table))) {
            row.next();
            return row.getString(2)
                    .replaceFirst("(?m)^(\\) ENGINE=\\w+) AUTO_INCREMENT=\\d+", "$1");
        }
    }
}
