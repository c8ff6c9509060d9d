package io.cdckit.connect.internal;

import io.cdckit.time.internal.Timeline;
import org.apache.flink.api.connector.source.SourceEvent;

/** How far one reader has come or, sent back by the enumerator, all of them together. */
record Standing(Timeline.State time, boolean inLog) implements SourceEvent {

    Standing merge(Standing other) {
        return new Standing(time.merge(other.time), inLog || other.inLog);
    }
}
