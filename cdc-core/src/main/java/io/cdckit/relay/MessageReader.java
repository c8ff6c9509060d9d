package io.cdckit.relay;

import io.cdckit.connect.SetupException;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.ForeignKey;
import io.cdckit.model.Operation;
import io.cdckit.model.Position;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns the values of {@link DebeziumMessages#format()} back into changes. Any other message is a
 * {@link SetupException}. An instance belongs to one thread.
 */
public final class MessageReader implements Serializable {
    private static final long serialVersionUID = 1L;

    private final transient MessageParser parser = new MessageParser();
    private final transient Map<TableId, String> partitions = new HashMap<>();

    MessageReader() {}

    private Object readResolve() {
        return new MessageReader();
    }

    /**
     * The change as it was written, with its definition, binlog position and times. A tombstone
     * gives null. So does the first half of a key change, whose second half gives the update.
     */
    public @Nullable DataChangeInfo read(byte @Nullable [] value) {
        return value == null ? null : parser.parse(value, "A message");
    }

    /**
     * Like {@link #read}, for the replica sink. The message's place in the broker becomes the
     * change's position, and a snapshot row an insert. Unlike MySQL, a broker replays snapshot rows
     * as they once were, and the sink can skip only what has a position.
     *
     * @throws SetupException if changes that must stay in order come from two partitions
     */
    public @Nullable DataChangeInfo readForReplica(
            String topic, int partition, long offset, byte @Nullable [] value) {
        String source = topic + "-" + partition;
        DataChangeInfo change =
                value == null ? null : parser.parse(value, "Message " + offset + " of " + source);
        if (change == null) {
            return null;
        }
        checkOrder(change, source);
        if (change.position() == null && change.operation() == Operation.DDL) {
            return change; // with a position, an announcement would create the table anew
        }
        DataChangeInfo logged =
                change.operation() == Operation.SNAPSHOT
                        ? DataChangeInfo.insert(change.row())
                        : change;
        return logged.with(
                change.shard(),
                new Position(0, source, offset, 0, null),
                change.changeTimeMicros(),
                change.readTimeMillis(),
                change.flags());
    }

    private void checkOrder(DataChangeInfo change, String source) {
        TableId table = change.shard() != null ? change.shard() : change.table();
        claim(table, table, source);
        SchemaChange ddl = change.schemaChange();
        if (ddl == null) {
            if (change.operation().isRow()) {
                claimParents(change.row().definition(), source);
            }
            return;
        }
        TableDefinition after = ddl.after();
        if (after != null) {
            claimParents(after, source);
        }
        for (SchemaAction action : ddl.actions()) {
            if (action instanceof SchemaAction.RenameTable rename && change.shard() == null) {
                claim(rename.to(), table, source);
            }
        }
    }

    private void claimParents(TableDefinition child, String source) {
        for (ForeignKey key : child.foreignKeys()) {
            if (key.onDelete() != ForeignKey.Rule.RESTRICT
                    || key.onUpdate() != ForeignKey.Rule.RESTRICT) {
                claim(key.parent(), child.id(), source);
            }
        }
    }

    private void claim(TableId table, TableId because, String source) {
        String other = partitions.putIfAbsent(table, source);
        if (other != null && !other.equals(source)) {
            throw new SetupException(
                    ("The changes of %s are spread over partitions %s and %s, so their order is lost."
                                    + " A replica needs one partition for each table, and the same one"
                                    + " for tables tied by a cascading foreign key or a rename. Write"
                                    + " the topics again that way, and start the replica afresh.")
                            .formatted(
                                    table.equals(because)
                                            ? table + " and the tables tied to it"
                                            : table + " and " + because,
                                    other,
                                    source));
        }
    }
}
