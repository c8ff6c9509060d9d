package io.cdckit.table;

import io.cdckit.connect.SetupException;
import io.cdckit.connect.SourceBuilder;
import io.cdckit.internal.NearMatch;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/**
 * The tables of one source, for Flink's Table API and SQL. Columns, types and keys come from MySQL,
 * as the source's transforms leave them. However many tables are used, the log is read once, and
 * only the columns that a query uses are converted.
 *
 * <pre>{@code
 * ChangeTables shop = ChangeTables.read(MySqlCdc.from(db).tables("shop.*"), env, sql);
 * sql.createTemporaryView("orders", shop.toTable("orders"));
 * }</pre>
 */
public final class ChangeTables {
    private final StreamTableEnvironment sql;
    private final DataStream<DataChangeInfo> changes;
    private final Map<TableId, TableShapes> tables;

    private ChangeTables(
            StreamTableEnvironment sql,
            DataStream<DataChangeInfo> changes,
            Map<TableId, TableShapes> tables) {
        this.sql = sql;
        this.changes = changes;
        this.tables = tables;
    }

    /** Adds the source to a job, and reads its tables' definitions from the server. */
    public static ChangeTables read(
            SourceBuilder<?> source, StreamExecutionEnvironment env, StreamTableEnvironment sql) {
        DataStream<DataChangeInfo> changes = source.read(env);
        return new ChangeTables(sql, changes, TableShapes.of(source));
    }

    /** The tables of any stream of changes, such as one read from Kafka, with these definitions. */
    public static ChangeTables of(
            DataStream<DataChangeInfo> changes,
            StreamTableEnvironment sql,
            TableDefinition... definitions) {
        Map<TableId, TableShapes> tables = new LinkedHashMap<>();
        Arrays.stream(definitions).forEach(table -> TableShapes.add(tables, table, null));
        return new ChangeTables(sql, changes, tables);
    }

    /** The stream under the tables, for other sinks of the same job. */
    public DataStream<DataChangeInfo> changes() {
        return changes;
    }

    /** The names of the tables. */
    public List<TableId> names() {
        return List.copyOf(tables.keySet());
    }

    /** A table, named as {@code database.table} or, if only one database has it, {@code table}. */
    public Table toTable(String name) {
        return table(name).toTable();
    }

    /** Like {@link #toTable}, with a chance to change the table first. */
    public TableBuilder table(String name) {
        String wanted = name.strip().replace("`", "");
        List<TableId> found = find(wanted, String::equals);
        if (found.isEmpty()) {
            found = find(wanted, String::equalsIgnoreCase);
        }
        if (found.size() > 1) {
            throw new SetupException(
                    "'%s' could be any of %s. Write the whole name.".formatted(name, found));
        } else if (found.isEmpty()) {
            List<String> known =
                    names().stream()
                            .map(id -> wanted.contains(".") ? id.toString() : id.table())
                            .toList();
            throw new SetupException(
                    "The stream has no table '%s'. %s Tables are named as transforms leave them, and"
                                    .formatted(name, NearMatch.hint(wanted, known))
                            + " a transform that drops DDL hides them.");
        }
        return table(found.get(0));
    }

    /** Like {@link #table(String)}, for one of the {@link #names()}. */
    public TableBuilder table(TableId name) {
        TableShapes shapes = tables.get(name);
        if (shapes == null) {
            throw new SetupException("The stream has no table " + name + ".");
        }
        return new TableBuilder(sql, changes, shapes);
    }

    private List<TableId> find(String name, BiPredicate<String, String> same) {
        return names().stream()
                .filter(id -> same.test(name, id.toString()) || same.test(name, id.table()))
                .toList();
    }
}
