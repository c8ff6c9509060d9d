package io.cdckit.source;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Mark;
import io.cdckit.model.Operation;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.apache.flink.api.common.functions.RichFilterFunction;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/**
 * Runs a source, through failures and restores, and records its stream twice over: all that was
 * ever emitted, and what Flink's state would hold of it.
 */
final class Recording implements AutoCloseable {
    static final Duration LIMIT = Duration.ofSeconds(60);

    private static final Map<UUID, Recording> OPEN = new ConcurrentHashMap<>();
    private static final AtomicInteger NUMBERS = new AtomicInteger();

    /** Sees each change once it is recorded. It may block, or throw to fail the task. */
    interface Hook {
        void after(DataChangeInfo change) throws Exception;
    }

    private record Entry(int attempt, int index, DataChangeInfo change) {}

    private final UUID id = UUID.randomUUID();
    private final List<Entry> entries = new ArrayList<>();
    private final Map<Integer, Recorder> running = new ConcurrentHashMap<>();
    private final Configuration settings = new Configuration();
    private volatile Hook hook = change -> {};
    private LocalJob job;

    Recording() {
        OPEN.put(id, this);
    }

    /** The usual source of a test: all tables of these databases. */
    static MySqlCdc source(TestDatabase... databases) {
        List<String> globs = new ArrayList<>();
        for (TestDatabase database : databases) {
            globs.add(database.name() + ".*");
        }
        return MySqlCdc.from(databases[0].server().database()).tables(String.join(",", globs));
    }

    Recording hook(Hook value) {
        hook = value;
        return this;
    }

    Recording set(String key, String value) {
        settings.setString(key, value);
        return this;
    }

    Recording restarting() {
        return set("restart-strategy.type", "fixed-delay")
                .set("restart-strategy.fixed-delay.attempts", "100")
                .set("restart-strategy.fixed-delay.delay", "20 ms");
    }

    Recording start(MySqlCdc source, int parallelism) throws Exception {
        running.clear();
        StreamExecutionEnvironment env = LocalJob.environment(parallelism, settings);
        source.read(env).filter(new Recorder(id)).uid("recorder").sinkTo(new DiscardingSink<>());
        job = LocalJob.start(env);
        return this;
    }

    /** Takes a savepoint, from which the next start restores. */
    void savepoint(Path directory) throws Exception {
        await(
                "a savepoint",
                () -> {
                    try {
                        set("execution.state-recovery.path", job.savepoint(directory));
                        return true;
                    } catch (CompletionException e) {
                        return false; // A task is restarting.
                    }
                });
    }

    /** Takes a savepoint and ends the job, which meanwhile emits more. */
    void stop(Path directory) throws Exception {
        savepoint(directory);
        job.close();
    }

    LocalJob job() {
        return job;
    }

    void await(String what, Callable<Boolean> condition) throws Exception {
        job.await(what, LIMIT, condition);
    }

    void awaitChange(String what, Predicate<DataChangeInfo> wanted) throws Exception {
        await(what, () -> kept().stream().anyMatch(wanted));
    }

    void awaitSnapshot() throws Exception {
        awaitChange("the snapshot", change -> change.mark() instanceof Mark.SnapshotFinished);
    }

    /** Waits until the log has been read up to now. */
    void drain(TestDatabase database) throws Exception {
        String name = "drained" + NUMBERS.incrementAndGet();
        database.execute("CREATE TABLE " + name + " (id INT PRIMARY KEY)");
        Predicate<DataChangeInfo> about = change -> change.table().table().equals(name);
        awaitChange("the log", about);
        database.execute("DROP TABLE " + name);
        awaitChange(
                "the log",
                about.and(
                        change ->
                                change.operation() == Operation.DDL
                                        && change.schemaChange().after() == null));
    }

    /** Waits for a check to pass, as it may only after a table has been copied again. */
    void eventually(Runnable check) throws Exception {
        long deadline = System.nanoTime() + Duration.ofSeconds(20).toNanos();
        await(
                "a check",
                () -> {
                    try {
                        check.run();
                        return true;
                    } catch (AssertionError e) {
                        if (System.nanoTime() > deadline) {
                            throw e;
                        }
                        Thread.sleep(200);
                        return false;
                    }
                });
    }

    /** Checks that the stream is exact, and that a replica that saw all replays is right too. */
    void assertExact(TestDatabase database, String... only) throws Exception {
        boolean cascades =
                !database.query("SHOW VARIABLES LIKE 'innodb_native_foreign_keys'")
                        .toString()
                        .contains("OFF");
        eventually(
                () -> {
                    Fold.strict(in(database, kept()), cascades).assertEquals(database, only);
                    Fold.asReplica(in(database, all()), cascades).assertEquals(database, only);
                });
    }

    private static List<DataChangeInfo> in(TestDatabase database, List<DataChangeInfo> changes) {
        return changes.stream()
                .filter(change -> change.getDatabase().equals(database.name()))
                .toList();
    }

    synchronized List<DataChangeInfo> all() {
        return entries.stream().map(Entry::change).toList();
    }

    /** The changes that no restore has taken back. */
    synchronized List<DataChangeInfo> kept() {
        Map<Integer, Integer> counts = new HashMap<>();
        for (Recorder recorder : running.values()) {
            counts.putAll(recorder.restored);
            counts.put(recorder.attempt, Integer.MAX_VALUE);
        }
        return entries.stream()
                .filter(entry -> entry.index < counts.getOrDefault(entry.attempt, 0))
                .map(Entry::change)
                .toList();
    }

    /** The kept changes that have rows, as {@code INSERT t 7} with the first column's value. */
    List<String> rows() {
        return kept().stream()
                .filter(change -> change.operation().isRow())
                .map(
                        change ->
                                change.operation()
                                        + " "
                                        + change.getTableName()
                                        + " "
                                        + change.row().get(0))
                .toList();
    }

    private synchronized void add(Entry entry) {
        entries.add(entry);
    }

    @Override
    public void close() {
        if (job != null) {
            job.close();
        }
        OPEN.remove(id);
    }

    /** Its state says how many changes of each attempt count. */
    private static final class Recorder extends RichFilterFunction<DataChangeInfo>
            implements CheckpointedFunction {
        private static final long serialVersionUID = 1L;

        private final UUID id;
        private final HashMap<Integer, Integer> restored = new HashMap<>();
        private transient ListState<String> state;
        private int attempt;
        private int count;

        Recorder(UUID id) {
            this.id = id;
        }

        @Override
        public void initializeState(FunctionInitializationContext context) throws Exception {
            state =
                    context.getOperatorStateStore()
                            .getListState(new ListStateDescriptor<>("counts", Types.STRING));
            for (String entry : state.get()) {
                restored.put(
                        Integer.valueOf(entry.split(":")[0]), Integer.valueOf(entry.split(":")[1]));
            }
            attempt = NUMBERS.incrementAndGet();
            OPEN.get(id)
                    .running
                    .put(getRuntimeContext().getTaskInfo().getIndexOfThisSubtask(), this);
        }

        @Override
        public void snapshotState(FunctionSnapshotContext context) throws Exception {
            List<String> counts = new ArrayList<>(List.of(attempt + ":" + count));
            restored.forEach((earlier, kept) -> counts.add(earlier + ":" + kept));
            state.update(counts);
        }

        @Override
        public boolean filter(DataChangeInfo change) throws Exception {
            Recording recording = OPEN.get(id);
            recording.add(new Entry(attempt, count++, change));
            recording.hook.after(change);
            return false;
        }
    }
}
