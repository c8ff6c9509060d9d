package io.cdckit.transform;

import static java.util.Objects.requireNonNull;

import io.cdckit.connect.SetupException;
import io.cdckit.format.ConversionException;
import io.cdckit.internal.PerDefinition;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Mark;
import io.cdckit.model.Operation;
import io.cdckit.model.RowImage;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A set of rules that filter, mask, map, rename and route changes, with their definitions, schema
 * changes and marks. An instance belongs to one thread.
 *
 * <pre>{@code
 * Transforms rules = Transforms.builder()
 *         .dropColumns("shop.users", "password")
 *         .mask("shop.users", "phone", Mask.keepEnds(3, 4))
 *         .route("shop.orders_*", "dw.orders")
 *         .build();
 * }</pre>
 */
public final class Transforms implements ChangeTransform {
    private static final long serialVersionUID = 1L;
    private static final Logger LOG = LoggerFactory.getLogger(Transforms.class);
    private static final long REPORT_AFTER_MILLIS = 60_000;

    private final Rules rules;
    private final transient Lineage lineage;
    private final transient Coverage coverage;
    private transient PerDefinition<Optional<RowPlan>> plans;
    private transient long reportAt;

    Transforms(Rules rules) {
        this.rules = rules;
        lineage = new Lineage(rules);
        coverage = new Coverage(rules, lineage);
        plans = new PerDefinition<>(this::plan);
    }

    private Object readResolve() {
        return new Transforms(rules);
    }

    /** Starts a set of rules. */
    public static TransformBuilder builder() {
        return new TransformBuilder();
    }

    /**
     * Tries the rules on the source's tables, with no rows.
     *
     * @return a sentence for each rule that matches nothing
     * @throws SetupException if a rule cannot be applied, or if one hides a named column that no
     *     table has: what it was meant for would be exposed
     */
    public List<String> check(Collection<TableDefinition> tables) {
        Transforms trial = new Transforms(rules);
        tables.forEach(trial::plan);
        for (Rule rule : trial.coverage.unmatched()) {
            if (rule.hides() && !requireNonNull(rule.columns()).wild()) {
                throw new SetupException(trial.coverage.describe(rule));
            }
        }
        return trial.unmatched();
    }

    /** A sentence for each rule that has matched nothing that this instance was given so far. */
    private List<String> unmatched() {
        return coverage.unmatched().stream().map(coverage::describe).toList();
    }

    Rules rules() {
        return rules;
    }

    Lineage lineage() {
        return lineage;
    }

    /** Logs the rules that have matched nothing, once. */
    void report() {
        if (reportAt != 0 && reportAt != Long.MAX_VALUE) {
            reportAt = Long.MAX_VALUE;
            unmatched().forEach(line -> LOG.warn("In what this subtask has read so far: {}", line));
        }
    }

    private TableView view(TableId table) {
        return new TableView(rules, lineage, table, true);
    }

    private Optional<RowPlan> plan(TableDefinition table) {
        coverage.see(table);
        if (!rules.keeps(table.id())) {
            return Optional.empty();
        }
        lineage.require(table);
        return Optional.of(new RowPlan(view(table.id()), table));
    }

    @Override
    public void apply(DataChangeInfo change, Collector<DataChangeInfo> out) {
        if (reportAt == 0) {
            reportAt = change.readTimeMillis() + REPORT_AFTER_MILLIS;
        } else if (change.readTimeMillis() > reportAt) {
            report();
        }
        DataChangeInfo result;
        try {
            if (change.operation().isRow()) {
                result = row(change);
            } else {
                result = change.operation() == Operation.MARK ? mark(change) : ddl(change);
            }
        } catch (ConversionException e) {
            throw e.at(change.position()).showing(change.operation().isRow() ? hide(change) : null);
        }
        if (result != null && rules.operations().contains(result.operation())) {
            out.collect(result);
        }
    }

    private @Nullable DataChangeInfo row(DataChangeInfo change) {
        RowPlan plan = plans.get(change.row().definition()).orElse(null);
        if (plan == null) {
            return null;
        }
        RowImage before = change.before();
        RowImage after = change.after();
        if (before != null && after != null) {
            return update(change, plan, before, after);
        } else if (!plan.admits(change.row())) {
            return null;
        } else if (plan.changesNothing()) {
            return change;
        }
        RowImage row = plan.convert(change.row());
        return rebuild(
                change.operation(),
                after == null ? row : null,
                after == null ? null : row,
                plan,
                change);
    }

    private @Nullable DataChangeInfo update(
            DataChangeInfo change, RowPlan plan, RowImage before, RowImage after) {
        RowPlan oldPlan = plans.get(before.definition()).orElseThrow();
        boolean was = oldPlan.admits(before);
        boolean is = plan.admits(after);
        if (was && is) {
            if (oldPlan == plan && rules.dropsNoOps() && !plan.differ(before, after)) {
                return null;
            } else if (oldPlan == plan && plan.changesNothing()) {
                return change;
            }
            RowImage old = oldPlan.convert(before);
            RowImage now = oldPlan == plan ? plan.convert(after, before, old) : plan.convert(after);
            return rebuild(Operation.UPDATE, old, now, plan, change);
        } else if (was) {
            // The row still exists at the source, and so do its children.
            return rebuild(Operation.DELETE, oldPlan.convert(before), null, plan, change)
                    .withSkipsForeignKeys(true);
        }
        return is ? rebuild(Operation.INSERT, null, plan.convert(after), plan, change) : null;
    }

    private static DataChangeInfo rebuild(
            Operation operation,
            @Nullable RowImage before,
            @Nullable RowImage after,
            RowPlan plan,
            DataChangeInfo origin) {
        return from(origin, plan.shard(), DataChangeInfo.row(operation, before, after, null, 0, 0));
    }

    private static DataChangeInfo from(
            DataChangeInfo origin, @Nullable TableId shard, DataChangeInfo change) {
        return change.with(
                origin.shard() != null ? origin.shard() : shard,
                origin.position(),
                origin.changeTimeMicros(),
                origin.readTimeMillis(),
                origin.flags());
    }

    /** A change that failed, with its secrets hidden and no value mapped. */
    private DataChangeInfo hide(DataChangeInfo change) {
        return DataChangeInfo.row(
                        change.operation(), hide(change.before()), hide(change.after()), null, 0, 0)
                .withOriginOf(change);
    }

    private @Nullable RowImage hide(@Nullable RowImage row) {
        return row == null
                ? null
                : plans.get(row.definition()).orElseThrow().unmapped().convert(row);
    }

    private @Nullable DataChangeInfo mark(DataChangeInfo change) {
        if (!(change.mark() instanceof Mark.OfTable mark)) {
            report();
            return change;
        }
        RowPlan plan = plans.get(mark.definition()).orElse(null);
        if (plan == null) {
            return null;
        }
        Mark rewritten =
                mark instanceof Mark.StaleRow stale
                        ? new Mark.StaleRow(plan.target(), plan.convert(stale.key()))
                        : new Mark.CopyTable(plan.target(), ((Mark.CopyTable) mark).copyId());
        return from(change, plan.shard(), DataChangeInfo.mark(rewritten));
    }

    private @Nullable DataChangeInfo ddl(DataChangeInfo change) {
        SchemaChange ddl = requireNonNull(change.schemaChange());
        TableId table = change.table();
        TableId renamed = DdlRewriter.nameAfter(table, ddl);
        DdlRewriter rewriter = new DdlRewriter(view(table), ddl);
        if (lineage.follow(table, ddl)) {
            plans = new PerDefinition<>(this::plan);
        }
        if (ddl.actions().stream().anyMatch(Transforms::endsName)) {
            coverage.forget(table);
        }
        TableDefinition after = ddl.after();
        if (after != null && after.id().equals(renamed)) {
            plan(after);
        }
        if (rules.keeps(table)) {
            return emit(change, table, rewriter.rewrite());
        } else if (!rules.keeps(renamed)) {
            return null;
        }
        // The table arrives from outside what is kept, with rows that were never sent.
        SchemaAction arrival =
                after == null
                        ? new SchemaAction.Unparsed("A table that was left out took this name.")
                        : new SchemaAction.ReplaceTable(after);
        SchemaChange replaced =
                new SchemaChange(ddl.statement(), List.of(arrival), null, after, null);
        return emit(change, renamed, new DdlRewriter(view(renamed), replaced).rewrite());
    }

    private static boolean endsName(SchemaAction action) {
        return action instanceof SchemaAction.DropTable
                || action instanceof SchemaAction.RenameTable;
    }

    private DataChangeInfo emit(DataChangeInfo origin, TableId table, SchemaChange ddl) {
        TableId shard = rules.merges(table) ? table : null;
        return from(origin, shard, DataChangeInfo.ddl(rules.target(table), ddl));
    }
}
