package io.cdckit.source.internal.copy;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import io.cdckit.model.ForeignKey;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which tables a change to a row reaches through foreign keys, with no trace in the log. */
public final class Cascades {
    private record Link(TableId child, ForeignKey key) {}

    private final Map<TableId, List<Link>> links = new HashMap<>();
    private final MutableGraph<TableId> graph =
            GraphBuilder.directed().allowsSelfLoops(true).build();

    public Cascades(Collection<TableDefinition> tables) {
        for (TableDefinition child : tables) {
            for (ForeignKey key : child.foreignKeys()) {
                if (acts(key)) {
                    links.computeIfAbsent(key.parent(), parent -> new ArrayList<>())
                            .add(new Link(child.id(), key));
                    graph.putEdge(key.parent(), child.id());
                }
            }
        }
    }

    /** Whether the key ever changes child rows. */
    public static boolean acts(ForeignKey key) {
        return acts(key, true) || acts(key, false);
    }

    private static boolean acts(ForeignKey key, boolean update) {
        return (update ? key.onUpdate() : key.onDelete()) != ForeignKey.Rule.RESTRICT;
    }

    /** Whether these links are still right for a table that now has this definition, or none. */
    public boolean holdFor(TableId table, @Nullable TableDefinition definition) {
        return !graph.nodes().contains(table)
                && (definition == null
                        || definition.foreignKeys().stream().noneMatch(Cascades::acts));
    }

    /** Whether a change to the table can change other rows. */
    public boolean isParent(TableId table) {
        return links.containsKey(table);
    }

    /** The tables that a change to this one can reach, and the table itself. */
    public Set<TableId> reachableFrom(TableId table) {
        return graph.nodes().contains(table) ? Graphs.reachableNodes(graph, table) : Set.of(table);
    }

    /** The tables that a change to any row of this one can reach in one step. */
    public Set<TableId> children(TableId table) {
        return isParent(table) ? graph.successors(table) : Set.of();
    }

    /** The tables that updating, or else deleting, any row of this one can reach in one step. */
    public Set<TableId> children(TableId table, boolean update) {
        return links.getOrDefault(table, List.of()).stream()
                .filter(link -> acts(link.key(), update))
                .map(Link::child)
                .collect(Collectors.toSet());
    }

    /** The tables that updating or deleting this row reaches in one step. */
    public Set<TableId> children(RowImage before, @Nullable RowImage after) {
        Set<TableId> reached = Set.of();
        for (Link link : links.getOrDefault(before.definition().id(), List.of())) {
            ForeignKey key = link.key();
            if (acts(key, after != null) && (after == null || differ(key, before, after))) {
                reached = reached.isEmpty() ? new HashSet<>() : reached;
                reached.add(link.child());
            }
        }
        return reached;
    }

    private static boolean differ(ForeignKey key, RowImage before, RowImage after) {
        for (String column : key.parentColumns()) {
            int index = before.definition().indexOf(column);
            if (index < 0 || !Objects.deepEquals(before.get(index), after.get(index))) {
                return true;
            }
        }
        return false;
    }
}
