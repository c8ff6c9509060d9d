package io.cdckit.ddl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a catalog reports and stores. Its definitions are held to a real server in the test kit. */
class CatalogTest {
    private static final DdlSession SHOP = DdlSession.of("shop");
    private static final Predicate<TableId> CAPTURED = table -> !table.table().startsWith("_");
    private static final TableId USERS = new TableId("shop", "users");

    private final Catalog catalog = Catalog.complete(CAPTURED);

    @BeforeEach
    void createUsers() {
        catalog.putDatabase("shop", "latin1_bin");
        run("CREATE TABLE users (id INT PRIMARY KEY, name TEXT)");
    }

    private List<String> run(String sql) {
        return catalog.apply(sql, SHOP).stream().map(CatalogTest::describe).toList();
    }

    private static String describe(TableChange change) {
        SchemaChange what = change.change();
        SchemaAction last = what.actions().get(what.actions().size() - 1);
        String action =
                last.getClass().getSimpleName()
                        + (last instanceof SchemaAction.RenameTable rename && !rename.captured()
                                ? " away"
                                : "");
        return (change.table() + " " + action + " " + what.before() + " > " + what.after())
                .replace("shop.", "");
    }

    @Test
    void anOnlineSchemaChangeIsOneReplacement() {
        assertThat(run("CREATE /* gh-ost */ TABLE _users_gho LIKE users")).isEmpty();
        assertThat(run("ALTER /* gh-ost */ TABLE _users_gho ADD credit INT AFTER id")).isEmpty();
        assertThat(run("RENAME /* gh-ost */ TABLE users TO _users_del, _users_gho TO users"))
                .containsExactly("users ReplaceTable users[id, name] > users[id, credit, name]");
        assertThat(run("DROP TABLE _users_del")).isEmpty();
        assertThat(catalog.get(new TableId("shop", "_users_del"))).isNull();
    }

    @Test
    void tablesLeaveAndEnterTheCapturedOnes() {
        assertThat(run("RENAME TABLE users TO _hidden"))
                .containsExactly("users RenameTable away users[id, name] > _hidden[id, name]");
        assertThat(catalog.tables()).isEmpty();
        assertThat(run("ALTER TABLE _hidden DROP name, RENAME TO people"))
                .containsExactly("people ReplaceTable null > people[id]");
    }

    @Test
    void aTableThatOnlyPassesThroughAnUncapturedNameStaysCaptured() {
        run("CREATE TABLE other (k INT)");

        assertThat(run("RENAME TABLE users TO _tmp, other TO users, _tmp TO other"))
                .containsExactly(
                        "users RenameTable users[id, name] > _tmp[id, name]",
                        "other RenameTable other[k] > users[k]",
                        "_tmp RenameTable _tmp[id, name] > other[id, name]");
    }

    @Test
    void statementsThatDidNothingGiveNothing() {
        assertThat(run("CREATE TABLE IF NOT EXISTS users (other INT)")).isEmpty();
        assertThat(run("CREATE TABLE IF NOT EXISTS users LIKE _unknown")).isEmpty();
        assertThat(run("CREATE TABLE IF NOT EXISTS users (other HOLOGRAM)")).isEmpty();
        assertThat(run("DROP TABLE IF EXISTS never_existed")).isEmpty();
        assertThat(run("RENAME TABLE a_view TO another_view")).isEmpty();
        assertThat(catalog.tables()).hasToString("[shop.users[id, name]]");
    }

    @Test
    void anUncapturedTableThatMayHaveExistedIsNotTrusted() {
        run("CREATE TABLE IF NOT EXISTS _new (guess INT)");

        assertThat(run("RENAME TABLE users TO _old, _new TO users"))
                .containsExactly("users Unparsed users[id, name] > null");
        assertThat(run("CREATE TABLE IF NOT EXISTS users (guess INT)")).isEmpty();
        assertThat(run("ALTER TABLE users ADD a INT"))
                .containsExactly("users AddColumn null > null");
    }

    @Test
    void looksUpWhatItCannotDerive() {
        TableDefinition found = Definitions.parse("CREATE TABLE users (found INT)", SHOP);

        assertThat(
                        catalog
                                .apply(
                                        "RENAME TABLE users TO _old, _new TO users",
                                        SHOP,
                                        table -> table.equals(USERS) ? found : null)
                                .stream()
                                .map(CatalogTest::describe))
                .containsExactly("users ReplaceTable users[id, name] > users[found]");
        assertThat(catalog.get(USERS)).isSameAs(found);
    }

    @Test
    void aStatementThatDoesNotFitIsNotSilent() {
        assertThat(catalog.apply("ALTER TABLE users DROP nmae", SHOP).get(0).change().actions())
                .singleElement()
                .asString()
                .contains("Unparsed", "nmae", "name");
        assertThat(catalog.get(USERS)).isNull();
    }

    @Test
    void droppingADatabaseDropsItsTables() {
        run("CREATE TABLE _shadow (a INT)");
        run("CREATE TABLE elsewhere.kept (a INT)");

        assertThat(run("DROP DATABASE shop"))
                .containsExactly("users DropTable users[id, name] > null");
        assertThat(catalog.tables()).hasToString("[elsewhere.kept[a]]");
    }

    @Test
    void completesWhatTheStatementLeftToMySql() {
        SchemaChange change =
                catalog.apply(
                                "ALTER TABLE users ADD bio TEXT(100) , RENAME COLUMN NAME TO nick, ADD KEY (bio(5))",
                                SHOP)
                        .get(0)
                        .change();

        assertThat(MySqlText.column(((SchemaAction.AddColumn) change.actions().get(0)).column()))
                .isEqualTo("`bio` tinytext CHARACTER SET latin1 COLLATE latin1_bin NULL");
        assertThat(change.actions().get(1))
                .isEqualTo(new SchemaAction.RenameColumn("name", "nick"));
        assertThat(((SchemaAction.AddIndex) change.actions().get(2)).index().name())
                .isEqualTo("bio");
        assertThat(Definitions.apply(change.before(), change.actions())).isSameAs(change.after());
        assertThat(Definitions.origins(change.before(), change.actions()))
                .containsExactly("id", "name", null);
    }

    @Test
    void matchesNamesInAnyCaseWhereTheServerDoes() {
        List<TableChange> changes =
                catalog.apply("ALTER TABLE SHOP.Users ADD a INT", SHOP.withLowerCaseTableNames(2));

        assertThat(changes.stream().map(CatalogTest::describe))
                .containsExactly("users AddColumn users[id, name] > users[id, name, a]");
    }

    @Test
    void restoresFromBytes() {
        run("CREATE TABLE _shadow (id INT, FOREIGN KEY (id) REFERENCES users (id))");
        run("CREATE TABLE unknown LIKE _never_seen");

        Catalog restored = Catalog.fromBytes(catalog.toBytes(), CAPTURED);

        assertThat(restored.get(USERS)).isSameAs(catalog.get(USERS));
        for (String sql :
                List.of(
                        "CREATE TABLE IF NOT EXISTS unknown (a INT)",
                        "CREATE TABLE t (a TEXT)",
                        "RENAME TABLE users TO people, _shadow TO shadow")) {
            assertThat(restored.apply(sql, SHOP)).isEqualTo(catalog.apply(sql, SHOP));
        }
        assertThat(restored.toBytes()).isEqualTo(catalog.toBytes());
    }

    @Test
    void itsBytesHoldTheStateAndNoHistory() {
        byte[] before = catalog.toBytes();
        Catalog copy = catalog.copy();
        run("ALTER TABLE users ADD a INT");

        assertThat(copy.toBytes()).isSameAs(before);
        assertThat(catalog.toBytes()).isNotEqualTo(before);
        run("ALTER TABLE users DROP a");
        assertThat(catalog.toBytes()).isEqualTo(before);
    }

    @Test
    void refusesNewerAndDamagedBytes() {
        byte[] bytes = catalog.toBytes().clone();
        for (int size = 0; size < bytes.length; size++) {
            byte[] cut = Arrays.copyOf(bytes, size);
            assertThatIllegalArgumentException().isThrownBy(() -> Catalog.fromBytes(cut, CAPTURED));
        }
        bytes[3] = 2;
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Catalog.fromBytes(bytes, CAPTURED))
                .withMessageContaining("version 2");
    }
}
