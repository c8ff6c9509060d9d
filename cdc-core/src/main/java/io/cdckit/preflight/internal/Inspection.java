package io.cdckit.preflight.internal;

import io.cdckit.connect.StartMode;
import io.cdckit.connect.internal.LogFiles;
import io.cdckit.connect.internal.MySqlServer;
import io.cdckit.connect.internal.SourceSettings;
import io.cdckit.model.TableId;
import io.cdckit.preflight.Problem;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** One run of preflight: what its checks read, and what they have found. */
public final class Inspection {
    private static final int NAMES_LISTED = 10;

    private final Connection connection;
    private final SourceSettings settings;
    private final JobFacts job;
    private final Map<String, String> variables = new HashMap<>();
    private final List<Problem> problems;
    final List<TableId> tables = new ArrayList<>();
    final String account;

    Inspection(Connection connection, SourceSettings settings, JobFacts job, List<Problem> problems)
            throws SQLException {
        this.connection = connection;
        this.settings = settings;
        this.job = job;
        this.problems = problems;
        query("SHOW GLOBAL VARIABLES").forEach(row -> variables.put(row.get(0), row.get(1)));
        String user = query("SELECT CURRENT_USER()").get(0).get(0).replace("'", "''");
        account = "'" + user.replaceFirst("@([^@]*)$", "'@'$1") + "'";
    }

    public Connection connection() {
        return connection;
    }

    public SourceSettings settings() {
        return settings;
    }

    public JobFacts job() {
        return job;
    }

    /** A global variable, or an empty string if the server has none such. */
    public String variable(String name) {
        return variables.getOrDefault(name, "");
    }

    public void error(String check, String found, String fix) {
        problems.add(Problem.error(check, found, fix));
    }

    public void warning(String check, String found, String fix) {
        problems.add(Problem.warning(check, found, fix));
    }

    /** An error unless the variable has this value, or the server is too old to have it. */
    void require(String name, String wanted, String harm) {
        String value = variables.getOrDefault(name, wanted);
        if (!value.equalsIgnoreCase(wanted)) {
            error(
                    name,
                    "%s is %s, so %s.".formatted(name, value, harm),
                    "SET PERSIST %s = '%s'; then reconnect the applications that write."
                            .formatted(name, wanted));
        }
    }

    /** An error if the job starts at a time whose log has been purged. */
    public <E extends Exception> void checkStartTime(LogFiles.Creation<E> creation)
            throws SQLException, E {
        if (!(settings.start() instanceof StartMode.AtTime start)
                || job.mayResume()
                || failed("grant")
                || failed("log_bin")) {
            return;
        }
        List<String> files = MySqlServer.logFiles(connection);
        if (LogFiles.at(files, start.time(), creation) == null) {
            error(
                    LogChecks.START,
                    "The log of %s has been purged: the oldest file, %s, begins at %s."
                            .formatted(
                                    start.time(),
                                    files.get(0),
                                    Instant.ofEpochSecond(creation.secondOf(files.get(0)))),
                    LogChecks.PURGED_FIX);
        }
    }

    /** Whether an error of this check has been found. */
    public boolean failed(String check) {
        return problems.stream()
                .anyMatch(p -> p.check().equals(check) && p.severity() == Problem.Severity.ERROR);
    }

    /** The first few names, and how many more there are. */
    public static String list(Collection<?> names) {
        int more = names.size() - NAMES_LISTED;
        return names.stream()
                .limit(NAMES_LISTED)
                .map(Object::toString)
                .collect(Collectors.joining(", ", "", more > 0 ? " and " + more + " more" : ""));
    }

    List<List<String>> query(String sql, Object... arguments) throws SQLException {
        return MySqlServer.query(connection, sql, arguments);
    }
}
