package io.cdckit.sinks.internal.replica;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.RowImage;
import io.cdckit.sinks.DeadLetter;
import io.cdckit.sinks.internal.jdbc.Session;
import io.cdckit.sinks.internal.table.Binding;
import io.cdckit.sinks.internal.table.Bindings;
import io.cdckit.sinks.internal.table.Rows;
import io.cdckit.sinks.internal.writer.LetterStore;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** Writes a replica's dead letters again. */
public final class Replay {
    private static final int MOST_CONFLICTS = 500;

    private final LetterStore store;
    private final Bindings bindings;
    private final Rows rows;

    /** Replays on a session for {@link Session.Use#ROWS rows}. */
    public Replay(Session session, String controlDatabase, Bindings bindings) {
        this.store = new LetterStore(session, controlDatabase);
        this.bindings = bindings;
        this.rows = new Rows(session);
    }

    /** Writes one letter's row, unless it was superseded meanwhile. */
    public LetterStore.Outcome replay(LetterStore.Stored stored) throws SQLException {
        DeadLetter.Row letter = (DeadLetter.Row) stored.letter().write();
        DataChangeInfo change = letter.change();
        List<RowImage> row = List.of(change.row());
        return store.replay(
                stored,
                () -> {
                    Binding binding = bindings.of(letter.target(), change.row().definition());
                    if (change.after() == null) {
                        rows.remove(binding, row);
                    } else {
                        rows.put(binding, row, false);
                    }
                });
    }

    /**
     * Retries the rows that broke a unique or foreign key. Chunks of a snapshot are read at
     * different times, so such a conflict often ends once the log has caught up.
     */
    void conflicts(String job, Set<String> scopes) throws SQLException {
        for (LetterStore.Stored stored :
                store.exists()
                        ? store.conflicts(job, MOST_CONFLICTS)
                        : List.<LetterStore.Stored>of()) {
            if (scopes.contains(stored.scope())) {
                replay(stored);
            }
        }
    }
}
