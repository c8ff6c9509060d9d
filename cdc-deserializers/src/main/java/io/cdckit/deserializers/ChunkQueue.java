package io.cdckit.deserializers;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplit;
import org.apache.flink.connector.base.source.reader.SourceReaderBase;

/**
 * Gives the connector's reader one snapshot chunk at a time. After a restore it would have two, and
 * read both through one binlog client. The first chunk's listener stays on that client and ends the
 * second's backfill early, so under writes the snapshot would wait for ever.
 */
final class ChunkQueue {
    private final SourceReaderBase<?, ?, MySqlSplit, ?> connector;
    private final Queue<MySqlSplit> waiting = new ArrayDeque<>();
    private boolean ending;

    /** A reader that has the log makes a new client for each chunk of a newly added table. */
    private boolean hasLog;

    ChunkQueue(SourceReaderBase<?, ?, MySqlSplit, ?> connector) {
        this.connector = connector;
    }

    /** Other splits than unread chunks go straight through. */
    void add(List<MySqlSplit> splits) {
        for (MySqlSplit split : splits) {
            if (split.isSnapshotSplit() && !split.asSnapshotSplit().isSnapshotReadFinished()) {
                waiting.add(split);
            } else {
                hasLog |= split.isBinlogSplit();
                connector.addSplits(List.of(split));
            }
        }
        feed();
    }

    /** No more splits will come. */
    void end() {
        ending = true;
        feed();
    }

    /** Call this whenever the connector may have finished a chunk. */
    void feed() {
        while (!waiting.isEmpty()
                && (hasLog || connector.getNumberOfCurrentlyAssignedSplits() == 0)) {
            connector.addSplits(List.of(waiting.remove()));
        }
        if (ending && waiting.isEmpty()) {
            ending = false;
            connector.notifyNoMoreSplits();
        }
    }

    Collection<MySqlSplit> waiting() {
        return waiting;
    }
}
