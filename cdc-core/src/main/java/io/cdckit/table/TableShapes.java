package io.cdckit.table;

import io.cdckit.connect.Database;
import io.cdckit.connect.SourceBuilder;
import io.cdckit.connect.internal.Announcement;
import io.cdckit.connect.internal.Faults;
import io.cdckit.connect.internal.MySqlServer;
import io.cdckit.ddl.Definitions;
import io.cdckit.format.Formats;
import io.cdckit.model.Column;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.transform.ChangeTransform;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/** The definitions that rows of one name have: several where a transform merges shards. */
final class TableShapes {
    final TableId id;
    final List<TableDefinition> definitions = new ArrayList<>();
    private final Map<TableDefinition, RowType> rowTypes = new HashMap<>();
    private boolean merged;

    private TableShapes(TableId id) {
        this.id = id;
    }

    /** The primary key. Shards have none together, because two may hold the same key. */
    List<String> key() {
        return merged || definitions.size() > 1 ? List.of() : definitions.get(0).primaryKey();
    }

    /** The columns that any definition has, each under its first spelling. */
    List<String> columns() {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        return definitions.stream()
                .flatMap(table -> table.columns().stream().map(Column::name))
                .filter(seen::add)
                .toList();
    }

    List<TableDefinition> having(String column) {
        return definitions.stream().filter(table -> table.indexOf(column) >= 0).toList();
    }

    /** The types that a column has in Flink's terms, all nullable. */
    List<LogicalType> types(String column) {
        return having(column).stream()
                .map(
                        table ->
                                rowTypes.computeIfAbsent(
                                                table, key -> Formats.rowData(key).rowType())
                                        .getTypeAt(table.indexOf(column))
                                        .copy(true))
                .distinct()
                .toList();
    }

    /** Sends each table's announcement through the transforms, as the source will. */
    static Map<TableId, TableShapes> of(SourceBuilder<?> source) {
        List<DataChangeInfo> announcements = announce(source);
        for (ChangeTransform original : source.transforms()) {
            ChangeTransform transform = copy(original);
            List<DataChangeInfo> transformed = new ArrayList<>();
            announcements.forEach(
                    change -> transform.apply(change, new ListCollector<>(transformed)));
            announcements = transformed;
        }
        Map<TableId, TableShapes> tables = new LinkedHashMap<>();
        for (DataChangeInfo change : announcements) {
            SchemaChange ddl = change.schemaChange();
            for (SchemaAction action : ddl == null ? List.<SchemaAction>of() : ddl.actions()) {
                if (action instanceof SchemaAction.CreateTable create) {
                    add(tables, create.definition(), change.shard());
                }
            }
        }
        return tables;
    }

    static void add(
            Map<TableId, TableShapes> tables, TableDefinition table, @Nullable TableId shard) {
        TableShapes shapes = tables.computeIfAbsent(table.id(), TableShapes::new);
        shapes.definitions.add(table);
        shapes.merged |= shard != null;
    }

    private static List<DataChangeInfo> announce(SourceBuilder<?> source) {
        Database server = source.settings().database();
        try (Connection connection = server.connect()) {
            List<TableId> tables = MySqlServer.tables(connection, source.settings().tables());
            return Definitions.readAll(connection, tables).stream().map(Announcement::of).toList();
        } catch (SQLException e) {
            throw Faults.explain(server, e);
        }
    }

    /** A transform may keep state, and the job must get it untouched. */
    private static ChangeTransform copy(ChangeTransform transform) {
        try {
            return InstantiationUtil.clone(
                    transform, Thread.currentThread().getContextClassLoader());
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalArgumentException("A transform cannot be serialized: " + e, e);
        }
    }
}
