package io.cdckit.source.internal.follow;

import io.cdckit.model.RowImage;
import io.cdckit.model.RowKey;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.source.internal.copy.ChunkKey;
import io.cdckit.source.internal.follow.TableCopy.Range;
import io.cdckit.source.internal.log.LogOffset;
import io.cdckit.source.internal.log.RowDecoder.Row;
import io.cdckit.source.internal.server.SourceServer;
import io.cdckit.transform.HiddenColumns;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tables that are not yet whole and in step, and which of their logged changes are news. */
final class Copies {
    private static final int MOST_STALE_KEYS = 100_000;

    /** Where the log catches up with the next range of a table. */
    private record CatchUp(LogOffset at, TableId table) {}

    /** The keys at which a table's ranges turn from in step to not, or back. They are few. */
    private record Sieve(ChunkKey key, List<RowKey> bounds, boolean hidesKey) {}

    private final HiddenColumns hidden;
    private final Map<TableId, TableCopy> copies = new LinkedHashMap<>();
    private final Map<TableId, Set<RowKey>> stale = new HashMap<>();
    private final Map<TableId, Sieve> sieves = new HashMap<>();
    private final Queue<CatchUp> catchUps = new PriorityQueue<>(Comparator.comparing(CatchUp::at));
    private @Nullable LogOffset horizon;
    private @Nullable List<TableCopy> copyList;
    private @Nullable List<RowKey> staleList;

    Copies(LogState.Tables state, HiddenColumns hidden) {
        this.hidden = hidden;
        this.horizon = state.horizon();
        // Whatever is unread may have been sent after this state was taken.
        state.copies().forEach(copy -> put(copy.lacksRows() ? copy.asResent() : copy));
        state.stale().forEach(key -> staleKeys(key.table()).add(key));
    }

    boolean isEmpty() {
        return copies.isEmpty() && stale.isEmpty() && horizon == null;
    }

    /**
     * Null once the log has passed every chunk of the snapshot, from whichever attempt and table.
     * What depends on this must come out the same in a replay, so it is part of the state.
     */
    @Nullable LogOffset horizon() {
        return horizon;
    }

    void setHorizon(LogOffset endOfLog) {
        horizon = endOfLog;
    }

    /** Null for a table that is whole and in step. */
    @Nullable TableCopy get(TableId table) {
        return copies.isEmpty() ? null : copies.get(table);
    }

    Collection<TableCopy> all() {
        return copies.values();
    }

    void put(TableCopy copy) {
        copyList = null;
        if (!copy.started()) {
            forgetStale(copy.table());
        }
        if (copy.inStep() && !copy.outdated()) {
            copies.remove(copy.table());
        } else {
            copies.put(copy.table(), copy);
        }
        sieves.remove(copy.table());
        copy.ranges().stream()
                .map(Range::aheadUntil)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .ifPresent(at -> catchUps.add(new CatchUp(at, copy.table())));
    }

    void remove(TableId table) {
        copyList = null;
        copies.remove(table);
        sieves.remove(table);
        forgetStale(table);
    }

    /** Notes that rows of the table changed unseen. Says whether that is news. */
    boolean outdate(TableId table) {
        TableCopy copy = copies.getOrDefault(table, TableCopy.whole(table));
        boolean news = copy.started() && !copy.outdated();
        if (news) {
            put(copy.asOutdated());
        }
        return news;
    }

    /**
     * Call this between transactions. It gives the stale keys that are now certain: no chunk that
     * is ahead of the log can hold them.
     */
    List<RowKey> reached(LogOffset offset) {
        if (horizon != null && !offset.isBefore(horizon)) {
            horizon = null;
        }
        while (!catchUps.isEmpty() && !offset.isBefore(catchUps.element().at())) {
            TableCopy copy = copies.get(catchUps.remove().table());
            TableCopy reached = copy == null ? null : copy.reached(offset);
            if (reached != null && !reached.equals(copy)) {
                put(reached);
            }
        }
        if (stale.isEmpty()) {
            return List.of();
        }
        List<RowKey> certain = new ArrayList<>();
        for (TableId table : List.copyOf(stale.keySet())) {
            TableCopy copy = copies.get(table);
            if (copy == null || !copy.ahead()) {
                certain.addAll(staleKeys(table));
                forgetStale(table);
            }
        }
        return certain;
    }

    /** The rows without the images whose keys are not in step. A key change may lose one half. */
    List<Row> sift(SourceServer server, TableCopy copy, List<Row> rows) throws SQLException {
        List<RowImage> images = new ArrayList<>();
        for (Row row : rows) {
            images.add(Objects.requireNonNullElse(row.before(), row.after()));
            if (row.before() != null && row.after() != null) {
                images.add(row.after());
            }
        }
        if (images.isEmpty()) {
            return rows;
        }
        Sieve sieve =
                sieves.computeIfAbsent(
                        copy.table(), table -> sieve(copy, images.get(0).definition()));
        int[] places = sieve.key().locateRows(server, images, sieve.bounds());
        int inStep = copy.ranges().get(0).inStep() ? 0 : 1;
        List<Row> sifted = new ArrayList<>(rows.size());
        int next = 0;
        for (Row row : rows) {
            RowImage before =
                    row.before() != null && places[next++] % 2 == inStep ? row.before() : null;
            RowImage after =
                    row.after() != null && places[next++] % 2 == inStep ? row.after() : null;
            sifted.add(new Row(before, after, row.offset()));
            if (copy.resent() && !copy.outdated()) {
                noteStale(
                        copy.table(),
                        sieve.hidesKey(),
                        before == null ? row.before() : null,
                        row.after());
            }
        }
        return sifted;
    }

    private Sieve sieve(TableCopy copy, TableDefinition definition) {
        List<Range> ranges = copy.ranges();
        List<RowKey> bounds = new ArrayList<>();
        for (int i = 1; i < ranges.size(); i++) {
            if (ranges.get(i).inStep() != ranges.get(i - 1).inStep()) {
                bounds.add(Objects.requireNonNull(ranges.get(i - 1).upTo()));
            }
        }
        boolean hidesKey = !Collections.disjoint(hidden.in(definition), definition.primaryKey());
        return new Sieve(new ChunkKey(definition), bounds, hidesKey);
    }

    private void noteStale(
            TableId table, boolean hidesKey, @Nullable RowImage gone, @Nullable RowImage there) {
        Set<RowKey> keys = staleKeys(table);
        int size = keys.size();
        boolean added = gone != null && keys.add(gone.key());
        boolean removed = there != null && !keys.isEmpty() && keys.remove(there.key());
        if (keys.size() != size || (added && removed)) {
            staleList = null;
        }
        // A hidden key must not reach a checkpoint, so a new copy takes the place of its mark.
        if (keys.size() > (hidesKey ? 0 : MOST_STALE_KEYS)) {
            outdate(table);
            forgetStale(table);
        }
    }

    private Set<RowKey> staleKeys(TableId table) {
        return stale.computeIfAbsent(table, ignored -> new LinkedHashSet<>());
    }

    /** Drops what is known of a table's stale keys, when a new copy makes it needless. */
    void forgetStale(TableId table) {
        if (stale.remove(table) != null) {
            staleList = null;
        }
    }

    List<TableCopy> list() {
        if (copyList == null) {
            copyList = List.copyOf(copies.values());
        }
        return copyList;
    }

    List<RowKey> staleList() {
        if (staleList == null) {
            staleList = stale.values().stream().flatMap(Set::stream).toList();
        }
        return staleList;
    }
}
