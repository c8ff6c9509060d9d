package io.cdckit.sinks.internal.replica;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Mark;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.sinks.DryRunReport;
import io.cdckit.sinks.internal.table.Binding;
import io.cdckit.sinks.internal.writer.Destination;
import io.cdckit.sinks.internal.writer.Transactions;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Says what a replica would do on a fresh start. It only reads the target. */
final class DryRun implements Destination<DataChangeInfo> {
    private final Transactions transactions;
    private final Replica replica;
    private final DryRunReport report;
    private final Set<Member> seen = new HashSet<>();

    DryRun(Transactions transactions, Replica replica, DryRunReport report) {
        this.transactions = transactions;
        this.replica = replica;
        this.report = report;
    }

    @Override
    public void open() throws IOException {
        transactions.open();
    }

    @Override
    public void write(List<DataChangeInfo> changes) throws IOException {
        Multiset<String> rows = LinkedHashMultiset.create();
        for (DataChangeInfo change : changes) {
            if (change.mark() instanceof Mark.SnapshotFinished) {
                continue;
            }
            Member member = replica.layout.member(change.table(), change.shard());
            SchemaChange ddl = change.schemaChange();
            TableDefinition definition =
                    ddl != null
                            ? ddl.after()
                            : change.mark() instanceof Mark.OfTable mark
                                    ? mark.definition()
                                    : change.row().definition();
            if (definition != null && seen.add(member)) {
                transactions.repeatable(
                        "Cannot read " + member.target(), () -> inspect(member, definition));
            }
            if (change.operation().isRow()) {
                rows.add(
                        member.target()
                                + ": "
                                + change.operation().name().toLowerCase(Locale.ROOT));
            } else if (ddl != null && change.position() != null) {
                count(rows);
                report.accept(
                        "%s: under the policy %s, meets: %s"
                                .formatted(
                                        member.target(), replica.layout.policy(), ddl.statement()));
            }
        }
        count(rows);
    }

    private void count(Multiset<String> rows) {
        rows.forEachEntry(
                (what, count) ->
                        report.accept(what + ", " + count + (count == 1 ? " row" : " rows")));
        rows.clear();
    }

    private void inspect(Member member, TableDefinition definition) throws SQLException {
        TableState state = new TableState(member, replica.layout);
        Binding binding = replica.inspect(state, definition);
        if (binding == null) {
            replica.catalog.creation(state.shape.table(definition)).forEach(report::accept);
            return;
        }
        binding.checkKey();
        if (!binding.missing().isEmpty()) {
            report.accept(member.target() + ": lacks the columns " + binding.missing());
        }
        if (replica.hasRows(state, binding, definition)) {
            report.accept(
                    "%s: has rows, which a fresh start would %s"
                            .formatted(
                                    member.target(),
                                    replica.existingRows.name().toLowerCase(Locale.ROOT)));
        }
    }

    @Override
    public void close() {
        replica.session.close();
    }
}
