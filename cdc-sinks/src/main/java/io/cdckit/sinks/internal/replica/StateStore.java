package io.cdckit.sinks.internal.replica;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Lists;
import io.cdckit.model.ForeignKey;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.model.internal.ModelBytes;
import io.cdckit.sinks.SinkException;
import io.cdckit.sinks.internal.jdbc.Session;
import io.cdckit.sinks.internal.writer.Hashes;
import io.cdckit.sinks.internal.writer.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.util.function.SupplierWithException;
import org.jspecify.annotations.Nullable;

/**
 * The tables {@code replica_tables}, which changes with DDL, and {@code replica_positions}, which
 * changes with every batch.
 */
final class StateStore {
    /**
     * The owner of the copies of a start that reached no checkpoint, once another has replaced it.
     */
    static final String LEFT_BEHIND = "left behind";

    private static final int FORMAT = 2;
    private static final List<String> KEY = List.of("job", "id");
    private static final List<String> STANDING =
            List.of("owner", "settled", "version", "subtask", "applied");
    private static final ObjectMapper JSON = new ObjectMapper();

    /** The component names are a stored format. Format 1 lacks the last two. */
    record Details(
            Member member,
            @Nullable String copyId,
            boolean sharesRows,
            @Nullable String pending,
            @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> submissions,
            Lineage.@Nullable Restart restart) {}

    /** A table's row in {@code replica_tables}, without its definition. */
    record Summary(Details details, boolean hasCopy) {}

    /** A table's row in {@code replica_positions}. */
    record Standing(String owner, long version, int subtask, List<Progress.Applied> applied) {}

    private final Session session;
    private final Layout layout;
    private final String job;
    private final TableId tablesId;
    private final TableId positionsId;
    private final String tables;
    private final String positions;

    StateStore(Session session, Settings settings, Layout layout) {
        this.session = session;
        this.layout = layout;
        this.job = settings.job();
        this.tablesId = settings.controlTable("replica_tables");
        this.positionsId = settings.controlTable("replica_positions");
        this.tables = session.dialect().quote(tablesId);
        this.positions = session.dialect().quote(positionsId);
    }

    void create() throws SQLException {
        String key = "job VARCHAR(100) NOT NULL, id VARCHAR(32) NOT NULL, ";
        session.createOwn(
                tablesId,
                key
                        + """
                target VARCHAR(32) NOT NULL, cascades INT NOT NULL, format INT NOT NULL, details <text> NOT NULL,
                  definition <text>, PRIMARY KEY (job, id), UNIQUE (job, target, id)""");
        session.createOwn(
                positionsId,
                key
                        + """
                owner VARCHAR(64) NOT NULL, settled INT NOT NULL, version BIGINT NOT NULL, subtask INT NOT NULL,
                  applied <text> NOT NULL, PRIMARY KEY (job, id)""");
    }

    /** A member's state, which is a blank one if none is stored. It waits for a batch under way. */
    TableState load(Member member) throws SQLException {
        String id = member.scope().id();
        standings(List.of(id), true);
        List<TableState> found = select("t.id = ?", id);
        if (found.isEmpty()) {
            return new TableState(member, layout);
        }
        if (found.get(0).member.merged() != member.merged()
                && found.get(0).definition != null
                && session.exists(member.target())) {
            throw new SinkException(
                    "%s was copied with%s merging before. Drop the target table and start afresh.",
                    member, member.merged() ? "out" : "");
        }
        return found.get(0).member.equals(member) ? found.get(0) : new TableState(member, layout);
    }

    /** All that is stored under the job's name. */
    List<Summary> summaries() throws SQLException {
        return session.query(
                "SELECT format, details, definition IS NOT NULL FROM " + tables + " WHERE job = ?",
                row -> new Summary(details(row), row.getBoolean(3)),
                job);
    }

    /** The tables whose rows change with those of a parent. */
    List<TableState> withCascades() throws SQLException {
        return select("t.cascades = ?", 1);
    }

    /** Disowns the copies of a start that reached no checkpoint. */
    void leaveBehind(String owner) throws SQLException {
        session.update(
                "UPDATE "
                        + positions
                        + " SET owner = ? WHERE job = ? AND owner = ? AND settled = 0",
                LEFT_BEHIND,
                job,
                owner);
    }

    /** The copies that were disowned, and that no start has claimed since. */
    List<TableState> leftBehind() throws SQLException {
        return select("p.owner = ?", LEFT_BEHIND);
    }

    /** The members that have a copy in this target table. */
    List<Member> copiedTo(TableId target) throws SQLException {
        return session.query(
                "SELECT details FROM "
                        + tables
                        + " WHERE job = ? AND target = ? AND definition IS NOT NULL",
                row -> parse(row.getString(1), Details.class).member,
                job,
                Hashes.of(target));
    }

    private List<TableState> select(String condition, Object parameter) throws SQLException {
        return session.query(
                "SELECT * FROM %s t JOIN %s p USING (job, id) WHERE t.job = ? AND %s"
                        .formatted(tables, positions, condition),
                this::read,
                job,
                parameter);
    }

    private Details details(ResultSet row) throws SQLException {
        if (row.getInt("format") > FORMAT) {
            throw new SinkException(
                    "%s has format %s, and this version of CDC Kit reads up to %s. Use the version that wrote it.",
                    tablesId, row.getInt("format"), FORMAT);
        }
        return parse(row.getString("details"), Details.class);
    }

    private TableState read(ResultSet row) throws SQLException {
        Details details = details(row);
        TableState state = new TableState(details.member, layout);
        String definition = row.getString("definition");
        state.definition = definition == null ? null : json(() -> ModelBytes.fromJson(definition));
        state.copyId = details.copyId;
        state.sharesRows = details.sharesRows;
        state.pending = details.pending;
        state.submissions = details.submissions;
        state.restart = details.restart;
        state.settled = row.getInt("settled") != 0;
        Standing standing = standing(row);
        state.owner = standing.owner;
        state.version = standing.version;
        state.subtask = standing.subtask;
        state.progress = new Progress(standing.applied);
        return state;
    }

    private static Standing standing(ResultSet row) throws SQLException {
        return new Standing(
                row.getString("owner"),
                row.getLong("version"),
                row.getInt("subtask"),
                List.of(parse(row.getString("applied"), Progress.Applied[].class)));
    }

    /** The stored standings of these tables, locked until commit if asked. */
    Map<String, Standing> standings(List<String> ids, boolean lock) throws SQLException {
        Map<String, Standing> standings = new HashMap<>();
        for (List<String> some : Lists.partition(ids, 1_000)) {
            session.query(
                            "SELECT * FROM %s WHERE job = ? AND id IN (%s)%s"
                                    .formatted(
                                            positions,
                                            Session.markers(some.size()),
                                            lock ? " FOR UPDATE" : ""),
                            row -> Map.entry(row.getString("id"), standing(row)),
                            Stream.concat(Stream.of(job), some.stream()).toArray())
                    .forEach(entry -> standings.put(entry.getKey(), entry.getValue()));
        }
        return standings;
    }

    void save(TableState state) throws SQLException {
        TableDefinition definition = state.definition;
        boolean cascades =
                definition != null
                        && definition.foreignKeys().stream()
                                .anyMatch(
                                        key ->
                                                key.onDelete() != ForeignKey.Rule.RESTRICT
                                                        || key.onUpdate()
                                                                != ForeignKey.Rule.RESTRICT);
        state.version++;
        List<String> columns = List.of("target", "cascades", "format", "details", "definition");
        session.update(
                upsert(tablesId, columns, columns),
                job,
                state.scope.id(),
                Hashes.of(state.member.target()),
                cascades ? 1 : 0,
                FORMAT,
                details(state),
                definition == null ? null : json(() -> ModelBytes.toJson(definition)));
        savePositions(Map.of(state, state.progress), state.subtask, STANDING);
    }

    /** Stores a table's last restart, and leaves the rest of its stored state as it is. */
    void saveRestart(TableState state) throws SQLException {
        for (TableState stored : select("t.id = ?", state.scope.id())) {
            stored.restart = state.restart;
            session.update(
                    "UPDATE " + tables + " SET format = ?, details = ? WHERE job = ? AND id = ?",
                    FORMAT,
                    details(stored),
                    job,
                    state.scope.id());
        }
    }

    private static String details(TableState state) {
        Details details =
                new Details(
                        state.member,
                        state.copyId,
                        state.sharesRows,
                        state.pending,
                        state.submissions,
                        state.restart);
        return json(() -> JSON.writeValueAsString(details));
    }

    /** Stores the progress that a batch has made. */
    void advance(Map<TableState, Progress> progress, int subtask) throws SQLException {
        savePositions(progress, subtask, List.of("subtask", "applied"));
    }

    private void savePositions(
            Map<TableState, Progress> progress, int subtask, List<String> updated)
            throws SQLException {
        List<@Nullable Object[]> rows = new ArrayList<>();
        progress.forEach(
                (state, made) ->
                        rows.add(
                                new @Nullable Object[] {
                                    job,
                                    state.scope.id(),
                                    state.owner,
                                    state.settled ? 1 : 0,
                                    state.version,
                                    subtask,
                                    json(() -> JSON.writeValueAsString(made.applied()))
                                }));
        if (!rows.isEmpty()) {
            session.batch(upsert(positionsId, STANDING, updated), rows);
        }
    }

    private String upsert(TableId table, List<String> columns, List<String> updated) {
        return session.dialect()
                        .insert(table, Stream.concat(KEY.stream(), columns.stream()).toList())
                + session.dialect().onConflict(KEY, updated);
    }

    /** Notes that an owner has a checkpoint to come back to. */
    void settle(String owner) throws SQLException {
        session.update(
                "UPDATE "
                        + positions
                        + " SET settled = 1 WHERE job = ? AND owner = ? AND settled = 0",
                job,
                owner);
    }

    private static <T> T parse(String text, Class<T> type) {
        return json(() -> JSON.readValue(text, type));
    }

    private static <T> T json(SupplierWithException<T, IOException> step) {
        try {
            return step.get();
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "The replica's state in the target is damaged, or from a newer version", e);
        }
    }
}
