package io.cdckit.source.internal.server;

import io.cdckit.connect.SetupException;
import io.cdckit.connect.StartMode;
import io.cdckit.connect.TablePattern;
import io.cdckit.connect.internal.LogFiles;
import io.cdckit.connect.internal.MySqlServer;
import io.cdckit.ddl.Catalog;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.source.internal.log.LogOffset;
import io.cdckit.source.internal.log.LogPoint;
import io.cdckit.source.internal.log.LogStream;
import io.cdckit.source.internal.log.Step;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Where a new job starts in the log, and the tables as they were there.
 *
 * @param catalog the definitions that are known to have held at that point
 */
public record StartingPoint(LogPoint point, List<TableId> tables, Catalog catalog) {

    /** Finds the start of a job with no state. */
    public static StartingPoint find(SourceServer server, TablePattern pattern, StartMode mode)
            throws SQLException, IOException {
        if (mode instanceof StartMode.Earliest) {
            return inThePast(server, pattern, at(server, server.names().get(0), 4));
        } else if (mode instanceof StartMode.AtPosition position) {
            return inThePast(server, pattern, at(server, position.file(), position.offset()));
        } else if (mode instanceof StartMode.AtTime time) {
            return inThePast(server, pattern, at(server, time.time()));
        } else if (mode instanceof StartMode.AfterGtids gtids) {
            try (LogStream log = server.follow(LogPoint.after(gtids.gtids()))) {
                log.next();
                return inThePast(server, pattern, log.point());
            }
        }
        return now(server, pattern);
    }

    /** Reads definitions until none has changed between being read and the start. */
    private static StartingPoint now(SourceServer server, TablePattern pattern)
            throws SQLException, IOException {
        Map<TableId, TableDefinition> read = new HashMap<>();
        DdlHistory history = new DdlHistory(server);
        Bracket.Window before = Bracket.now(server);
        for (int attempt = 0; ; attempt++) {
            Catalog catalog = Catalog.partial(pattern::matches);
            catalog.readDatabases(server.connection());
            List<TableId> tables = MySqlServer.tables(server.connection(), pattern);
            for (TableId table : tables) {
                TableDefinition definition =
                        read.containsKey(table) ? read.get(table) : server.definition(table);
                if (definition != null) {
                    read.put(table, definition);
                    catalog.put(definition);
                }
            }
            Bracket.Window after = Bracket.now(server);
            LogOffset since = before.low();
            history.scanFrom(since);
            List<TableId> changed = history.changedSince(since, pattern);
            if (changed.isEmpty() && read.keySet().containsAll(tables)) {
                return new StartingPoint(after.high(), tables, catalog);
            }
            changed.forEach(read::remove);
            before = after;
            server.pause(attempt, "a pause in the DDL on " + pattern);
        }
    }

    private static StartingPoint inThePast(
            SourceServer server, TablePattern pattern, LogPoint point)
            throws SQLException, IOException {
        StartingPoint now = now(server, pattern);
        DdlHistory history = new DdlHistory(server);
        history.scanFrom(point.offset());
        history.changedSince(point.offset(), pattern).forEach(now.catalog::remove);
        return new StartingPoint(point, now.tables, now.catalog);
    }

    /** Reads from the file's start, to learn the GTIDs and where the transaction there begins. */
    private static LogPoint at(SourceServer server, String file, long offset)
            throws SQLException, IOException {
        Map<String, Long> files = server.files();
        Long size = files.get(file);
        LogOffset wanted = new LogOffset(file, offset);
        if (size == null && wanted.isBefore(LogOffset.startOf(server.names().get(0)))) {
            throw server.purged(wanted.toString());
        } else if (size == null || offset > size) {
            throw new SetupException(
                    "The binlog has no position %s. It ends at %s; SHOW BINARY LOGS lists its files."
                            .formatted(wanted, server.head()));
        }
        try (LogStream log = openFile(server, file)) {
            LogPoint last = log.point();
            while (log.offset().isBefore(wanted)) {
                Step step = log.next();
                if (!wanted.isBefore(log.offset()) || step instanceof Step.Idle) {
                    last = log.point();
                }
            }
            return last;
        }
    }

    private static LogPoint at(SourceServer server, Instant time) throws SQLException, IOException {
        String file = LogFiles.at(server.names(), time, name -> createdSecond(server, name));
        if (file == null) {
            throw server.purged(time.toString());
        }
        long micros = ChronoUnit.MICROS.between(Instant.EPOCH, time);
        LogOffset end = server.head().offset();
        try (LogStream log = openFile(server, file)) {
            while (log.offset().isBefore(end)) {
                if (log.next() instanceof Step.Begin begin && begin.commitMicros() >= micros) {
                    break;
                }
            }
            return log.point();
        }
    }

    /** The epoch second in which a file was begun. */
    public static long createdSecond(SourceServer server, String file) throws IOException {
        try (LogStream log = openFile(server, file)) {
            return log.fileCreatedSeconds();
        }
    }

    /** Reads a file's name, and then its description and the GTIDs of earlier files. */
    private static LogStream openFile(SourceServer server, String file) throws IOException {
        LogStream log = server.look(LogOffset.startOf(file));
        log.next();
        log.next();
        return log;
    }
}
