package io.cdckit.sinks.internal.table;

import com.google.common.collect.Comparators;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.Index;
import io.cdckit.model.TableDefinition;
import io.cdckit.sinks.SinkException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The changes that take a target table to a definition, in terms of what the table really has. */
public final class AlterPlan {

    /**
     * A column to add, or to change.
     *
     * @param from the column as the target has it, or null to add one
     * @param was how that column was declared, where known
     * @param place whether to put it after the column before it in the new definition
     */
    record Step(@Nullable TargetColumn from, @Nullable Column was, Column column, boolean place) {}

    final TargetTable table;
    final TableDefinition after;
    final List<TargetColumn> dropped = new ArrayList<>();
    final List<Step> steps = new ArrayList<>();
    final List<TargetColumn> relaxed = new ArrayList<>();
    final List<Index> droppedIndexes = new ArrayList<>();
    final List<Index> addedIndexes = new ArrayList<>();
    final Map<String, Object> fills = new HashMap<>();
    boolean dropsKey;
    boolean addsKey;

    private AlterPlan(TargetTable table, TableDefinition after) {
        this.table = table;
        this.after = after;
    }

    /**
     * The plan that follows a change of definition.
     *
     * @param origins for each new column's name, the old column whose values it has, if any
     * @param byName whether the origins are only columns of the same name. Such a plan can be made
     *     and run again.
     */
    public static AlterPlan following(
            TargetTable table,
            TableDefinition before,
            TableDefinition after,
            Map<String, String> origins,
            boolean byName) {
        AlterPlan plan = new AlterPlan(table, after);
        List<Integer> survivors =
                after.columns().stream()
                        .map(column -> origins.get(column.name()))
                        .filter(Objects::nonNull)
                        .map(before::indexOf)
                        .toList();
        boolean reordered = table.own() && !Comparators.isInOrder(survivors, Integer::compare);
        for (int i = 0; i < before.columns().size(); i++) {
            TargetColumn gone =
                    survivors.contains(i) ? null : table.column(before.columns().get(i).name());
            if (gone != null) {
                plan.dropped.add(gone);
            }
        }
        for (Column column : after.columns()) {
            String origin = origins.get(column.name());
            TargetColumn from = table.column(origin == null ? column.name() : origin);
            Column was = origin == null ? null : before.columns().get(before.indexOf(origin));
            // A column that was added to the target ahead of the source is taken over.
            if (from == null
                    || plan.dropped.contains(from)
                    || (origin == null && !byName && before.indexOf(column.name()) >= 0)) {
                plan.steps.add(new Step(null, null, column, table.own()));
            } else if (was != null
                    && (reordered || (table.own() ? !was.equals(column) : differs(was, column)))) {
                plan.steps.add(new Step(from, was, column, reordered));
            }
        }
        plan.followKey(before, origins);
        if (table.own()) {
            plan.followIndexes(before, origins);
        }
        return plan;
    }

    /** Whether a column changes in more than its default, comment or place. */
    public static boolean differs(Column was, Column column) {
        return !was.name().equals(column.name())
                || !was.type().equals(column.type())
                || was.nullable() != column.nullable()
                || !Objects.equals(was.generatedAs(), column.generatedAs());
    }

    /** Whether the plan adds this column, rather than finding it there. */
    public boolean adds(String column) {
        return steps.stream()
                .anyMatch(step -> step.from == null && step.column.name().equals(column));
    }

    private void followKey(TableDefinition before, Map<String, String> origins) {
        List<@Nullable String> kept = new ArrayList<>();
        after.primaryKey().forEach(name -> kept.add(origins.get(name)));
        if (kept.equals(before.primaryKey()) && after.keyPrefixes().equals(before.keyPrefixes())) {
            return;
        }
        TargetTable.Key key = table.primaryKey();
        dropsKey = key != null && (table.own() || key.isOn(before.primaryKey()));
        addsKey = !after.primaryKey().isEmpty() && (key == null || dropsKey);
    }

    private void followIndexes(TableDefinition before, Map<String, String> origins) {
        droppedIndexes.addAll(before.indexes());
        for (Index index : after.indexes()) {
            Index asBefore =
                    index.withParts(
                            index.parts().stream()
                                    .map(
                                            part ->
                                                    part.column() == null
                                                            ? part
                                                            : part.withColumn(
                                                                    origins.getOrDefault(
                                                                            part.column(), "")))
                                    .toList());
            if (!droppedIndexes.remove(asBefore)) {
                addedIndexes.add(index);
            }
        }
    }

    /** The plan that only adds the columns that a table lacks. It can be made and run again. */
    public static AlterPlan completing(TargetTable table, TableDefinition wanted) {
        AlterPlan plan = new AlterPlan(table, wanted);
        for (Column column : wanted.columns()) {
            if (table.column(column.name()) == null) {
                plan.steps.add(new Step(null, null, optional(column), false));
            }
        }
        return plan;
    }

    /** A column that rows of other shapes can leave out. */
    public static Column optional(Column column) {
        return column.withoutAutomaticValues().withNullable(true).withDefault(null);
    }

    /** Also widens those of these columns that cannot hold all the values they are wanted for. */
    public AlterPlan widening(List<Column> columns, Catalog catalog) {
        for (Column column : columns) {
            TargetColumn from = table.column(column.name());
            ColumnType type = from == null ? null : from.type();
            if (from == null || type == null) {
                continue;
            }
            ColumnType union = Widening.union(type, catalog.stored(column.type()));
            if (union == null) {
                throw new SinkException(
                        "The column %s.%s is %s, and no type holds both that and the source's %s. Convert or"
                                + " rename the column with a transform.",
                        table.id(), from.name(), type.name(), column.type().name());
            }
            if (!union.equals(type)) {
                Column was = Column.of(from.name(), type, from.nullable());
                steps.add(
                        new Step(
                                from,
                                was,
                                was.withType(union)
                                        .withNullable(from.nullable() || column.nullable()),
                                false));
            } else if (column.nullable()) {
                relaxing(List.of(column.name()));
            }
        }
        return this;
    }

    /** Also lets these columns be NULL, except those of the primary key. */
    public AlterPlan relaxing(List<String> columns) {
        TargetTable.Key key = table.primaryKey();
        for (String name : columns) {
            TargetColumn column = table.column(name);
            if (column != null
                    && !column.nullable()
                    && (key == null || !key.columns().contains(column.name()))) {
                relaxed.add(column);
            }
        }
        return this;
    }

    /** Gives the existing rows these values in added columns, where DDL does not imply them. */
    public AlterPlan filling(Map<String, Object> values) {
        fills.putAll(values);
        return this;
    }

    /** Whether there is nothing to do. */
    public boolean isEmpty() {
        return dropped.isEmpty()
                && steps.isEmpty()
                && relaxed.isEmpty()
                && droppedIndexes.isEmpty()
                && addedIndexes.isEmpty()
                && !dropsKey
                && !addsKey;
    }
}
