package io.cdckit.sinks.internal.verify;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.cdckit.connect.Database;
import io.cdckit.connect.TablePattern;
import io.cdckit.connect.internal.MySqlServer;
import io.cdckit.ddl.Definitions;
import io.cdckit.model.Column;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.sinks.Difference;
import io.cdckit.sinks.SchemaChanges;
import io.cdckit.sinks.SinkException;
import io.cdckit.sinks.Verification;
import io.cdckit.sinks.internal.jdbc.Session;
import io.cdckit.sinks.internal.replica.Layout;
import io.cdckit.sinks.internal.replica.Member;
import io.cdckit.sinks.internal.replica.Shape;
import io.cdckit.sinks.internal.table.Binding;
import io.cdckit.sinks.internal.table.Catalog;
import io.cdckit.sinks.internal.table.Rows;
import io.cdckit.sinks.internal.table.TargetTable;
import io.cdckit.sinks.internal.writer.Background;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;

/**
 * Runs a {@link Verification}. A row that differs is watched. It is cleared once the two sides
 * agree, and reported if one side keeps still for the whole patience while they do not.
 */
public final class Verifier implements AutoCloseable {
    private static final int MOST_SUSPECTS = 20_000;
    private static final long LONGEST_PAUSE_MILLIS = 500;

    private final Session source;
    private final Session target;
    private final Rows sourceRows;
    private final Rows targetRows;
    private final Layout layout;
    private final Duration patience;
    private final int limit;
    private final Consumer<Difference> found;
    private final ExecutorService ahead = Background.threads("cdckit-verify", 1);
    private final Map<Check, Map<Object, Watch>> suspects = new LinkedHashMap<>();
    private final Multiset<TableId> reported = HashMultiset.create();
    private final Set<TableId> cutShort = new LinkedHashSet<>();
    private int watched;
    private long changing;

    public Verifier(
            Database source,
            Database target,
            Layout layout,
            Duration patience,
            int limit,
            Consumer<Difference> found) {
        this.source = new Session(source, Session.Use.ROWS);
        this.target = new Session(target, Session.Use.ROWS);
        this.sourceRows = new Rows(this.source);
        this.targetRows = new Rows(this.target);
        this.layout = layout;
        this.patience = patience;
        this.limit = limit;
        this.found = found;
    }

    /** Compares all tables of the pattern. */
    public Verification.Result compare(TablePattern pattern) throws InterruptedException {
        String context = "Cannot read the source";
        Session blamed = source;
        try {
            List<TableId> tables = MySqlServer.tables(source.connection(), pattern);
            if (tables.isEmpty()) {
                throw new SinkException(
                        "No table of the source matches '%s', so there is nothing to compare.",
                        pattern);
            }
            context = "Cannot read the target";
            blamed = target;
            target.connection();
            long rows = 0;
            for (TableId table : tables) {
                context = "Cannot compare " + table;
                rows += compare(table);
            }
            settle();
            return new Verification.Result(
                    tables.size(), rows, reported.size(), changing, List.copyOf(cutShort));
        } catch (SQLException e) {
            throw (e instanceof PSQLException ? blamed : source).diagnose(e).toFailure(context);
        }
    }

    private long compare(TableId table) throws SQLException, InterruptedException {
        Member member = layout.member(table, null);
        Shape shape = new Shape(member, layout);
        TableDefinition definition = Definitions.read(source.connection(), table);
        source.commit();
        if (definition == null) {
            return 0; // dropped meanwhile
        }
        Binding copy = copyOf(member, shape.rows(definition));
        if (copy == null
                || (!copy.missing().isEmpty() && layout.policy() != SchemaChanges.IGNORE)) {
            watch(new ShapeCheck(table, member, shape), table, table);
            if (copy == null
                    || !copy.missing().stream()
                            .allMatch(
                                    name ->
                                            definition.indexOf(name) >= 0
                                                    && !definition.primaryKey().contains(name))) {
                return 0;
            }
        }
        Side from =
                new Side(
                        source,
                        sourceRows,
                        new Binding(
                                definition,
                                TargetTable.of(definition, false, false),
                                source.dialect()),
                        Rows.ALL);
        Side to =
                new Side(
                        target,
                        targetRows,
                        copy,
                        shape.condition(targetRows, copy, definition, true));
        List<Column> compared =
                definition.columns().stream()
                        .filter(column -> !copy.missing().contains(column.name()))
                        .toList();
        Check check =
                definition.primaryKey().isEmpty()
                        ? new KeylessCheck(from, to, compared)
                        : new KeyedCheck(from, to, compared, ahead);
        return check.search(suspect -> watch(check, table, suspect));
    }

    private @Nullable Binding copyOf(Member member, TableDefinition rows) throws SQLException {
        TargetTable table = Catalog.of(target).describe(member.target());
        target.commit();
        return table == null ? null : new Binding(rows, table, target.dialect());
    }

    /** Watches a table that the target lacks, or lacks columns of: the DDL may be on its way. */
    private final class ShapeCheck implements Check {
        private final TableId table;
        private final Member member;
        private final Shape shape;

        ShapeCheck(TableId table, Member member, Shape shape) {
            this.table = table;
            this.member = member;
            this.shape = shape;
        }

        @Override
        public long search(Suspects ignored) {
            return 0;
        }

        @Override
        public Map<Object, Look> look(List<Object> ignored) throws SQLException {
            TableDefinition definition = Definitions.read(source.connection(), table);
            source.commit();
            Binding copy = definition == null ? null : copyOf(member, shape.rows(definition));
            Difference difference = null;
            if (definition != null && (copy == null || !copy.missing().isEmpty())) {
                difference =
                        copy == null
                                ? new Difference(
                                        table, Difference.Kind.MISSING_TABLE, null, List.of())
                                : new Difference(
                                        table,
                                        Difference.Kind.MISSING_COLUMNS,
                                        null,
                                        copy.missing());
            }
            return Map.of(table, new Look(true, true, difference));
        }
    }

    /** What has been seen of one suspect. */
    private static final class Watch {
        Check.@Nullable Look last;
        boolean sourceMoved;
        boolean targetMoved;

        /** Returns whether the row is still suspect. */
        boolean see(Check.Look look) {
            sourceMoved |= last != null && !last.source().equals(look.source());
            targetMoved |= last != null && !last.target().equals(look.target());
            last = look;
            return look.difference() != null;
        }
    }

    private boolean watch(Check check, TableId table, Object suspect)
            throws SQLException, InterruptedException {
        suspects.computeIfAbsent(check, any -> new LinkedHashMap<>())
                .putIfAbsent(suspect, new Watch());
        if (++watched >= MOST_SUSPECTS) {
            settle();
        }
        return !cutShort.contains(table);
    }

    private void settle() throws SQLException, InterruptedException {
        look();
        long deadline = System.nanoTime() + patience.toNanos();
        long pause = 20;
        while (!suspects.isEmpty() && System.nanoTime() - deadline < 0) {
            Thread.sleep(pause);
            pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS);
            if (look()) {
                deadline = System.nanoTime() + patience.toNanos();
            }
        }
        for (Map<Object, Watch> watches : suspects.values()) {
            for (Watch watch : watches.values()) {
                if (watch.sourceMoved && watch.targetMoved) {
                    changing++;
                } else {
                    report(Objects.requireNonNull(Objects.requireNonNull(watch.last).difference()));
                }
            }
        }
        suspects.clear();
        watched = 0;
    }

    /** Returns whether any suspect was cleared. */
    private boolean look() throws SQLException {
        boolean cleared = false;
        for (Map.Entry<Check, Map<Object, Watch>> entry : suspects.entrySet()) {
            Map<Object, Check.Look> looks =
                    entry.getKey().look(new ArrayList<>(entry.getValue().keySet()));
            cleared |=
                    entry.getValue()
                            .entrySet()
                            .removeIf(
                                    watch ->
                                            !watch.getValue()
                                                    .see(
                                                            Objects.requireNonNull(
                                                                    looks.get(watch.getKey()))));
        }
        suspects.values().removeIf(Map::isEmpty);
        return cleared;
    }

    private void report(Difference difference) {
        if (reported.count(difference.table()) < limit) {
            reported.add(difference.table());
            found.accept(difference);
        } else {
            cutShort.add(difference.table());
        }
    }

    @Override
    public void close() {
        ahead.shutdownNow();
        source.close();
        target.close();
    }
}
