package io.cdckit.deserializers;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.cdckit.ddl.Catalog;
import io.cdckit.ddl.DdlParser;
import io.cdckit.ddl.DdlSession;
import io.cdckit.ddl.TableChange;
import io.cdckit.format.ConversionException;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Position;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the connector's DDL records.
 *
 * <p>A record holds one statement, or one table's share of a {@code DROP} or {@code RENAME}, and
 * Debezium's view of the resulting table. The actions come from the statement alone, so they are
 * the same after a restore. Tables that this reader saw being created are tracked in full, and
 * their changes have a {@code before}. For the others, {@code after} is Debezium's view.
 */
final class SchemaRecords {
    private static final Logger LOG = LoggerFactory.getLogger(SchemaRecords.class);
    private static final ObjectMapper JSON = new ObjectMapper();

    private static final Pattern SPLIT = Pattern.compile("(?i)DROP|RENAME");

    /** The records do not say which mode a statement ran under, so these are tried in turn. */
    private static final List<String> SQL_MODES =
            List.of("", "ANSI_QUOTES", "NO_BACKSLASH_ESCAPES");

    private final Predicate<TableId> captured;
    private final Catalog catalog;
    private DdlSession server;
    private String lastEvent = "";
    private String lastStatement = "";
    private long share;

    SchemaRecords(Predicate<TableId> captured) {
        this(captured, DdlSession.of(null));
    }

    /** A reader that knows the server's settings, such as its {@code lower_case_table_names}. */
    SchemaRecords(Predicate<TableId> captured, DdlSession server) {
        this.captured = captured;
        this.catalog = Catalog.partial(captured);
        this.server =
                server.withTimeZone(null)
                        .withDatabaseCollation(null)
                        .withGeneratedPrimaryKeys(false);
    }

    /** Whether a row is of a shadow table that the connector follows only for its definition. */
    boolean isShadow(SourceRecord row) {
        Struct source = ((Struct) row.value()).getStruct("source");
        String table = source.getString("table");
        return table.startsWith("_") && !captured.test(new TableId(source.getString("db"), table));
    }

    static boolean accepts(Schema value) {
        return value.type() == Schema.Type.STRUCT && value.field("historyRecord") != null;
    }

    /** Whether this record is of a kind that Debezium splits by table. */
    static boolean mayBeOneOfSeveral(SourceRecord record) {
        return SPLIT.matcher(history(record).path("ddl").asText()).lookingAt();
    }

    void read(SourceRecord record, Collector<DataChangeInfo> out) {
        Struct source = ((Struct) record.value()).getStruct("source");
        JsonNode history = history(record);
        String statement = history.path("ddl").asText();
        String event = source.get("file") + ":" + source.get("pos");
        if (event.equals(lastEvent) && statement.equals(lastStatement)) {
            return;
        }
        share = event.equals(lastEvent) ? share + 1 : 0;
        lastEvent = event;
        lastStatement = statement;
        int index = 0;
        for (TableChange change : apply(statement, history)) {
            // Debezium stamps DDL with its own clock, which is no change time while it catches up.
            out.collect(
                    DataChangeInfo.ddl(change.table(), change.change())
                            .at(position(record, source, index++), null, Instant.now()));
        }
    }

    private static JsonNode history(SourceRecord record) {
        Struct source = ((Struct) record.value()).getStruct("source");
        try {
            return JSON.readTree(((Struct) record.value()).getString("historyRecord"));
        } catch (JsonProcessingException e) {
            throw new ConversionException(
                    new TableId(
                            String.valueOf(source.get("db")), String.valueOf(source.get("table"))),
                    null,
                    null,
                    "the connector's DDL record is not the JSON that Flink CDC 3.6 sends");
        }
    }

    /** As for rows, the event's number in its transaction leads the ordinal. */
    private Position position(SourceRecord record, Struct source, int index) {
        long event =
                record.sourceOffset().get("event") instanceof Number number
                        ? number.longValue()
                        : 0;
        return new Position(
                source.getInt64("server_id"),
                source.getString("file"),
                source.getInt64("pos"),
                event << 32 | share << 8 | index,
                source.getString("gtid"));
    }

    private List<TableChange> apply(String statement, JsonNode history) {
        ConnectorTable result = ConnectorTable.of(history.path("tableChanges").path(0));
        DdlSession session = session(statement, history.path("databaseName").asText(), result);
        TableDefinition declared = declared(DdlParser.parse(statement, session));
        if (result != null && result.created()) {
            // The connector passes on neither DROP DATABASE nor a rename out of the captured
            // tables.
            catalog.remove(result.id());
        }
        List<TableId> untracked = new ArrayList<>();
        List<TableChange> changes =
                catalog.apply(
                        statement,
                        session,
                        table -> {
                            if (declared != null) {
                                return declared;
                            }
                            untracked.add(table);
                            return result != null && result.id().equals(table)
                                    ? result.definition()
                                    : null;
                        });
        for (TableChange change : changes) {
            TableDefinition after = change.change().after();
            if (after != null && !captured.test(after.id())) {
                untracked.add(after.id());
            }
        }
        untracked.forEach(catalog::remove);
        return changes.stream()
                .map(
                        change ->
                                result == null || result.agreesWith(change.change().actions())
                                        ? change
                                        : misread(change))
                .toList();
    }

    private static TableChange misread(TableChange misread) {
        String reason =
                "The connector misread this statement, and will give later rows wrong column names."
                        + " Take a new snapshot, or read with MySqlCdc.";
        LOG.error("Schema change on {}: {}", misread.table(), reason);
        SchemaChange change = misread.change();
        List<SchemaAction> actions = new ArrayList<>(change.actions());
        actions.add(new SchemaAction.Unparsed(reason));
        return new TableChange(
                misread.table(),
                new SchemaChange(
                        change.statement(),
                        actions,
                        change.before(),
                        change.before() == null ? null : change.after(),
                        null));
    }

    private static @Nullable TableDefinition declared(List<TableChange> changes) {
        return changes.stream()
                .flatMap(change -> change.change().actions().stream())
                .filter(SchemaAction.CreateTable.class::isInstance)
                .map(action -> ((SchemaAction.CreateTable) action).definition())
                .findAny()
                .orElse(null);
    }

    /**
     * The session that a statement must have run in.
     *
     * @param database that of the table which the statement leaves, rather than the session's own
     */
    private DdlSession session(String statement, String database, @Nullable ConnectorTable result) {
        DdlSession session = server.withDatabase(database).withSqlMode("");
        for (String mode : SQL_MODES) {
            List<TableChange> changes = DdlParser.parse(statement, session.withSqlMode(mode));
            if (changes.stream()
                    .flatMap(change -> change.change().actions().stream())
                    .noneMatch(SchemaAction.Unparsed.class::isInstance)) {
                session = session.withSqlMode(mode);
                break;
            }
        }
        List<TableChange> changes = DdlParser.parse(statement, session);
        if (result == null || changes.isEmpty()) {
            return session;
        }
        TableId written = changes.get(0).table();
        TableId previous = result.previousId();
        if (previous != null && !previous.database().equalsIgnoreCase(written.database())) {
            return session.withDatabase(previous.database());
        }
        if (previous == null
                && !written.equals(result.id())
                && written.toString().equalsIgnoreCase(result.id().toString())
                && changes.get(0).change().actions().stream()
                        .noneMatch(SchemaAction.RenameTable.class::isInstance)) {
            server = server.withLowerCaseTableNames(1);
            return session.withLowerCaseTableNames(1);
        }
        return session;
    }
}
