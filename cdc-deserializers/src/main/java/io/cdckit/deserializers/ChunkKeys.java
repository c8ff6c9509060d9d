package io.cdckit.deserializers;

import com.google.common.collect.Lists;
import io.cdckit.connect.TablePattern;
import io.cdckit.connect.internal.MySqlServer;
import io.cdckit.ddl.MySqlText;
import io.cdckit.model.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * How the connector should cut each table into chunks.
 *
 * <p>The connector decides in Java which chunk a logged change belongs to, and agrees with MySQL
 * only about numbers. With any other key it can lose a change made during the snapshot, unless the
 * table is one chunk or that decision is switched off.
 *
 * @param columns the column that each table is cut by
 * @param chosen those of them that are not the first of the primary key
 * @param unordered the tables whose chunks Java would misjudge
 * @param unsplittable the keyless tables with no column that every row has a value in
 */
record ChunkKeys(
        Map<TableId, String> columns,
        Map<TableId, String> chosen,
        List<TableId> unordered,
        List<TableId> unsplittable) {
    private static final Set<String> NUMBERS =
            Set.of("bigint", "int", "mediumint", "smallint", "decimal");
    private static final Set<String> SORTABLE =
            Set.of("tinyint", "varchar", "char", "datetime", "date");

    /** Half the connector's chunk, so that a table may grow a little before it is read. */
    private static final int SMALL = 4000;

    private static final int TABLES_PER_QUERY = 500;

    private record Candidate(String name, String type, int keyPlace, boolean leadsIndex) {
        boolean isNumber() {
            return NUMBERS.contains(type);
        }
    }

    static ChunkKeys find(Connection connection, TablePattern pattern) throws SQLException {
        ChunkKeys keys =
                new ChunkKeys(
                        new LinkedHashMap<>(),
                        new HashMap<>(),
                        new ArrayList<>(),
                        new ArrayList<>());
        List<TableId> safeIfSmall = new ArrayList<>();
        candidates(connection, pattern)
                .forEach(
                        (table, columns) -> {
                            Optional<Candidate> best = choose(columns);
                            if (best.isEmpty()) {
                                keys.unsplittable.add(table);
                                return;
                            }
                            keys.columns.put(table, best.get().name);
                            if (best.get().keyPlace != 1) {
                                keys.chosen.put(table, best.get().name);
                            }
                            if (best.get().type.matches(".*(binary|blob|bit)")) {
                                keys.unordered.add(table); // may be two chunks at any size
                            } else if (!best.get().isNumber()) {
                                safeIfSmall.add(table);
                            }
                        });
        for (List<TableId> tables : Lists.partition(safeIfSmall, TABLES_PER_QUERY)) {
            String sql =
                    tables.stream()
                            .map(MySqlText::name)
                            .map(name -> "(SELECT 1 FROM " + name + " LIMIT " + SMALL + ", 1)")
                            .collect(Collectors.joining(", ", "SELECT ", ""));
            List<String> large = MySqlServer.query(connection, sql).get(0);
            for (int i = 0; i < tables.size(); i++) {
                if (!large.get(i).isEmpty()) {
                    keys.unordered.add(tables.get(i));
                }
            }
        }
        return keys;
    }

    private static Optional<Candidate> choose(List<Candidate> columns) {
        List<Candidate> key =
                columns.stream()
                        .filter(column -> column.keyPlace > 0)
                        .sorted(Comparator.comparingInt(Candidate::keyPlace))
                        .toList();
        if (!key.isEmpty()) {
            return key.stream()
                    .filter(column -> column.isNumber() && column.leadsIndex)
                    .findFirst()
                    .or(() -> Optional.of(key.get(0)));
        }
        return columns.stream()
                .filter(column -> column.isNumber() || SORTABLE.contains(column.type))
                .max(
                        Comparator.comparing(Candidate::isNumber)
                                .thenComparing(Candidate::leadsIndex));
    }

    /** Each table's NOT NULL columns. */
    private static Map<TableId, List<Candidate>> candidates(
            Connection connection, TablePattern pattern) throws SQLException {
        Map<TableId, List<Candidate>> tables = new LinkedHashMap<>();
        MySqlServer.tables(connection, pattern).forEach(id -> tables.put(id, new ArrayList<>()));
        List<String> databases =
                tables.keySet().stream().map(TableId::database).distinct().toList();
        Map<List<String>, List<String>> indexed = new HashMap<>();
        MySqlServer.queryIn(
                        connection,
                        "SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME,"
                                + " MAX(IF(INDEX_NAME = 'PRIMARY', SEQ_IN_INDEX, 0)), MIN(SEQ_IN_INDEX)"
                                + " FROM information_schema.STATISTICS WHERE TABLE_SCHEMA IN (%s)"
                                + " GROUP BY 1, 2, 3",
                        databases)
                .forEach(row -> indexed.put(row.subList(0, 3), row.subList(3, 5)));
        for (List<String> row :
                MySqlServer.queryIn(
                        connection,
                        "SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, DATA_TYPE"
                                + " FROM information_schema.COLUMNS WHERE IS_NULLABLE = 'NO'"
                                + " AND TABLE_SCHEMA IN (%s) ORDER BY ORDINAL_POSITION",
                        databases)) {
            List<String> places = indexed.getOrDefault(row.subList(0, 3), List.of("0", "0"));
            List<Candidate> columns = tables.get(MySqlServer.tableOf(row));
            if (columns != null) {
                columns.add(
                        new Candidate(
                                row.get(2),
                                row.get(3),
                                Integer.parseInt(places.get(0)),
                                places.get(1).equals("1")));
            }
        }
        return tables;
    }
}
