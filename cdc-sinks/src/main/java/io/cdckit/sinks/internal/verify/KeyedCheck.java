package io.cdckit.sinks.internal.verify;

import com.google.common.collect.Lists;
import io.cdckit.model.Column;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.sinks.Difference;
import io.cdckit.sinks.internal.jdbc.Sizes;
import io.cdckit.sinks.internal.table.Rows;
import io.cdckit.sinks.internal.writer.Background;
import io.cdckit.sinks.internal.writer.Hashes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Compares a table that has a key. Each side is walked in its own order and its rows are looked up
 * in the other, so the two need not sort alike: first the source's rows, then the target's keys.
 * Where both are MySQL tables of the same types, the servers first sum up each range of keys, and
 * only ranges that differ are walked.
 */
final class KeyedCheck implements Check {
    private static final int MOST_ROWS = 5_000;
    private static final int ROWS_IN_A_DIGEST = 20_000;

    private final Side source;
    private final Side target;
    private final ExecutorService ahead;
    private final TableDefinition keys;
    private final List<String> key;

    /** The compared columns, the key's first. */
    private final List<Column> columns;

    private final List<String> names;

    KeyedCheck(Side source, Side target, List<Column> compared, ExecutorService ahead) {
        this.source = source;
        this.target = target;
        this.ahead = ahead;
        TableDefinition table = source.binding().definition();
        this.key = table.primaryKey();
        this.columns =
                new ArrayList<>(
                        key.stream()
                                .map(name -> table.columns().get(table.indexOf(name)))
                                .toList());
        this.keys = TableDefinition.builder(table.id()).columns(columns).build();
        compared.stream().filter(column -> keys.indexOf(column.name()) < 0).forEach(columns::add);
        this.names = columns.stream().map(Column::name).toList();
    }

    @Override
    public long search(Suspects suspects) throws SQLException, InterruptedException {
        long[] rows = {0};
        if (!areAlike()) {
            walkBoth(source, target, suspects, rows);
            return rows[0];
        }
        RowImage after = null;
        RowImage upTo = endOfRange(null);
        while (true) {
            Side mine = source.between(key, after, upTo);
            Side theirs = target.between(key, after, upTo);
            Future<List<Long>> copied = ahead.submit(() -> theirs.digest(names));
            List<Long> digest = mine.digest(names);
            RowImage next = upTo == null ? null : endOfRange(upTo);
            if (digest.equals(Background.await(copied, SQLException.class))) {
                rows[0] += digest.get(0);
            } else if (!walkBoth(mine, theirs, suspects, rows)) {
                return rows[0];
            }
            if (upTo == null) {
                return rows[0];
            }
            after = upTo;
            upTo = next;
        }
    }

    private boolean areAlike() {
        return target.session().isMySql()
                && target.binding().fields(names).stream()
                        .allMatch(field -> field.type().equals(field.column().type()));
    }

    private @Nullable RowImage endOfRange(@Nullable RowImage after) throws SQLException {
        List<RowImage> found = new ArrayList<>();
        source.between(key, after, null)
                .read(
                        key,
                        inOrder(source) + " LIMIT 1 OFFSET " + (ROWS_IN_A_DIGEST - 1),
                        printed -> found.add(Printed.row(keys, printed)));
        return found.isEmpty() ? null : found.get(0);
    }

    private String inOrder(Side side) {
        return Rows.ALL
                + " ORDER BY "
                + side.rows().order(side.binding(), side.binding().fields(key));
    }

    private boolean walkBoth(Side mine, Side theirs, Suspects suspects, long[] rows)
            throws SQLException, InterruptedException {
        return walk(mine, target, names, suspects, rows)
                && walk(theirs, source, key, suspects, new long[1]);
    }

    private record Chunk(
            Map<RowImage, @Nullable Object[]> rows, List<RowImage> keys, int nextSize) {}

    private boolean walk(Side from, Side other, List<String> read, Suspects suspects, long[] count)
            throws SQLException, InterruptedException {
        Chunk chunk = chunk(from, read, null, 64);
        while (!chunk.keys.isEmpty()) {
            Chunk current = chunk;
            count[0] += current.keys.size();
            Future<Chunk> next =
                    ahead.submit(
                            () ->
                                    chunk(
                                            from,
                                            read,
                                            current.keys.get(current.keys.size() - 1),
                                            current.nextSize));
            other.lookUp(
                    read,
                    key,
                    current.keys,
                    true,
                    printed -> {
                        RowImage found = Printed.row(keys, printed);
                        @Nullable Object[] mine = current.rows.get(found);
                        if (mine != null && differing(mine, printed).isEmpty()) {
                            current.rows.remove(found);
                        }
                    });
            chunk = Background.await(next, SQLException.class);
            for (RowImage suspect : current.rows.keySet()) {
                if (!suspects.add(suspect)) {
                    return false;
                }
            }
        }
        return true;
    }

    private Chunk chunk(Side side, List<String> read, @Nullable RowImage after, int size)
            throws SQLException {
        Map<RowImage, @Nullable Object[]> rows = new LinkedHashMap<>();
        long[] bytes = {1};
        side.between(key, after, null)
                .read(
                        read,
                        inOrder(side) + " LIMIT " + size,
                        printed -> {
                            // Past that the rows have grown, and the rest are read again.
                            if (bytes[0] < 2 * Sizes.HELD) {
                                rows.put(Printed.row(keys, printed), printed);
                                bytes[0] += Sizes.of(printed);
                            }
                        });
        long fitting = Sizes.HELD * rows.size() / bytes[0];
        return new Chunk(
                rows,
                List.copyOf(rows.keySet()),
                (int) Math.max(1, Math.min(fitting, Math.min(MOST_ROWS, 8L * size))));
    }

    private List<String> differing(@Nullable Object[] a, @Nullable Object[] b) {
        List<String> different = new ArrayList<>(0);
        for (int i = key.size(); i < a.length; i++) {
            if (!Printed.same(a[i], b[i], columns.get(i).type())) {
                different.add(names.get(i));
            }
        }
        return different;
    }

    @Override
    public Map<Object, Look> look(List<Object> suspects) throws SQLException {
        Map<Object, Look> looks = new HashMap<>();
        for (List<RowImage> some :
                Lists.partition(Lists.transform(suspects, RowImage.class::cast), 1_000)) {
            Map<RowImage, List<String>> inSource = hashes(source, some);
            Map<RowImage, List<String>> inTarget = hashes(target, some);
            for (RowImage suspect : some) {
                List<String> a = inSource.getOrDefault(suspect, List.of());
                List<String> b = inTarget.getOrDefault(suspect, List.of());
                looks.put(
                        suspect,
                        new Look(
                                a.hashCode(),
                                b.hashCode(),
                                a.equals(b) ? null : difference(suspect, a, b)));
            }
        }
        return looks;
    }

    /** A hash of each value, so that large rows need not be kept. */
    private Map<RowImage, List<String>> hashes(Side side, List<RowImage> suspects)
            throws SQLException {
        Map<RowImage, List<String>> rows = new HashMap<>();
        side.lookUp(
                names,
                key,
                suspects,
                false,
                printed -> {
                    List<String> hashes = new ArrayList<>();
                    for (int i = 0; i < printed.length; i++) {
                        hashes.add(
                                Hashes.of(
                                        Collections.singletonList(
                                                Printed.canonical(
                                                        printed[i], columns.get(i).type()))));
                    }
                    rows.put(Printed.row(keys, printed), hashes);
                });
        return rows;
    }

    private Difference difference(RowImage suspect, List<String> a, List<String> b) {
        Difference.Kind kind =
                a.isEmpty()
                        ? Difference.Kind.EXTRA_ROW
                        : b.isEmpty()
                                ? Difference.Kind.MISSING_ROW
                                : Difference.Kind.DIFFERENT_VALUES;
        List<String> different = new ArrayList<>();
        for (int i = 0; i < Math.min(a.size(), b.size()); i++) {
            if (!a.get(i).equals(b.get(i))) {
                different.add(names.get(i));
            }
        }
        return new Difference(keys.id(), kind, Printed.toJson(suspect), List.copyOf(different));
    }
}
