package io.cdckit.source.internal.follow;

import io.cdckit.model.ForeignKey;
import io.cdckit.model.Operation;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.source.internal.copy.Cascades;
import io.cdckit.source.internal.log.LogFault;
import io.cdckit.source.internal.log.RowDecoder.Row;
import io.cdckit.source.internal.log.RowsEvent;
import io.cdckit.source.internal.server.SourceServer;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has child tables copied again when a replica cannot repeat a cascade. It can if it is sent the
 * parent's change, and holds the tables on the way as they are at that place in the log.
 */
final class CascadeWatch {
    private static final Logger LOG = LoggerFactory.getLogger(CascadeWatch.class);
    private static final int NO_GRANT = 1142;

    private final SourceServer server;
    private final FollowedTables tables;
    private final boolean active;
    private final Map<TableId, TableDefinition> uncaptured = new HashMap<>();
    private final Set<TableId> asked = new HashSet<>();
    private @Nullable Cascades cascades;

    CascadeWatch(SourceServer server, FollowedTables tables, boolean mayCopy) throws SQLException {
        this.server = server;
        this.tables = tables;
        this.active = mayCopy && server.hidesCascades();
    }

    /** Call this once the table has its new definition. Most DDL leaves the links as they are. */
    void definitionChanged(TableId table) {
        if (cascades != null && !cascades.holdFor(table, tables.catalog().get(table))) {
            cascades = null;
        }
    }

    /** A statement may have changed tables that are not captured, and nothing says which. */
    void statementRan() {
        if (!asked.isEmpty()) {
            cascades = null;
        }
    }

    /** The foreign keys of the captured tables, and of the tables above them. */
    Cascades cascades() throws SQLException {
        if (cascades == null) {
            List<TableDefinition> all =
                    new ArrayList<>(active ? tables.catalog().tables() : List.of());
            asked.clear();
            uncaptured.clear();
            for (int i = 0; i < all.size(); i++) {
                for (ForeignKey key : all.get(i).foreignKeys()) {
                    TableId parent = key.parent();
                    TableDefinition definition =
                            Cascades.acts(key) && !tables.isFollowed(parent) && asked.add(parent)
                                    ? read(parent)
                                    : null;
                    if (definition != null) {
                        uncaptured.put(parent, definition);
                        all.add(definition);
                    }
                }
            }
            cascades = new Cascades(all);
        }
        return cascades;
    }

    private @Nullable TableDefinition read(TableId table) throws SQLException {
        try {
            return server.definition(table);
        } catch (SQLException e) {
            if (e.getErrorCode() == NO_GRANT) {
                return null;
            }
            throw e;
        }
    }

    /** Whether these rows can have changed others. */
    boolean concerns(RowsEvent event) throws SQLException {
        return active
                && event.operation() != Operation.INSERT
                && !event.skipsForeignKeys()
                && cascades().isParent(event.table().id());
    }

    /** Notes rows as they were logged and as they are sent, and reports each table they reach. */
    void sent(List<Row> logged, List<Row> sent, Consumer<TableId> reached) throws SQLException {
        Set<TableId> repeatable = new HashSet<>();
        Set<TableId> lost = new HashSet<>();
        for (int i = 0; i < logged.size(); i++) {
            Row row = logged.get(i);
            RowImage before = row.before();
            boolean whole = sent.get(i).before() == before && sent.get(i).after() == row.after();
            if (before != null) {
                (whole ? repeatable : lost).addAll(cascades().children(before, row.after()));
            }
        }
        spread(repeatable, true, reached);
        spread(lost, false, reached);
    }

    /** Notes rows that are not sent at all. */
    void unsent(RowsEvent event, Consumer<TableId> reached) throws SQLException {
        TableId table = event.table().id();
        Set<TableId> children = cascades().children(table, event.operation() == Operation.UPDATE);
        TableDefinition definition = uncaptured.getOrDefault(table, tables.catalog().get(table));
        if (definition != null && !children.isEmpty() && event.operation() == Operation.UPDATE) {
            try {
                Set<TableId> changed = new HashSet<>();
                for (Row row :
                        event.table().decoder(definition, server.collations()).decode(event)) {
                    changed.addAll(
                            cascades().children(Objects.requireNonNull(row.before()), row.after()));
                }
                children = changed;
            } catch (LogFault e) {
                LOG.debug("Taking every update of {} for a key change", table, e);
            }
        }
        spread(children, false, reached);
    }

    private void spread(Set<TableId> children, boolean repeatable, Consumer<TableId> reached)
            throws SQLException {
        record Visit(TableId table, boolean repeatable) {}
        Set<Visit> seen = new HashSet<>();
        Deque<Visit> next = new ArrayDeque<>();
        children.forEach(child -> next.add(new Visit(child, repeatable)));
        for (Visit visit; (visit = next.poll()) != null; ) {
            if (!seen.add(visit)) {
                continue;
            }
            TableId table = visit.table();
            TableCopy copy = tables.copies().get(table);
            boolean followed = tables.isFollowed(table);
            reached.accept(table);
            if (followed
                    && (!visit.repeatable() || (copy != null && copy.ahead()))
                    && tables.copies().outdate(table)) {
                LOG.warn(
                        "{} will be copied again: a foreign key changed its rows while its parent"
                                + " was being copied, or is not captured",
                        table);
            }
            boolean passesOn = visit.repeatable() && followed && copy == null;
            cascades().children(table).forEach(child -> next.add(new Visit(child, passesOn)));
        }
    }
}
