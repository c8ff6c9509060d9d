package io.cdckit.source.internal;

import io.cdckit.connect.internal.ChangeSource;
import io.cdckit.connect.internal.ReadProgress;
import io.cdckit.connect.internal.SourceSettings;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.preflight.internal.Inspection;
import io.cdckit.source.internal.copy.Pace;
import io.cdckit.source.internal.follow.LogFollower;
import io.cdckit.source.internal.server.Reconnector;
import io.cdckit.source.internal.server.SourceServer;
import io.cdckit.source.internal.server.StartingPoint;
import io.cdckit.transform.HiddenColumns;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * The source's settings, and its parts.
 *
 * @param rowsPerSecond the limit on all readers' snapshot rows together, which may be infinite
 */
public record ExactSource(
        SourceSettings settings,
        HiddenColumns hidden,
        int chunkRows,
        double rowsPerSecond,
        boolean copyAgain,
        Duration reconnectFor)
        implements ChangeSource<Split, Plan> {

    /** A binlog connection has a UUID of its own, so all of them can share one replica id. */
    Reconnector reconnector() {
        return new Reconnector(settings.database(), settings.serverIds().first(), reconnectFor);
    }

    Pace pace(int readers) {
        return new Pace(chunkRows, rowsPerSecond / readers);
    }

    /** A job that ends with its snapshot has no other way to finish a table. */
    LogFollower.Copying copying() {
        return new LogFollower.Copying(copyAgain || !settings.start().readsLog(), pace(1), hidden);
    }

    @Override
    public void check(Inspection inspection) throws SQLException {
        inspection.checkStartTime(this::createdSecond);
    }

    private long createdSecond(String file) throws SQLException {
        try (SourceServer server =
                new SourceServer(settings.database(), settings.serverIds().first())) {
            return StartingPoint.createdSecond(server, file);
        } catch (IOException e) {
            throw new SQLException(e.getMessage(), "08000", e);
        }
    }

    @Override
    public SourceReader<DataChangeInfo, Split> createReader(
            SourceReaderContext context, ReadProgress progress) {
        return new Reader(this, context, progress);
    }

    @Override
    public SplitEnumerator<Split, Plan> createEnumerator(SplitEnumeratorContext<Split> context) {
        return new Enumerator(this, context, Plan.NONE, false);
    }

    @Override
    public SplitEnumerator<Split, Plan> restoreEnumerator(
            SplitEnumeratorContext<Split> context, Plan state) {
        return new Enumerator(this, context, state, true);
    }

    @Override
    public SimpleVersionedSerializer<Split> getSplitSerializer() {
        return new StoredState<>(Split.class);
    }

    @Override
    public SimpleVersionedSerializer<Plan> getEnumeratorCheckpointSerializer() {
        return new StoredState<>(Plan.class);
    }
}
