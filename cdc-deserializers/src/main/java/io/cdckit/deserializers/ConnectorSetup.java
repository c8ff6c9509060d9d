package io.cdckit.deserializers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cdckit.connect.Database;
import io.cdckit.connect.StartMode;
import io.cdckit.connect.Tls;
import io.cdckit.connect.internal.Faults;
import io.cdckit.connect.internal.SourceSettings;
import io.cdckit.connect.internal.TlsSupport;
import java.io.Serializable;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSourceBuilder;
import org.apache.flink.cdc.connectors.mysql.table.StartupOptions;
import org.apache.flink.table.catalog.ObjectPath;

/** Puts CDC Kit's settings into the connector's terms, on the machine that will use them. */
record ConnectorSetup(
        SourceSettings settings, List<ConnectorCdc.Tuning> tunings, Map<String, String> debezium)
        implements Serializable {

    /** A URL's other options, such as a zone or a charset, would change the values read. */
    private static final String TRANSPORT_OPTIONS =
            "(?i).*(ssl|tls|certificate|keystore|publickey|timeout|socks|tcp|authentication).*";

    <T> MySqlSourceBuilder<T> builder(StartMode start, Map<String, String> moreDebezium) {
        Clashes.refuse();
        Database database = settings.database();
        Properties properties = ConnectorDefaults.debeziumProperties();
        Tls tls = database.tls();
        properties.setProperty("database.ssl.mode", tls.mode().name().toLowerCase(Locale.ROOT));
        if (tls.caFile() != null) {
            properties.setProperty(
                    "database.ssl.truststore", TlsSupport.trustStoreFile(tls.caFile()).toString());
            properties.setProperty("database.ssl.truststore.password", TlsSupport.STORE_PASSWORD);
        }
        properties.putAll(moreDebezium);
        properties.putAll(debezium);
        MySqlSourceBuilder<T> builder =
                ConnectorDefaults.applyTo(new MySqlSourceBuilder<T>())
                        .hostname(
                                database.host().contains(":")
                                        ? "[" + database.host() + "]"
                                        : database.host())
                        .port(database.port())
                        .username(database.user())
                        .password(database.password().resolve())
                        .databaseList(settings.tables().databaseRegex())
                        .tableList(settings.tables().tableRegex())
                        .serverId(settings.serverIds().toString())
                        .startupOptions(startup(start))
                        .jdbcProperties(jdbcProperties(database))
                        .debeziumProperties(properties);
        if (start.readsSnapshot()) {
            nameChunkKeys(builder);
        }
        tunings.forEach(tuning -> tuning.apply(builder));
        return builder;
    }

    private void nameChunkKeys(MySqlSourceBuilder<?> builder) {
        try (Connection connection = settings.database().connect()) {
            ChunkKeys keys = ChunkKeys.find(connection, settings.tables());
            keys.chosen()
                    .forEach(
                            (table, column) ->
                                    builder.chunkKeyColumn(
                                            new ObjectPath(
                                                    regex(table.database()), regex(table.table())),
                                            column));
            builder.skipSnapshotBackfill(!keys.unordered().isEmpty());
        } catch (SQLException e) {
            throw Faults.explain(settings.database(), e);
        }
    }

    /** The connector splits its regexes at commas and trims them, even inside \Q and \E. */
    private static String regex(String name) {
        return name.codePoints()
                .mapToObj(c -> "\\x{" + Integer.toHexString(c) + "}")
                .collect(Collectors.joining("", "(?-i:", ")"));
    }

    /** The connector appends these to a URL as they are. */
    private static Properties jdbcProperties(Database database) {
        Properties encoded = new Properties();
        database.driverOptions()
                .forEach(
                        (name, value) -> {
                            if (name.toString().matches(TRANSPORT_OPTIONS)) {
                                encoded.put(name, URLEncoder.encode(value.toString(), UTF_8));
                            }
                        });
        return encoded;
    }

    private static StartupOptions startup(StartMode start) {
        if (start instanceof StartMode.AtPosition at) {
            return StartupOptions.specificOffset(at.file(), at.offset());
        } else if (start instanceof StartMode.AfterGtids after) {
            return StartupOptions.specificOffset(after.gtids());
        } else if (start instanceof StartMode.AtTime at) {
            return StartupOptions.timestamp(at.time().toEpochMilli());
        } else if (start instanceof StartMode.Earliest) {
            return StartupOptions.earliest();
        } else if (start instanceof StartMode.Latest) {
            return StartupOptions.latest();
        }
        return start.readsLog() ? StartupOptions.initial() : StartupOptions.snapshot();
    }
}
