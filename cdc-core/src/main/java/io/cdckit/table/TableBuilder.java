package io.cdckit.table;

import static java.util.Objects.requireNonNull;

import io.cdckit.connect.SetupException;
import io.cdckit.format.Formats;
import io.cdckit.format.RowDataFormat;
import io.cdckit.internal.NearMatch;
import io.cdckit.model.Column;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.ForeignKey;
import io.cdckit.model.TableDefinition;
import io.cdckit.transform.Changes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;

/**
 * Makes one of the {@link ChangeTables} a changelog table, in which an update retracts the old row
 * and adds the new. Each column gets a type that holds all its values, so a {@code DECIMAL} of more
 * than 38 digits is a {@code STRING}.
 */
public final class TableBuilder {
    private final StreamTableEnvironment sql;
    private final DataStream<DataChangeInfo> changes;
    private final TableShapes shapes;
    private final List<String> columns = new ArrayList<>();
    private final Map<String, LogicalType> chosen = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private Consumer<Schema.Builder> additions = schema -> {};
    private boolean ignoreCascades;
    private boolean ignoreTruncate;

    TableBuilder(
            StreamTableEnvironment sql, DataStream<DataChangeInfo> changes, TableShapes shapes) {
        this.sql = sql;
        this.changes = changes;
        this.shapes = shapes;
        shapes.definitions.stream()
                .flatMap(table -> table.columns().stream().map(Column::name))
                .filter(name -> columns.stream().noneMatch(name::equalsIgnoreCase))
                .forEachOrdered(columns::add);
    }

    /** Gives a column another type. A value that does not fit it fails the job. */
    public TableBuilder type(String column, DataType type) {
        String name = column.strip();
        if (columns.stream().noneMatch(name::equalsIgnoreCase)) {
            throw new IllegalArgumentException(
                    "Table %s has no column '%s'. %s"
                            .formatted(shapes.id, column, NearMatch.hint(name, columns)));
        }
        chosen.put(name, type.getLogicalType());
        return this;
    }

    /** Adds computed columns, metadata columns or a watermark to the schema. */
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
     * row events, instead of failing. Those rows stay in the result as they were.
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
        List<String> partial =
                columns.stream()
                        .filter(
                                name ->
                                        shapes.definitions.stream()
                                                .anyMatch(t -> t.indexOf(name) < 0))
                        .toList();
        RowDataFormat rows =
                Formats.rowData(new RowType(false, columns.stream().map(this::field).toList()))
                        .optional(partial.toArray(String[]::new));
        Changelog changelog = new Changelog(shapes.id, rows, ignoreTruncate);
        Schema.Builder schema = Schema.newBuilder();
        if (!shapes.key().isEmpty()) {
            schema.primaryKey(shapes.key());
        }
        additions.accept(schema);
        // The planner goes by the stream's type information, and takes RowData with no conversion.
        @SuppressWarnings("unchecked")
        DataStream<Row> stream =
                (DataStream<Row>)
                        (DataStream<?>)
                                Changes.format(changes, changelog).name("Table " + shapes.id);
        return sql.fromChangelogStream(stream, schema.build(), ChangelogMode.all());
    }

    private RowType.RowField field(String name) {
        List<LogicalType> types =
                chosen.containsKey(name)
                        ? List.of(requireNonNull(chosen.get(name)))
                        : shapes.definitions.stream()
                                .filter(table -> table.indexOf(name) >= 0)
                                .map(
                                        table ->
                                                Formats.rowData(table)
                                                        .rowType()
                                                        .getTypeAt(table.indexOf(name))
                                                        .copy(true))
                                .distinct()
                                .toList();
        if (types.size() > 1) {
            throw new SetupException(
                    "The shards of %s differ in the type of column '%s': %s. Choose one with"
                                    .formatted(shapes.id, name, types)
                            + " table(..).type(..).");
        }
        boolean inKey = shapes.key().stream().anyMatch(name::equalsIgnoreCase);
        return new RowType.RowField(name, inKey ? types.get(0).copy(false) : types.get(0));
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
