package io.cdckit.source.internal.follow;

import io.cdckit.model.RowKey;
import io.cdckit.model.TableId;
import io.cdckit.source.internal.log.LogOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How far the stream's picture of a table is from being whole and in step with the log.
 *
 * @param announced whether the stream may know the table
 * @param ranges the whole key space in order, or nothing if a copy has yet to start
 * @param resent whether an attempt that failed may have sent other rows for these ranges
 * @param outdated whether rows changed unseen, so that another copy must follow
 */
public record TableCopy(
        TableId table, boolean announced, List<Range> ranges, boolean resent, boolean outdated) {

    /**
     * The keys after the range before, up to a key. It is unread, or ahead of the log, or in step.
     *
     * @param aheadUntil where the log will catch up with what was sent
     */
    public record Range(@Nullable RowKey upTo, boolean sent, @Nullable LogOffset aheadUntil) {
        boolean inStep() {
            return sent && aheadUntil == null;
        }
    }

    public TableCopy {
        List<Range> merged = new ArrayList<>();
        for (Range range : ranges) {
            Range last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
            if (last != null
                    && last.sent == range.sent
                    && Objects.equals(last.aheadUntil, range.aheadUntil)) {
                merged.remove(merged.size() - 1);
            }
            merged.add(range);
        }
        ranges = List.copyOf(merged);
    }

    /**
     * The copy that a table's chunks make. A failed attempt may have read those that are unread
     * now, and have given the whole copy up for what the log then said, so this one must too.
     */
    public static TableCopy of(TableId table, List<Range> chunks, boolean resent) {
        // A table that is one chunk gets a new copy id with each attempt, and so has no stale rows.
        return chunks.stream().anyMatch(Range::sent)
                        && (!resent || chunks.stream().allMatch(Range::sent))
                ? new TableCopy(table, true, chunks, resent && chunks.size() > 1, false)
                : unstarted(table, resent);
    }

    static TableCopy unstarted(TableId table, boolean announced) {
        return new TableCopy(table, announced, List.of(), false, false);
    }

    static TableCopy whole(TableId table) {
        return new TableCopy(table, true, List.of(new Range(null, true, null)), false, false);
    }

    boolean started() {
        return !ranges.isEmpty();
    }

    /** Whether some of the table's rows have yet to be sent. */
    boolean lacksRows() {
        return ranges.isEmpty() || !ranges.stream().allMatch(Range::sent);
    }

    boolean ahead() {
        return ranges.stream().anyMatch(range -> range.aheadUntil != null);
    }

    boolean inStep() {
        return ranges.size() == 1 && ranges.get(0).inStep();
    }

    TableCopy renamed(TableId name) {
        return new TableCopy(name, announced, ranges, resent, outdated);
    }

    TableCopy asResent() {
        return new TableCopy(table, announced, ranges, true, outdated);
    }

    TableCopy asOutdated() {
        return new TableCopy(table, announced, ranges, resent, true);
    }

    /** This copy once the log has been read up to an offset. */
    TableCopy reached(LogOffset offset) {
        return with(
                ranges.stream()
                        .map(
                                range ->
                                        range.aheadUntil == null
                                                        || offset.isBefore(range.aheadUntil)
                                                ? range
                                                : new Range(range.upTo, true, null))
                        .toList());
    }

    /** The index of the first range that has not been sent. */
    int firstUnread() {
        int index = 0;
        while (ranges.get(index).sent) {
            index++;
        }
        return index;
    }

    /** This copy once that range has been sent up to a key, in step with the log. */
    TableCopy sentUpTo(@Nullable RowKey key) {
        int index = firstUnread();
        List<Range> changed = new ArrayList<>(ranges);
        if (Objects.equals(key, ranges.get(index).upTo)) {
            changed.remove(index);
        }
        changed.add(index, new Range(key, true, null));
        return with(changed);
    }

    private TableCopy with(List<Range> newRanges) {
        return new TableCopy(table, announced, newRanges, resent, outdated);
    }
}
