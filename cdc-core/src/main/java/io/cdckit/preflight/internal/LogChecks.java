package io.cdckit.preflight.internal;

import io.cdckit.connect.ServerIds;
import io.cdckit.connect.StartMode;
import io.cdckit.connect.internal.LogProbe;
import io.cdckit.connect.internal.MySqlServer;
import io.cdckit.model.TableId;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Whether the log holds every change, and whether this account can read it from the start. */
final class LogChecks {
    private static final int PRIVILEGE_MISSING = 1227;
    private static final int NO_BINLOG = 1381;
    private static final int SYNTAX = 1064;
    private static final long DAY_SECONDS = 86_400;
    static final String START = "start-position";
    static final String PURGED_FIX =
            "Start with 'initial' to read the tables again, or with 'earliest'.";

    private final Inspection inspection;

    private LogChecks(Inspection inspection) {
        this.inspection = inspection;
    }

    static void run(Inspection inspection) throws SQLException {
        LogChecks checks = new LogChecks(inspection);
        checks.checkContent();
        if (inspection.settings().start().readsLog()) {
            checks.checkDurability();
        }
        Optional<List<List<String>>> files =
                checks.granted("REPLICATION CLIENT", "SHOW BINARY LOGS");
        Optional<List<List<String>>> replicas = checks.replicas();
        checks.checkServerIds(replicas.orElse(List.of()));
        if (files.isPresent() && !inspection.failed("log_bin")) {
            checks.checkFilters();
            if (!inspection.job().mayResume()) {
                checks.checkStart(files.get(), replicas.isPresent());
            }
        }
    }

    private void checkContent() {
        if (!inspection.variable("log_bin").equals("ON")) {
            inspection.error(
                    "log_bin",
                    "log_bin is OFF, so the server keeps no log of changes.",
                    "Remove skip-log-bin and disable-log-bin from my.cnf, set log_bin = binlog, and"
                            + " restart the server.");
        }
        inspection.require("binlog_format", "ROW", "some changes are logged without their rows");
        inspection.require("binlog_row_image", "FULL", "the log leaves columns out");
        inspection.require(
                "binlog_row_value_options", "", "the log holds only parts of JSON values");
        boolean relays =
                !inspection.variable("log_replica_updates").equals("OFF")
                        && !inspection.variable("log_slave_updates").equals("OFF");
        if (!relays && inspection.variable("read_only").equals("ON")) {
            inspection.error(
                    "log_replica_updates",
                    "The server is read-only and log_replica_updates is OFF, so what it replicates"
                            + " is not in its log.",
                    "Set log_replica_updates = ON in my.cnf and restart, or read from the primary.");
        }
    }

    private void checkDurability() {
        String seconds = inspection.variable("binlog_expire_logs_seconds");
        if (seconds.matches("[1-9]\\d*")
                && Long.parseLong(seconds) < DAY_SECONDS
                && !inspection.variable("binlog_expire_logs_auto_purge").equals("OFF")) {
            inspection.warning(
                    "binlog_expire_logs_seconds",
                    "binlog_expire_logs_seconds is %s, so a snapshot or an outage longer than that"
                                    .formatted(seconds)
                            + " means starting over.",
                    "SET PERSIST binlog_expire_logs_seconds = 604800;");
        }
        String mode = inspection.variable("gtid_mode");
        if (!mode.equals("ON")) {
            String fix =
                    "Set gtid_mode = ON and enforce_gtid_consistency = ON in my.cnf, and restart"
                            + " the server.";
            if (inspection.settings().start() instanceof StartMode.AfterGtids) {
                inspection.error(
                        "gtid_mode",
                        "gtid_mode is " + mode + ", and the start is a GTID set.",
                        fix);
            } else {
                inspection.warning(
                        "gtid_mode",
                        "gtid_mode is " + mode + ", so the job cannot follow a failover.",
                        fix);
            }
        }
    }

    /** Tries the privilege, since roles and partial revokes make SHOW GRANTS hard to judge. */
    private Optional<List<List<String>>> granted(String privilege, String sql) throws SQLException {
        try {
            return Optional.of(inspection.query(sql));
        } catch (SQLException e) {
            if (e.getErrorCode() == PRIVILEGE_MISSING) {
                inspection.error(
                        "grant",
                        inspection.account + " lacks " + privilege + ".",
                        "GRANT %s ON *.* TO %s;".formatted(privilege, inspection.account));
            } else if (e.getErrorCode() != NO_BINLOG) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private Optional<List<List<String>>> replicas() throws SQLException {
        try {
            return granted("REPLICATION SLAVE", "SHOW REPLICAS");
        } catch (SQLException e) {
            if (e.getErrorCode() != SYNTAX) {
                throw e;
            }
            return granted("REPLICATION SLAVE", "SHOW SLAVE HOSTS"); // before 8.0.22
        }
    }

    private void checkServerIds(List<List<String>> replicas) throws SQLException {
        ServerIds range = inspection.settings().serverIds();
        int[] ids =
                IntStream.range(0, Math.min(range.size(), inspection.job().parallelism()))
                        .map(range::of)
                        .toArray();
        List<String> holders =
                inspection
                        .query(
                                "SELECT "
                                        + String.join(
                                                ", ",
                                                Collections.nCopies(ids.length, "IS_USED_LOCK(?)")),
                                IntStream.of(ids).mapToObj(LogProbe::lockName).toArray())
                        .get(0);
        String fix = "Choose another range, or name none to get free ids.";
        for (int i = 0; i < ids.length; i++) {
            String id = Integer.toString(ids[i]);
            String found = "Server id " + id + " is in use by ";
            if (id.equals(inspection.variable("server_id"))) {
                inspection.error("server-ids", found + "the server itself.", fix);
            } else if (replicas.stream().anyMatch(row -> row.get(0).equals(id))) {
                inspection.error("server-ids", found + "a replica.", fix);
            } else if (!holders.get(i).isEmpty()) {
                found += "another job, on connection " + holders.get(i) + ".";
                if (inspection.job().mayResume()) { // it may be this job's last run, still ending
                    inspection.warning("server-ids", found, fix);
                } else {
                    inspection.error("server-ids", found, fix);
                }
                return;
            }
        }
    }

    private void checkFilters() throws SQLException {
        MySqlServer.LogEnd end = MySqlServer.logEnd(inspection.connection());
        List<String> only = List.of(end.only().split(","));
        List<String> ignored = List.of(end.ignored().split(","));
        List<String> unlogged =
                inspection.tables.stream()
                        .map(TableId::database)
                        .distinct()
                        .filter(
                                name ->
                                        end.only().isEmpty()
                                                ? ignored.contains(name)
                                                : !only.contains(name))
                        .toList();
        if (!unlogged.isEmpty()) {
            inspection.error(
                    "binlog-filter",
                    "Changes in %s are not logged: binlog-do-db is '%s' and binlog-ignore-db '%s'."
                            .formatted(Inspection.list(unlogged), end.only(), end.ignored()),
                    "Change those options in my.cnf, and restart the server.");
        }
    }

    private void checkStart(List<List<String>> files, boolean mayReadEvents) throws SQLException {
        StartMode start = inspection.settings().start();
        if (start instanceof StartMode.AtPosition position) {
            checkPosition(position, files, mayReadEvents);
        } else if (start instanceof StartMode.AfterGtids after && !inspection.failed("gtid_mode")) {
            List<String> sets =
                    inspection
                            .query(
                                    "SELECT GTID_SUBTRACT(@@gtid_purged, ?),"
                                            + " GTID_SUBTRACT(?, @@gtid_executed)",
                                    after.gtids(),
                                    after.gtids())
                            .get(0);
            if (!sets.get(0).isEmpty()) {
                inspection.error(
                        START,
                        "The transactions " + sets.get(0) + " have been purged.",
                        PURGED_FIX);
            }
            if (!sets.get(1).isEmpty()) {
                inspection.error(
                        START,
                        "This server has never run the transactions " + sets.get(1) + ".",
                        "Use a set within its SELECT @@gtid_executed, or another server.");
            }
        } else if (start instanceof StartMode.AtTime at) {
            Instant now = Instant.ofEpochMilli(MySqlServer.now(inspection.connection()));
            if (at.time().isAfter(now.plusSeconds(60))) {
                inspection.warning(
                        START,
                        "The start time %s is ahead of the server's clock, %s."
                                .formatted(at.time(), now),
                        "Check the time and its zone.");
            }
        }
    }

    private void checkPosition(
            StartMode.AtPosition start, List<List<String>> files, boolean mayReadEvents) {
        Optional<Long> size =
                files.stream()
                        .filter(row -> row.get(0).equals(start.file()))
                        .map(row -> Long.valueOf(row.get(1)))
                        .findFirst();
        if (size.isEmpty()) {
            inspection.error(
                    START,
                    "%s has been purged, or never existed: the server has %s to %s."
                            .formatted(
                                    start.file(),
                                    files.get(0).get(0),
                                    files.get(files.size() - 1).get(0)),
                    PURGED_FIX);
        } else if (start.offset() > size.get()
                || (start.offset() < size.get() && mayReadEvents && !startsTransaction(start))) {
            inspection.error(
                    START,
                    "No transaction starts at offset %s of %s, which has %s bytes."
                            .formatted(start.offset(), start.file(), size.get()),
                    "Take the Pos of a Gtid or Anonymous_Gtid event from SHOW BINLOG EVENTS IN '%s';"
                            .formatted(start.file()));
        }
    }

    private boolean startsTransaction(StartMode.AtPosition start) {
        try {
            List<List<String>> events =
                    inspection.query(
                            "SHOW BINLOG EVENTS IN ? FROM ? LIMIT 1", start.file(), start.offset());
            // Asked for the middle of an event, the server may show another.
            return !events.isEmpty()
                    && events.get(0).get(2).matches("(?i).*gtid.*|Query|Format_desc|Rotate|Stop")
                    && Long.parseLong(events.get(0).get(1)) == start.offset();
        } catch (SQLException e) {
            return false; // the server found no event there
        }
    }
}
