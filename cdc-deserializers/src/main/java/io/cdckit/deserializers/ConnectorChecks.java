package io.cdckit.deserializers;

import com.google.common.base.CharMatcher;
import io.cdckit.connect.SetupException;
import io.cdckit.connect.TablePattern;
import io.cdckit.connect.internal.MySqlServer;
import io.cdckit.connect.internal.SourceSettings;
import io.cdckit.deserializers.internal.SchemaNames;
import io.cdckit.model.TableId;
import io.cdckit.preflight.internal.Inspection;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The preflight checks for what only the connector cannot read. */
final class ConnectorChecks {
    private static final String USE_EXACT = "read with MySqlCdc (--reader exact).";

    private static final List<String> ROW_LOGGERS =
            List.of(
                    "io.debezium.connector.base.ChangeEventQueue",
                    "io.debezium.connector.mysql.MySqlStreamingChangeEventSource");

    private ConnectorChecks() {}

    static void run(Inspection inspection) throws SQLException {
        SourceSettings settings = inspection.settings();
        Connection connection = inspection.connection();
        if (inspection.variable("binlog_transaction_compression").equals("ON")) {
            inspection.error(
                    "binlog_transaction_compression",
                    "binlog_transaction_compression is ON, and the connector skips compressed"
                            + " transactions without a word.",
                    "SET PERSIST binlog_transaction_compression = OFF; or " + USE_EXACT);
        }
        if (inspection.variable("gtid_mode").equals("ON")
                && MySqlServer.query(connection, "SELECT @@gtid_executed")
                        .get(0)
                        .get(0)
                        .matches("(?s).*:[A-Za-z_].*")) {
            inspection.error(
                    "tagged-gtids",
                    "gtid_executed holds tagged GTIDs, which the connector cannot parse.",
                    "Do not use the connector here: " + USE_EXACT);
        }
        checkTableNames(inspection);
        checkColumns(inspection);
        if (settings.start().readsSnapshot() && !inspection.failed("grant")) {
            checkChunks(inspection);
        }
        inspection.checkStartTime(file -> LogSearch.begun(settings.database(), file));
    }

    private static void checkTableNames(Inspection inspection) throws SQLException {
        SourceSettings settings = inspection.settings();
        SchemaNames schemaNames = new SchemaNames();
        List<String> clashes = new ArrayList<>();
        List<TableId> unquoted = new ArrayList<>();
        for (TableId table : MySqlServer.tables(inspection.connection(), settings.tables())) {
            String clash = schemaNames.clash(table.database(), table.table());
            if (clash != null) {
                clashes.add(clash);
            }
            if (Stream.of(table.database(), table.table())
                    .anyMatch(name -> name.startsWith("`") || name.endsWith("`"))) {
                unquoted.add(table);
            }
        }
        // A snapshot takes one table at a time.
        if (!clashes.isEmpty() && settings.start().readsLog()) {
            inspection.error(
                    "table-name",
                    clashes.get(0) + (clashes.size() > 1 ? " There are more such pairs." : ""),
                    "Give each a source of its own, or " + USE_EXACT);
        }
        if (!unquoted.isEmpty()) {
            inspection.error(
                    "table-name",
                    "The connector would put the name of "
                            + Inspection.list(unquoted)
                            + " into its SQL unquoted, as it starts or ends with a backtick.",
                    "Leave the table out, or " + USE_EXACT);
        }
    }

    private static void checkColumns(Inspection inspection) throws SQLException {
        Connection connection = inspection.connection();
        TablePattern tables = inspection.settings().tables();
        List<String> vectors =
                MySqlServer.queryIn(
                                connection,
                                "SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME"
                                        + " FROM information_schema.COLUMNS"
                                        + " WHERE DATA_TYPE = 'vector' AND TABLE_SCHEMA IN (%s)",
                                MySqlServer.databases(connection, tables))
                        .stream()
                        .filter(row -> tables.matches(MySqlServer.tableOf(row)))
                        .map(row -> String.join(".", row))
                        .toList();
        if (!vectors.isEmpty()) {
            inspection.error(
                    "column-type",
                    "The connector cannot read the VECTOR column " + Inspection.list(vectors) + ".",
                    "Leave the table out, or " + USE_EXACT);
        }
    }

    private static void checkChunks(Inspection inspection) throws SQLException {
        ChunkKeys keys = ChunkKeys.find(inspection.connection(), inspection.settings().tables());
        checkChunkKeyNames(inspection, keys);
        if (!keys.unsplittable().isEmpty()) {
            inspection.error(
                    "primary-key",
                    Inspection.list(keys.unsplittable())
                            + " has no primary key and no NOT NULL number, date or short text, so"
                            + " the connector's chunks would miss rows.",
                    "Add a primary key, or " + USE_EXACT);
        }
        if (!keys.unordered().isEmpty()) {
            inspection.warning(
                    "chunk-key",
                    Inspection.list(keys.unordered())
                            + " has no numeric key. So that the connector loses no change made"
                            + " during the snapshot, such changes to any table may come twice.",
                    "To get each once, " + USE_EXACT);
        }
    }

    /** The connector would double a backtick that Debezium has left doubled. */
    private static void checkChunkKeyNames(Inspection inspection, ChunkKeys keys)
            throws SQLException {
        Connection connection = inspection.connection();
        TablePattern tables = inspection.settings().tables();
        Map<TableId, String> columns = new HashMap<>();
        MySqlServer.queryIn(
                        connection,
                        "SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME FROM information_schema.STATISTICS"
                                + " WHERE INDEX_NAME = 'PRIMARY' AND SEQ_IN_INDEX = 1 AND TABLE_SCHEMA IN (%s)",
                        MySqlServer.databases(connection, tables))
                .forEach(row -> columns.put(MySqlServer.tableOf(row), row.get(2)));
        columns.putAll(keys.chosen());
        List<String> odd =
                columns.entrySet().stream()
                        .filter(key -> tables.matches(key.getKey()) && key.getValue().contains("`"))
                        .map(key -> key.getKey() + "." + key.getValue())
                        .sorted()
                        .toList();
        if (!odd.isEmpty()) {
            inspection.error(
                    "chunk-key",
                    "The connector cannot split a table by the column "
                            + Inspection.list(odd)
                            + ", which has a backtick in its name.",
                    "Rename the column, or " + USE_EXACT);
        }
    }

    /** Debezium logs rows as it reads them, which is before any mask. */
    static void requireNoRowsInLogs() {
        for (String logger : ROW_LOGGERS) {
            if (LoggerFactory.getLogger(logger).isDebugEnabled()) {
                throw new SetupException(
                        "The source hides columns, and at level DEBUG the logger "
                                + logger
                                + " prints their values. Set the loggers under io.debezium to INFO, or "
                                + USE_EXACT);
            }
        }
    }

    /** The binlog client decodes names in the JVM's charset, and skips tables it then misreads. */
    static void requireReadableNames(Connection connection, TablePattern tables)
            throws SQLException {
        if (Charset.defaultCharset().equals(StandardCharsets.UTF_8)) {
            return;
        }
        for (TableId table : MySqlServer.tables(connection, tables)) {
            if (!CharMatcher.ascii().matchesAllOf(table.toString())) {
                throw new SetupException(
                        "The connector would miss the changes of %s, as this JVM's charset is %s."
                                        .formatted(table, Charset.defaultCharset())
                                + " Start the TaskManagers with -Dfile.encoding=UTF-8, or "
                                + USE_EXACT);
            }
        }
    }
}
