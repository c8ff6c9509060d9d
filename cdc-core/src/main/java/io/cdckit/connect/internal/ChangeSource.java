package io.cdckit.connect.internal;

import io.cdckit.connect.TablePattern;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.preflight.internal.Inspection;
import java.io.Serializable;
import java.sql.SQLException;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * An entrance: the parts of a Flink source of changes. {@link CdcSource} adds transforms, formats,
 * event time and metrics.
 *
 * <p>Readers emit changes with no timestamp and no watermark. Unless the start mode is snapshot
 * only, a reader never ends, even when it has no work.
 *
 * @param <S> the splits
 * @param <E> the enumerator's state
 */
public interface ChangeSource<S extends SourceSplit, E> extends Serializable {

    SourceReader<DataChangeInfo, S> createReader(SourceReaderContext context, ReadProgress progress)
            throws Exception;

    SplitEnumerator<S, E> createEnumerator(SplitEnumeratorContext<S> context) throws Exception;

    SplitEnumerator<S, E> restoreEnumerator(SplitEnumeratorContext<S> context, E state)
            throws Exception;

    /** Adds the preflight checks that are this entrance's own. The shared ones have run. */
    default void check(Inspection inspection) throws SQLException {}

    /** Refuses, if it must, a restore from state that was written under another pattern. */
    default void checkTablesChangedFrom(TablePattern before) {}

    SimpleVersionedSerializer<S> getSplitSerializer();

    SimpleVersionedSerializer<E> getEnumeratorCheckpointSerializer();
}
