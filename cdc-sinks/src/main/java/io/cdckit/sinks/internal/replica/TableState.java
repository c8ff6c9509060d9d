package io.cdckit.sinks.internal.replica;

import io.cdckit.model.TableDefinition;
import io.cdckit.sinks.internal.writer.Batch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the target knows about the copy of one table. */
final class TableState {
    private static final int SUBMISSIONS_KEPT = 20;

    final Member member;
    final Shape shape;
    final Batch.Scope scope;

    /** The source table as of {@link #progress}; null if there is no copy, or no such table now. */
    @Nullable TableDefinition definition;

    /** The source's name for its last attempt to send the whole table. */
    @Nullable String copyId;

    /** Whether the target held other rows at the start, which were to be kept. */
    boolean sharesRows;

    /** A DDL statement that has begun: a hash of its position and of the table before it. */
    @Nullable String pending;

    /** The submission of the job that writes the table; empty if nothing is stored yet. */
    String owner = "";

    /** Whether the owner has completed a checkpoint, and so never needs to start afresh. */
    boolean settled;

    /** Rises with every change but one of {@link #progress}. */
    long version;

    Progress progress = new Progress(List.of());

    /** The owner's subtask that last advanced {@link #progress}, or -1. */
    int subtask = -1;

    /** The last few submissions that have owned the table, oldest first. */
    List<String> submissions = List.of();

    /** When the copy was last started over, if ever. */
    Lineage.@Nullable Restart restart;

    /** Not stored: the definition of the copy that a fresh start has given up. */
    @Nullable TableDefinition abandoned;

    /** Not stored: the target's rows are what a start that came to nothing left behind. */
    boolean halfWritten;

    TableState(Member member, Layout layout) {
        this.member = member;
        this.shape = new Shape(member, layout);
        this.scope = member.scope();
    }

    void writtenBy(String submission) {
        List<String> all = new ArrayList<>(submissions);
        all.remove(submission);
        all.add(submission);
        submissions = all.subList(Math.max(0, all.size() - SUBMISSIONS_KEPT), all.size());
    }

    /** Forgets the copy, so that the next thing to arrive begins a new one. */
    void forget() {
        definition = null;
        copyId = null;
        pending = null;
        sharesRows = false;
    }
}
