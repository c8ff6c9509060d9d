package io.cdckit.sinks.internal.replica;

import com.google.common.collect.Lists;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.RowImage;
import io.cdckit.sinks.DeadLetter;
import io.cdckit.sinks.DeadLetters;
import io.cdckit.sinks.internal.jdbc.Session;
import io.cdckit.sinks.internal.table.Binding;
import io.cdckit.sinks.internal.table.Bindings;
import io.cdckit.sinks.internal.table.Rows;
import io.cdckit.sinks.internal.writer.LetterStore;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** Writes dead letters again. */
public final class Replay {
    private static final int MOST_CONFLICTS = 500;

    private final Session session;
    private final LetterStore store;
    private final Bindings bindings;
    private final Rows rows;
    private long written;
    private long rejected;
    private long skipped;

    /** Replays the letters that suit the session's {@link Session.Use use}. */
    public Replay(Session session, String controlDatabase, Bindings bindings) {
        this.session = session;
        this.store = new LetterStore(session, controlDatabase);
        this.bindings = bindings;
        this.rows = new Rows(session);
    }

    /**
     * Writes letters in their order, unless they were superseded meanwhile. Like ones share a
     * transaction.
     */
    public void replay(List<LetterStore.Stored> letters) throws SQLException {
        int from = 0;
        for (int i = 1; i <= letters.size(); i++) {
            if (i == letters.size() || !kind(letters.get(i)).equals(kind(letters.get(from)))) {
                replayAlike(letters.subList(from, i));
                from = i;
            }
        }
    }

    private static List<Object> kind(LetterStore.Stored stored) {
        DeadLetter letter = stored.letter();
        if (letter.write() instanceof DeadLetter.Statement call) {
            return List.of(letter.job(), call.database(), call.sql(), call.replayable());
        }
        DataChangeInfo change = Letters.change(letter);
        return List.of(
                letter.job(), stored.scope(), change.row().definition(), change.after() == null);
    }

    private void replayAlike(List<LetterStore.Stored> letters) throws SQLException {
        if (letters.get(0).letter().write() instanceof DeadLetter.Statement call
                && !call.replayable()) {
            skipped += letters.size();
            return;
        }
        DeadLetters.Replayed outcome =
                store.replay(
                        letters, some -> send(Lists.transform(some, one -> one.letter().write())));
        written += outcome.written();
        rejected += outcome.rejected();
    }

    private void send(List<DeadLetter.Write> writes) throws SQLException {
        if (writes.get(0) instanceof DeadLetter.Statement call) {
            if (!call.database().isEmpty()) {
                session.execute(session.dialect().use(call.database()));
            }
            session.batch(
                    call.sql(),
                    Lists.transform(
                            writes,
                            write -> ((DeadLetter.Statement) write).parameters().toArray()));
            return;
        }
        DeadLetter.Row first = (DeadLetter.Row) writes.get(0);
        Binding binding = bindings.of(first.target(), first.change().row().definition());
        List<RowImage> images =
                Lists.transform(writes, write -> ((DeadLetter.Row) write).change().row());
        if (first.change().after() == null) {
            rows.remove(binding, images);
        } else {
            rows.put(binding, images, false);
        }
    }

    /** What this object has done so far. */
    public DeadLetters.Replayed outcome() {
        return new DeadLetters.Replayed(written, rejected, skipped);
    }

    /**
     * Retries the rows that broke a unique or foreign key. Chunks of a snapshot are read at
     * different times, so such a conflict often ends once the log has caught up.
     */
    void conflicts(String job, Set<String> scopes) throws SQLException {
        if (store.exists()) {
            store.conflicts(
                    job,
                    MOST_CONFLICTS,
                    page ->
                            replay(
                                    page.stream()
                                            .filter(stored -> scopes.contains(stored.scope()))
                                            .toList()));
        }
    }
}
