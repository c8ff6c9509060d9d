package io.cdckit.deserializers;

import io.cdckit.connect.Database;
import io.cdckit.connect.SetupException;
import io.cdckit.connect.StartMode;
import io.cdckit.connect.TablePattern;
import io.cdckit.connect.internal.ChangeSource;
import io.cdckit.connect.internal.Faults;
import io.cdckit.connect.internal.MySqlServer;
import io.cdckit.connect.internal.ReadProgress;
import io.cdckit.connect.internal.SourceSettings;
import io.cdckit.ddl.DdlSession;
import io.cdckit.deserializers.internal.IdleRest;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.TableId;
import io.cdckit.preflight.internal.Inspection;
import io.cdckit.transform.HiddenColumns;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSourceBuilder;
import org.apache.flink.cdc.connectors.mysql.source.assigners.state.BinlogPendingSplitsState;
import org.apache.flink.cdc.connectors.mysql.source.assigners.state.PendingSplitsState;
import org.apache.flink.cdc.connectors.mysql.source.assigners.state.PendingSplitsStateSerializer;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplit;
import org.apache.flink.cdc.connectors.mysql.source.split.MySqlSplitSerializer;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** The connector as an entrance. Its source is built on each worker, which has the password. */
record ConnectorSource(ConnectorSetup setup, HiddenColumns hidden)
        implements ChangeSource<MySqlSplit, PendingSplitsState> {

    /**
     * The binlog client's keep-alive reconnects in mid-transaction, so it is off, and {@link
     * ConnectorReader} watches the connection. Its interval still sets the server's heartbeats.
     */
    private static final Map<String, String> HEARTBEATS =
            Map.of("connect.keep.alive", "false", "connect.keep.alive.interval.ms", "500");

    private static final Duration HEARTBEAT_RECORDS = Duration.ofMillis(250);

    private static final String EXPOSED =
            "The connector would cut its snapshot by %s, which a transform hides, and put such values in its logs and checkpoints.";
    private static final String EXPOSED_FIX = "Read with MySqlCdc, or start with no snapshot.";

    @Override
    public SourceReader<DataChangeInfo, MySqlSplit> createReader(
            SourceReaderContext context, ReadProgress progress) throws Exception {
        SourceSettings settings = setup.settings();
        if (hidden.any()) {
            ConnectorChecks.requireNoRowsInLogs();
        }
        ConnectorRecords records;
        try (Connection connection = settings.database().connect()) {
            ConnectorChecks.requireReadableNames(connection, settings.tables());
            records =
                    new ConnectorRecords(settings.tables(), DdlSession.read(connection), progress);
        }
        IdleRest rest = IdleRest.create();
        LogSchemas schemas = new LogSchemas(records);
        // The connector's state holds the definitions of listed tables only, and a restored job
        // needs that of a shadow table when it is swapped in. Its rows are passed over.
        MySqlSource<DataChangeInfo> connector =
                connector(settings.start(), rest.debeziumProperties(), schemas)
                        .tableList(settings.tables().tableRegex(), settings.tables().shadowRegex())
                        .build();
        schemas.readWith(connector.getConfigFactory().createConfig(context.getIndexOfSubtask()));
        return new ConnectorReader(
                connector.createReader(context), records, schemas, rest, settings, progress);
    }

    @Override
    public SplitEnumerator<MySqlSplit, PendingSplitsState> createEnumerator(
            SplitEnumeratorContext<MySqlSplit> context) throws SQLException {
        try (Connection connection = setup.settings().database().connect()) {
            Optional<String> exposure = exposure(connection);
            if (exposure.isPresent()) {
                throw new SetupException(exposure.get() + " " + EXPOSED_FIX);
            }
        }
        return forEnumerator(pinnedStart()).createEnumerator(context);
    }

    /** Only a start with no state is refused: the chunks in a state cannot be cut anew. */
    private Optional<String> exposure(Connection connection) throws SQLException {
        if (!hidden.any() || !setup.settings().start().readsSnapshot()) {
            return Optional.empty();
        }
        List<String> exposed =
                ChunkKeys.find(connection, setup.settings().tables()).columns().entrySet().stream()
                        .filter(cut -> hidden.hides(cut.getKey(), cut.getValue()))
                        .map(cut -> cut.getKey() + "." + cut.getValue())
                        .toList();
        return exposed.isEmpty()
                ? Optional.empty()
                : Optional.of(EXPOSED.formatted(Inspection.list(exposed)));
    }

    @Override
    public SplitEnumerator<MySqlSplit, PendingSplitsState> restoreEnumerator(
            SplitEnumeratorContext<MySqlSplit> context, PendingSplitsState state)
            throws SQLException {
        boolean notBegun =
                state instanceof BinlogPendingSplitsState log && !log.isBinlogSplitAssigned();
        return forEnumerator(notBegun ? pinnedStart() : setup.settings().start())
                .restoreEnumerator(context, state);
    }

    /** Fixes the place once. A reader would find a later "latest" each time it restarts. */
    private StartMode pinnedStart() throws SQLException {
        StartMode start = setup.settings().start();
        if (!(start instanceof StartMode.Latest || start instanceof StartMode.AtTime)) {
            return start;
        }
        Database database = setup.settings().database();
        try (Connection connection = database.connect()) {
            if (start instanceof StartMode.AtTime at) {
                return LogSearch.positionAt(database, connection, at.time());
            }
            MySqlServer.LogEnd end = MySqlServer.logEnd(connection);
            return StartMode.at(end.file(), end.offset());
        }
    }

    private MySqlSource<DataChangeInfo> forEnumerator(StartMode start) {
        return connector(start, Map.of(), CdcDeserializer.model()).build();
    }

    private MySqlSourceBuilder<DataChangeInfo> connector(
            StartMode start,
            Map<String, String> debezium,
            DebeziumDeserializationSchema<DataChangeInfo> deserializer) {
        Map<String, String> properties = new HashMap<>(HEARTBEATS);
        properties.putAll(debezium);
        return setup.<DataChangeInfo>builder(start, properties)
                .heartbeatInterval(HEARTBEAT_RECORDS, true)
                .deserializer(deserializer);
    }

    @Override
    public void check(Inspection inspection) throws SQLException {
        ConnectorChecks.run(inspection);
        if (!inspection.job().mayResume() && !inspection.failed("grant")) {
            exposure(inspection.connection())
                    .ifPresent(found -> inspection.error("hidden-key", found, EXPOSED_FIX));
        }
    }

    /** The connector would send neither the rows nor the changes of an added table. */
    @Override
    public void checkTablesChangedFrom(TablePattern before) {
        SourceSettings settings = setup.settings();
        List<TableId> added;
        try (Connection connection = settings.database().connect()) {
            added =
                    MySqlServer.tables(connection, settings.tables()).stream()
                            .filter(table -> !before.matches(table))
                            .toList();
        } catch (SQLException e) {
            throw Faults.explain(settings.database(), e);
        }
        if (!added.isEmpty()) {
            throw new SetupException(
                    "The job's state is of the tables %s, and the connector cannot add %s to it."
                                    .formatted(before, Inspection.list(added))
                            + " Read those with a second source, or start afresh with no state.");
        }
    }

    @Override
    public SimpleVersionedSerializer<MySqlSplit> getSplitSerializer() {
        return MySqlSplitSerializer.INSTANCE;
    }

    @Override
    public SimpleVersionedSerializer<PendingSplitsState> getEnumeratorCheckpointSerializer() {
        return new PendingSplitsStateSerializer(getSplitSerializer());
    }
}
