package io.cdckit.sinks.internal.replica;

import io.cdckit.model.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How far one table has been copied: the last change of each server that wrote to it. GTIDs are
 * compared where there are any, since files and offsets mean nothing after a failover.
 *
 * <p>A replay can only come first. Once one change has been new, all later ones are.
 */
final class Progress {

    /** A position, and how many changes had it. A transform can make several of one. */
    record Applied(Position position, int count) {}

    private final List<Applied> applied;
    private @Nullable Position last;
    private int count;
    private boolean pastReplay;
    private int replayedAtLast;

    Progress(List<Applied> applied) {
        this.applied = new ArrayList<>(applied);
    }

    /** Equal progress that changes apart from this. */
    Progress copy() {
        return new Progress(applied()).resuming(this);
    }

    /** Takes over what an earlier object of this writer knows about replays. */
    Progress resuming(Progress earlier) {
        pastReplay = earlier.pastReplay;
        replayedAtLast = earlier.replayedAtLast;
        return this;
    }

    /** What to store, oldest first. */
    List<Applied> applied() {
        if (last != null) {
            Position position = last;
            applied.removeIf(other -> sameOrigin(other.position, position));
            applied.add(new Applied(position, count));
            last = null;
        }
        return List.copyOf(applied);
    }

    /** Notes a change and returns true, unless it has been applied before. */
    boolean advance(Position position) {
        if (!pastReplay) {
            Applied known = latestOf(position);
            int order = known == null ? 1 : compare(position, known.position);
            if (order < 0
                    || (order == 0 && ++replayedAtLast <= Objects.requireNonNull(known).count)) {
                return false;
            }
        }
        moveTo(position);
        return true;
    }

    /** Notes a change, whatever came before. */
    void moveTo(Position position) {
        pastReplay = true;
        if (last == null || !sameOrigin(last, position)) {
            Applied known = latestOf(position);
            count = known != null && known.position.equals(position) ? known.count + 1 : 1;
        } else {
            count = last.ordinal() == position.ordinal() && last.equals(position) ? count + 1 : 1;
        }
        last = position;
    }

    /** Whether a change may be a replay. */
    boolean covers(Position position) {
        Applied known = pastReplay ? null : latestOf(position);
        return known != null && compare(position, known.position) <= 0;
    }

    /** Whether this was the last change of its server. */
    boolean endsAt(Position position) {
        Applied known = latestOf(position);
        return known != null && known.position.equals(position);
    }

    /** A reader that starts inside a transaction may not know its GTID, so that is optional. */
    private @Nullable Applied latestOf(Position position) {
        Applied found = null;
        for (Applied known : applied()) {
            if (sameOrigin(known.position, position) && position.gtid() != null) {
                return known;
            }
            if (known.position.serverId() == position.serverId()
                    && (known.position.gtid() == null || position.gtid() == null)) {
                found = known;
            }
        }
        return found;
    }

    private static boolean sameOrigin(Position a, Position b) {
        String x = a.gtid();
        String y = b.gtid();
        if (x == null || y == null) {
            return Objects.equals(x, y) && a.serverId() == b.serverId();
        }
        int end = x.lastIndexOf(':');
        return x.equals(y) || (end == y.lastIndexOf(':') && x.regionMatches(0, y, 0, end));
    }

    private static int compare(Position a, Position b) {
        String x = a.gtid();
        String y = b.gtid();
        if (x == null || y == null) {
            return a.compareTo(b);
        }
        if (!x.equals(y)) {
            return Long.compare(number(x), number(y));
        }
        return a.file().equals(b.file()) ? a.compareTo(b) : Long.compare(a.ordinal(), b.ordinal());
    }

    private static long number(String gtid) {
        return Long.parseLong(gtid.substring(gtid.lastIndexOf(':') + 1));
    }

    /** Whether this object has taken a new change. */
    boolean isPastReplay() {
        return pastReplay;
    }
}
