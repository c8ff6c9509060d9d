package io.cdckit.entrances;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.deserializers.ConnectorCdc;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Mark;
import io.cdckit.model.Operation;
import io.cdckit.model.RowImage;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.source.MySqlCdc;
import io.cdckit.testkit.CaseFile;
import io.cdckit.testkit.Collected;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.MySqlOracle;
import io.cdckit.testkit.TestDatabase;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Both entrances, side by side in one job, on the cases that the connector gets right. */
@Tag("long")
class AgreementITCase {
    private static final List<String> CASES =
            List.of(
                    "add-and-drop-columns",
                    "bits-and-binary",
                    "character-sets",
                    "date-and-time-extremes",
                    "daylight-saving-gaps",
                    "decimal-and-float-extremes",
                    "enum-and-set-labels",
                    "foreign-key-cascade",
                    "generated-and-invisible-columns",
                    "geometry",
                    "integer-extremes",
                    "json-documents",
                    "keyless-duplicates",
                    "null-versus-default",
                    "partitions",
                    "primary-key-updates",
                    "rename-and-drop-tables",
                    "savepoints",
                    "tables-created-live",
                    "truncate-table",
                    "unique-value-swaps");

    private final Map<CaseFile, TestDatabase> databases = new LinkedHashMap<>();

    @AfterEach
    void dropDatabases() {
        databases.values().forEach(TestDatabase::close);
    }

    @Test
    void theyGiveTheSameChanges() throws Exception {
        LocalMySql server = LocalMySql.shared();
        for (String name : CASES) {
            CaseFile file = CaseFile.named(name);
            databases.put(file, server.createDatabase(name));
            databases.get(file).execute(file.before());
        }
        TestDatabase first = databases.values().iterator().next();
        first.execute("CREATE TABLE finish (id INT PRIMARY KEY)");
        String[] tables =
                databases.values().stream().map(db -> db.name() + ".*").toArray(String[]::new);
        StreamExecutionEnvironment env = LocalJob.environment(1);
        // The connector never copies a table again.
        Collected<DataChangeInfo> exact =
                Collected.from(
                        MySqlCdc.from(server.database()).tables(tables).copyAgain(false).read(env));
        Collected<DataChangeInfo> connector =
                Collected.from(ConnectorCdc.from(server.database()).tables(tables).read(env));

        try (LocalJob job = LocalJob.start(env)) {
            job.await(
                    "the snapshots",
                    () ->
                            allHave(
                                    change -> change.mark() instanceof Mark.SnapshotFinished,
                                    List.of(exact, connector)));
            databases.forEach((file, database) -> database.execute(file.live()));
            first.execute("INSERT INTO finish VALUES (1)");
            job.await(
                    "the log",
                    () ->
                            allHave(
                                    change ->
                                            change.operation() == Operation.INSERT
                                                    && change.getTableName().equals("finish"),
                                    List.of(exact, connector)));
        }

        SoftAssertions all = new SoftAssertions();
        for (TestDatabase db : databases.values()) {
            Predicate<DataChangeInfo> copied = change -> change.operation() == Operation.SNAPSHOT;
            Predicate<DataChangeInfo> logged = change -> change.position() != null;
            assertThat(facts(exact, db, logged)).as(db.name()).isNotEmpty();
            all.assertThat(facts(exact, db, copied))
                    .as("the snapshot of %s", db.name())
                    .containsExactlyInAnyOrderElementsOf(facts(connector, db, copied));
            all.assertThat(facts(exact, db, logged))
                    .as("the log of %s", db.name())
                    .containsExactlyElementsOf(facts(connector, db, logged));
        }
        all.assertAll();
    }

    private static boolean allHave(
            Predicate<DataChangeInfo> wanted, List<Collected<DataChangeInfo>> streams) {
        return streams.stream().allMatch(stream -> stream.list().stream().anyMatch(wanted));
    }

    /** What the changes say, less the offsets and times, which each entrance takes its own way. */
    private static List<List<?>> facts(
            Collected<DataChangeInfo> stream, TestDatabase db, Predicate<DataChangeInfo> phase) {
        return stream.list().stream()
                .filter(change -> change.mark() == null && change.getDatabase().equals(db.name()))
                .filter(phase)
                .<List<?>>map(
                        change ->
                                Arrays.asList(
                                        change.operation(),
                                        change.table(),
                                        change.position() == null ? null : change.position().gtid(),
                                        change.operation().isRow()
                                                ? row(change)
                                                : ddl(change.schemaChange())))
                .toList();
    }

    /** The connector gives no definition with a truncate, and no inherited character set. */
    private static List<?> ddl(SchemaChange change) {
        TableDefinition after =
                change.actions().contains(new SchemaAction.TruncateTable()) ? null : change.after();
        return List.of(
                change.actions().stream().map(Object::getClass).toList(),
                after == null ? List.of() : after.primaryKey(),
                after == null
                        ? List.of()
                        : after.columns().stream()
                                .map(
                                        column ->
                                                List.of(
                                                        column.name(),
                                                        column.type().name(),
                                                        column.type().unsigned(),
                                                        column.nullable()))
                                .toList());
    }

    private static List<?> row(DataChangeInfo change) {
        List<RowImage> images =
                Stream.of(change.before(), change.after()).filter(Objects::nonNull).toList();
        return List.of(
                change.key(),
                images.stream().map(MySqlOracle::comparable).toList(),
                images.stream().map(RowImage::toJson).toList());
    }
}
