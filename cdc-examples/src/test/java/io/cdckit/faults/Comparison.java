package io.cdckit.faults;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.Sets;
import io.cdckit.testkit.SqlClient;
import io.cdckit.testkit.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/** Compares a database with its copy in plain SQL, with none of the product's code. */
final class Comparison {
    private Comparison() {}

    /** What is wrong with each table that differs. */
    static Map<String, String> differences(TestDatabase source, SqlClient target) {
        Map<String, TreeSet<String>> wanted = columns(source, source.name());
        Map<String, TreeSet<String>> found = columns(target, source.name());
        Map<String, String> differences = new TreeMap<>();
        for (String table : Sets.union(wanted.keySet(), found.keySet())) {
            TreeSet<String> columns = wanted.get(table);
            if (columns == null || !columns.equals(found.get(table))) {
                differences.put(table, "columns " + columns + " became " + found.get(table));
                continue;
            }
            Multiset<List<String>> ours = rows(source, source.name() + "." + table, columns);
            Multiset<List<String>> theirs = rows(target, source.name() + "." + table, columns);
            if (!ours.equals(theirs)) {
                differences.put(
                        table,
                        columns
                                + " lacks "
                                + some(Multisets.difference(ours, theirs))
                                + " and has besides "
                                + some(Multisets.difference(theirs, ours)));
            }
        }
        return differences;
    }

    private static String some(Multiset<List<String>> rows) {
        return rows.size() + " " + Iterables.limit(rows, 3);
    }

    private static Map<String, TreeSet<String>> columns(SqlClient server, String database) {
        Map<String, TreeSet<String>> columns = new TreeMap<>();
        for (List<String> row :
                server.query(
                        "SELECT table_name, column_name FROM information_schema.columns"
                                + " WHERE table_schema = '"
                                + database
                                + "'")) {
            columns.computeIfAbsent(row.get(0), table -> new TreeSet<>()).add(row.get(1));
        }
        return columns;
    }

    private static Multiset<List<String>> rows(
            SqlClient server, String table, TreeSet<String> columns) {
        boolean mysql = server.database().isMySql();
        return HashMultiset.create(
                server.query(
                        columns.stream()
                                .map(column -> Kind.of(column).printed(column, mysql))
                                .collect(joining(", ", "SELECT ", " FROM " + table))));
    }
}
