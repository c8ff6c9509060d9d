package io.cdckit.sinks.internal.replica;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.cdckit.model.TableId;
import io.cdckit.sinks.SinkException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.jspecify.annotations.Nullable;

/**
 * Who a writer is, and whether the target fits the state that it resumes from.
 *
 * <p>A source takes a table for copied once its state says so. If the copy was started over after
 * that state was taken, the source sends it again only if the cause lies ahead of the state. That
 * is certain in two cases: the run that started over had resumed from this very state, or had taken
 * it. A job that fell back behind a savepoint, or started afresh, is in neither.
 *
 * <p>So each table stores its last {@link Restart}, and each state the runs whose restarts came
 * before it. Writers take a checkpoint at different moments, so a state answers only for the
 * restarts of its own subtask. Jobs may share a name, so it answers only for tables that its
 * submission, or one that led to it, has written.
 */
final class Lineage {
    /**
     * That a copy was emptied or replaced for a reason outside the log. The component names are a
     * stored format.
     *
     * @param run one writer's life, from its start to its failure or stop
     * @param from the end of the {@link WriterState#checkpoint} that the run resumed from, if any
     */
    record Restart(String run, int subtask, @Nullable String from) {}

    /** The same for all writers of one start of a job, and for no other. */
    final String owner;

    final String submission;
    final int subtask;

    /** Whether the job resumes from a checkpoint. */
    final boolean restored;

    /** Whether no writer of this owner can have failed yet. */
    final boolean firstAttempt;

    /** Whether the checkpoint says that the target has copies. */
    final boolean hadCopies;

    /** What to store with a copy that this writer starts over. */
    final Restart restart;

    private final int parallelism;
    private final Collection<WriterState> resumed;
    private final Set<String> known = new HashSet<>();
    private final ListMultimap<TableId, Member> copies = ArrayListMultimap.create();

    Lineage(String submission, WriterInitContext context, Collection<WriterState> resumed) {
        TaskInfo task = context.getTaskInfo();
        this.submission = submission;
        this.resumed = resumed;
        subtask = task.getIndexOfThisSubtask();
        parallelism = task.getNumberOfParallelSubtasks();
        // A lone writer that restarts with no checkpoint gets everything again, as a new job would.
        owner = submission + "/" + (parallelism == 1 ? task.getAttemptNumber() : 0);
        restored = context.getRestoredCheckpointId().isPresent();
        firstAttempt = task.getAttemptNumber() == 0;
        hadCopies = resumed.stream().anyMatch(WriterState::hasCopies);
        // A writer that a higher parallelism has added gets no state, and knows only the id.
        String from =
                resumed.isEmpty()
                        ? "#" + context.getRestoredCheckpointId().orElse(0)
                        : resumed.iterator().next().checkpoint();
        restart =
                new Restart(
                        UUID.randomUUID().toString(),
                        subtask,
                        restored && !from.isEmpty() ? from : null);
        known.addAll(List.of(submission, restart.run));
    }

    /** Takes in the tables that are stored under the sink's name, and fails if one does not fit. */
    void meet(List<StateStore.Summary> tables) {
        Set<String> inherited = new HashSet<>(Set.of(submission));
        resumed.forEach(state -> inherited.addAll(state.known()));
        for (StateStore.Summary table : tables) {
            List<String> writers = table.details().submissions();
            Member member = table.details().member();
            Restart last = table.details().restart();
            if (last != null) {
                if (resumed.stream().anyMatch(state -> outdates(last, writers, state))) {
                    throw new SinkException(
                            "The copy of %s was started over after the state that this job resumes from was taken, by a job"
                                    + " that had not resumed from that state. So rows may be missing that the source takes for"
                                    + " copied. Resume from the newest checkpoint, or start with no state and existingRows(CLEAR).",
                            member);
                }
                known.add(last.run);
            }
            writers.stream().filter(inherited::contains).forEach(known::add);
            if (restored
                    && table.hasCopy()
                    && (writers.isEmpty() || !Collections.disjoint(writers, inherited))) {
                copies.put(member.source(), member);
            }
        }
    }

    private static boolean outdates(Restart restart, List<String> writers, WriterState state) {
        return !Collections.disjoint(writers, state.known())
                && restart.subtask % state.parallelism() == state.subtask()
                && !state.known().contains(restart.run)
                && !(restart.from != null && state.checkpoint().endsWith(restart.from));
    }

    /** Fails if a table that is new to its target had been copied to another. */
    void checkUnmoved(Member member, Layout layout) {
        for (Member old : copies.get(member.source())) {
            if (!old.equals(member) && !old.equals(layout.member(old.source(), null))) {
                throw new SinkException(
                        "%s was copied to %s, and now goes to %s, which would lack all earlier rows. Resume with the routes"
                                + " that the job had, or start with no state and existingRows(CLEAR).",
                        member.source(), old.target(), member.target());
            }
        }
    }

    WriterState state(long checkpoint, boolean hasCopies) {
        return new WriterState(
                hadCopies || hasCopies,
                submission + "#" + checkpoint,
                subtask,
                parallelism,
                Set.copyOf(known));
    }
}
