package io.cdckit.connect;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.MapMaker;
import io.cdckit.connect.internal.CdcSource;
import io.cdckit.connect.internal.ChangeSource;
import io.cdckit.connect.internal.SourceSettings;
import io.cdckit.connect.internal.Stages;
import io.cdckit.format.ChangeFormat;
import io.cdckit.format.Formats;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.preflight.PreflightReport;
import io.cdckit.preflight.internal.JobFacts;
import io.cdckit.preflight.internal.Preflight;
import io.cdckit.time.EventTime;
import io.cdckit.transform.ChangeTransform;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.ExecutionConfig.ClosureCleanerLevel;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.java.ClosureCleaner;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * The settings that {@code ConnectorCdc} and {@code MySqlCdc} share. Only {@link #tables} is
 * required.
 *
 * @param <B> the entrance's own builder
 */
public abstract class SourceBuilder<B extends SourceBuilder<B>> {
    private static final Map<StreamExecutionEnvironment, Integer> UNNAMED_SOURCES =
            new MapMaker().weakKeys().makeMap();

    private enum Checked {
        ON_CLIENT,
        ON_CLUSTER,
        NOWHERE
    }

    private final Database database;
    private final String kind;
    private final List<ChangeTransform> transforms = new ArrayList<>();
    private @Nullable TablePattern tables;
    private StartMode start = StartMode.initial();
    private @Nullable ServerIds serverIds;
    private @Nullable EventTime<DataChangeInfo> eventTime;
    private @Nullable String uid;
    private int parallelism;
    private Checked checked = Checked.ON_CLIENT;

    /** Starts the builder of an entrance, whose kind is its default uid. */
    protected SourceBuilder(Database database, String kind) {
        checkArgument(database.isMySql(), "A source reads MySQL, and %s is not", database.url());
        this.database = database;
        this.kind = kind;
    }

    /** The entrance itself. This must not connect: the client may be unable to. */
    @Internal
    protected abstract ChangeSource<?, ?> source(SourceSettings settings);

    /** The tables to read, as the globs of a {@link TablePattern}. */
    public final B tables(String... globs) {
        return tables(TablePattern.of(globs));
    }

    /** The tables to read. */
    public final B tables(TablePattern pattern) {
        checkState(
                tables == null, "The tables are already set to %s: name all in one call", tables);
        tables = pattern;
        return self();
    }

    /** Where a job with no state begins. By default {@link StartMode#initial()}. */
    public final B start(StartMode mode) {
        start = mode;
        return self();
    }

    /**
     * The replica ids to use, one for each reader, such as {@code 5400-5407}. By default random.
     */
    public final B serverIds(String range) {
        serverIds = ServerIds.parse(range);
        return self();
    }

    /** The number of readers. By default the environment's parallelism. */
    public final B parallelism(int readers) {
        checkArgument(readers > 0, "The parallelism must be positive, and is %s", readers);
        parallelism = readers;
        return self();
    }

    /**
     * The uid under which the source's state is stored. The default does not depend on server or
     * tables; further sources in one job are numbered in the order they are read.
     */
    public final B uid(String value) {
        checkArgument(!value.isBlank(), "A uid cannot be blank");
        uid = value;
        return self();
    }

    /** Gives the stream timestamps and watermarks. Columns are named as transforms leave them. */
    public final B eventTime(EventTime<DataChangeInfo> value) {
        eventTime = value;
        return self();
    }

    /** Adds a transform, which runs inside the source after those added before. */
    public final B transform(ChangeTransform transform) {
        ClosureCleaner.clean(transform, ClosureCleanerLevel.RECURSIVE, true);
        transforms.add(transform);
        return self();
    }

    /** Runs preflight on the JobManager, for a client that cannot reach MySQL or the password. */
    public final B preflightOnCluster() {
        checked = Checked.ON_CLUSTER;
        return self();
    }

    /** Runs no preflight. */
    public final B skipPreflight() {
        checked = Checked.NOWHERE;
        return self();
    }

    /** Runs preflight on the server and the account, and reports instead of throwing. */
    public final PreflightReport check() {
        return preflight().run(factsWithoutJob());
    }

    /** Like {@link #check()}, and on the job's parallelism and checkpoints too. */
    public final PreflightReport check(StreamExecutionEnvironment env) {
        return preflight().run(facts(env));
    }

    /**
     * Runs preflight and adds the source to a job. Set up the job's checkpoints first.
     *
     * @throws SetupException with every problem that keeps the job from running correctly
     */
    public final DataStream<DataChangeInfo> read(StreamExecutionEnvironment env) {
        return read(env, Formats.model());
    }

    /** Like {@link #read(StreamExecutionEnvironment)}, giving a format's records. */
    public final <T> DataStream<T> read(StreamExecutionEnvironment env, ChangeFormat<T> format) {
        return add(
                env,
                new Stages<>(
                        List.copyOf(transforms),
                        format,
                        eventTime == null ? null : eventTime.rule(),
                        false));
    }

    /** Like {@link #read(StreamExecutionEnvironment, ChangeFormat)}, timed by those records. */
    public final <T> DataStream<T> read(
            StreamExecutionEnvironment env, ChangeFormat<T> format, EventTime<T> recordTime) {
        checkState(eventTime == null, "The event time is already set by eventTime(..)");
        return add(env, new Stages<>(List.copyOf(transforms), format, recordTime.rule(), true));
    }

    private <T> DataStream<T> add(StreamExecutionEnvironment env, Stages<T> stages) {
        Preflight preflight = preflight();
        JobFacts job = facts(env);
        CdcSource.FreshStartCheck later = readers -> {};
        if (checked == Checked.ON_CLIENT) {
            preflight.enforce(job);
        } else if (checked == Checked.ON_CLUSTER) {
            later = readers -> preflight.enforce(job.fresh(readers));
        }
        String name = uid;
        if (name == null) {
            int number = UNNAMED_SOURCES.merge(env, 1, Integer::sum);
            name = number == 1 ? kind : kind + "-" + number;
        }
        DataStreamSource<T> stream =
                env.fromSource(
                        new CdcSource<>(preflight.entrance(), preflight.settings(), stages, later),
                        WatermarkStrategy.noWatermarks(),
                        name,
                        stages.format().producedType());
        if (parallelism > 0) {
            stream.setParallelism(parallelism);
        }
        return stream.uid(name).setDescription(tables + " of " + database);
    }

    private Preflight preflight() {
        SourceSettings settings = settings();
        return new Preflight(
                source(settings),
                settings,
                List.copyOf(transforms),
                eventTime == null ? null : eventTime.rule());
    }

    private JobFacts factsWithoutJob() {
        return JobFacts.unknown(Math.max(1, parallelism));
    }

    private JobFacts facts(StreamExecutionEnvironment env) {
        return JobFacts.of(env, Math.max(1, parallelism > 0 ? parallelism : env.getParallelism()));
    }

    /** The checked settings, for a source that will not have transforms or event time added. */
    @Internal
    protected final SourceSettings settingsForOtherSource() {
        checkState(
                transforms.isEmpty() && eventTime == null,
                "Transforms and event time apply only to read(env), and would be ignored here");
        Preflight preflight = preflight();
        if (checked == Checked.ON_CLIENT) {
            preflight.enforce(factsWithoutJob());
        }
        return preflight.settings();
    }

    /** The transforms, in order. */
    @Internal
    public final List<ChangeTransform> transforms() {
        return List.copyOf(transforms);
    }

    /** The shared settings, with new random server ids unless some were chosen. */
    @Internal
    public final SourceSettings settings() {
        if (tables == null) {
            throw new IllegalStateException("Name the tables to read, as in tables(\"shop.*\")");
        }
        return new SourceSettings(
                database, tables, start, serverIds == null ? ServerIds.random() : serverIds);
    }

    @SuppressWarnings("unchecked")
    private B self() {
        return (B) this;
    }
}
