package io.cdckit.transform;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.cdckit.model.Column;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** The columns whose values a source must keep out of its state. Any thread may ask. */
@Internal
public final class HiddenColumns implements Serializable {
    private static final long serialVersionUID = 1L;

    private final List<Rules> chain;

    /** Of a source with these transforms. Those of the user's own are taken to change nothing. */
    public HiddenColumns(List<ChangeTransform> transforms) {
        chain =
                Lists.newArrayList(Iterables.filter(transforms, Transforms.class)).stream()
                        .map(Transforms::rules)
                        .toList();
    }

    /** Whether any rule masks or drops a column. */
    public boolean any() {
        return chain.stream().flatMap(rules -> rules.all().stream()).anyMatch(Rule::hides);
    }

    /** Whether the rules, as they are written, mask a column or leave it out. */
    public boolean hides(TableId source, String column) {
        TableId table = source;
        String name = column;
        for (Rules rules : chain) {
            TableView view = new TableView(rules, new Lineage(rules), table, true);
            if (!view.shows(name) || view.mask(name).isPresent()) {
                return true;
            }
            name = view.name(name);
            table = rules.target(table);
        }
        return false;
    }

    /** The columns that may be hidden, also by a rule that has followed a rename. */
    public List<String> in(TableDefinition table) {
        List<String> columns = table.columns().stream().map(Column::name).toList();
        return lostTrack(table.id(), columns)
                ? columns
                : columns.stream().filter(column -> hides(table.id(), column)).toList();
    }

    /** A rule names a column that is gone. Only the running transform knows what it became. */
    private boolean lostTrack(TableId source, List<String> columns) {
        TableId id = source;
        List<String> names = new ArrayList<>(columns);
        for (Rules rules : chain) {
            TableId table = id;
            for (Rule rule : rules.all()) {
                if (rule.hides()
                        && rule.tables().names(table)
                        && !requireNonNull(rule.columns()).wild()
                        && names.stream().noneMatch(name -> rules.names(rule, table, name))) {
                    return true;
                }
            }
            names.replaceAll(name -> rules.columnName(table, name));
            id = rules.target(table);
        }
        return false;
    }
}
