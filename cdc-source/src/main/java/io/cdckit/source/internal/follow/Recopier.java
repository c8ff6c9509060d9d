package io.cdckit.source.internal.follow;

import io.cdckit.model.RowKey;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.source.internal.copy.Cascades;
import io.cdckit.source.internal.copy.Chunk;
import io.cdckit.source.internal.copy.ChunkKey;
import io.cdckit.source.internal.copy.ChunkReader;
import io.cdckit.source.internal.copy.Pace;
import io.cdckit.source.internal.follow.TableCopy.Range;
import io.cdckit.source.internal.log.LogOffset;
import io.cdckit.source.internal.server.SourceServer;
import io.cdckit.transform.HiddenColumns;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies what tables lack, in between the log's transactions. It reads a chunk only when the log is
 * near its end, and holds it until the log reaches the chunk's point, so that it is sent in step.
 */
final class Recopier implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Recopier.class);

    /** A table that keeps being outdated rests this many times as long as its last copy took. */
    private static final int REST = 9;

    /**
     * A chunk that waits for the log. With no chunk, the table was not as expected, and the log
     * should explain that by then.
     *
     * @param starts whether it is the first chunk of a new copy
     */
    record Waiting(
            TableId table,
            boolean starts,
            @Nullable RowKey upTo,
            @Nullable Chunk chunk,
            LogOffset until) {}

    private final SourceServer server;
    private final FollowedTables tables;
    private final CascadeWatch cascades;
    private final Pace pace;
    private final HiddenColumns hidden;
    private final Map<TableId, Long> startedAt = new HashMap<>();
    private final Map<TableId, Long> restsUntil = new HashMap<>();
    private @Nullable LogOffset nearEnd;
    private @Nullable Waiting waiting;

    Recopier(
            SourceServer server,
            FollowedTables tables,
            CascadeWatch cascades,
            LogFollower.Copying copying) {
        this.server = server;
        this.tables = tables;
        this.cascades = cascades;
        this.pace = copying.pace();
        this.hidden = copying.hidden();
    }

    /** Call this between transactions. It gives a chunk to send now, if there is one. */
    @Nullable Waiting poll(LogOffset offset) throws SQLException, IOException {
        if (waiting == null && (nearEnd == null || !offset.isBefore(nearEnd)) && pace.takeTurn()) {
            TableCopy next = tables.copies().isEmpty() ? null : choose();
            if (next == null) {
                nearEnd = null;
                return null;
            }
            nearEnd = nearEnd != null ? nearEnd : server.head().offset();
            if (!offset.isBefore(nearEnd)) {
                waiting = read(next);
            }
        }
        Waiting ready = waiting;
        if (ready == null || offset.isBefore(ready.until())) {
            return null;
        }
        waiting = null;
        if (ready.chunk() != null) {
            return ready;
        } else if (!ready.starts()) {
            tables.awaitCopy(ready.table(), true);
        } else if (server.definition(ready.table()) == null) {
            LOG.info("{} is not copied, since it is no longer a table", ready.table());
            tables.forget(ready.table());
        }
        return null;
    }

    /** Parents go first, since cascades can be repeated only from tables that are whole. */
    private @Nullable TableCopy choose() throws SQLException {
        Cascades links = cascades.cascades();
        Set<TableId> below = new HashSet<>();
        for (TableCopy copy : tables.copies().all()) {
            if (links.isParent(copy.table())) {
                links.reachableFrom(copy.table()).stream()
                        .filter(table -> !links.reachableFrom(table).contains(copy.table()))
                        .forEach(below::add);
            }
        }
        TableCopy fallback = null;
        for (TableCopy copy : tables.copies().all()) {
            long rest = restsUntil.getOrDefault(copy.table(), System.nanoTime());
            if (copy.lacksRows() || (copy.outdated() && System.nanoTime() - rest >= 0)) {
                if (!below.contains(copy.table())) {
                    return copy;
                }
                fallback = fallback == null ? copy : fallback;
            }
        }
        return fallback;
    }

    private Waiting read(TableCopy copy) throws SQLException, IOException {
        TableId table = copy.table();
        boolean starts = !copy.started() || !copy.lacksRows();
        TableDefinition definition =
                starts ? server.definition(table) : tables.catalog().get(table);
        if (starts) {
            startedAt.put(table, System.nanoTime());
        }
        if (definition != null) {
            int index = starts ? 0 : copy.firstUnread();
            RowKey after = index == 0 ? null : copy.ranges().get(index - 1).upTo();
            RowKey limit = starts ? null : copy.ranges().get(index).upTo();
            RowKey upTo =
                    new ChunkKey(definition)
                            .endOfChunk(
                                    server, after, limit, pace.chunkRows(server, table), hidden);
            Chunk chunk = new ChunkReader(server, definition, after, upTo, pace).read();
            if (chunk != null) {
                return new Waiting(table, starts, upTo, chunk, chunk.point().offset());
            }
        }
        return new Waiting(table, starts, null, null, server.head().offset());
    }

    /** Notes that a chunk from {@link #poll} has been sent. */
    void sent(Waiting sent, TableDefinition definition) {
        TableId table = sent.table();
        TableCopy copy = tables.copies().get(table);
        if (sent.starts() || copy == null) {
            tables.catalog().put(definition);
            cascades.definitionChanged(table);
            copy = new TableCopy(table, true, List.of(new Range(null, false, null)), false, false);
        }
        copy = copy.sentUpTo(sent.upTo());
        tables.copies().put(copy);
        Long started = copy.lacksRows() ? null : startedAt.remove(table);
        if (started != null) {
            restsUntil.put(table, System.nanoTime() + REST * (System.nanoTime() - started));
        }
    }

    /** DDL on the table came before the waiting chunk's point, so the chunk is read again. */
    void altered(TableId table) {
        if (waiting != null && waiting.table().equals(table)) {
            discard();
        }
    }

    /** So it is if the chunk may or may not have seen a cascade. */
    void cascadedInto(TableId table, LogOffset transaction) {
        Chunk chunk = waiting == null ? null : waiting.chunk();
        if (chunk != null && !transaction.isBefore(chunk.surelyAfter())) {
            altered(table);
        }
    }

    private void discard() {
        Chunk chunk = waiting == null ? null : waiting.chunk();
        nearEnd = waiting == null ? nearEnd : waiting.until();
        waiting = null;
        if (chunk != null) {
            chunk.close();
        }
    }

    @Override
    public void close() {
        discard();
    }
}
