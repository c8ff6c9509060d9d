package io.cdckit.source.internal;

import io.cdckit.connect.StartMode;
import io.cdckit.connect.TablePattern;
import io.cdckit.ddl.Catalog;
import io.cdckit.model.RowKey;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.source.internal.copy.ChunkKey;
import io.cdckit.source.internal.copy.Pace;
import io.cdckit.source.internal.follow.LogState;
import io.cdckit.source.internal.server.Reconnector;
import io.cdckit.source.internal.server.SourceServer;
import io.cdckit.source.internal.server.StartingPoint;
import io.cdckit.transform.HiddenColumns;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The enumerator's questions to the server. They run off the coordinator's thread. */
final class Planner implements Closeable {
    /** Chunks, and where planning goes on after them. */
    record Planned(List<Split.ToRead> chunks, Plan.Cursor next) {}

    private final TablePattern pattern;
    private final StartMode mode;
    private final Pace pace;
    private final HiddenColumns hidden;
    private final Reconnector connection;
    private @Nullable Catalog catalog;

    Planner(ExactSource source, int readers) {
        this.pattern = source.settings().tables();
        this.mode = source.settings().start();
        this.pace = source.pace(readers);
        this.hidden = source.hidden();
        this.connection = source.reconnector();
    }

    LogState start() throws IOException, InterruptedException {
        StartingPoint start = connection.run(server -> StartingPoint.find(server, pattern, mode));
        return new LogState(
                start.point(),
                null,
                new LogState.Tables(
                        start.catalog().toBytes(), start.tables(), List.of(), List.of(), null),
                !mode.readsSnapshot());
    }

    /** Plans up to this many chunks. */
    Planned plan(LogState start, String copyId, Plan.Cursor from, int count)
            throws IOException, InterruptedException {
        if (catalog == null) {
            catalog = Catalog.fromBytes(start.tables().catalog(), pattern::matches);
        }
        List<TableId> tables = start.tables().followed();
        List<Split.ToRead> chunks = new ArrayList<>();
        Plan.Cursor at = from;
        while (at.table() < tables.size() && chunks.size() < count) {
            TableId table = tables.get(at.table());
            RowKey after = at.after();
            RowKey upTo = null;
            if (pattern.matches(table)) {
                TableDefinition definition = Objects.requireNonNull(catalog.get(table));
                upTo = connection.run(server -> endOfChunk(server, definition, after)).orElse(null);
                Split.ChunkId id = new Split.ChunkId(table, at.chunk());
                chunks.add(
                        new Split.ToRead(
                                id,
                                definition,
                                after,
                                upTo,
                                start.point().server(),
                                copyId,
                                false));
            }
            at =
                    upTo == null
                            ? new Plan.Cursor(at.table() + 1, 0, null)
                            : new Plan.Cursor(at.table(), at.chunk() + 1, upTo);
        }
        return new Planned(chunks, at);
    }

    private Optional<RowKey> endOfChunk(
            SourceServer server, TableDefinition table, @Nullable RowKey after)
            throws SQLException {
        int rows = pace.chunkRows(server, table.id());
        return Optional.ofNullable(
                new ChunkKey(table).endOfChunk(server, after, null, rows, hidden));
    }

    @Override
    public void close() throws IOException {
        connection.close();
    }
}
