package io.cdckit.table;

import static java.util.Objects.requireNonNull;

import io.cdckit.connect.SetupException;
import io.cdckit.format.Formats;
import io.cdckit.format.RowDataFormat;
import io.cdckit.internal.NearMatch;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.ForeignKey;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/**
 * Makes one of the {@link ChangeTables} a changelog table, in which an update retracts the old row
 * and adds the new. Each column gets a type that holds all its values, so a {@code DECIMAL} of more
 * than 38 digits is a {@code STRING}.
 */
public final class TableBuilder {
    private final StreamTableEnvironment sql;
    private final DataStream<DataChangeInfo> changes;
    private final TableShapes shapes;
    private final List<String> columns;
    private final Map<String, LogicalType> chosen = new HashMap<>();
    private Consumer<Schema.Builder> additions = schema -> {};
    private boolean ignoreCascades;
    private boolean ignoreTruncate;

    TableBuilder(
            StreamTableEnvironment sql, DataStream<DataChangeInfo> changes, TableShapes shapes) {
        this.sql = sql;
        this.changes = changes;
        this.shapes = shapes;
        columns = shapes.columns();
    }

    /** Gives a column another type. A value that does not fit it fails the job. */
    public TableBuilder type(String column, DataType type) {
        String name = named(column);
        LogicalType wanted = type.getLogicalType();
        // A row of NULLs shows now whether the two types can be converted at all.
        RowDataFormat trial =
                Formats.rowData(
                        RowType.of(new LogicalType[] {wanted.copy(true)}, new String[] {name}));
        for (TableDefinition table : shapes.having(name)) {
            RowImage nulls = RowImage.of(table, new Object[table.columns().size()]);
            trial.format(DataChangeInfo.insert(nulls), new ListCollector<>(new ArrayList<>()));
        }
        chosen.put(name, wanted);
        return this;
    }

    private String named(String column) {
        String name = column.strip();
        return columns.stream()
                .filter(
                        known ->
                                known.equalsIgnoreCase(name)
                                        || name.equalsIgnoreCase("`" + known + "`"))
                .findFirst()
                .orElseThrow(
                        () ->
                                new IllegalArgumentException(
                                        "Table %s has no column '%s'. %s"
                                                .formatted(
                                                        shapes.id,
                                                        column,
                                                        NearMatch.hint(name, columns))));
    }

    /** Adds computed columns, the metadata column {@code rowtime} or a watermark to the schema. */
    public TableBuilder schema(Consumer<Schema.Builder> addition) {
        additions = additions.andThen(addition);
        return this;
    }

    /**
     * Accepts a table that has a cascading foreign key. MySQL logs nothing for the rows that a
     * cascade deletes or changes, so they stay in the result as they were.
     */
    public TableBuilder ignoreCascades() {
        ignoreCascades = true;
        return this;
    }

    /**
     * Goes on after {@code TRUNCATE}, {@code DROP} and other statements that change rows with no
     * row events, instead of failing. Those rows stay in the result as they were, and count twice
     * if the source sends them again.
     */
    public TableBuilder ignoreTruncate() {
        ignoreTruncate = true;
        return this;
    }

    /** The table. */
    public Table toTable() {
        if (!ignoreCascades) {
            shapes.definitions.forEach(TableBuilder::refuseCascades);
        }
        Schema.Builder schema = Schema.newBuilder().fromRowDataType(DataTypes.of(rowType()));
        if (!shapes.key().isEmpty()) {
            schema.primaryKey(shapes.key());
        }
        additions.accept(schema);
        return ScanCatalog.add(sql, shapes.id, schema.build(), scan());
    }

    Scan scan() {
        return new Scan(changes, shapes, rowType(), ignoreTruncate);
    }

    private RowType rowType() {
        return new RowType(false, columns.stream().map(this::field).toList());
    }

    private RowType.RowField field(String name) {
        List<LogicalType> types =
                chosen.containsKey(name)
                        ? List.of(requireNonNull(chosen.get(name)))
                        : shapes.types(name);
        if (types.size() > 1) {
            throw new SetupException(
                    "The shards of %s differ in the type of column '%s': %s. Choose one with"
                                    .formatted(shapes.id, name, types)
                            + " table(..).type(..).");
        }
        return new RowType.RowField(
                name, shapes.key().contains(name) ? types.get(0).copy(false) : types.get(0));
    }

    private static void refuseCascades(TableDefinition table) {
        for (ForeignKey key : table.foreignKeys()) {
            if (key.onDelete() != ForeignKey.Rule.RESTRICT
                    || key.onUpdate() != ForeignKey.Rule.RESTRICT) {
                throw new SetupException(
                        ("The foreign key of %s on %s cascades from %s. MySQL logs nothing for the"
                                        + " rows it reaches, so results would keep them. If those"
                                        + " parents are never deleted and keep their keys, say so"
                                        + " with table(..).ignoreCascades().")
                                .formatted(table.id(), key.columns(), key.parent()));
            }
        }
    }
}
