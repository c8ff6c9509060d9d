package io.cdckit.source.internal;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.cdckit.model.RowKey;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.source.internal.follow.LogState;
import io.cdckit.source.internal.follow.TableCopy;
import org.apache.flink.api.connector.source.SourceSplit;
import org.jspecify.annotations.Nullable;

/** A reader's work. The records' names and components are a stored format. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "split")
sealed interface Split extends SourceSplit {

    /** A chunk's place among those of its table. */
    record ChunkId(TableId table, int index) {
        @Override
        public String toString() {
            return table + "#" + index;
        }
    }

    /**
     * A chunk to read.
     *
     * @param server the UUID of the server on which the log will be read
     * @param partlySent whether a checkpoint holds some of its rows
     */
    record ToRead(
            ChunkId id,
            TableDefinition definition,
            @Nullable RowKey after,
            @Nullable RowKey upTo,
            String server,
            String copyId,
            boolean partlySent)
            implements Split {

        @Override
        public String splitId() {
            return id.toString();
        }

        ToRead asPartlySent() {
            return new ToRead(id, definition, after, upTo, server, copyId, true);
        }
    }

    /** A chunk that is done with, kept until the enumerator has taken note. */
    record Done(ChunkId id, TableCopy.Range range) implements Split {
        @Override
        public String splitId() {
            return id.toString();
        }
    }

    /** The log. */
    record Log(LogState state) implements Split {
        @Override
        public String splitId() {
            return "log";
        }
    }
}
