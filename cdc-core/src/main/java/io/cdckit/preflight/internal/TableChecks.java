package io.cdckit.preflight.internal;

import io.cdckit.connect.TablePattern;
import io.cdckit.connect.internal.MySqlServer;
import io.cdckit.ddl.MySqlText;
import io.cdckit.internal.NearMatch;
import io.cdckit.model.TableId;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Whether the pattern finds tables, and whether they can be read. */
final class TableChecks {
    private static final int DATABASE_DENIED = 1044;
    private static final int NO_SUCH_TABLE = 1146;
    private static final String ABSENT = "cdckit_grant_probe";

    private TableChecks() {}

    static void run(Inspection inspection) throws SQLException {
        TablePattern pattern = inspection.settings().tables();
        List<TableId> tables = inspection.tables;
        tables.addAll(MySqlServer.tables(inspection.connection(), pattern));
        List<TablePattern> unmatched =
                pattern.parts().stream()
                        .filter(glob -> tables.stream().noneMatch(glob::matches))
                        .toList();
        if (!unmatched.isEmpty()) {
            List<List<String>> visible =
                    inspection.query(
                            "SELECT TABLE_SCHEMA, TABLE_NAME, TABLE_TYPE"
                                    + " FROM information_schema.TABLES ORDER BY 1, 2");
            for (TablePattern glob : unmatched) {
                explainNoMatch(inspection, glob, visible);
            }
        }
        List<TableId> unreadable =
                without(
                        inspection,
                        outsideReadableDatabases(inspection),
                        "COLUMNS WHERE FIND_IN_SET('select', PRIVILEGES)");
        if (!unreadable.isEmpty()) {
            inspection.error(
                    "grant",
                    "%s lacks SELECT on %s."
                            .formatted(inspection.account, Inspection.list(unreadable)),
                    databases(unreadable).stream()
                            .map(database -> grantSelect(inspection, database))
                            .collect(Collectors.joining(" ")));
        }
        List<TableId> keyless =
                without(inspection, tables, "STATISTICS WHERE INDEX_NAME = 'PRIMARY'");
        if (!keyless.isEmpty()) {
            inspection.warning(
                    "primary-key",
                    "No primary key on %s, so rows cannot be keyed, and a replica finds each by"
                                    .formatted(Inspection.list(keyless))
                            + " a scan.",
                    "ALTER TABLE %s ADD PRIMARY KEY (...);"
                            .formatted(MySqlText.name(keyless.get(0))));
        }
    }

    /**
     * The captured tables that no grant on a whole database covers. MySQL admits that a table is
     * missing only to an account that could read it, which is quicker to ask than each column's
     * privileges.
     */
    private static List<TableId> outsideReadableDatabases(Inspection inspection) {
        Set<String> readable = new HashSet<>();
        for (String database : databases(inspection.tables)) {
            try {
                inspection.query("SELECT 1 FROM " + MySqlText.name(new TableId(database, ABSENT)));
            } catch (SQLException e) {
                if (e.getErrorCode() == NO_SUCH_TABLE) {
                    readable.add(database);
                }
            }
        }
        return inspection.tables.stream().filter(t -> !readable.contains(t.database())).toList();
    }

    private static List<String> databases(List<TableId> tables) {
        return tables.stream().map(TableId::database).distinct().toList();
    }

    /** The tables that have no such row in information_schema. */
    private static List<TableId> without(Inspection inspection, List<TableId> tables, String rows)
            throws SQLException {
        Set<TableId> with =
                MySqlServer.queryIn(
                                inspection.connection(),
                                "SELECT DISTINCT TABLE_SCHEMA, TABLE_NAME FROM information_schema."
                                        + rows
                                        + " AND TABLE_SCHEMA IN (%s)",
                                databases(tables))
                        .stream()
                        .map(MySqlServer::tableOf)
                        .collect(Collectors.toSet());
        return tables.stream().filter(table -> !with.contains(table)).toList();
    }

    private static void explainNoMatch(
            Inspection inspection, TablePattern glob, List<List<String>> visible)
            throws SQLException {
        String found = "'" + glob + "' matches no table.";
        List<TableId> tables =
                visible.stream()
                        .filter(row -> row.get(2).equals("BASE TABLE"))
                        .map(MySqlServer::tableOf)
                        .toList();
        if (tables.stream().anyMatch(glob::matches)) {
            inspection.error("tables", found, "Do not leave out with '!' all that it matches.");
            return;
        }
        if (visible.stream().map(MySqlServer::tableOf).anyMatch(glob::matches)) {
            inspection.error("tables", found, "Name the tables under the view: it has no log.");
            return;
        }
        if (glob.toString().matches("(?s)[^.]+\\.[^.]+[\\s;][^.]+\\..+")) {
            inspection.error("tables", found, "Put a comma between two globs.");
            return;
        }
        TablePattern lower = TablePattern.of(glob.toString().toLowerCase(Locale.ROOT));
        Optional<TableId> otherCase =
                tables.stream().filter(table -> lower.matches(lowerCase(table))).findFirst();
        if (otherCase.isPresent()) {
            inspection.error(
                    "tables",
                    found,
                    "Letter case matters. Did you mean '" + otherCase.get() + "'?");
            return;
        }
        List<String> names =
                tables.stream()
                        .filter(table -> glob.matchesDatabase(table.database()))
                        .map(TableId::toString)
                        .toList();
        Optional<String> database = glob.firstDatabase();
        if (!names.isEmpty() || database.isEmpty()) {
            inspection.error("tables", found, hint(glob, names));
        } else {
            explainDatabase(inspection, database.get(), found);
        }
    }

    private static String hint(TablePattern glob, List<String> names) {
        String text = glob.toString();
        if (text.matches(".*(\\\\|\\..*\\.[*+]|[\\[(|^$%]).*")) {
            return "Write a glob, such as shop.orders*, rather than a regular expression or LIKE"
                    + " pattern.";
        }
        List<String> bare = names.stream().map(TableChecks::afterDot).toList();
        return NearMatch.find(afterDot(text).replace("*", ""), bare)
                .map(near -> "Did you mean '" + names.get(bare.indexOf(near)) + "'?")
                .orElseGet(() -> NearMatch.hint("", names));
    }

    private static String afterDot(String name) {
        return name.substring(name.indexOf('.') + 1);
    }

    private static void explainDatabase(Inspection inspection, String database, String found)
            throws SQLException {
        List<String> visible =
                MySqlServer.databases(inspection.connection(), TablePattern.of("*.*"));
        if (visible.contains(database)) {
            inspection.error("tables", found, "Create a table in '" + database + "' first.");
            return;
        }
        String hint = NearMatch.hint(database, visible);
        try {
            inspection.query("SHOW TABLES FROM " + MySqlText.name(database));
        } catch (SQLException e) {
            if (e.getErrorCode() == DATABASE_DENIED) {
                inspection.error(
                        "grant",
                        "%s %s lacks SELECT on '%s', or there is no such database."
                                .formatted(found, inspection.account, database),
                        grantSelect(inspection, database)
                                + (NearMatch.find(database, visible).isPresent()
                                        ? " " + hint
                                        : ""));
                return;
            }
        }
        inspection.error("tables", found + " There is no database '" + database + "'.", hint);
    }

    private static String grantSelect(Inspection inspection, String database) {
        return "GRANT SELECT ON %s.* TO %s;"
                .formatted(MySqlText.name(database), inspection.account);
    }

    private static TableId lowerCase(TableId table) {
        return new TableId(
                table.database().toLowerCase(Locale.ROOT), table.table().toLowerCase(Locale.ROOT));
    }
}
