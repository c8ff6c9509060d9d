package io.cdckit.sinks.internal.replica;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.ForeignKey;
import io.cdckit.model.ForeignKey.Rule;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.sinks.DeadLetter;
import io.cdckit.sinks.internal.table.Binding;
import io.cdckit.sinks.internal.table.Field;
import io.cdckit.sinks.internal.table.Rows;
import io.cdckit.sinks.internal.writer.Batch;
import io.cdckit.sinks.internal.writer.Hashes;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Does to child rows what the source's foreign keys did. InnoDB logs no row events for that, so it
 * is worked out from the definitions, and holds for any dialect, for shards and for soft deletes.
 */
final class Cascades {
    private static final long REREAD_NANOS = Duration.ofMinutes(1).toNanos();

    /** InnoDB's own limit. */
    private static final int DEEPEST = 15;

    private record Link(TableState child, TableDefinition definition, ForeignKey key) {}

    private final Replica replica;
    private @Nullable ListMultimap<TableId, Link> byParent;
    private long readAt;

    Cascades(Replica replica) {
        this.replica = replica;
    }

    /** Has the foreign keys read again when they are next needed. */
    void forget() {
        byParent = null;
    }

    /** Called before a batch, to notice tables that other writers have added. */
    void age() {
        if (System.nanoTime() - readAt > REREAD_NANOS) {
            forget();
        }
    }

    private List<Link> links(TableId parent) throws SQLException {
        if (byParent == null) {
            ListMultimap<TableId, Link> links = ArrayListMultimap.create();
            for (TableState child : replica.store.withCascades()) {
                TableDefinition definition = Objects.requireNonNull(child.definition);
                definition
                        .foreignKeys()
                        .forEach(key -> links.put(key.parent(), new Link(child, definition, key)));
            }
            byParent = links;
            readAt = System.nanoTime();
        }
        return byParent.containsKey(parent) ? byParent.get(parent) : List.of();
    }

    /** Whether an update or delete of this table reaches other rows. */
    boolean reaches(Member parent, DataChangeInfo change) throws SQLException {
        RowImage before = change.before();
        if (before == null || change.skipsForeignKeys()) {
            return false;
        }
        for (Link link : links(parent.source())) {
            if (rule(link, before, change.after()) != Rule.RESTRICT) {
                return true;
            }
        }
        return false;
    }

    private static Rule rule(Link link, RowImage before, @Nullable RowImage after) {
        List<String> columns = link.key.parentColumns();
        if (columns.isEmpty()
                || columns.stream().anyMatch(name -> before.definition().indexOf(name) < 0)) {
            return Rule.RESTRICT; // a transform has taken the columns out
        }
        if (after == null) {
            return link.key.onDelete();
        }
        return columns.stream()
                        .allMatch(name -> Objects.deepEquals(before.get(name), after.get(name)))
                ? Rule.RESTRICT
                : link.key.onUpdate();
    }

    /** Follows the deletion of rows, or with an after image, the update of one. */
    void follow(
            Batch batch, TableId parent, List<RowImage> before, @Nullable RowImage after, int depth)
            throws SQLException {
        for (Link link : depth > DEEPEST || before.isEmpty() ? List.<Link>of() : links(parent)) {
            Rule rule = rule(link, before.get(0), after);
            if (rule != Rule.RESTRICT) {
                boolean deletes = rule == Rule.CASCADE && after == null;
                List<RowImage> old = before.stream().map(row -> asChild(link, row)).toList();
                follow(
                        batch,
                        link,
                        old,
                        deletes ? null : asChild(link, rule == Rule.SET_NULL ? null : after),
                        depth);
            }
        }
    }

    /** A child row that has only its foreign key, which refers to this parent. */
    private static RowImage asChild(Link link, @Nullable RowImage parent) {
        @Nullable Object[] values = new Object[link.definition.columns().size()];
        for (int i = 0; parent != null && i < link.key.columns().size(); i++) {
            values[link.definition.require(link.key.columns().get(i))] =
                    parent.get(link.key.parentColumns().get(i));
        }
        return link.child.shape.row(RowImage.wrap(link.definition, values), false);
    }

    private void follow(
            Batch batch, Link link, List<RowImage> old, @Nullable RowImage now, int depth)
            throws SQLException {
        Rows rows = replica.rows;
        TableState child = link.child;
        Binding binding = replica.bind(child, link.definition);
        List<Field> columns = binding.fields(link.key.columns());
        List<Field> referred =
                binding.fields(
                        links(child.member.source()).stream()
                                .flatMap(next -> next.key.parentColumns().stream())
                                .filter(name -> link.definition.indexOf(name) >= 0)
                                .distinct()
                                .toList());
        boolean goesOn =
                now == null ? !referred.isEmpty() : referred.stream().anyMatch(columns::contains);
        List<RowImage> reached = followInLetters(batch, link, old, now);
        String live = child.shape.condition(rows, binding, link.definition, true);
        for (String condition : rows.among(columns, old)) {
            if (goesOn) {
                rows.scan(
                        binding,
                        referred,
                        live + " AND " + condition,
                        printed -> reached.add(Rows.parse(binding, referred, printed)));
            }
            if (now == null) {
                child.shape.delete(rows, binding, link.definition, condition);
            } else {
                rows.update(binding, rows.assignments(columns, now), live + " AND " + condition);
            }
        }
        if (now == null) {
            follow(batch, child.member.source(), reached, null, depth + 1);
        } else if (goesOn) {
            for (RowImage row : reached) {
                follow(
                        batch,
                        child.member.source(),
                        List.of(row),
                        moved(link, row, now),
                        depth + 1);
            }
        }
    }

    /** Rows that wait as dead letters are children too. Returns those that were reached. */
    private static List<RowImage> followInLetters(
            Batch batch, Link link, List<RowImage> old, @Nullable RowImage now)
            throws SQLException {
        List<RowImage> reached = new ArrayList<>();
        if (batch.hasLetters(link.child.scope)) {
            Set<String> keys =
                    old.stream().map(row -> reference(link, row)).collect(Collectors.toSet());
            batch.rewriteLetters(
                    link.child.scope,
                    link.child.scope,
                    letter -> {
                        RowImage row = Letters.change(letter).after();
                        if (row == null
                                || link.key.columns().stream()
                                        .anyMatch(name -> row.get(name) == null)
                                || !keys.contains(reference(link, row))) {
                            return letter;
                        }
                        reached.add(row);
                        return now == null
                                ? null
                                : Letters.withRows(
                                        letter,
                                        ((DeadLetter.Row) letter.write()).target(),
                                        image -> moved(link, image, now));
                    });
        }
        return reached;
    }

    private static String reference(Link link, RowImage child) {
        List<@Nullable Object> values = new ArrayList<>();
        link.key.columns().forEach(name -> values.add(child.get(name)));
        return Hashes.of(values);
    }

    private static RowImage moved(Link link, RowImage child, RowImage now) {
        @Nullable Object[] values = new Object[child.size()];
        Arrays.setAll(values, child::get);
        link.key
                .columns()
                .forEach(name -> values[child.definition().require(name)] = now.get(name));
        return RowImage.wrap(child.definition(), values);
    }

    /**
     * Keeps foreign keys pointing at a parent whose name or columns changed, and returns the
     * children to save.
     *
     * @param origins for the parent's columns, their names before
     */
    List<TableState> repoint(TableState parent, TableId oldName, Map<String, String> origins)
            throws SQLException {
        Map<String, String> names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        origins.forEach((now, was) -> names.put(was, now));
        boolean renamed = !oldName.equals(parent.member.source());
        List<TableState> changed = new ArrayList<>();
        if (!renamed
                && names.entrySet().stream()
                        .allMatch(entry -> entry.getKey().equals(entry.getValue()))) {
            return changed;
        }
        for (TableState stored : replica.store.withCascades()) {
            boolean self = stored.member.source().equals(oldName);
            TableDefinition definition =
                    Objects.requireNonNull(self ? parent.definition : stored.definition);
            Map<String, String> columns = self ? Map.of() : names;
            List<ForeignKey> keys =
                    definition.foreignKeys().stream()
                            .map(
                                    key ->
                                            key.parent().equals(oldName)
                                                    ? repointed(
                                                            key, parent.member.source(), columns)
                                                    : key)
                            .toList();
            if (!keys.equals(definition.foreignKeys())) {
                (self ? parent : stored).definition =
                        definition.toBuilder().foreignKeys(keys).build();
                if (!self) {
                    changed.add(stored);
                }
            }
        }
        return changed;
    }

    private static ForeignKey repointed(ForeignKey key, TableId parent, Map<String, String> names) {
        return new ForeignKey(
                key.name(),
                key.columns(),
                parent,
                key.parentColumns().stream().map(name -> names.getOrDefault(name, name)).toList(),
                key.onDelete(),
                key.onUpdate());
    }
}
