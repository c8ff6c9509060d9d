package io.cdckit.table;

import io.cdckit.connect.SetupException;
import io.cdckit.format.ChangeFormat;
import io.cdckit.format.ConversionException;
import io.cdckit.format.RowDataFormat;
import io.cdckit.model.ColumnType;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.model.ValueKind;
import java.util.EnumSet;
import java.util.Set;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;

/** One table's rows. It stops at a statement after which retractions would not match them. */
record Changelog(TableId table, RowDataFormat rows, boolean ignoreTruncate)
        implements ChangeFormat<RowData> {
    private static final Set<ValueKind> INTEGERS =
            EnumSet.of(ValueKind.INT, ValueKind.LONG, ValueKind.BIG_INTEGER);

    @Override
    public void format(DataChangeInfo change, Collector<RowData> out) {
        if (!change.table().equals(table)) {
            return;
        }
        SchemaChange ddl = change.schemaChange();
        if (change.operation().isRow()) {
            try {
                rows.format(change, out);
            } catch (ConversionException e) {
                throw new SetupException(
                        String.valueOf(e.getMessage())); // no restart would cure it
            }
        } else if (ddl != null
                && !ignoreTruncate
                && ddl.actions().stream().anyMatch(action -> changesRows(action, ddl))) {
            throw new SetupException(
                    change
                            + " changed rows with no row events, so SQL cannot retract them. Start"
                            + " the job afresh, or accept stale rows with"
                            + " table(..).ignoreTruncate().");
        }
    }

    private boolean changesRows(SchemaAction action, SchemaChange ddl) {
        if (action instanceof SchemaAction.RenameTable rename) {
            return !rename.to().equals(table) || !rename.captured();
        } else if (action instanceof SchemaAction.ChangeStorage storage) {
            return storage.changesRows();
        } else if (action instanceof SchemaAction.AddColumn add) {
            // In a shard that lacked the column, its rows were sent with NULL.
            return isField(add.column().name())
                    && (!add.column().nullable() || add.column().defaultValue() != null);
        } else if (action instanceof SchemaAction.ModifyColumn modify) {
            TableDefinition before = ddl.before();
            int index = before == null ? -1 : before.indexOf(modify.from());
            return before != null
                    && index >= 0
                    && isField(modify.from())
                    && converts(before.columns().get(index).type(), modify.column().type());
        }
        return action instanceof SchemaAction.TruncateTable
                || action instanceof SchemaAction.DropTable
                || action instanceof SchemaAction.ReplaceTable
                || action instanceof SchemaAction.CopyAgain
                || action instanceof SchemaAction.Unparsed;
    }

    private boolean isField(String column) {
        return rows.rowType().getFieldNames().stream().anyMatch(column::equalsIgnoreCase);
    }

    private static boolean converts(ColumnType from, ColumnType to) {
        return from.kind() == to.kind()
                ? Math.max(0, to.scale()) < from.scale()
                : !INTEGERS.contains(from.kind()) || !INTEGERS.contains(to.kind());
    }

    @Override
    public TypeInformation<RowData> producedType() {
        return rows.producedType();
    }
}
