package io.cdckit.source.internal.copy;

import com.google.common.collect.Iterators;
import io.cdckit.connect.internal.Announcement;
import io.cdckit.ddl.MySqlText;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Mark;
import io.cdckit.model.Operation;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** The changes that carry a copy of a table. None has a position. */
public final class CopyChanges {
    private CopyChanges() {}

    /**
     * What goes before a chunk's rows.
     *
     * @param replaces whether the stream has carried other rows of the table, which are now void
     */
    public static List<DataChangeInfo> opening(
            TableDefinition table, String copyId, boolean announces, boolean replaces) {
        List<DataChangeInfo> changes = new ArrayList<>();
        if (replaces) {
            changes.add(truncate(table));
        }
        if (announces) {
            changes.add(Announcement.of(table));
        }
        changes.add(mark(new Mark.CopyTable(table, copyId)));
        return changes;
    }

    /** A chunk's rows after other changes. */
    public static Iterator<DataChangeInfo> rows(List<DataChangeInfo> first, Chunk chunk) {
        long now = System.currentTimeMillis();
        return Iterators.concat(
                first.iterator(),
                Iterators.transform(
                        chunk.rows(),
                        row ->
                                DataChangeInfo.row(
                                        Operation.SNAPSHOT,
                                        null,
                                        row,
                                        null,
                                        DataChangeInfo.NO_TIME,
                                        now)));
    }

    /** A mark, read now. */
    public static DataChangeInfo mark(Mark mark) {
        return DataChangeInfo.mark(mark).at(null, null, Instant.now());
    }

    private static DataChangeInfo truncate(TableDefinition table) {
        String sql = "TRUNCATE TABLE " + MySqlText.name(table.id());
        SchemaChange change =
                new SchemaChange(
                        sql, List.of(new SchemaAction.TruncateTable()), table, table, null);
        return DataChangeInfo.ddl(table.id(), change).at(null, null, Instant.now());
    }
}
