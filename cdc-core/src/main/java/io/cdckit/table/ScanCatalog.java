package io.cdckit.table;

import static java.util.Objects.requireNonNull;

import io.cdckit.model.TableId;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.Factory;

/**
 * Hands {@link Scan}s to the planner. A catalog that is its own factory can hold a live stream, and
 * needs no service file that shading could lose. A table made by {@code fromChangelogStream} would
 * not learn which columns a query uses.
 */
final class ScanCatalog extends GenericInMemoryCatalog implements DynamicTableSourceFactory {
    private static final String NAME = "cdckit";

    private final Map<String, Scan> scans = new HashMap<>();

    private ScanCatalog() {
        super(NAME);
    }

    @SuppressWarnings("deprecation") // its successor takes only options, not an object
    static Table add(TableEnvironment sql, TableId id, Schema schema, Scan scan) {
        if (sql.getCatalog(NAME).isEmpty()) {
            sql.registerCatalog(NAME, new ScanCatalog());
        }
        ScanCatalog catalog = (ScanCatalog) sql.getCatalog(NAME).orElseThrow();
        String name = id.toString();
        for (int number = 2; catalog.scans.putIfAbsent(name, scan) != null; number++) {
            name = id + " #" + number;
        }
        String path = ObjectIdentifier.of(NAME, DEFAULT_DB, name).asSerializableString();
        sql.createTable(path, TableDescriptor.forConnector(NAME).schema(schema).build());
        return sql.from(path);
    }

    @Override
    public Optional<Factory> getFactory() {
        return Optional.of(this);
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        return requireNonNull(scans.get(context.getObjectIdentifier().getObjectName())).copy();
    }

    @Override
    public String factoryIdentifier() {
        return NAME;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }
}
