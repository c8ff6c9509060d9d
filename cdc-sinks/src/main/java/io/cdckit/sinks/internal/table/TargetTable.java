package io.cdckit.sinks.internal.table;

import io.cdckit.model.Index;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table as the target has it.
 *
 * @param own whether a replica sink created it, and so looks after its indexes and partitions
 * @param linked whether it has triggers or is at either end of a foreign key
 */
public record TargetTable(
        TableId id,
        List<TargetColumn> columns,
        List<Key> indexes,
        boolean own,
        boolean linked,
        boolean partitioned) {

    /** The comment that marks a table as {@link #own()}. */
    static final String OWN_MARK = "Created by CDC Kit";

    /** An index. Where it has an expression, its columns have an empty string. */
    public record Key(String name, List<String> columns, boolean unique, boolean primary) {

        /** Whether it is on these columns, in any order and letter case. */
        boolean isOn(Collection<String> names) {
            return folded(columns).equals(folded(names));
        }

        private static Set<String> folded(Collection<String> names) {
            return names.stream()
                    .map(name -> name.toLowerCase(Locale.ROOT))
                    .collect(Collectors.toSet());
        }
    }

    /** The column of this name, or else one whose name differs only in letter case. */
    public @Nullable TargetColumn column(String name) {
        TargetColumn near = null;
        for (TargetColumn column : columns) {
            if (column.name().equals(name)) {
                return column;
            }
            near = column.name().equalsIgnoreCase(name) ? column : near;
        }
        return near;
    }

    /** The target's spelling of a column's name. */
    String spelling(String name) {
        TargetColumn column = column(name);
        return column == null ? name : column.name();
    }

    @Nullable Key primaryKey() {
        return indexes.stream().filter(Key::primary).findAny().orElse(null);
    }

    /** The columns of an index, as a {@link Key} has them. */
    static List<String> columns(Index index) {
        return index.parts().stream()
                .map(part -> Objects.requireNonNullElse(part.column(), ""))
                .toList();
    }

    /** A MySQL table of this definition. */
    public static TargetTable of(TableDefinition table, boolean own, boolean linked) {
        List<Key> keys = new ArrayList<>();
        if (!table.primaryKey().isEmpty()) {
            keys.add(new Key("PRIMARY", table.primaryKey(), true, true));
        }
        for (Index index : table.indexes()) {
            keys.add(
                    new Key(
                            String.valueOf(index.name()),
                            columns(index),
                            index.kind() == Index.Kind.UNIQUE,
                            false));
        }
        return new TargetTable(
                table.id(),
                table.columns().stream()
                        .map(
                                column ->
                                        new TargetColumn(
                                                column.name(),
                                                column.type(),
                                                "",
                                                column.nullable(),
                                                column.generatedAs() != null,
                                                column.onUpdateNow()))
                        .toList(),
                keys,
                own,
                linked || !table.foreignKeys().isEmpty(),
                table.partitioning() != null);
    }
}
