package io.cdckit.sinks.internal.replica;

import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.MySqlType;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.sinks.DeadLetter;
import io.cdckit.sinks.SchemaChanges;
import io.cdckit.sinks.SinkException;
import io.cdckit.sinks.internal.table.AlterPlan;
import io.cdckit.sinks.internal.table.Binding;
import io.cdckit.sinks.internal.table.Family;
import io.cdckit.sinks.internal.table.Field;
import io.cdckit.sinks.internal.table.Fit;
import io.cdckit.sinks.internal.table.Rows;
import io.cdckit.sinks.internal.table.Widening;
import io.cdckit.sinks.internal.writer.Batch;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One change to a table's columns, key or indexes. It is followed only where the target's rows end
 * up with the values that the source's have.
 */
final class Alteration {
    private final Replica replica;
    private final TableState state;
    private final DataChangeInfo change;
    private final TableDefinition before;
    private final TableDefinition after;
    private final Map<String, String> origins;
    private final Map<String, Object> fills = new HashMap<>();
    private final boolean sameServer;
    private final Set<String> zoned;

    /** The origins say, for each new column's name, which old column's values it has. */
    Alteration(
            Replica replica,
            TableState state,
            DataChangeInfo change,
            TableDefinition before,
            TableDefinition after,
            Map<String, String> origins) {
        this.replica = replica;
        this.state = state;
        this.change = change;
        this.before = before;
        this.after = after;
        this.origins = origins;
        this.zoned = Shape.computedInAZone(after);
        this.sameServer = state.shape.mirrors() && replica.session.isMySql();
        for (Column column : added()) {
            AddedValues.of(column, change).ifPresent(value -> fills.put(column.name(), value));
        }
    }

    private List<Column> added() {
        return after.columns().stream()
                .filter(column -> !origins.containsKey(column.name()))
                .toList();
    }

    private @Nullable Column originOf(Column column) {
        String origin = origins.get(column.name());
        return origin == null ? null : before.columns().get(before.indexOf(origin));
    }

    /** Whether anything but indexes, defaults, comments and the order of columns changes. */
    boolean changesColumns() {
        return before.columns().size() != after.columns().size()
                || !before.primaryKey().equals(after.primaryKey())
                || after.columns().stream()
                        .anyMatch(
                                column -> {
                                    Column was = originOf(column);
                                    return was == null || AlterPlan.differs(was, column);
                                });
    }

    /** Stops the job if the target's rows would come to differ from the source's. */
    void check(Batch batch, Binding binding) throws SQLException {
        boolean hasRows = replica.hasRows(state, binding, before);
        for (Column column : after.columns()) {
            Column was = originOf(column);
            String problem =
                    was == null
                            ? addedProblem(column, binding)
                            : changedProblem(was, column, binding, hasRows);
            if (problem != null && (hasRows || (was == null && batch.hasLetters(state.scope)))) {
                throw SchemaFollower.cannotFollow(
                        state, change, "the column '" + column.name() + "' " + problem);
            }
        }
    }

    private @Nullable String addedProblem(Column column, Binding binding) {
        Object value = fills.get(column.name());
        boolean declared =
                sameServer
                        && !zoned.contains(column.name())
                        && (binding.table().column(column.name()) == null
                                || before.indexOf(column.name()) >= 0
                                || column.generatedAs() != null);
        if (value == null) {
            return declared && AddedValues.followsFromDeclaration(column)
                    ? null
                    : "got values that the binlog does not have";
        }
        return value == AddedValues.NULL || replica.rows.canHold(value)
                ? null
                : "got a value that the target cannot store";
    }

    private @Nullable String changedProblem(
            Column was, Column column, Binding binding, boolean hasRows) throws SQLException {
        ColumnType from = was.type();
        ColumnType to = column.type();
        if ((from.name() == MySqlType.TIMESTAMP) != (to.name() == MySqlType.TIMESTAMP)) {
            return "was converted in the time zone of the source's connection";
        }
        if (column.autoIncrement() && !was.autoIncrement() && was.nullable()) {
            return "was numbered by the source";
        }
        if ((sameServer && !zoned.contains(column.name()))
                || !hasRows
                || binding.table().column(was.name()) == null) {
            return null;
        }
        if (column.generatedAs() != null && !column.generatedAs().equals(was.generatedAs())) {
            return "is computed in a new way";
        }
        boolean required = was.nullable() && !column.nullable();
        if (!required && Widening.holds(to, from)) {
            return null;
        }
        if (Family.of(from) != Family.of(to)) {
            return "was converted by MySQL's rules";
        }
        // PostgreSQL rounds numbers as MySQL does, when its column is narrowed in the same way.
        boolean roundsAlike =
                state.shape.mirrors() && (Family.of(to) != Family.APPROXIMATE || to.scale() < 0);
        List<Field> field = binding.fields(List.of(was.name()));
        boolean unchanged =
                replica.rows.scan(
                        binding,
                        field,
                        state.shape.condition(replica.rows, binding, before, true),
                        printed -> {
                            Object value =
                                    Rows.parse(binding, field, printed).get(field.get(0).index());
                            return value == null
                                    ? !required
                                    : !Fit.overflows(value, to)
                                            && (roundsAlike || !Fit.rounds(value, to));
                        });
        return unchanged ? null : "has values that MySQL changed to make them fit";
    }

    /** The DDL that the target needs. */
    AlterPlan plan(Binding binding) {
        TableDefinition from = state.shape.table(before);
        TableDefinition to = state.shape.table(after);
        if (state.shape.mirrors()) {
            Map<String, String> all = new HashMap<>(origins);
            to.columns().stream()
                    .skip(after.columns().size())
                    .forEach(column -> all.put(column.name(), column.name()));
            Map<String, Object> values = new HashMap<>(fills);
            values.values()
                    .removeIf(value -> value == AddedValues.NULL || !replica.rows.canHold(value));
            return AlterPlan.following(binding.table(), from, to, all, false).filling(values);
        }
        if (!before.primaryKey().equals(after.primaryKey())) {
            throw SchemaFollower.cannotFollow(
                    state, change, "it changes the key of a table that can only grow");
        }
        List<Column> changed =
                to.columns().stream().filter(column -> !from.columns().contains(column)).toList();
        List<String> left =
                from.columns().stream()
                        .map(Column::name)
                        .filter(name -> to.indexOf(name) < 0)
                        .toList();
        return AlterPlan.completing(binding.table(), to)
                .widening(changed, replica.catalog)
                .relaxing(left);
    }

    /**
     * Gives the rows the values that the DDL has not, in the transaction that stores the position.
     */
    void backfill(boolean addedByDeclaration) throws SQLException {
        List<Column> unfilled =
                added().stream()
                        .filter(
                                column ->
                                        !addedByDeclaration
                                                || !state.shape.mirrors()
                                                || (sameServer
                                                        && !AddedValues.followsFromDeclaration(
                                                                column)))
                        .toList();
        if (unfilled.isEmpty() && state.shape.mirrors()) {
            return;
        }
        Binding binding = Objects.requireNonNull(replica.inspect(state, after));
        Map<String, String> assignments = new LinkedHashMap<>();

        for (Column column : state.shape.mirrors() ? List.<Column>of() : after.columns()) {
            Column was = originOf(column);
            if (was != null && !was.name().equalsIgnoreCase(column.name())) {
                if (before.indexOf(column.name()) >= 0 && origins.containsValue(column.name())) {
                    throw SchemaFollower.cannotFollow(
                            state,
                            change,
                            "it passes names between columns of a table that can only grow");
                }
                assignments.put(field(binding, column).sql(), quoted(binding, was));
            }
        }
        for (Column column : unfilled) {
            Object value = fills.get(column.name());
            if (value != null
                    && !field(binding, column).column().generated()
                    && (value == AddedValues.NULL || replica.rows.canHold(value))) {
                Field field = field(binding, column);
                assignments.put(
                        field.sql(),
                        replica.rows.literal(value == AddedValues.NULL ? null : value, field));
            }
        }
        if (state.member.merged() && replica.layout.policy() == SchemaChanges.FOLLOW) {
            before.columns().stream()
                    .filter(
                            column ->
                                    after.indexOf(column.name()) < 0
                                            && binding.table().column(column.name()) != null)
                    .forEach(column -> assignments.put(quoted(binding, column), "NULL"));
        }

        if (!assignments.isEmpty()) {
            replica.rows.update(
                    binding,
                    assignments,
                    state.shape.condition(replica.rows, binding, after, false));
        }
    }

    /** Whether the target lacks every added column, so that its DDL is what adds them. */
    boolean addsAll(AlterPlan plan) {
        return added().stream().allMatch(column -> plan.adds(column.name()));
    }

    private static Field field(Binding binding, Column column) {
        return binding.fields(List.of(column.name())).get(0);
    }

    private String quoted(Binding binding, Column column) {
        return replica.session
                .dialect()
                .quote(
                        Optional.ofNullable(binding.table().column(column.name()))
                                .orElseThrow(
                                        () ->
                                                new SinkException(
                                                        "The target table %s has no column '%s'. Add it.",
                                                        binding.table().id(), column.name()))
                                .name());
    }

    /** A dead letter as it would be had its row been in the table during the change. */
    DeadLetter migrate(DeadLetter letter) {
        return Letters.withRows(letter, state.member.target(), this::migrate);
    }

    private RowImage migrate(RowImage row) {
        TableDefinition old = row.definition();
        TableDefinition shaped = state.shape.rows(after);
        List<Column> columns = new ArrayList<>();
        List<@Nullable Object> values = new ArrayList<>();
        for (Column column : shaped.columns()) {
            String origin =
                    after.indexOf(column.name()) < 0 ? column.name() : origins.get(column.name());
            int index = origin == null ? -1 : old.indexOf(origin);
            Object fill = fills.get(column.name());
            if (index >= 0) {
                columns.add(old.columns().get(index).withName(column.name()));
                values.add(row.get(index));
            } else if (fill != null) {
                columns.add(column);
                values.add(fill == AddedValues.NULL ? null : fill);
            }
        }
        List<String> key =
                shaped.primaryKey().stream()
                        .filter(
                                name ->
                                        columns.stream()
                                                .anyMatch(column -> column.name().equals(name)))
                        .toList();
        return RowImage.wrap(
                TableDefinition.builder(old.id()).columns(columns).primaryKey(key).build(),
                values.toArray());
    }
}
