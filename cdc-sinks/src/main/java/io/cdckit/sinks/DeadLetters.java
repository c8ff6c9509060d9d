package io.cdckit.sinks;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import io.cdckit.connect.Database;
import io.cdckit.sinks.internal.jdbc.Session;
import io.cdckit.sinks.internal.replica.Replay;
import io.cdckit.sinks.internal.table.Bindings;
import io.cdckit.sinks.internal.writer.LetterStore;
import io.cdckit.sinks.internal.writer.Settings;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The open dead letters in a target. Every method is safe while jobs write to it. Immutable.
 *
 * <pre>{@code
 * DeadLetters.in(warehouse).forEach(letter -> System.out.println(letter.toJson()));
 * }</pre>
 */
public final class DeadLetters {
    private final Database target;
    private final String controlDatabase;
    private final @Nullable String job;

    private DeadLetters(Database target, String controlDatabase, @Nullable String job) {
        this.target = target;
        this.controlDatabase = controlDatabase;
        this.job = job;
    }

    /** The dead letters of all sinks that write to this target. */
    public static DeadLetters in(Database target) {
        return new DeadLetters(target, Settings.USUAL_CONTROL_DATABASE, null);
    }

    /** Those kept in another {@link SinkBuilder#controlDatabase control database}. */
    public DeadLetters controlDatabase(String name) {
        return new DeadLetters(target, name.strip(), job);
    }

    /** Only those of the sink with this {@link SinkBuilder#name name}. */
    public DeadLetters job(String name) {
        return new DeadLetters(target, controlDatabase, name.strip());
    }

    /** All of them, oldest first. */
    public List<DeadLetter> list() {
        List<DeadLetter> letters = new ArrayList<>();
        forEach(letters::add);
        return letters;
    }

    /** Visits them oldest first, holding only a few in memory. */
    public void forEach(Consumer<DeadLetter> action) {
        try (Session session = new Session(target, Session.Use.STATEMENTS)) {
            try {
                LetterStore store = new LetterStore(session, controlDatabase);
                if (store.exists()) {
                    store.scan(job, null, stored -> action.accept(stored.letter()));
                }
            } catch (SQLException e) {
                throw session.diagnose(e).toFailure("Cannot read the dead letters");
            }
        }
    }

    /**
     * What a replay did.
     *
     * @param written how many letters were written, and are gone
     * @param rejected how many were rejected again, and stay with their new error
     * @param skipped how many stay untried: those of a statement that could overwrite newer data,
     *     whose sink has no {@link StatementSinkBuilder#key key}
     */
    public record Replayed(long written, long rejected, long skipped) {}

    /** Tries each letter again, in a transaction of its own. Newer data is never overwritten. */
    public Replayed replay() {
        Multiset<LetterStore.Outcome> outcomes = EnumMultiset.create(LetterStore.Outcome.class);
        long[] skipped = {0};
        try (Session statements = new Session(target, Session.Use.STATEMENTS);
                Session rows = new Session(target, Session.Use.ROWS)) {
            try {
                LetterStore store = new LetterStore(statements, controlDatabase);
                Replay replay = new Replay(rows, controlDatabase, new Bindings(rows));
                if (store.exists()) {
                    store.scan(
                            job,
                            null,
                            stored -> {
                                if (!(stored.letter().write()
                                        instanceof DeadLetter.Statement call)) {
                                    outcomes.add(replay.replay(stored));
                                } else if (call.replayable()) {
                                    outcomes.add(store.replay(stored, () -> run(statements, call)));
                                } else {
                                    skipped[0]++;
                                }
                            });
                }
            } catch (SQLException e) {
                throw rows.diagnose(e).toFailure("Cannot replay the dead letters");
            }
        }
        return new Replayed(
                outcomes.count(LetterStore.Outcome.WRITTEN),
                outcomes.count(LetterStore.Outcome.REJECTED),
                skipped[0]);
    }

    private void run(Session session, DeadLetter.Statement call) throws SQLException {
        if (!call.database().isEmpty()) {
            session.execute(
                    (target.isMySql() ? "USE " : "SET LOCAL search_path = ")
                            + session.dialect().quote(call.database()));
        }
        session.update(call.sql(), call.parameters().toArray());
    }
}
