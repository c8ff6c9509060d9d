package io.cdckit.deserializers;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.ddl.MySqlText;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableId;
import io.cdckit.testkit.Collected;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** DDL through the real connector. */
class SchemaRecordsITCase {
    @Test
    void typesEachStatementOnceAndInOrder() throws Exception {
        try (TestDatabase shop = LocalMySql.shared().createDatabase("shop")) {
            shop.execute(
                    """
                    CREATE TABLE old (id INT PRIMARY KEY, a VARCHAR(5) DEFAULT 'it''s', e ENUM('x,y','c''d') NOT NULL,
                      at DATETIME(3) DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3), n DECIMAL(5,2) DEFAULT 1.5, b BIT(3) DEFAULT b'101');
                    CREATE TABLE other (id INT PRIMARY KEY)""");
            List<DataChangeInfo> changes;
            try (Connector connector =
                    new Connector(
                            List.of(shop),
                            builder ->
                                    Connector.stock().apply(builder).includeSchemaChanges(true))) {
                shop.execute(
                        """
                        ALTER TABLE old ADD tier INT NOT NULL DEFAULT 7 AFTER id, CHANGE a name VARCHAR(5) DEFAULT 'it''s';
                        INSERT INTO old (id, name, e) VALUES (1, 'ann', 'x,y');
                        TRUNCATE old;
                        CREATE TABLE IF NOT EXISTS made (id INT PRIMARY KEY, v TEXT COLLATE latin1_bin, KEY (v(3)));
                        CREATE TABLE IF NOT EXISTS made (different INT);
                        SET sql_mode = 'ANSI_QUOTES';
                        ALTER TABLE "made" ADD "a b" INT;
                        SET sql_mode = DEFAULT;
                        CREATE TABLE filled (PRIMARY KEY (id)) AS SELECT 5 AS id;
                        CREATE VIEW seen AS SELECT 'private';
                        RENAME TABLE old TO older, other TO old;
                        DROP TABLE made, older;
                        ALTER TABLE old ADD a INT, ADD b INT;
                        ALTER TABLE old RENAME COLUMN a TO b, RENAME COLUMN b TO a;
                        ALTER TABLE filled ADD a INT, ADD b INT;
                        ALTER TABLE filled MODIFY b INT AFTER id, RENAME COLUMN a TO c""");
                changes = connector.drain();
            }

            assertThat(changes.stream().map(SchemaRecordsITCase::describe))
                    .containsExactly(
                            "DDL old [AddColumn, ModifyColumn]",
                            "INSERT old",
                            "TRUNCATE old [TruncateTable]",
                            "DDL made [CreateTable]",
                            "DDL made [AddColumn]",
                            "DDL filled [CreateTable]",
                            "INSERT filled",
                            "DDL old [RenameTable]",
                            "DDL other [RenameTable]",
                            "DDL made [DropTable]",
                            "DDL older [DropTable]",
                            "DDL old [AddColumn, AddColumn]",
                            // Debezium loses a column when two names swap.
                            "DDL old [RenameColumn, RenameColumn, Unparsed]",
                            "DDL filled [AddColumn, AddColumn]",
                            "DDL filled [ModifyColumn, RenameColumn]");
            assertThat(changes.stream().map(DataChangeInfo::position).toList())
                    .isSorted()
                    .doesNotHaveDuplicates();
            assertThat(changes.get(1).row().toMap())
                    .containsAllEntriesOf(Map.of("id", 1, "tier", 7, "name", "ann", "e", "x,y"));

            SchemaChange onOldTable = changes.get(0).schemaChange();
            assertThat(onOldTable.before()).isNull();
            assertThat(onOldTable.after().primaryKey()).containsExactly("id");
            assertThat(onOldTable.after().columns().stream().map(MySqlText::column))
                    .containsExactly(
                            "`id` int NOT NULL",
                            "`tier` int NOT NULL DEFAULT 7",
                            "`name` varchar(5) CHARACTER SET utf8mb4 NULL DEFAULT 'it''s'",
                            "`e` enum('x,y','c''d') CHARACTER SET utf8mb4 NOT NULL",
                            "`at` datetime(3) NULL DEFAULT CURRENT_TIMESTAMP(3)",
                            "`n` decimal(5,2) NULL DEFAULT 1.50",
                            "`b` bit(3) NULL DEFAULT X'05'");

            SchemaChange onNewTable = changes.get(4).schemaChange();
            assertThat(onNewTable.before()).isSameAs(changes.get(3).schemaChange().after());
            assertThat(MySqlText.createTable(onNewTable.after()))
                    .contains("COLLATE latin1_bin", "`a b` int", "KEY `v` (`v`(3))");
            assertThat(changes.get(8).schemaChange().actions())
                    .containsExactly(
                            new SchemaAction.RenameTable(new TableId(shop.name(), "old"), true));
        }
    }

    @Test
    void rowsBindByNameAfterARestore(@TempDir Path savepoints) throws Exception {
        try (TestDatabase shop = LocalMySql.shared().createDatabase("shop")) {
            shop.execute(
                    "CREATE TABLE boxes (id INT PRIMARY KEY, width INT, height INT); INSERT INTO boxes VALUES (0, 0, 0)");
            StreamExecutionEnvironment env = LocalJob.environment(1);
            Collected<DataChangeInfo> first = read(shop, env);
            String savepoint;
            try (LocalJob job = LocalJob.start(env)) {
                job.await("the snapshot", () -> first.size() == 1);
                shop.execute("INSERT INTO boxes VALUES (1, 1, 1)");
                job.await("the log", () -> first.size() == 2);
                shop.execute(
                        "CREATE TABLE late (id INT PRIMARY KEY, a INT)",
                        "ALTER TABLE boxes RENAME COLUMN width TO breadth",
                        "ALTER TABLE boxes MODIFY height INT AFTER id");
                job.await("the DDL", () -> first.size() == 5);
                savepoint = job.stopWithSavepoint(savepoints);
            }
            shop.execute(
                    """
                    INSERT INTO boxes (id, breadth, height) VALUES (2, 20, 200);
                    ALTER TABLE boxes ADD depth INT FIRST, DROP height;
                    INSERT INTO boxes (id, breadth, depth) VALUES (3, 30, 3000);
                    ALTER TABLE late ADD b INT AFTER id;
                    INSERT INTO late (id, a, b) VALUES (4, 40, 400)""");

            env = LocalJob.environment(1, savepoint);
            Collected<DataChangeInfo> second = read(shop, env);
            try (LocalJob job = LocalJob.start(env)) {
                job.await(
                        "the last row",
                        () ->
                                second.list().stream()
                                        .anyMatch(
                                                change -> describe(change).equals("INSERT late")));
            }

            // With GTIDs, a plain MySqlSource reads the last DDL again if no transaction followed
            // it.
            assertThat(second.list().get(0).position()).isEqualTo(first.list().get(4).position());
            List<DataChangeInfo> changes = second.list().subList(1, second.size());
            assertThat(changes.stream().map(SchemaRecordsITCase::describe))
                    .containsExactly(
                            "INSERT boxes",
                            "DDL boxes [AddColumn, DropColumn]",
                            "INSERT boxes",
                            "DDL late [AddColumn]",
                            "INSERT late");
            assertThat(
                            changes.stream()
                                    .filter(change -> change.operation() == Operation.INSERT)
                                    .map(change -> change.row().toMap()))
                    .containsExactly(
                            Map.of("id", 2, "breadth", 20, "height", 200),
                            Map.of("id", 3, "breadth", 30, "depth", 3000),
                            Map.of("id", 4, "a", 40, "b", 400));
            assertThat(changes.get(3).schemaChange().after().toString()).endsWith("late[id, b, a]");
        }
    }

    @Test
    void connectorCdcAppliesNoStatementTwiceAndKnowsASwap(@TempDir Path savepoints)
            throws Exception {
        try (TestDatabase shop = LocalMySql.shared().createDatabase("shop")) {
            shop.execute(
                    "CREATE TABLE boxes (id INT PRIMARY KEY, width INT, height INT); INSERT INTO boxes VALUES (0, 0, 0)");
            StreamExecutionEnvironment env = LocalJob.environment(1);
            Collected<DataChangeInfo> first = readLog(shop, env);
            String savepoint;
            try (LocalJob job = LocalJob.start(env)) {
                job.await(
                        "the log",
                        () -> {
                            shop.execute("UPDATE boxes SET width = width + 1");
                            return first.size() > 0;
                        });
                shop.execute(
                        "ALTER TABLE boxes MODIFY height INT AFTER id, RENAME COLUMN width TO breadth");
                job.await(
                        "the DDL",
                        () ->
                                first.list().stream()
                                        .anyMatch(change -> change.operation() == Operation.DDL));
                savepoint = job.stopWithSavepoint(savepoints);
            }
            shop.execute(
                    """
                        INSERT INTO boxes (id, breadth, height) VALUES (2, 20, 200);
                        CREATE TABLE _boxes_gho LIKE boxes;
                        ALTER TABLE _boxes_gho ADD depth INT NOT NULL DEFAULT 5 AFTER id;
                        RENAME TABLE boxes TO _boxes_del, _boxes_gho TO boxes;
                        DROP TABLE _boxes_del;
                        INSERT INTO boxes (id, breadth, height) VALUES (3, 30, 300)""");

            env = LocalJob.environment(1, savepoint);
            Collected<DataChangeInfo> second = readLog(shop, env);
            try (LocalJob job = LocalJob.start(env)) {
                job.await(
                        "the last row",
                        () ->
                                second.list().stream()
                                                .filter(change -> change.operation().isRow())
                                                .count()
                                        == 2);
            }

            List<DataChangeInfo> changes = second.list();
            assertThat(changes.stream().map(SchemaRecordsITCase::describe))
                    .containsExactly("INSERT boxes", "DDL boxes [ReplaceTable]", "INSERT boxes");
            assertThat(changes.get(0).row().toMap())
                    .isEqualTo(Map.of("id", 2, "breadth", 20, "height", 200));
            assertThat(MySqlText.column(changes.get(1).schemaChange().after().columns().get(1)))
                    .isEqualTo("`depth` int NOT NULL DEFAULT 5");
            assertThat(changes.get(2).row().toMap())
                    .isEqualTo(Map.of("id", 3, "depth", 5, "breadth", 30, "height", 300));
        }
    }

    private static Collected<DataChangeInfo> readLog(
            TestDatabase database, StreamExecutionEnvironment env) {
        return Collected.from(
                ConnectorCdc.from(database.database())
                        .tables(database.name() + ".boxes")
                        .read(env)
                        .filter(change -> change.position() != null));
    }

    @Tag("long")
    @Test
    void namesTablesAsTheirRowsDoOnACaseInsensitiveServer() throws Exception {
        try (LocalMySql server = LocalMySql.start("--lower-case-table-names=1");
                TestDatabase shop = server.createDatabase("shop")) {
            shop.execute("CREATE TABLE Orders (id INT PRIMARY KEY)");
            try (Connector connector = new Connector(List.of(shop), Connector.MENDED)) {
                shop.execute(
                        "ALTER TABLE ORDERS ADD a INT; INSERT INTO Orders VALUES (1, 2); TRUNCATE Orders");
                assertThat(connector.drain().stream().map(SchemaRecordsITCase::describe))
                        .containsExactly(
                                "DDL orders [AddColumn]",
                                "INSERT orders",
                                "TRUNCATE orders [TruncateTable]");
            }
        }
    }

    private static Collected<DataChangeInfo> read(
            TestDatabase database, StreamExecutionEnvironment env) {
        return Connector.read(List.of(database), Connector.MENDED, env);
    }

    private static String describe(DataChangeInfo change) {
        SchemaChange ddl = change.schemaChange();
        return change.operation()
                + " "
                + change.getTableName()
                + (ddl == null
                        ? ""
                        : " "
                                + ddl.actions().stream()
                                        .map(action -> action.getClass().getSimpleName())
                                        .toList());
    }
}
