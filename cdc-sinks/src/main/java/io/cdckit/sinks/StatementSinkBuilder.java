package io.cdckit.sinks;

import static com.google.common.base.Preconditions.checkArgument;

import io.cdckit.connect.Database;
import io.cdckit.sinks.internal.jdbc.Dialect;
import io.cdckit.sinks.internal.statement.StatementSink;
import io.cdckit.sinks.internal.writer.Hashes;
import java.util.List;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.java.functions.KeySelector;
import org.jspecify.annotations.Nullable;

/**
 * Builds the sink of {@link JdbcSinks#statement}.
 *
 * @param <T> the type of the records
 */
public final class StatementSinkBuilder<T> extends SinkBuilder<StatementSinkBuilder<T>> {
    private final String sql;
    private final StatementBinder<T> binder;
    private @Nullable KeySelector<T, ?> key;

    StatementSinkBuilder(Database target, String sql, StatementBinder<T> binder) {
        super(target);
        checkArgument(!sql.isBlank(), "The statement is empty");
        this.sql = sql.strip().replaceFirst("[;\\s]+$", "");
        this.binder = cleaned(binder);
    }

    @Override
    StatementSinkBuilder<T> self() {
        return this;
    }

    /**
     * Says which row a record writes: one value of a type that a parameter can have, or a list of
     * them. A later write then supersedes the row's dead letter. Without a key, only the dead
     * letters of a plain {@code INSERT} can be replayed.
     */
    public StatementSinkBuilder<T> key(KeySelector<T, ?> selector) {
        key = cleaned(selector);
        return this;
    }

    /**
     * The sink. Unless named, it is called {@code statement-} and a hash of its database and SQL.
     */
    public Sink<T> build() {
        String hash = Hashes.of(List.of(Dialect.databaseOf(target), sql));
        return new StatementSink<>(
                settings("statement-" + hash.substring(0, 12)), sql, binder, key);
    }
}
