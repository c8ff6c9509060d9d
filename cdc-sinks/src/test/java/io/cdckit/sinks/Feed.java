package io.cdckit.sinks;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.connect.Database;
import io.cdckit.ddl.Catalog;
import io.cdckit.ddl.DdlSession;
import io.cdckit.ddl.TableChange;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Mark;
import io.cdckit.model.Position;
import io.cdckit.model.RowImage;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.LocalServer;
import io.cdckit.testkit.MySqlOracle;
import io.cdckit.testkit.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A source database, a target database, and the changes that a source would send from one to the
 * other. Statements run on a real MySQL, and their changes are what they did to the table they
 * name: as in the binlog, cascades are not among them.
 */
final class Feed implements AutoCloseable {
    private static final String OWN_TABLES =
            "('writers', 'dead_letters', 'dead_letter_parts', 'replica_tables', 'replica_positions')";
    private static final Pattern DML =
            Pattern.compile(
                    "(?:SET [^;]*; )?(?:INSERT INTO|UPDATE|DELETE FROM) (\\w+).*", Pattern.DOTALL);

    final TestDatabase source = LocalMySql.shared().createDatabase("source");
    final TestDatabase target;
    final Target kind;

    /** Every change with a position so far. */
    final List<DataChangeInfo> log = new ArrayList<>();

    private final Catalog catalog = Catalog.complete(table -> !table.table().startsWith("_"));
    private long transactions;

    Feed(Target kind) {
        this(kind, kind.shared());
    }

    Feed(Target kind, LocalServer server) {
        this.kind = kind;
        this.target = server.createDatabase("target");
    }

    /**
     * A replica that copies into the target database itself, and keeps its own tables there too.
     */
    ReplicaSinkBuilder replica() {
        return replica(target.url());
    }

    ReplicaSinkBuilder replica(String url) {
        String schema = kind.pick("", (url.contains("?") ? "&" : "?") + "currentSchema=public");
        return JdbcSinks.replica(
                        Database.at(url + schema)
                                .user(target.server().user())
                                .password(target.server().password()))
                .controlDatabase(control())
                .retryFor(Duration.ofSeconds(20));
    }

    String control() {
        return kind.pick(target.name(), "cdckit");
    }

    DeadLetters letters() {
        return DeadLetters.in(target.database()).controlDatabase(control());
    }

    /** Runs statements on the source, and returns their changes. */
    List<DataChangeInfo> run(String... statements) {
        List<DataChangeInfo> changes = new ArrayList<>();
        for (String statement : statements) {
            Matcher dml = DML.matcher(statement);
            List<DataChangeInfo> made =
                    dml.matches() ? dml(dml.group(1), statement) : ddl(statement);
            transactions++;
            for (int i = 0; i < made.size(); i++) {
                Position position =
                        new Position(
                                1,
                                "binlog.000001",
                                100 * transactions,
                                i,
                                "server:" + transactions);
                changes.add(
                        made.get(i)
                                .at(position, Instant.now(), Instant.now())
                                .withSkipsForeignKeys(statement.contains("foreign_key_checks")));
            }
        }
        log.addAll(changes);
        return changes;
    }

    private List<DataChangeInfo> ddl(String statement) {
        source.execute("SET sql_mode = ''", statement);
        List<DataChangeInfo> changes = new ArrayList<>();
        DdlSession session =
                DdlSession.of(source.name())
                        .withTimeZone("+08:00")
                        .withServerCollation("utf8mb4_0900_ai_ci");
        catalog.apply("CREATE DATABASE IF NOT EXISTS " + source.name(), session);
        for (TableChange change : catalog.apply(statement, session)) {
            changes.add(DataChangeInfo.ddl(change.table(), change.change()));
        }
        return changes;
    }

    private List<DataChangeInfo> dml(String table, String statement) {
        List<RowImage> gone = rows(table);
        source.execute("SET sql_mode = ''", statement);
        List<RowImage> added = rows(table);
        added.removeIf(gone::remove);
        List<DataChangeInfo> changes = new ArrayList<>();
        for (int i = 0; i < Math.max(gone.size(), added.size()); i++) {
            changes.add(
                    i >= gone.size()
                            ? DataChangeInfo.insert(added.get(i))
                            : i >= added.size()
                                    ? DataChangeInfo.delete(gone.get(i))
                                    : DataChangeInfo.update(gone.get(i), added.get(i)));
        }
        return table.startsWith("_") ? List.of() : changes;
    }

    TableDefinition definition(String table) {
        return catalog.get(new TableId(source.name(), table));
    }

    List<RowImage> rows(String table) {
        List<RowImage> rows = new ArrayList<>();
        MySqlOracle.rows(source, table)
                .forEach(row -> rows.add(RowImage.of(definition(table), row.values().toArray())));
        return rows;
    }

    /** The announcement, the mark and the rows of a new copy of each table. */
    List<DataChangeInfo> snapshot(String... tables) {
        List<DataChangeInfo> changes = new ArrayList<>();
        for (String table : tables) {
            TableDefinition definition = definition(table);
            changes.add(
                    DataChangeInfo.ddl(
                            definition.id(),
                            new SchemaChange(
                                    "",
                                    List.of(new SchemaAction.CreateTable(definition)),
                                    null,
                                    definition,
                                    null)));
            changes.add(
                    DataChangeInfo.mark(
                            new Mark.CopyTable(definition, UUID.randomUUID().toString())));
            rows(table).forEach(row -> changes.add(DataChangeInfo.snapshot(row)));
        }
        return changes;
    }

    /** The differences that verification finds, with no patience. */
    List<Difference> differences(ReplicaSinkBuilder replica) throws InterruptedException {
        List<Difference> found = new ArrayList<>();
        replica.verification(source.database(), source.name() + ".*,!" + source.name() + "._*")
                .patience(Duration.ZERO)
                .run(found::add);
        return found;
    }

    /** Holds the target to the source: by verification, and on MySQL by the oracle as well. */
    void assertEqual() throws InterruptedException {
        assertThat(differences(replica())).map(Difference::toJson).isEmpty();
        assertThat(letters().list()).isEmpty();
        for (String table : MySqlOracle.tables(source)) {
            if (table.startsWith("_")) {
                continue;
            }
            if (kind == Target.MYSQL) {
                assertThat(MySqlOracle.rows(target, table))
                        .containsExactlyInAnyOrderElementsOf(MySqlOracle.rows(source, table));
            } else {
                assertThat(target.number("SELECT COUNT(*) FROM " + table))
                        .isEqualTo(source.number("SELECT COUNT(*) FROM " + table));
            }
        }
    }

    /** The target's tables, other than the sink's own. */
    List<String> targetTables() {
        return target.column(
                "SELECT table_name FROM information_schema.tables WHERE table_schema = '%s' AND table_name NOT IN %s ORDER BY 1"
                        .formatted(kind.pick(target.name(), "public"), OWN_TABLES));
    }

    /** The sink's own tables. */
    List<String> ownTables() {
        return target.column(
                "SELECT table_name FROM information_schema.tables WHERE table_schema = '%s' AND table_name IN %s"
                        .formatted(control(), OWN_TABLES));
    }

    /** A query's rows on the target, each as its values with spaces between. */
    List<String> lines(String query) {
        return target.query(query).stream().map(row -> String.join(" ", row)).toList();
    }

    @Override
    public void close() {
        source.close();
        target.close();
    }
}
