package io.cdckit.transform;

import io.cdckit.model.Operation;
import io.cdckit.model.TableId;
import io.cdckit.transform.Rule.Kind;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything a builder collected, and the answers that depend on names alone.
 *
 * @param changedColumns the name of the column to add that lists them
 * @param sourceTable the name of the column to add that holds it
 */
record Rules(
        List<Rule> all,
        Set<Operation> operations,
        boolean dropsNoOps,
        @Nullable NameCase tableCase,
        @Nullable NameCase columnCase,
        String tablePrefix,
        @Nullable String changedColumns,
        @Nullable String sourceTable)
        implements Serializable {

    Stream<Rule> of(Kind kind) {
        return all.stream().filter(rule -> rule.kind() == kind);
    }

    private Stream<Rule> of(Kind kind, TableId table) {
        return of(kind).filter(rule -> rule.tables().matches(table));
    }

    boolean keeps(TableId table) {
        return of(Kind.DROP_TABLES, table).findAny().isEmpty()
                && (of(Kind.KEEP_TABLES).findAny().isEmpty()
                        || of(Kind.KEEP_TABLES, table).findAny().isPresent());
    }

    /** A table's name downstream. The first route that matches decides. */
    TableId target(TableId source) {
        TableId routed =
                of(Kind.ROUTE, source)
                        .findFirst()
                        .map(route -> route.argument(TableTemplate.class).apply(source))
                        .orElse(source);
        String name = tableCase == null ? routed.table() : tableCase.apply(routed.table());
        return new TableId(routed.database(), tablePrefix + name);
    }

    /** Whether other tables can share this one's target, by its own route or by another. */
    boolean merges(TableId source) {
        Rule route = of(Kind.ROUTE, source).findFirst().orElse(null);
        if (route == null) {
            return false;
        }
        TableTemplate template = route.argument(TableTemplate.class);
        return template.merges(route.tables())
                || of(Kind.ROUTE)
                        .anyMatch(other -> other != route && joins(other, template, source));
    }

    private static boolean joins(Rule other, TableTemplate template, TableId source) {
        TableTemplate theirs = other.argument(TableTemplate.class);
        if (!theirs.keepsTableName()) {
            return theirs.apply(source).equals(template.apply(source));
        }
        // With the name kept, only a table of the same name in another database can collide.
        return other.tables().pattern().parts().stream()
                .flatMap(part -> part.firstDatabase().stream())
                .map(database -> new TableId(database, source.table()))
                .anyMatch(
                        twin ->
                                !twin.equals(source)
                                        && other.tables().matches(twin)
                                        && theirs.apply(twin).equals(template.apply(source)));
    }

    /** A column's name downstream. */
    String columnName(TableId table, String column) {
        return of(Kind.RENAME_COLUMN, table)
                .filter(rule -> rule.columns() != null && rule.columns().matches(column))
                .findFirst()
                .map(rule -> rule.argument(String.class))
                .orElseGet(() -> columnCase == null ? column : columnCase.apply(column));
    }

    /** Whether the rule as written is for the table. One that hides may also name its target. */
    boolean names(Rule rule, TableId table) {
        return rule.hides()
                ? rule.tables().matchesInAnyCase(table)
                        || rule.tables().matchesInAnyCase(target(table))
                : rule.tables().matches(table);
    }

    /** Whether the rule as written is for the column. One that hides may use its new name. */
    boolean names(Rule rule, TableId table, String column) {
        ColumnGlob glob = rule.columns();
        return glob != null
                && names(rule, table)
                && (glob.matches(column)
                        || (rule.hides() && glob.matches(columnName(table, column))));
    }
}
