package io.cdckit.sinks;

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
                    store.scan(
                            job,
                            null,
                            page -> page.forEach(stored -> action.accept(stored.letter())));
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

    /** Tries the letters again, oldest first. Newer data is never overwritten. */
    public Replayed replay() {
        try (Session forCalls = new Session(target, Session.Use.STATEMENTS);
                Session forRows = new Session(target, Session.Use.ROWS)) {
            Replay calls = new Replay(forCalls, controlDatabase, new Bindings(forCalls));
            Replay rows = new Replay(forRows, controlDatabase, new Bindings(forRows));
            try {
                LetterStore store = new LetterStore(forRows, controlDatabase);
                if (store.exists()) {
                    store.scan(
                            job,
                            null,
                            page -> {
                                rows.replay(only(DeadLetter.Row.class, page));
                                calls.replay(only(DeadLetter.Statement.class, page));
                            });
                }
            } catch (SQLException e) {
                throw forRows.diagnose(e).toFailure("Cannot replay the dead letters");
            }
            return new Replayed(
                    rows.outcome().written + calls.outcome().written,
                    rows.outcome().rejected + calls.outcome().rejected,
                    calls.outcome().skipped);
        }
    }

    private static List<LetterStore.Stored> only(Class<?> kind, List<LetterStore.Stored> page) {
        return page.stream().filter(stored -> kind.isInstance(stored.letter().write())).toList();
    }
}
