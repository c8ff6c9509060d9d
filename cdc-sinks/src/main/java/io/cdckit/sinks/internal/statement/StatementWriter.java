package io.cdckit.sinks.internal.statement;

import com.google.common.collect.Lists;
import io.cdckit.model.Position;
import io.cdckit.model.TableId;
import io.cdckit.sinks.DeadLetter;
import io.cdckit.sinks.DryRunReport;
import io.cdckit.sinks.internal.jdbc.Dialect;
import io.cdckit.sinks.internal.jdbc.MySqlInsert;
import io.cdckit.sinks.internal.jdbc.PostgresInsert;
import io.cdckit.sinks.internal.jdbc.Session;
import io.cdckit.sinks.internal.jdbc.Sizes;
import io.cdckit.sinks.internal.writer.Batch;
import io.cdckit.sinks.internal.writer.Destination;
import io.cdckit.sinks.internal.writer.Hashes;
import io.cdckit.sinks.internal.writer.Settings;
import io.cdckit.sinks.internal.writer.Transactions;
import io.cdckit.sinks.internal.writer.Write;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.jspecify.annotations.Nullable;

/** Runs one statement with many sets of parameters. */
final class StatementWriter implements Destination<StatementWriter.Call> {
    private static final Pattern PLAIN_INSERT =
            Pattern.compile("(?is)INSERT\\b(?!.*\\b(KEY|DO)\\s+UPDATE\\b).*");

    private static final String ROW_TWICE = "21000";

    private final Settings settings;
    private final Transactions transactions;
    private final Map<TableId, String> tables = new HashMap<>();
    private final String sql;
    private final Batch.Scope scope;
    private final boolean overwrites;
    private final @Nullable MySqlInsert insert;
    private final @Nullable PostgresInsert copy;

    /** The statement as the driver gets it. */
    private String batched;

    StatementWriter(Settings settings, String sql, WriterInitContext context) {
        this.settings = settings;
        this.transactions = new Transactions(settings, Session.Use.STATEMENTS, context);
        this.sql = sql;
        this.batched = sql;
        this.insert = settings.target().isMySql() ? MySqlInsert.parse(sql) : null;
        this.copy = settings.target().isMySql() ? null : PostgresInsert.parse(sql);
        this.scope = new Batch.Scope("", "the statement of the sink '" + settings.job() + "'");
        this.overwrites = !PLAIN_INSERT.matcher(sql).matches();
    }

    /** The statement with one record's parameters. */
    final class Call implements Write {
        private final @Nullable Object[] parameters;
        private final @Nullable List<@Nullable Object> row;
        private final @Nullable Position position;
        private final @Nullable String printed;
        private @Nullable String key;

        /** With no row, the letter's key is all that is known of the record. */
        Call(
                @Nullable Object[] parameters,
                @Nullable List<@Nullable Object> row,
                @Nullable Position position) {
            this.parameters = parameters;
            this.row = row;
            this.position = position;
            this.printed = insert == null ? null : insert.print(parameters);
        }

        long size() {
            return Sizes.of(parameters) + (printed == null ? 0 : printed.length());
        }

        @Override
        public String key() {
            if (key == null) {
                List<@Nullable Object> values = row;
                if (values == null) {
                    values = new ArrayList<>(Arrays.asList(parameters));
                    values.add(Objects.toString(position, null));
                }
                key = Hashes.of(values);
            }
            return key;
        }

        @Override
        public boolean supersedes() {
            return row != null;
        }

        @Override
        public DeadLetter.Write content() {
            return new DeadLetter.Statement(
                    Dialect.databaseOf(settings.target()),
                    sql,
                    Collections.unmodifiableList(Arrays.asList(parameters)),
                    row != null || !overwrites);
        }

        @Override
        public @Nullable Position position() {
            return position;
        }
    }

    @Override
    public void open() throws IOException {
        transactions.open();
        DryRunReport report = settings.dryRun();
        Session session = transactions.session();
        for (Map.Entry<TableId, String> table : tables.entrySet()) {
            transactions.repeatable(
                    "Cannot create " + table.getKey(),
                    () -> {
                        if (report == null) {
                            session.create(table.getKey(), List.of(table.getValue()));
                        } else if (!session.exists(table.getKey())) {
                            report.accept(table.getValue());
                        }
                    });
        }
    }

    /** Has a table created at the start, unless it exists. */
    void creating(TableId table, String statement) {
        tables.put(table, statement);
    }

    @Override
    public void write(List<Call> calls) throws IOException {
        DryRunReport report = settings.dryRun();
        if (report != null) {
            report.accept(calls.size() + " times: " + sql);
            return;
        }
        transactions.once(
                "Cannot run " + scope.label(),
                batch -> {
                    batch.count(calls.size(), 0);
                    batch.write(scope, calls, this::send);
                    return true;
                });
    }

    private void send(List<Call> calls) throws SQLException {
        Session session = transactions.session();
        if (insert != null && calls.stream().allMatch(call -> call.printed != null)) {
            insert.run(
                    session, Lists.transform(calls, call -> Objects.requireNonNull(call.printed)));
            return;
        }
        List<@Nullable Object[]> rows = Lists.transform(calls, call -> call.parameters);
        if (copy != null && copy.copy(session, rows)) {
            return;
        }
        try {
            session.batch(batched, rows);
        } catch (SQLException e) {
            // PostgreSQL's driver joins inserts, but one upsert may not write a row twice. After a
            // WITH, it keeps them apart.
            if (ROW_TWICE.equals(e.getSQLState())
                    && !settings.target().isMySql()
                    && sql.regionMatches(true, 0, "INSERT", 0, 6)) {
                batched = "WITH cdckit_apart AS (SELECT) " + sql;
            }
            throw e;
        }
    }

    @Override
    public void close() {
        transactions.session().close();
    }
}
