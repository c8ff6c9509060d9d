package io.cdckit.deserializers;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableId;
import io.cdckit.testkit.CaseFile;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.MySqlOracle;
import io.cdckit.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Runs cases through the connector, and compares every value with MySQL's. Tables have an id. */
final class ValueCases {
    static final List<CaseFile> FILES =
            Stream.of(
                            "bits-and-binary",
                            "character-sets",
                            "date-and-time-extremes",
                            "daylight-saving-gaps",
                            "decimal-and-float-extremes",
                            "enum-and-set-labels",
                            "geometry",
                            "integer-extremes",
                            "json-documents",
                            "negative-time",
                            "null-versus-default",
                            "zero-and-partial-dates")
                    .map(CaseFile::named)
                    .toList();

    private ValueCases() {}

    /** The wrong values, by "case table.column#id". A lost or invented row is "case table#id". */
    static SortedMap<String, String> wrongValues(List<CaseFile> cases, Connector.Settings settings)
            throws Exception {
        List<TestDatabase> databases = new ArrayList<>();
        try {
            for (CaseFile file : cases) {
                databases.add(LocalMySql.shared().createDatabase(file.name()));
                databases.get(databases.size() - 1).execute(file.before());
            }
            try (Connector connector = new Connector(databases, settings)) {
                for (int i = 0; i < cases.size(); i++) {
                    databases.get(i).execute(cases.get(i).live());
                }
                Map<TableId, Map<Object, RowImage>> tables = fold(connector.drain());
                SortedMap<String, String> wrong = new TreeMap<>();
                for (int i = 0; i < cases.size(); i++) {
                    compare(cases.get(i).name(), databases.get(i), tables, wrong);
                }
                return wrong;
            }
        } finally {
            databases.forEach(TestDatabase::close);
        }
    }

    private static Map<TableId, Map<Object, RowImage>> fold(List<DataChangeInfo> changes) {
        Map<TableId, Map<Object, RowImage>> tables = new HashMap<>();
        for (DataChangeInfo change : changes) {
            Map<Object, RowImage> rows =
                    tables.computeIfAbsent(change.table(), table -> new HashMap<>());
            if (change.before() != null) {
                rows.remove(change.before().get("id"));
            }
            if (change.after() != null) {
                rows.put(change.after().get("id"), change.after());
            }
        }
        return tables;
    }

    /** Compares the columns a row was read with: a later ADD COLUMN has no row events. */
    private static void compare(
            String name,
            TestDatabase database,
            Map<TableId, Map<Object, RowImage>> tables,
            Map<String, String> wrong) {
        for (String table : MySqlOracle.tables(database)) {
            if (table.equals(Connector.SENTINEL)) {
                continue;
            }
            Map<Object, RowImage> rows =
                    tables.getOrDefault(new TableId(database.name(), table), new HashMap<>());
            for (Map<String, Object> expected : MySqlOracle.rows(database, table)) {
                Object id = expected.get("id");
                RowImage row = rows.remove(id);
                if (row == null) {
                    wrong.put(name + " " + table + "#" + id, "lost");
                    continue;
                }
                MySqlOracle.comparable(row)
                        .forEach(
                                (column, value) -> {
                                    if (!Objects.equals(value, expected.get(column))) {
                                        wrong.put(
                                                name + " " + table + "." + column + "#" + id,
                                                String.valueOf(value));
                                    }
                                });
            }
            rows.keySet().forEach(id -> wrong.put(name + " " + table + "#" + id, "invented"));
        }
    }

    /** Prints the places of the wrong values, for a test of a JVM with other defaults. */
    public static void main(String[] arguments) throws Exception {
        wrongValues(FILES, Connector.MENDED).keySet().forEach(System.out::println);
        System.exit(0);
    }
}
