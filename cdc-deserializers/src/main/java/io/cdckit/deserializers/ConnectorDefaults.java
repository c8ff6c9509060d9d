package io.cdckit.deserializers;

import io.cdckit.deserializers.internal.DdlGuard;
import io.cdckit.deserializers.internal.MendingConverter;
import io.cdckit.deserializers.internal.SnapshotDriver;
import java.util.Properties;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSourceBuilder;

/**
 * The connector settings under which values reach {@link CdcDeserializer} unharmed, as far as that
 * is possible. Records then hold encodings of our own, which other deserializers cannot read.
 */
public final class ConnectorDefaults {
    /** The zone of the connector's sessions under these settings, whatever the server's own is. */
    static final String SERVER_TIME_ZONE = "UTC";

    private ConnectorDefaults() {}

    /**
     * Gives a builder of your own these settings, and turns schema changes on. It replaces the
     * builder's time zone and Debezium properties.
     */
    public static <T> MySqlSourceBuilder<T> applyTo(MySqlSourceBuilder<T> builder) {
        return builder.serverTimeZone(SERVER_TIME_ZONE)
                .includeSchemaChanges(true)
                .debeziumProperties(debeziumProperties());
    }

    /** A new copy of the Debezium properties, to which you can add your own. */
    public static Properties debeziumProperties() {
        Properties properties = new Properties();
        properties.setProperty("converters", MendingConverter.NAME);
        properties.setProperty(MendingConverter.NAME + ".type", MendingConverter.class.getName());
        // The connector's pool reads the first name. Its readers strip "database." before they
        // look.
        properties.setProperty("database.jdbc.driver", SnapshotDriver.class.getName());
        properties.setProperty("database.database.jdbc.driver", SnapshotDriver.class.getName());

        properties.setProperty("database.history", DdlGuard.class.getName());
        // A start in the past can meet rows of a table that is gone. On "fail" the connector
        // swallows the error, and from then on ignores the rows of every table.
        properties.setProperty("inconsistent.schema.handling.mode", "warn");
        // A snapshot chunk and a lone commit both wait out one poll, which is 500 ms by default.
        // Each poll spins for a millisecond, so a shorter one would keep an idle job busy.
        properties.setProperty("poll.interval.ms", "15");
        return properties;
    }
}
