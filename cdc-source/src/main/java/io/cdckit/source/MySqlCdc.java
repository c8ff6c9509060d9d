package io.cdckit.source;

import static com.google.common.base.Preconditions.checkArgument;

import io.cdckit.connect.Database;
import io.cdckit.connect.SourceBuilder;
import io.cdckit.connect.internal.ChangeSource;
import io.cdckit.connect.internal.SourceSettings;
import io.cdckit.source.internal.ExactSource;
import io.cdckit.transform.HiddenColumns;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Reads MySQL tables and then their changes, exactly: folded by key the stream equals the tables,
 * and each before image equals the previous after image. It takes no locks, never writes, and needs
 * only {@code SELECT}, {@code REPLICATION SLAVE} and {@code REPLICATION CLIENT}.
 *
 * <pre>{@code
 * var shop = Database.at("jdbc:mysql://db:3306").user("cdc").passwordFromEnv("CDC_PASSWORD");
 * DataStream<DataChangeInfo> changes = MySqlCdc.from(shop).tables("shop.orders*").read(env);
 * }</pre>
 *
 * <p>What it cannot decode with certainty stops the job, with the position and the cause.
 */
public final class MySqlCdc extends SourceBuilder<MySqlCdc> {
    private static final int MOST_CHUNK_ROWS = 1_000_000;

    private int chunkRows = 20_000;
    private double rowsPerSecond = Double.POSITIVE_INFINITY;
    private @Nullable Boolean copyAgain;
    private Duration reconnectFor = Duration.ofMinutes(10);

    private MySqlCdc(Database database) {
        super(database, "mysql-cdc");
    }

    /** Starts a source that reads this server. */
    public static MySqlCdc from(Database database) {
        return new MySqlCdc(database);
    }

    /**
     * The most rows in one chunk of a snapshot; by default 20,000, and fewer for wide rows. A
     * checkpoint waits for the chunk that is being emitted, so lower this for a very slow sink.
     */
    public MySqlCdc chunkRows(int rows) {
        checkArgument(
                rows > 0 && rows <= MOST_CHUNK_ROWS,
                "A chunk has from 1 to %s rows, not %s",
                MOST_CHUNK_ROWS,
                rows);
        chunkRows = rows;
        return this;
    }

    /** Limits how fast all readers together read tables. The log is never held back. */
    public MySqlCdc snapshotRowsPerSecond(int rows) {
        checkArgument(rows > 0, "The rate must be positive, and is %s", rows);
        rowsPerSecond = rows;
        return this;
    }

    /**
     * Whether a table is copied, after a {@code TRUNCATE} change, when its rows change with no row
     * events, and when it joins the pattern. By default it is if the job starts with a snapshot.
     */
    public MySqlCdc copyAgain(boolean value) {
        copyAgain = value;
        return this;
    }

    /** How long to keep trying to reach the server before the job fails; by default ten minutes. */
    public MySqlCdc reconnectFor(Duration patience) {
        checkArgument(!patience.isNegative(), "The time to reconnect cannot be %s", patience);
        reconnectFor = patience;
        return this;
    }

    @Override
    protected ChangeSource<?, ?> source(SourceSettings settings) {
        return new ExactSource(
                settings,
                new HiddenColumns(transforms()),
                chunkRows,
                rowsPerSecond,
                copyAgain != null ? copyAgain : settings.start().readsSnapshot(),
                reconnectFor);
    }
}
