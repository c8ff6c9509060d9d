package io.cdckit.source.internal.copy;

import com.google.common.collect.Lists;
import io.cdckit.ddl.MySqlText;
import io.cdckit.model.Column;
import io.cdckit.model.RowImage;
import io.cdckit.model.RowKey;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.source.internal.log.RowDecoder.Row;
import io.cdckit.source.internal.log.RowsEvent;
import io.cdckit.source.internal.server.Bracket;
import io.cdckit.source.internal.server.Bracket.Window;
import io.cdckit.source.internal.server.SourceServer;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one key range of one table in a short transaction, and ties it to a point in the log. */
public final class ChunkReader {
    /** How often to try for a moment when no one writes to a table that has no key. */
    private static final int QUIET_ATTEMPTS = 20;

    private static final long GAP_MILLIS = 25;

    private final SourceServer server;
    private final TableDefinition definition;
    private final TableId table;
    private final ChunkKey key;
    private final Pace pace;
    private final @Nullable RowKey after;
    private final @Nullable RowKey upTo;

    /** The range starts after one key and ends with another. Null leaves that end open. */
    public ChunkReader(
            SourceServer server,
            TableDefinition definition,
            @Nullable RowKey after,
            @Nullable RowKey upTo,
            Pace pace) {
        this.pace = pace;
        this.server = server;
        this.definition = definition;
        this.table = definition.id();
        this.key = new ChunkKey(definition);
        this.after = after;
        this.upTo = upTo;
    }

    /** Whether rows that are read under one definition are also rows of the other. */
    static boolean sameRows(TableDefinition one, @Nullable TableDefinition other) {
        return other != null
                && shape(one).equals(shape(other))
                && one.primaryKey().equals(other.primaryKey());
    }

    private static List<List<?>> shape(TableDefinition table) {
        return Lists.transform(
                table.columns(),
                (Column column) -> List.of(column.name(), column.type(), column.nullable()));
    }

    /** The chunk, or null if the table is gone or no longer has the definition. */
    public @Nullable Chunk read() throws SQLException, IOException {
        boolean transactional = server.isTransactional(table);
        try (Bracket bracket = new Bracket(server, table)) {
            for (int attempt = 0; ; attempt++) {
                RowSpool spool = new RowSpool(definition);
                Chunk chunk = null;
                try {
                    if (!begin(server) || !sameRows(definition, server.heldDefinition(table))) {
                        return null;
                    }
                    chunk =
                            transactional
                                    ? readInView(bracket, spool, attempt)
                                    : readUnderTableLock(bracket, spool);
                    if (chunk != null) {
                        return chunk;
                    }
                } finally {
                    if (chunk == null) {
                        spool.close();
                    }
                    server.endTransaction();
                }
                server.pause(attempt, "a moment at which " + table + " can be read exactly");
            }
        }
    }

    /** Opens the table, which holds off DDL on it, without starting the transaction's view. */
    private boolean begin(SourceServer connection) throws SQLException {
        connection.execute("START TRANSACTION READ ONLY");
        return connection.tryOnTable("SELECT 1 FROM " + MySqlText.name(table) + " LIMIT 0");
    }

    private @Nullable Window startView(SourceServer connection, Bracket bracket)
            throws SQLException, IOException {
        bracket.beforeRead();
        connection.execute("SELECT 1 FROM " + MySqlText.name(table) + " LIMIT 1");
        return bracket.afterRead();
    }

    private @Nullable Chunk readInView(Bracket bracket, RowSpool spool, int attempt)
            throws SQLException, IOException {
        Window window = startView(server, bracket);
        if (window == null) {
            return null;
        }
        if (definition.primaryKey().isEmpty() && !window.rows().isEmpty()) {
            if (attempt < QUIET_ATTEMPTS) {
                return null;
            }
            // Views that follow each other closely find a busy row's same values in both windows.
            SourceServer.sleep(attempt % QUIET_ATTEMPTS * GAP_MILLIS);
            return readInTwoViews(bracket, window, spool);
        }
        select(server, spool);
        return settleByKey(window, spool);
    }

    /** An engine with no views, such as MyISAM, locks the table for the query itself. */
    private @Nullable Chunk readUnderTableLock(Bracket bracket, RowSpool spool)
            throws SQLException, IOException {
        bracket.beforeRead();
        select(server, spool);
        Window window = bracket.afterRead();
        return window == null || (definition.primaryKey().isEmpty() && !window.rows().isEmpty())
                ? null
                : settleByKey(window, spool);
    }

    private void select(SourceServer connection, RowSpool spool) throws SQLException, IOException {
        try (Statement statement = connection.statement()) {
            statement.setFetchSize(Integer.MIN_VALUE); // the driver's way to ask for streaming
            try (ResultSet result =
                    statement.executeQuery(key.select(definition.columns(), after, upTo))) {
                spool.addAll(result, pace);
            }
        }
    }

    /** Whichever changes of the window the read saw, each key ends as the last one left it. */
    private Chunk settleByKey(Window window, RowSpool spool) throws SQLException {
        Map<RowKey, @Nullable RowImage> last = new LinkedHashMap<>();
        for (Row row : decode(window.rows())) {
            if (row.before() != null) {
                last.put(row.before().key(), null);
            }
            if (row.after() != null) {
                last.put(row.after().key(), row.after());
            }
        }
        List<RowImage> alive = last.values().stream().filter(Objects::nonNull).toList();
        List<RowKey> bounds = Stream.of(after, upTo).filter(Objects::nonNull).toList();
        int[] places = key.locateRows(server, alive, bounds);
        List<RowImage> inRange = new ArrayList<>();
        for (int i = 0; i < places.length; i++) {
            if (places[i] == (after == null ? 0 : 1)) {
                inRange.add(alive.get(i));
            }
        }
        return new Chunk(definition, window, spool, row -> last.containsKey(row.key()), inRange);
    }

    /**
     * With no key, the log says only how the number of equal rows changed. A second view, whose own
     * window is about other rows, gives a number to count back from.
     */
    private @Nullable Chunk readInTwoViews(Bracket bracket, Window first, RowSpool spool)
            throws SQLException, IOException {
        Map<RowImage, Integer> counts = changes(first.rows());
        counts.replaceAll((row, change) -> 0);
        try (SourceServer other = server.another();
                RowSpool again = new RowSpool(definition)) {
            // DDL that waits for the first transaction would make this one wait for ever.
            other.execute("SET lock_wait_timeout = 1");
            Window second = begin(other) ? startView(other, bracket) : null;
            List<RowsEvent> between = second == null ? null : second.sinceLast();
            if (second == null
                    || between == null
                    || !Collections.disjoint(changes(second.rows()).keySet(), counts.keySet())) {
                return null;
            }
            select(other, again);
            again.read().forEachRemaining(row -> counts.computeIfPresent(row, (r, n) -> n + 1));
            changes(between).forEach((row, by) -> counts.computeIfPresent(row, (r, n) -> n - by));
        }
        List<RowImage> settled = new ArrayList<>();
        counts.forEach((row, count) -> settled.addAll(Collections.nCopies(count, row)));
        select(server, spool);
        return new Chunk(definition, first, spool, counts::containsKey, settled);
    }

    /** By how much the events change the number of each row that they mention. */
    private Map<RowImage, Integer> changes(List<RowsEvent> events) throws SQLException {
        Map<RowImage, Integer> changes = new HashMap<>();
        for (Row row : decode(events)) {
            if (row.before() != null) {
                changes.merge(row.before(), -1, Integer::sum);
            }
            if (row.after() != null) {
                changes.merge(row.after(), 1, Integer::sum);
            }
        }
        return changes;
    }

    private List<Row> decode(List<RowsEvent> events) throws SQLException {
        List<Row> rows = new ArrayList<>();
        for (RowsEvent event : events) {
            rows.addAll(event.table().decoder(definition, server.collations()).decode(event));
        }
        return rows;
    }
}
