package io.cdckit.connect.internal;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.cdckit.model.Position;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks the server, off the task's thread, for its clock and then for the end of its log. A reader
 * that has reached that end has seen every commit up to that time, however silent the server is.
 */
public final class LogProbe implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LogProbe.class);
    private static final long PERIOD_MILLIS = 500;

    /** The server's clock, this JVM's {@code nanoTime} then, and the log's end just after. */
    record Sample(long serverMillis, long nanos, String file, long offset) {
        boolean isReachedAt(String readFile, long readOffset) {
            int order = Position.compareFiles(readFile, file);
            return order > 0 || (order == 0 && readOffset >= offset);
        }

        long ageMillis() {
            return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanos);
        }
    }

    private final SourceSettings settings;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(
                    new ThreadFactoryBuilder().setDaemon(true).setNameFormat("cdc-probe").build());
    private @Nullable Connection connection;
    private boolean failing;
    private volatile @Nullable Sample latest;

    LogProbe(SourceSettings settings) {
        this.settings = settings;
    }

    /** The lock that a running source holds on a server id, by which preflight sees it in use. */
    public static String lockName(int serverId) {
        return "cdckit.server-id." + serverId;
    }

    @Nullable Sample latest() {
        return latest;
    }

    /** Samples from now on, and calls back after each attempt. */
    void start(int parallelism, Runnable sampled) {
        thread.scheduleWithFixedDelay(
                () -> {
                    sample(parallelism);
                    sampled.run();
                },
                0,
                PERIOD_MILLIS,
                TimeUnit.MILLISECONDS);
    }

    /** Asks once how many rows the snapshot has. */
    void estimateRows(LongConsumer result) {
        thread.execute(
                () -> {
                    try (Connection own = connect()) {
                        result.accept(MySqlServer.estimatedRows(own, settings.tables()));
                    } catch (SQLException | RuntimeException e) {
                        LOG.warn("The snapshot's size is unknown: {}", e.toString());
                    }
                });
    }

    private void sample(int parallelism) {
        try {
            if (connection == null) {
                connection = connect();
                for (int i = 0; i < Math.min(parallelism, settings.serverIds().size()); i++) {
                    String lock = lockName(settings.serverIds().of(i));
                    MySqlServer.query(connection, "SELECT GET_LOCK(?, 0)", lock);
                }
            }
            long now = MySqlServer.now(connection);
            long nanos = System.nanoTime();
            MySqlServer.LogEnd end = MySqlServer.logEnd(connection);
            latest = new Sample(now, nanos, end.file(), end.offset());
            failing = false;
        } catch (SQLException | RuntimeException e) {
            if (!failing) {
                LOG.warn(
                        "Quiet tables' watermarks wait until {} answers again: {}",
                        settings.database(),
                        e.toString());
            }
            failing = true;
            disconnect();
        }
    }

    private Connection connect() throws SQLException {
        Properties properties = new Properties();
        properties.setProperty("socketTimeout", "30000");
        return settings.database().connect(properties);
    }

    private void disconnect() {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException e) {
            LOG.debug("The probe's connection was already broken", e);
        }
        connection = null;
    }

    @Override
    public void close() throws InterruptedException {
        thread.execute(this::disconnect);
        thread.shutdown();
        thread.awaitTermination(1, TimeUnit.SECONDS);
    }
}
