package io.cdckit.transform;

import static java.util.Objects.requireNonNull;

import io.cdckit.connect.SetupException;
import io.cdckit.internal.NearMatch;
import io.cdckit.model.Column;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps rules attached to their columns and tables when the source renames them.
 *
 * <p>A rename is followed by noting the new name. Where those notes are checkpointed, that is all.
 * Inside a source or deserializer a restore forgets them, so a rename is followed only if the
 * forgetting would be noticed: the rule names its table and column outright, and such a rule fails
 * the job on a table that lacks the column. Any other rename fails the job at the statement, which
 * no checkpoint can then pass until the rule names the new column too.
 */
final class Lineage {
    private static final Logger LOG = LoggerFactory.getLogger(Transforms.class);

    /**
     * A rule also applies to a table, and to one column of it unless that is empty. The table then
     * need not have the column that the rule names.
     */
    record Note(String rule, String database, String table, String column) {}

    private final Rules rules;
    private final Map<TableId, Set<Note>> notes = new HashMap<>();
    private final Map<TableId, TableDefinition> lastSeen = new HashMap<>();
    private boolean checkpointed;

    Lineage(Rules rules) {
        this.rules = rules;
    }

    /** Takes the notes of the last checkpoint, and the promise that new ones will be kept. */
    void restore(Iterable<Note> saved) {
        checkpointed = true;
        saved.forEach(this::add);
    }

    List<Note> notes() {
        return notes.values().stream().flatMap(Set::stream).toList();
    }

    private void add(Note note) {
        notes.computeIfAbsent(new TableId(note.database, note.table), id -> new HashSet<>())
                .add(note);
    }

    private static Note note(Rule rule, TableId table, String column) {
        return new Note(
                rule.toString(), table.database(), table.table(), NameCase.LOWER.apply(column));
    }

    private boolean has(Rule rule, TableId table, String column) {
        Set<Note> known = notes.get(table);
        return known != null && known.contains(note(rule, table, column));
    }

    private List<String> followed(Rule rule, TableId table) {
        return notes.getOrDefault(table, Set.of()).stream()
                .filter(note -> note.rule.equals(rule.toString()) && !note.column.isEmpty())
                .map(Note::column)
                .toList();
    }

    boolean covers(Rule rule, TableId table) {
        return rules.names(rule, table) || has(rule, table, "");
    }

    boolean covers(Rule rule, TableId table, String column) {
        ColumnGlob glob = rule.columns();
        return rules.names(rule, table, column)
                || has(rule, table, column)
                || (glob != null && has(rule, table, "") && glob.matches(column));
    }

    private static boolean isOutright(Rule rule, TableId table) {
        return rule.columns() != null && !rule.columns().wild() && rule.tables().names(table);
    }

    private static List<String> names(TableDefinition table) {
        return table.columns().stream().map(Column::name).toList();
    }

    /** Fails if a column that a rule needs is missing from a definition, with no known reason. */
    void require(TableDefinition table) {
        rules.all().forEach(rule -> require(rule, table.id(), names(table)));
        compare(lastSeen.put(table.id(), table), table);
    }

    private void require(Rule rule, TableId id, Collection<String> names) {
        if (rule.followsRenames()
                && isOutright(rule, id)
                && !has(rule, id, "")
                && names.stream().noneMatch(name -> covers(rule, id, name))) {
            String wanted = requireNonNull(rule.columns()).text();
            throw new SetupException(
                    ("Rule %s matches no column of %s. %s Rules use the source's names. If the"
                                    + " column was renamed, write '%s|new_name'; if it was"
                                    + " dropped, remove the rule.")
                            .formatted(rule, id, NearMatch.hint(wanted, names), wanted));
        }
    }

    /** Fails if a hidden column gave way to a new one, and no statement said how. */
    private void compare(@Nullable TableDefinition old, TableDefinition now) {
        if (old == null) {
            return;
        }
        TableId id = now.id();
        for (Rule rule : rules.all().stream().filter(Rule::hides).toList()) {
            List<String> gone =
                    names(old).stream()
                            .filter(name -> now.indexOf(name) < 0 && covers(rule, id, name))
                            .toList();
            List<String> fresh =
                    names(now).stream()
                            .filter(name -> old.indexOf(name) < 0 && !isDecided(id, name))
                            .toList();
            if (!gone.isEmpty() && !fresh.isEmpty()) {
                throw new SetupException(
                        ("Table %s lost %s, which %s hides, and gained %s, which may hold the same"
                                        + " values. Name those in mask, dropColumns or reveal.")
                                .formatted(id, gone, rule, fresh));
            }
        }
    }

    /** Whether the user said that the column is secret, or that it is not. */
    boolean isDecided(TableId table, String column) {
        return rules.all().stream()
                .anyMatch(
                        rule ->
                                (rule.hides() || rule.kind() == Rule.Kind.REVEAL)
                                        && covers(rule, table, column));
    }

    /** Follows one statement, and says whether any rule now covers more than it did. */
    boolean follow(TableId table, SchemaChange ddl) {
        TableId to = table;
        Map<String, String> renamed = new LinkedHashMap<>();
        List<String> dropped = new ArrayList<>();
        List<String> introduced = new ArrayList<>();
        boolean explained = true;
        for (SchemaAction action : ddl.actions()) {
            if (action instanceof SchemaAction.RenameColumn rename) {
                renamed.put(rename.from(), rename.to());
            } else if (action instanceof SchemaAction.ModifyColumn modify) {
                renamed.put(modify.from(), modify.column().name());
            } else if (action instanceof SchemaAction.DropColumn drop) {
                dropped.add(drop.name());
            } else if (action instanceof SchemaAction.AddColumn add) {
                introduced.add(add.column().name());
            } else if (action instanceof SchemaAction.RenameTable rename && rename.captured()) {
                to = rename.to();
            } else if (action instanceof SchemaAction.ReplaceTable
                    || action instanceof SchemaAction.Unparsed) {
                explained = false;
            }
        }
        introduced.addAll(renamed.values());
        if (rules.keeps(table)) {
            List<String> left = new ArrayList<>(dropped);
            left.addAll(renamed.keySet());
            requireBefore(table, ddl, introduced, left);
        }
        if (explained) {
            lastSeen.remove(table);
        } else if (ddl.before() != null) {
            lastSeen.put(table, ddl.before());
        }
        if (!rules.keeps(to)) {
            return false;
        }
        List<Note> learned = new ArrayList<>();
        for (Rule rule : rules.all()) {
            if (rule.followsRenames() && covers(rule, table)) {
                learned.addAll(followTable(rule, table, to, ddl.after()));
                learned.addAll(followColumns(rule, table, to, renamed, dropped));
            }
        }
        learned.forEach(this::add);
        if (!checkpointed) {
            requireNoticeable(to, ddl.after(), introduced);
            learned.stream().map(Note::rule).distinct().forEach(rule -> warn(rule, table));
        }
        return !learned.isEmpty();
    }

    /** The statement may be the first thing after a restore, and bring a forgotten name back. */
    private void requireBefore(
            TableId table, SchemaChange ddl, List<String> introduced, List<String> left) {
        TableDefinition known = ddl.before() != null ? ddl.before() : ddl.after();
        List<String> names = new ArrayList<>(left);
        if (known != null) {
            names(known).stream()
                    .filter(name -> ddl.before() != null || !introduced.contains(name))
                    .forEach(names::add);
        }
        for (Rule rule : rules.all()) {
            if (known != null
                    || introduced.stream().anyMatch(name -> rules.names(rule, table, name))) {
                require(rule, table, names);
            }
        }
    }

    private static void warn(String rule, TableId table) {
        LOG.warn(
                "Rule {} follows a renamed or dropped column of {}. Bring the rule up to date:"
                        + " after a restore the job will stop until you do.",
                rule,
                table);
    }

    private List<Note> followTable(
            Rule rule, TableId table, TableId to, @Nullable TableDefinition after) {
        if (to.equals(table)) {
            return List.of();
        }
        List<Note> learned = new ArrayList<>();
        followed(rule, table).forEach(column -> learned.add(note(rule, to, column)));
        boolean matters =
                rule.columns() == null
                        || rule.kind() == Rule.Kind.KEEP_COLUMNS
                        || after == null
                        || names(after).stream().anyMatch(name -> covers(rule, table, name));
        if (matters && !covers(rule, to) && !hasTwin(rule, to)) {
            if (!checkpointed) {
                throw new SetupException(
                        "Table %s was renamed to %s, which rule %s does not cover. Add the new name"
                                        .formatted(table, to, rule)
                                + " to the rule's tables, or leave that table out.");
            }
            learned.add(note(rule, to, ""));
        }
        return learned;
    }

    /** Whether another rule does the same for the table. */
    private boolean hasTwin(Rule rule, TableId table) {
        return rules.of(rule.kind())
                .anyMatch(
                        other ->
                                rules.names(other, table)
                                        && String.valueOf(other.columns())
                                                .equalsIgnoreCase(String.valueOf(rule.columns())));
    }

    private List<Note> followColumns(
            Rule rule,
            TableId table,
            TableId to,
            Map<String, String> renamed,
            Collection<String> dropped) {
        List<Note> learned = new ArrayList<>();
        renamed.forEach(
                (from, name) -> {
                    if (covers(rule, table, from)
                            && !covers(rule, table, name)
                            && rules.of(rule.kind())
                                    .noneMatch(other -> rules.names(other, to, name))) {
                        learned.add(note(rule, to, name));
                    }
                });
        boolean left =
                dropped.stream().anyMatch(name -> covers(rule, table, name))
                        || renamed.entrySet().stream()
                                .anyMatch(
                                        rename ->
                                                covers(rule, table, rename.getKey())
                                                        && !covers(rule, table, rename.getValue()));
        if (left && isOutright(rule, to)) {
            learned.add(note(rule, to, ""));
        }
        return learned;
    }

    /** Fails unless {@link #require} would notice that the table's notes had been forgotten. */
    private void requireNoticeable(
            TableId table, @Nullable TableDefinition after, List<String> introduced) {
        List<String> present = after == null ? introduced : names(after);
        for (Rule rule : rules.all()) {
            List<String> followed =
                    followed(rule, table).stream()
                            .filter(name -> after == null || after.indexOf(name) >= 0)
                            .toList();
            if (followed.isEmpty()) {
                continue;
            }
            ColumnGlob glob = requireNonNull(rule.columns());
            if (!isOutright(rule, table)
                    || (after == null && glob.alternatives())
                    || present.stream().anyMatch(name -> rules.names(rule, table, name))) {
                throw new SetupException(
                        ("A column of %s under rule %s is now called '%s', which a restored job"
                                        + " could not know. Write '%s|%s' in the rule and restart.")
                                .formatted(table, rule, followed.get(0), glob, followed.get(0)));
            }
        }
    }
}
