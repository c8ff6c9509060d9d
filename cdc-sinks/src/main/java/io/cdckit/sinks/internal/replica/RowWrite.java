package io.cdckit.sinks.internal.replica;

import com.google.common.collect.Lists;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.model.Position;
import io.cdckit.model.RowImage;
import io.cdckit.sinks.DeadLetter;
import io.cdckit.sinks.internal.table.Binding;
import io.cdckit.sinks.internal.table.Rows;
import io.cdckit.sinks.internal.writer.Hashes;
import io.cdckit.sinks.internal.writer.Write;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One thing to do to one row of the target. */
final class RowWrite implements Write {

    /** What to do. */
    enum Kind {
        /** Insert or update the row, which is probably not there. */
        ADD,
        /** Insert or update the row. */
        PUT,
        REMOVE,
        /** Remove the row only if its key is the very same. */
        REMOVE_EXACTLY,
        /** Give the row the key of its change's after image. */
        MOVE
    }

    final Kind kind;
    final TableState table;
    final DataChangeInfo change;

    /** The row in the target's shape. */
    final RowImage row;

    private @Nullable String key;

    RowWrite(Kind kind, TableState table, DataChangeInfo change, RowImage row) {
        this.kind = kind;
        this.table = table;
        this.change = change;
        this.row = row;
    }

    /** Makes writes of one kind on one table. */
    static void send(Rows rows, Binding binding, List<RowWrite> writes) throws SQLException {
        List<RowImage> images = Lists.transform(writes, write -> write.row);
        switch (writes.get(0).kind) {
            case ADD -> rows.put(binding, images, true);
            case PUT -> rows.put(binding, images, false);
            case REMOVE -> rows.remove(binding, images);
            case REMOVE_EXACTLY -> {
                for (RowImage row : images) {
                    rows.delete(binding, rows.exactly(binding.key(), row));
                }
            }
            case MOVE -> {
                for (RowWrite write : writes) {
                    rows.move(binding, write.row, write.table.shape.row(write.change.row(), false));
                }
            }
        }
    }

    /** Equal rows of a keyless table each have a letter of their own. */
    @Override
    public String key() {
        if (key == null) {
            key = Hashes.of(supersedes() ? row.key().values() : List.of(UUID.randomUUID()));
        }
        return key;
    }

    @Override
    public boolean supersedes() {
        return !row.definition().primaryKey().isEmpty();
    }

    @Override
    public DeadLetter.Write content() {
        RowImage before = change.before();
        DataChangeInfo kept;
        if (kind != Kind.ADD && kind != Kind.PUT) {
            kept = DataChangeInfo.delete(row);
        } else if (before != null) {
            kept = DataChangeInfo.update(table.shape.row(before, false), row);
        } else {
            kept =
                    change.operation() == Operation.SNAPSHOT
                            ? DataChangeInfo.snapshot(row)
                            : DataChangeInfo.insert(row);
        }
        return new DeadLetter.Row(table.member.target(), kept.withOriginOf(change));
    }

    @Override
    public @Nullable Position position() {
        return change.position();
    }
}
