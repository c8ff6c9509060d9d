package io.cdckit.transform;

import io.cdckit.connect.SetupException;
import io.cdckit.internal.NearMatch;
import io.cdckit.model.Column;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Notes which rules have matched the tables seen so far, and which tables share a target. */
final class Coverage {
    private final Rules rules;
    private final Lineage lineage;
    private final List<Rule> unmatched;
    private final Map<TableId, TableDefinition> seen = new LinkedHashMap<>();
    private final Map<TableId, TableId> sourcesByTarget = new HashMap<>();

    Coverage(Rules rules, Lineage lineage) {
        this.rules = rules;
        this.lineage = lineage;
        unmatched = new ArrayList<>(rules.all());
    }

    void see(TableDefinition table) {
        TableId id = table.id();
        seen.put(id, table);
        unmatched.removeIf(rule -> matches(rule, table));
        if (!rules.keeps(id)) {
            return;
        }
        TableId other = sourcesByTarget.put(rules.target(id), id);
        if (other != null && !other.equals(id) && !(rules.merges(id) && rules.merges(other))) {
            throw new SetupException(
                    ("Tables %s and %s would both become %s. Route one elsewhere, or name both in"
                                    + " one route to merge them.")
                            .formatted(other, id, rules.target(id)));
        }
    }

    void forget(TableId table) {
        seen.remove(table);
        sourcesByTarget.remove(rules.target(table), table);
    }

    private boolean matches(Rule rule, TableDefinition table) {
        if (rule.kind() == Rule.Kind.MAP_TYPE) {
            return table.columns().stream().anyMatch(c -> TableView.isForType(rule, c.type()));
        }
        return rule.columns() == null
                ? lineage.covers(rule, table.id())
                : table.columns().stream()
                        .anyMatch(c -> lineage.covers(rule, table.id(), c.name()));
    }

    List<Rule> unmatched() {
        return unmatched;
    }

    /** Says that a rule matches nothing, and what it may have meant. */
    String describe(Rule rule) {
        if (rule.kind() == Rule.Kind.MAP_TYPE) {
            return "Rule " + rule + " matches no column's type.";
        }
        List<String> columns =
                seen.values().stream()
                        .filter(table -> lineage.covers(rule, table.id()))
                        .flatMap(table -> table.columns().stream().map(Column::name))
                        .distinct()
                        .toList();
        if (rule.columns() == null || columns.isEmpty()) {
            List<String> tables = seen.keySet().stream().map(TableId::toString).toList();
            return "Rule %s matches no table. %s"
                    .formatted(rule, NearMatch.hint(rule.tables().toString(), tables));
        }
        return "Rule %s matches no column. %s"
                .formatted(rule, NearMatch.hint(rule.columns().text(), columns));
    }
}
