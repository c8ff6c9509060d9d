package io.cdckit.deserializers;

import io.cdckit.connect.internal.Announcement;
import io.cdckit.connect.internal.MySqlServer;
import io.cdckit.connect.internal.ReadProgress;
import io.cdckit.connect.internal.SourceSettings;
import io.cdckit.ddl.Definitions;
import io.cdckit.deserializers.internal.IdleRest;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Mark;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlBinlogSplit;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplit;
import org.apache.flink.connector.base.source.reader.SourceReaderBase;
import org.apache.flink.core.io.InputStatus;

/**
 * The connector's reader, with what it lacks: tables announced ahead of their rows, the end of the
 * snapshot, key changes in one piece, and notice of a lost binlog connection.
 */
final class ConnectorReader implements SourceReader<DataChangeInfo, MySqlSplit> {
    private static final long SILENCE_LIMIT = TimeUnit.SECONDS.toNanos(30);
    private static final long FIRST_SILENCE_LIMIT = TimeUnit.MINUTES.toNanos(10);

    /** A longer gap between polls is this task's doing: back pressure or a pause of the JVM. */
    private static final long LONGEST_WAIT = TimeUnit.SECONDS.toNanos(1);

    private final SourceReader<DataChangeInfo, MySqlSplit> connector;
    private final ConnectorRecords records;
    private final LogSchemas schemas;
    private final IdleRest rest;
    private final SourceSettings settings;
    private final ReadProgress progress;
    private final Set<TableId> announced = new HashSet<>();
    private boolean mustAnnounce;

    /** The log's split, between its assignment and the mark that goes ahead of it. */
    private final List<MySqlBinlogSplit> afterMark = new ArrayList<>();

    private final ChunkQueue chunks;
    private boolean readsLog;
    private long heard;
    private long polledAt;
    private long silence;
    private long silenceLimit = FIRST_SILENCE_LIMIT;

    ConnectorReader(
            SourceReader<DataChangeInfo, MySqlSplit> connector,
            ConnectorRecords records,
            LogSchemas schemas,
            IdleRest rest,
            SourceSettings settings,
            ReadProgress progress) {
        this.connector = connector;
        this.chunks = new ChunkQueue((SourceReaderBase<?, ?, MySqlSplit, ?>) connector);
        this.records = records;
        this.schemas = schemas;
        this.rest = rest;
        this.settings = settings;
        this.progress = progress;
    }

    @Override
    public void addSplits(List<MySqlSplit> splits) {
        List<MySqlSplit> now = new ArrayList<>();
        for (MySqlSplit split : splits) {
            if (split.isSnapshotSplit()) {
                io.debezium.relational.TableId table = split.asSnapshotSplit().getTableId();
                mustAnnounce |=
                        !split.asSnapshotSplit().isSnapshotReadFinished()
                                && !announced.contains(new TableId(table.catalog(), table.table()));
                schemas.expectRows(!readsLog);
                now.add(split);
            } else if (endsSnapshot(split.asBinlogSplit())) {
                afterMark.add(split.asBinlogSplit());
            } else {
                startLog();
                now.add(split);
            }
        }
        if (!now.isEmpty()) {
            chunks.add(now);
        }
    }

    /** The connector fills in the schemas when it starts on the split, and stores them with it. */
    private boolean endsSnapshot(MySqlBinlogSplit split) {
        return settings.start().readsSnapshot() && split.getTableSchemas().isEmpty();
    }

    private void startLog() {
        readsLog = true;
        schemas.expectRows(false);
        heard = records.count();
        polledAt = System.nanoTime();
        progress.readingLog();
    }

    @Override
    public InputStatus pollNext(ReaderOutput<DataChangeInfo> output) throws Exception {
        if (mustAnnounce) {
            mustAnnounce = false;
            announce(output);
        }
        if (!afterMark.isEmpty()) {
            output.collect(
                    DataChangeInfo.mark(new Mark.SnapshotFinished()).at(null, null, Instant.now()));
            startLog();
            connector.addSplits(afterMark.stream().<MySqlSplit>map(schemas::fill).toList());
            afterMark.clear();
        }
        InputStatus status = poll(output);
        // The connector's offset has passed the half that is held, so no checkpoint may come now.
        while (records.awaitsSecondHalf() && status != InputStatus.END_OF_INPUT) {
            if (status == InputStatus.NOTHING_AVAILABLE) {
                Thread.sleep(1);
            }
            status = poll(output);
        }
        return status;
    }

    private InputStatus poll(ReaderOutput<DataChangeInfo> output) throws Exception {
        InputStatus status = connector.pollNext(output);
        chunks.feed();
        if (readsLog) {
            long now = System.nanoTime();
            silence += Math.min(now - polledAt, LONGEST_WAIT);
            polledAt = now;
            if (records.count() != heard) {
                heard = records.count();
                rest.stir();
                silence = 0;
                silenceLimit = SILENCE_LIMIT;
            } else if (silence > silenceLimit) {
                throw new IOException(
                        "%s has sent no change and no heartbeat for %s s: the connection is lost"
                                .formatted(
                                        settings.database(),
                                        TimeUnit.NANOSECONDS.toSeconds(silence)));
            }
        }
        return status;
    }

    private void announce(ReaderOutput<DataChangeInfo> output) throws SQLException {
        List<TableDefinition> definitions;
        try (Connection connection = settings.database().connect()) {
            List<TableId> tables =
                    new ArrayList<>(MySqlServer.tables(connection, settings.tables()));
            tables.removeIf(announced::contains);
            definitions = Definitions.readAll(connection, tables);
            announced.addAll(tables);
        }
        definitions.forEach(table -> output.collect(Announcement.of(table)));
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        if (mustAnnounce || !afterMark.isEmpty()) {
            return CompletableFuture.completedFuture(null);
        }
        return readsLog ? rest.nextPoll(connector::isAvailable) : connector.isAvailable();
    }

    @Override
    public List<MySqlSplit> snapshotState(long checkpoint) {
        List<MySqlSplit> splits = new ArrayList<>(connector.snapshotState(checkpoint));
        splits.replaceAll(records::toCheckpoint);
        splits.addAll(chunks.waiting());
        splits.addAll(afterMark);
        return splits;
    }

    @Override
    public void start() {
        connector.start();
    }

    @Override
    public void notifyNoMoreSplits() {
        chunks.end();
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        connector.handleSourceEvents(event);
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) throws Exception {
        connector.notifyCheckpointComplete(checkpoint);
    }

    @Override
    public void close() throws Exception {
        connector.close();
    }
}
