package io.cdckit.sinks.internal.writer;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import io.cdckit.sinks.DeadLetter;
import io.cdckit.sinks.DeadLetterHandler;
import io.cdckit.sinks.SinkException;
import io.cdckit.sinks.internal.jdbc.Fault;
import io.cdckit.sinks.internal.jdbc.Session;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One attempt at one transaction, with its dead letters.
 *
 * <p>Letters are kept by scope (a table, or a statement) and key. A write deletes the letter of its
 * key before it touches the row, and a replay locks the letter before it does. So whichever comes
 * second waits, and a replay never lands on top of newer data.
 */
public final class Batch {
    private static final Logger LOG = LoggerFactory.getLogger(Batch.class);
    private static final int KEYS_IN_MEMORY = 5_000;

    /** Sends writes in their order. After a failure, some of them may have been made. */
    @FunctionalInterface
    public interface Sender<W> {
        void send(List<W> writes) throws SQLException;
    }

    /**
     * A set of keys.
     *
     * @param id a {@link Hashes hash}
     * @param label what to call it in messages
     */
    public record Scope(String id, String label) {}

    private record Rejection(Scope scope, DeadLetter letter, Fault fault) {}

    private final Settings settings;
    private final Session session;
    private final LetterStore store;
    private final @Nullable Isolation isolation;

    /** For each scope, how many committed writes in a row were rejected. */
    private final Map<String, Integer> rejectedBefore;

    private final boolean storing;
    private final List<Rejection> rejections = new ArrayList<>();
    private final Map<String, Map<String, DeadLetter>> unsaved = new LinkedHashMap<>();
    private final Map<String, Integer> rejectedInARow = new HashMap<>();

    /** The keys of the job's open letters, or some of them. */
    private @Nullable SetMultimap<String, String> open;

    private final Set<String> probed = new HashSet<>();
    private boolean allKeysKnown;
    private int records;
    private int skipped;

    Batch(
            Settings settings,
            Session session,
            LetterStore store,
            @Nullable Isolation isolation,
            Map<String, Integer> rejectedBefore)
            throws SQLException {
        this.settings = settings;
        this.session = session;
        this.store = store;
        this.isolation = isolation;
        this.rejectedBefore = rejectedBefore;
        // Letters of an earlier run must be superseded even if this one stores none.
        this.storing = store.exists();
        if (isolation != null) {
            session.dialect().checkConstraintsAtOnce(session);
        }
    }

    /** Counts records that this batch writes, and replayed ones that it leaves out. */
    public void count(int written, int replayed) {
        records += written;
        skipped += replayed;
    }

    /** Makes writes in their order. Those that the target rejects become dead letters. */
    public <W extends Write> void write(Scope scope, List<W> writes, Sender<W> sender)
            throws SQLException {
        if (writes.isEmpty()) {
            return;
        }
        if (hasStoredLetters(scope)) {
            store.delete(
                    settings.job(),
                    scope.id,
                    writes.stream().filter(mayHaveLetter(scope)).map(Write::key).toList());
        }
        if (isolation == null) {
            sender.send(writes);
            accepted(scope, writes);
        } else {
            isolation.write(
                    writes,
                    sender,
                    slice -> accepted(scope, slice),
                    (write, fault) -> rejected(scope, write, fault));
        }
    }

    /** Tells the writes that may supersede a stored letter. */
    public Predicate<Write> mayHaveLetter(Scope scope) throws SQLException {
        if (!hasStoredLetters(scope)) {
            return write -> false;
        }
        Set<String> keys = open().get(scope.id);
        return write -> write.supersedes() && (!allKeysKnown || keys.contains(write.key()));
    }

    /** Takes note of writes that another connection has committed, but for the rejected ones. */
    public <W extends Write> void written(Scope scope, List<W> writes, Map<W, Fault> faults) {
        int from = 0;
        for (int i = 0; !faults.isEmpty() && i < writes.size(); i++) {
            Fault fault = faults.get(writes.get(i));
            if (fault != null) {
                accepted(scope, writes.subList(from, i));
                rejected(scope, writes.get(i), fault);
                from = i + 1;
            }
        }
        accepted(scope, writes.subList(from, writes.size()));
    }

    private void accepted(Scope scope, List<? extends Write> writes) {
        if (writes.isEmpty()) {
            return;
        }
        rejectedInARow.put(scope.id, 0);
        Map<String, DeadLetter> letters = unsaved.get(scope.id);
        if (letters != null) {
            writes.stream().filter(Write::supersedes).map(Write::key).forEach(letters::remove);
        }
    }

    private void rejected(Scope scope, Write write, Fault fault) {
        String position = Objects.toString(write.position(), null);
        int limit = settings.maxDeadLettersInARow();
        if (limit == 0) {
            throw fault.toFailure(
                    "The sink is set to fail fast, and %s rejected a row%s"
                            .formatted(scope.label, position == null ? "" : " at " + position));
        }
        int run =
                1 + rejectedInARow.getOrDefault(scope.id, rejectedBefore.getOrDefault(scope.id, 0));
        if (run > limit) {
            throw new SinkException(
                    "More than %s rows in a row were rejected by %s, the last with: %s. Correct"
                            + " the table, or raise maxDeadLettersInARow.",
                    limit, scope.label, fault);
        }
        rejectedInARow.put(scope.id, run);
        DeadLetter letter =
                new DeadLetter(
                        settings.job(),
                        write.key(),
                        write.content(),
                        position,
                        fault.sqlState(),
                        fault.code(),
                        fault.message(),
                        Instant.now());
        rejections.add(new Rejection(scope, letter, fault));
        if (settings.handler() == null) {
            unsaved.computeIfAbsent(scope.id, id -> new LinkedHashMap<>())
                    .put(letter.key(), letter);
        }
    }

    /** Drops all open letters of a scope. */
    public void dropLetters(Scope scope) throws SQLException {
        if (hasLetters(scope)) {
            unsaved.remove(scope.id);
            store.deleteAll(settings.job(), scope.id);
            open = null;
        }
    }

    /** Whether rejections are expected, so that writes are made behind savepoints. */
    public boolean isCareful() {
        return isolation != null;
    }

    boolean hasRejections() {
        return !rejections.isEmpty();
    }

    /** Whether a scope has any open letters. */
    public boolean hasLetters(Scope scope) throws SQLException {
        return unsaved.containsKey(scope.id) || hasStoredLetters(scope);
    }

    private boolean hasStoredLetters(Scope scope) throws SQLException {
        SetMultimap<String, String> keys = open();
        if (!allKeysKnown && !keys.containsKey(scope.id) && probed.add(scope.id)) {
            keys.putAll(store.oneKey(settings.job(), scope.id));
        }
        return keys.containsKey(scope.id);
    }

    /**
     * Replaces each open letter of a scope, or with null drops it. It may move to a new scope.
     *
     * @return the letters that it dropped
     */
    public List<DeadLetter> rewriteLetters(
            Scope scope, Scope into, UnaryOperator<@Nullable DeadLetter> rewrite)
            throws SQLException {
        List<DeadLetter> dropped = new ArrayList<>();
        if (!hasLetters(scope)) {
            return dropped;
        }
        save();
        store.scan(
                settings.job(),
                scope.id,
                page -> {
                    Map<Long, @Nullable DeadLetter> changes = new HashMap<>();
                    for (LetterStore.Stored stored : page) {
                        DeadLetter letter = rewrite.apply(stored.letter());
                        if (letter != stored.letter() || !scope.equals(into)) {
                            changes.put(stored.id(), letter);
                        }
                    }
                    // A letter that a replay has taken meanwhile must not come back.
                    List<LetterStore.Stored> taken =
                            store.lock(
                                    page.stream()
                                            .filter(stored -> changes.containsKey(stored.id()))
                                            .toList());
                    store.delete(taken);
                    Map<String, DeadLetter> rewritten = new LinkedHashMap<>();
                    for (LetterStore.Stored stored : taken) {
                        DeadLetter letter = changes.get(stored.id());
                        if (letter == null) {
                            dropped.add(stored.letter());
                        } else {
                            rewritten.put(letter.key(), letter);
                        }
                    }
                    store.put(into.id, List.copyOf(rewritten.values()));
                });
        open = null;
        return dropped;
    }

    private SetMultimap<String, String> open() throws SQLException {
        if (open == null) {
            open =
                    storing
                            ? store.keys(settings.job(), KEYS_IN_MEMORY + 1)
                            : LinkedHashMultimap.create();
            allKeysKnown = open.size() <= KEYS_IN_MEMORY;
            probed.clear();
        }
        return open;
    }

    private void save() throws SQLException {
        open = unsaved.isEmpty() ? open : null;
        for (Map.Entry<String, Map<String, DeadLetter>> scope : unsaved.entrySet()) {
            store.put(scope.getKey(), List.copyOf(scope.getValue().values()));
        }
        unsaved.clear();
    }

    /** Stores the dead letters, or hands them over. */
    void finish() throws SQLException {
        try {
            save();
        } catch (SQLException e) {
            Fault fault = session.diagnose(e);
            if (fault.kind() == Fault.Kind.PASSING) {
                throw e;
            }
            throw fault.toFailure("Cannot store a dead letter in " + settings.controlDatabase());
        }
        DeadLetterHandler handler = settings.handler();
        if (handler != null) {
            for (Rejection rejection : rejections) {
                try {
                    handler.handle(rejection.letter);
                } catch (Exception e) {
                    throw new IllegalStateException(
                            "The handler failed on: " + rejection.letter, e);
                }
            }
        }
    }

    void committed(Metrics metrics) {
        rejectedInARow.forEach(
                (scope, run) -> rejectedBefore.compute(scope, (id, old) -> run == 0 ? null : run));
        for (Rejection rejection : rejections) {
            String position = rejection.letter.position();
            LOG.warn(
                    "Dead letter {}: {} rejected a row{}: {}",
                    rejection.letter.key(),
                    rejection.scope.label,
                    position == null ? "" : " at " + position,
                    rejection.fault);
        }
        metrics.committed(Math.max(0, records - rejections.size()), rejections.size(), skipped);
    }
}
