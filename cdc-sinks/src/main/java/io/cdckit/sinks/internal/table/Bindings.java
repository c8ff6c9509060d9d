package io.cdckit.sinks.internal.table;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.cdckit.internal.PerDefinition;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.sinks.SinkException;
import io.cdckit.sinks.internal.jdbc.Session;
import java.sql.SQLException;
import java.time.Duration;

/** Remembers a target's tables for a while, so that changes made by hand are noticed in time. */
public final class Bindings {
    private final Session session;
    private final Catalog catalog;
    private final Cache<TableId, PerDefinition<Binding>> tables =
            CacheBuilder.newBuilder()
                    .concurrencyLevel(1)
                    .expireAfterWrite(Duration.ofMinutes(1))
                    .build();

    public Bindings(Session session) {
        this.session = session;
        this.catalog = Catalog.of(session);
    }

    /** How rows of this definition meet a table, which must exist and have their key. */
    public Binding of(TableId table, TableDefinition rows) throws SQLException {
        PerDefinition<Binding> known = tables.getIfPresent(table);
        if (known == null) {
            TargetTable target = catalog.describe(table);
            if (target == null) {
                throw new SinkException(
                        "The target table %s is gone, or hidden from the sink's user. Restore or GRANT it,"
                                + " or start the job afresh to copy it again.",
                        table);
            }
            known =
                    new PerDefinition<>(
                            definition ->
                                    checked(new Binding(definition, target, session.dialect())));
            tables.put(table, known);
        }
        return known.get(rows);
    }

    private static Binding checked(Binding binding) {
        binding.checkKey();
        return binding;
    }

    /** Has the table described anew when it is next needed. */
    public void forget(TableId table) {
        tables.invalidate(table);
    }
}
