package io.cdckit.table;

import io.cdckit.connect.SetupException;
import io.cdckit.format.ChangeFormat;
import io.cdckit.format.ConversionException;
import io.cdckit.format.Formats;
import io.cdckit.format.RowDataFormat;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.MySqlType;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.model.ValueKind;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * One table's rows. It stops at a statement after which retractions would not match them.
 *
 * @param required the columns that every shard had when the job was defined
 * @param keyed whether the planner relies on the primary key
 */
record Changelog(
        TableId table,
        RowDataFormat rows,
        List<String> required,
        boolean keyed,
        boolean ignoreTruncate)
        implements ChangeFormat<RowData> {
    private static final Set<ValueKind> INTEGERS =
            EnumSet.of(ValueKind.INT, ValueKind.LONG, ValueKind.BIG_INTEGER);

    static Changelog of(TableShapes shapes, RowType columns, boolean ignoreTruncate) {
        List<String> names = columns.getFieldNames();
        List<String> required =
                names.stream()
                        .filter(name -> shapes.having(name).size() == shapes.definitions.size())
                        .toList();
        String[] optional =
                names.stream().filter(name -> !required.contains(name)).toArray(String[]::new);
        boolean keyed = !shapes.key().isEmpty() && names.containsAll(shapes.key());
        return new Changelog(
                shapes.id,
                Formats.rowData(columns).optional(optional),
                required,
                keyed,
                ignoreTruncate);
    }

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
                throw new SetupException(explain(change, e)); // no restart would cure it
            }
        } else if (ddl != null) {
            ddl.actions().forEach(action -> check(action, ddl, change));
        }
    }

    private String explain(DataChangeInfo change, ConversionException failure) {
        return required.stream()
                .filter(column -> change.row().definition().indexOf(column) < 0)
                .findFirst()
                .map(
                        column ->
                                "%s has no column '%s', which the query uses. Start the job afresh."
                                        .formatted(change, column))
                .orElse(String.valueOf(failure.getMessage()));
    }

    private void check(SchemaAction action, SchemaChange ddl, DataChangeInfo change) {
        String column = rewrittenColumn(action, ddl);
        if (column != null && field(column) != null) {
            throw new SetupException(
                    ("%s changed column '%s' in the rows that SQL already has, so it cannot retract"
                                    + " them. Start the job afresh.")
                            .formatted(change, column));
        } else if (keyed && changesKey(action, ddl)) {
            throw new SetupException(
                    change
                            + " changed the primary key, on which the query's plan relies. Start the job afresh.");
        } else if (!ignoreTruncate && changesRows(action)) {
            throw new SetupException(
                    change
                            + " changed rows with no row events, so SQL cannot retract them. Start"
                            + " the job afresh, or accept stale rows with"
                            + " table(..).ignoreTruncate().");
        }
    }

    private @Nullable String rewrittenColumn(SchemaAction action, SchemaChange ddl) {
        if (action instanceof SchemaAction.DropColumn drop) {
            return drop.name();
        } else if (action instanceof SchemaAction.RenameColumn rename) {
            return renamed(rename.from(), rename.to());
        } else if (action instanceof SchemaAction.AddColumn add) {
            // In a shard that lacked the column, its rows were sent with NULL.
            Column added = add.column();
            boolean filled =
                    !added.nullable()
                            || added.defaultValue() != null
                            || added.generatedAs() != null;
            return filled ? added.name() : null;
        } else if (action instanceof SchemaAction.ModifyColumn modify) {
            TableDefinition before = ddl.before();
            int index = before == null ? -1 : before.indexOf(modify.from());
            return before != null
                            && index >= 0
                            && converts(before.columns().get(index), modify.column())
                    ? modify.from()
                    : renamed(modify.from(), modify.column().name());
        }
        return null;
    }

    private @Nullable String renamed(String from, String to) {
        if (from.equalsIgnoreCase(to)) {
            return null;
        }
        return field(from) != null ? from : to;
    }

    /** Whether values would reach SQL as other values than before. */
    private boolean converts(Column before, Column after) {
        ColumnType from = before.type();
        ColumnType to = after.type();
        if (after.generatedAs() != null && !after.generatedAs().equals(before.generatedAs())) {
            return true;
        } else if (from.kind() != to.kind()) {
            return !INTEGERS.contains(from.kind()) || !INTEGERS.contains(to.kind());
        }
        RowType.RowField field = field(before.name());
        boolean printed = field != null && field.getType().is(LogicalTypeFamily.CHARACTER_STRING);
        int digitsGained = Math.max(0, to.scale()) - Math.max(0, from.scale());
        return digitsGained < 0
                || (digitsGained > 0 && printed)
                || (to.name() == MySqlType.CHAR && from.name() != MySqlType.CHAR)
                || (to.name() == MySqlType.BINARY && !to.equals(from));
    }

    private static boolean changesKey(SchemaAction action, SchemaChange ddl) {
        TableDefinition before = ddl.before();
        TableDefinition after = ddl.after();
        return action instanceof SchemaAction.DropPrimaryKey
                && (before == null
                        || after == null
                        || !Objects.equals(before.primaryKey(), after.primaryKey()));
    }

    private boolean changesRows(SchemaAction action) {
        if (action instanceof SchemaAction.RenameTable rename) {
            return !rename.to().equals(table) || !rename.captured();
        } else if (action instanceof SchemaAction.ChangeStorage storage) {
            return storage.changesRows();
        }
        return action instanceof SchemaAction.TruncateTable
                || action instanceof SchemaAction.DropTable
                || action instanceof SchemaAction.ReplaceTable
                || action instanceof SchemaAction.CopyAgain
                || action instanceof SchemaAction.Unparsed;
    }

    private RowType.@Nullable RowField field(String column) {
        return rows.rowType().getFields().stream()
                .filter(field -> field.getName().equalsIgnoreCase(column))
                .findFirst()
                .orElse(null);
    }

    @Override
    public TypeInformation<RowData> producedType() {
        return rows.producedType();
    }
}
