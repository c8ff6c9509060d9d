package io.cdckit.connect.internal;

import java.io.Serializable;
import java.util.concurrent.Callable;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * The Flink source of either entrance. Its splits are the entrance's and, in reader state only,
 * {@link ReaderState}; so the enumerator's side is cast, and the reader's side is sorted.
 */
public final class CdcSource<T, S extends SourceSplit, E> implements Source<T, SourceSplit, E> {
    private static final long serialVersionUID = 1L;

    /** Runs on the JobManager before a start with no state. */
    public interface FreshStartCheck extends Serializable {
        void run(int parallelism);
    }

    private final ChangeSource<S, E> entrance;
    private final SourceSettings settings;
    private final Stages<T> stages;
    private final FreshStartCheck check;

    public CdcSource(
            ChangeSource<S, E> entrance,
            SourceSettings settings,
            Stages<T> stages,
            FreshStartCheck check) {
        this.entrance = entrance;
        this.settings = settings;
        this.stages = stages;
        this.check = check;
    }

    @Override
    public Boundedness getBoundedness() {
        return settings.start().readsLog() ? Boundedness.CONTINUOUS_UNBOUNDED : Boundedness.BOUNDED;
    }

    @Override
    public SourceReader<T, SourceSplit> createReader(SourceReaderContext context) throws Exception {
        return explained(() -> new CdcReader<>(entrance, settings, stages, context));
    }

    @Override
    public SplitEnumerator<SourceSplit, E> createEnumerator(
            SplitEnumeratorContext<SourceSplit> context) throws Exception {
        check.run(context.currentParallelism());
        return wrap(explained(() -> entrance.createEnumerator(narrow(context))), context);
    }

    @Override
    public SplitEnumerator<SourceSplit, E> restoreEnumerator(
            SplitEnumeratorContext<SourceSplit> context, E state) throws Exception {
        return wrap(explained(() -> entrance.restoreEnumerator(narrow(context), state)), context);
    }

    private <R> R explained(Callable<R> step) throws Exception {
        try {
            return step.call();
        } catch (Exception e) {
            throw Faults.ofReader(settings.database(), e);
        }
    }

    @SuppressWarnings("unchecked")
    private SplitEnumeratorContext<S> narrow(SplitEnumeratorContext<SourceSplit> context) {
        return (SplitEnumeratorContext<S>) context;
    }

    @SuppressWarnings("unchecked")
    private SplitEnumerator<SourceSplit, E> wrap(
            SplitEnumerator<S, E> enumerator, SplitEnumeratorContext<SourceSplit> context) {
        return (SplitEnumerator<SourceSplit, E>) new CdcEnumerator<>(enumerator, narrow(context));
    }

    @Override
    public SimpleVersionedSerializer<SourceSplit> getSplitSerializer() {
        return new ReaderState.Serializer<>(entrance.getSplitSerializer());
    }

    @Override
    public SimpleVersionedSerializer<E> getEnumeratorCheckpointSerializer() {
        return entrance.getEnumeratorCheckpointSerializer();
    }
}
