package io.cdckit.deserializers;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import io.cdckit.connect.Database;
import io.cdckit.connect.SourceBuilder;
import io.cdckit.connect.StartMode;
import io.cdckit.connect.Tls;
import io.cdckit.connect.internal.ChangeSource;
import io.cdckit.connect.internal.SourceSettings;
import io.cdckit.deserializers.internal.MendingConverter;
import io.cdckit.transform.HiddenColumns;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.common.ExecutionConfig.ClosureCleanerLevel;
import org.apache.flink.api.java.ClosureCleaner;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSourceBuilder;

/**
 * Reads MySQL through Flink CDC's connector, with safe settings, preflight, event time and metrics.
 *
 * <pre>{@code
 * Database shop = Database.at("jdbc:mysql://db:3306").user("cdc").passwordFromEnv("CDC_PASSWORD");
 * Checkpoints.enable(env, "s3://state/orders");
 * DataStream<DataChangeInfo> changes = ConnectorCdc.from(shop).tables("shop.orders*").read(env);
 * }</pre>
 */
public final class ConnectorCdc extends SourceBuilder<ConnectorCdc> {

    /** Changes the connector's own settings. It runs on the workers. */
    @FunctionalInterface
    public interface Tuning extends Serializable {
        /** Changes a builder that already has CDC Kit's settings. */
        void apply(MySqlSourceBuilder<?> builder);
    }

    private final List<Tuning> tunings = new ArrayList<>();
    private final Map<String, String> debezium = new HashMap<>();

    private ConnectorCdc(Database database) {
        super(database, "connector-cdc");
    }

    /** Starts a source on this server. */
    public static ConnectorCdc from(Database database) {
        Clashes.refuse();
        return new ConnectorCdc(database);
    }

    /**
     * Sets what this builder has no method for, as in {@code tune(b -> b.splitSize(20_000))}. For
     * Debezium's properties use {@link #debeziumProperty}, which keeps CDC Kit's.
     */
    public ConnectorCdc tune(Tuning tuning) {
        ClosureCleaner.clean(tuning, ClosureCleanerLevel.RECURSIVE, true);
        tunings.add(tuning);
        return this;
    }

    /**
     * Sets a property of Debezium's. Any {@code converters} are asked first, and CDC Kit's own
     * takes the columns that they leave.
     */
    public ConnectorCdc debeziumProperty(String name, String value) {
        requireNonNull(name, "name");
        requireNonNull(value, name);
        debezium.put(name, name.equals("converters") ? withOwnConverter(value) : value);
        return this;
    }

    /** Without it, the encodings of the snapshot's driver would pass for values. */
    private static String withOwnConverter(String converters) {
        Set<String> names =
                new LinkedHashSet<>(
                        Splitter.on(',').trimResults().omitEmptyStrings().splitToList(converters));
        names.add(MendingConverter.NAME);
        return String.join(",", names);
    }

    /**
     * Runs preflight and gives the connector's own builder with these settings, lacking only a
     * {@link CdcDeserializer}. Such a source holds the password itself, and has none of what {@code
     * read} adds: announcements, marks, metrics, and failing once on a set-up fault.
     */
    public <T> MySqlSourceBuilder<T> sourceBuilder() {
        SourceSettings settings = settingsForOtherSource();
        Tls.Mode tls = settings.database().tls().mode();
        checkState(
                !(settings.start() instanceof StartMode.AtTime)
                        || tls == Tls.Mode.DISABLED
                        || tls == Tls.Mode.PREFERRED,
                "The connector looks for a start time without TLS. Use read(env), or start at a"
                        + " position.");

        return setup(settings).builder(settings.start(), Map.of());
    }

    @Override
    protected ChangeSource<?, ?> source(SourceSettings settings) {
        return new ConnectorSource(setup(settings), new HiddenColumns(transforms()));
    }

    private ConnectorSetup setup(SourceSettings settings) {
        return new ConnectorSetup(settings, List.copyOf(tunings), Map.copyOf(debezium));
    }
}
