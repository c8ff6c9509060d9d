package io.cdckit.deserializers;

import io.cdckit.connect.SetupException;
import io.cdckit.connect.StartMode;
import io.cdckit.connect.TablePattern;
import io.cdckit.connect.internal.MySqlServer;
import io.cdckit.connect.internal.SourceSettings;
import io.cdckit.model.TableId;
import io.cdckit.preflight.internal.Inspection;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The preflight checks for what only the connector cannot read. */
final class ConnectorChecks {
    private static final String USE_EXACT = "read with MySqlCdc (--reader exact).";

    /** Each keyless table's columns that can split it, the best first; or a NULL if it has none. */
    private static final String CHUNK_KEYS =
            """
            SELECT t.TABLE_SCHEMA, t.TABLE_NAME, c.COLUMN_NAME
            FROM information_schema.TABLES t
            LEFT JOIN information_schema.COLUMNS c
              ON c.TABLE_SCHEMA = t.TABLE_SCHEMA AND c.TABLE_NAME = t.TABLE_NAME
              AND c.IS_NULLABLE = 'NO' AND c.DATA_TYPE IN ('bigint', 'int', 'mediumint',
                'smallint', 'tinyint', 'decimal', 'varchar', 'char', 'datetime', 'date')
            WHERE t.TABLE_TYPE = 'BASE TABLE' AND t.TABLE_SCHEMA IN (%s)
              AND NOT EXISTS (SELECT 1 FROM information_schema.STATISTICS s
                WHERE s.TABLE_SCHEMA = t.TABLE_SCHEMA AND s.TABLE_NAME = t.TABLE_NAME
                  AND s.INDEX_NAME = 'PRIMARY')
            ORDER BY c.COLUMN_KEY = '', c.DATA_TYPE NOT IN ('bigint', 'int'), c.ORDINAL_POSITION""";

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
        checkColumns(inspection);
        if (settings.start() instanceof StartMode.AtTime at
                && !inspection.job().mayResume()
                && !inspection.failed("grant")
                && !inspection.failed("log_bin")) {
            try {
                LogSearch.fileAt(settings.database(), connection, at.time());
            } catch (SetupException e) {
                inspection.error(
                        "start-position",
                        String.valueOf(e.getMessage()),
                        "Start later, or with 'initial' to read the tables again.");
            }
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
        if (!inspection.settings().start().readsSnapshot()) {
            return;
        }
        Map<TableId, String> keys = chunkKeys(connection, tables);
        keys.values().removeIf(column -> !column.isEmpty());
        if (!keys.isEmpty()) {
            inspection.error(
                    "primary-key",
                    Inspection.list(keys.keySet())
                            + " has no primary key and no NOT NULL number, date or short text, so"
                            + " the connector's chunks would miss rows.",
                    "Add a primary key, or " + USE_EXACT);
        }
    }

    /** For each keyless table, the column to split its snapshot by, or an empty string. */
    static Map<TableId, String> chunkKeys(Connection connection, TablePattern tables)
            throws SQLException {
        Map<TableId, String> keys = new LinkedHashMap<>();
        for (List<String> row :
                MySqlServer.queryIn(
                        connection, CHUNK_KEYS, MySqlServer.databases(connection, tables))) {
            keys.putIfAbsent(MySqlServer.tableOf(row), row.get(2));
        }
        keys.keySet().removeIf(table -> !tables.matches(table));
        return keys;
    }
}
