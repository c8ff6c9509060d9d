package io.cdckit.sinks.internal.verify;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.cdckit.model.Column;
import io.cdckit.model.TableDefinition;
import io.cdckit.sinks.Difference;
import io.cdckit.sinks.internal.jdbc.Sizes;
import io.cdckit.sinks.internal.table.Rows;
import io.cdckit.sinks.internal.writer.Hashes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Compares a keyless table as a multiset. One pass sums the rows' hashes into buckets; further
 * passes count the rows of those buckets whose sums differ, a bounded number at a time.
 */
final class KeylessCheck implements Check {
    private static final int BUCKETS = 1 << 18;
    private static final int ROWS_IN_A_PASS = 200_000;

    private final Side source;
    private final Side target;
    private final TableDefinition table;
    private final List<String> names;

    KeylessCheck(Side source, Side target, List<Column> compared) {
        this.source = source;
        this.target = target;
        this.table =
                TableDefinition.builder(source.binding().definition().id())
                        .columns(compared)
                        .build();
        this.names = compared.stream().map(Column::name).toList();
    }

    private void read(Side side, BiConsumer<Long, @Nullable Object[]> visitor) throws SQLException {
        side.read(
                names,
                Rows.ALL,
                printed -> {
                    List<@Nullable Object> values = new ArrayList<>();
                    for (int i = 0; i < printed.length; i++) {
                        values.add(Printed.canonical(printed[i], table.columns().get(i).type()));
                    }
                    visitor.accept(Long.parseUnsignedLong(Hashes.of(values), 0, 16, 16), printed);
                });
    }

    private static int bucket(long hash) {
        return (int) (hash >>> Integer.SIZE) & (BUCKETS - 1);
    }

    @Override
    public long search(Suspects suspects) throws SQLException, InterruptedException {
        long[] sums = new long[BUCKETS];
        long[] rows = new long[2];
        read(
                source,
                (hash, row) -> {
                    sums[bucket(hash)] += hash;
                    rows[0]++;
                });
        read(
                target,
                (hash, row) -> {
                    sums[bucket(hash)] -= hash;
                    rows[1]++;
                });
        long bucketsInAPass = ROWS_IN_A_PASS / (1 + (rows[0] + rows[1]) / BUCKETS) + 1;
        BitSet chosen = new BitSet();
        int count = 0;
        for (int i = 0; i < BUCKETS; i++) {
            if (sums[i] != 0) {
                chosen.set(i);
                count++;
            }
            if (count == bucketsInAPass || (count > 0 && i == BUCKETS - 1)) {
                if (!searchBuckets(chosen, suspects)) {
                    break;
                }
                chosen.clear();
                count = 0;
            }
        }
        return rows[0];
    }

    private boolean searchBuckets(BitSet chosen, Suspects suspects)
            throws SQLException, InterruptedException {
        Map<Long, Long> surplus = new HashMap<>();
        for (Side side : List.of(source, target)) {
            read(
                    side,
                    (hash, row) -> {
                        if (chosen.get(bucket(hash))) {
                            surplus.merge(hash, side == source ? 1L : -1L, Long::sum);
                        }
                    });
        }
        for (Map.Entry<Long, Long> entry : surplus.entrySet()) {
            if (entry.getValue() != 0 && !suspects.add(entry.getKey())) {
                return false;
            }
        }
        return true;
    }

    @Override
    public Map<Object, Look> look(List<Object> suspects) throws SQLException {
        Set<Object> wanted = new HashSet<>(suspects);
        Map<Object, String> shown = new HashMap<>();
        Multiset<Object> inSource = HashMultiset.create();
        Multiset<Object> inTarget = HashMultiset.create();
        for (Side side : List.of(source, target)) {
            read(
                    side,
                    (hash, row) -> {
                        if (wanted.contains(hash)) {
                            (side == source ? inSource : inTarget).add(hash);
                            shown.computeIfAbsent(
                                    hash, any -> Printed.toJson(Printed.row(table, abridged(row))));
                        }
                    });
        }
        Map<Object, Look> looks = new HashMap<>();
        for (Object suspect : suspects) {
            int a = inSource.count(suspect);
            int b = inTarget.count(suspect);
            Difference.Kind kind = a > b ? Difference.Kind.MISSING_ROW : Difference.Kind.EXTRA_ROW;
            looks.put(
                    suspect,
                    new Look(
                            a,
                            b,
                            a == b
                                    ? null
                                    : new Difference(
                                            table.id(), kind, shown.get(suspect), List.of())));
        }
        return looks;
    }

    /** Leaves large values out, since they are kept for each suspect. */
    private static @Nullable Object[] abridged(@Nullable Object[] row) {
        @Nullable Object[] shorter = row.clone();
        Arrays.setAll(shorter, i -> Sizes.ofValue(row[i]) > 3_000 ? "\"...\"" : row[i]);
        return shorter;
    }
}
