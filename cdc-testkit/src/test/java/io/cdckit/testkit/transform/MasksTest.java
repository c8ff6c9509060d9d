package io.cdckit.testkit.transform;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.cdckit.connect.Secret;
import io.cdckit.connect.SetupException;
import io.cdckit.format.ConversionException;
import io.cdckit.format.Formats;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Mark;
import io.cdckit.model.RowImage;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.testkit.Outputs;
import io.cdckit.testkit.TestTable;
import io.cdckit.transform.Mask;
import io.cdckit.transform.NameCase;
import io.cdckit.transform.TransformBuilder;
import io.cdckit.transform.Transforms;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MasksTest {
    private static final String PHONE = "13812345678";
    private static final String CREATE =
            "CREATE TABLE shop.users (id INT PRIMARY KEY, phone VARCHAR(20) DEFAULT '%1$s' COMMENT '%1$s', other VARCHAR(20), UNIQUE (phone))"
                    .formatted(PHONE);

    private final TestTable users = TestTable.of(CREATE);
    private final TransformBuilder rules = Transforms.builder();

    public record Numbered(int other) {}

    private static String everything(Transforms transforms, DataChangeInfo... changes) {
        return Outputs.of(transforms, changes).stream()
                .map(c -> c.getBeforeData() + c.getAfterData() + describe(c.schemaChange()))
                .toList()
                .toString();
    }

    private static String describe(SchemaChange ddl) {
        return ddl == null ? "" : ddl + "" + (ddl.after() == null ? "" : ddl.after().columns());
    }

    @Test
    void valueIsInNoImageDefaultCommentOrStatement() {
        rules.mask("SHOP.Users", "PHONE", Mask.keepEnds(3, 4));
        RowImage row = users.row(1, PHONE, "x");

        assertThat(
                        everything(
                                rules.build(),
                                users.announce(),
                                users.update(row, "phone", "12345678"),
                                users.delete(row),
                                users.ddl(
                                        "ALTER TABLE users MODIFY phone ENUM('%1$s') DEFAULT '%1$s' /* %1$s */"
                                                .formatted(PHONE)),
                                users.ddl(
                                        "ALTER TABLE users ADD CHECK (phone <> '" + PHONE + "')")))
                .doesNotContain(PHONE)
                .contains("\"phone\":\"138****5678\"", "\"phone\":\"****\"");
    }

    @ParameterizedTest
    @CsvSource({"shop.users,phone", "shop.users,tel", "dw.people,tel"})
    void renamingByARuleDoesNotUnmask(String table, String column) {
        rules.renameColumn("shop.users", "phone", "tel")
                .route("shop.users", "dw.people")
                .columnCase(NameCase.UPPER)
                .mask(table, column);

        assertThat(everything(rules.build(), users.insert(1, PHONE, null)))
                .isEqualTo("[{}{\"ID\":1,\"tel\":\"****\",\"OTHER\":null}]");
    }

    @Test
    void renameAtTheSourceIsFollowedAndARestoreThatForgotItStops() {
        Transforms masks = rules.mask("shop.users", "phone").build();
        DataChangeInfo first = users.ddl("ALTER TABLE users RENAME COLUMN phone TO mobile");
        DataChangeInfo second = users.ddl("ALTER TABLE users CHANGE mobile cell TEXT");
        DataChangeInfo row = users.insert(1, PHONE, "x");

        assertThat(everything(masks, first, second, row))
                .doesNotContain(PHONE)
                .contains("\"cell\":\"****\"");
        assertThatThrownBy(() -> Outputs.of(masks, row))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("write 'phone|new_name'");
        assertThat(everything(Transforms.builder().mask("shop.users", "phone | cell").build(), row))
                .doesNotContain(PHONE);
    }

    /** Whichever statement a restore falls after, the job has stopped or the value is hidden. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    ALTER TABLE users RENAME COLUMN phone TO mobile
                    ALTER TABLE users RENAME COLUMN phone TO other, RENAME COLUMN other TO phone
                    ALTER TABLE users RENAME COLUMN phone TO mobile; ALTER TABLE users RENAME COLUMN other TO phone
                    ALTER TABLE users RENAME COLUMN phone TO mobile; ALTER TABLE users ADD phone TEXT
                    ALTER TABLE users RENAME COLUMN phone TO mobile; RENAME TABLE users TO users2
                    ALTER TABLE users RENAME TO people, CHANGE phone mobile TEXT
                    RENAME TABLE users TO people; RENAME TABLE people TO other.users
                    """)
    void noRenameAndRestoreExposesTheValue(String script) {
        for (int known = 0; known <= 2; known++) {
            exposesNothing(log(script, known));
        }
    }

    /** A source may know the table before and after a statement, only after it, or not at all. */
    private static List<DataChangeInfo> log(String script, int known) {
        TestTable table = TestTable.of(CREATE);
        List<DataChangeInfo> log = new ArrayList<>();
        for (String statement : script.split(";")) {
            DataChangeInfo change = table.ddl(statement);
            SchemaChange ddl = change.schemaChange();
            log.add(
                    DataChangeInfo.ddl(
                            change.table(),
                            new SchemaChange(
                                    ddl.statement(),
                                    ddl.actions(),
                                    known > 1 ? ddl.before() : null,
                                    known > 0 ? ddl.after() : null,
                                    null)));
            Object[] values = new Object[table.definition().columns().size()];
            values[0] = 1;
            values[1] = PHONE;
            log.add(table.insert(values));
        }
        return log;
    }

    private static void exposesNothing(List<DataChangeInfo> log) {
        for (String tables : List.of("shop.users", "shop.users*", "shop.users,shop.people", "*")) {
            for (String column : List.of("phone", "pho*", "phone|other")) {
                for (boolean drop : List.of(true, false)) {
                    Transforms hiding =
                            (drop
                                            ? Transforms.builder().dropColumns(tables, column)
                                            : Transforms.builder().mask(tables, column))
                                    .build();
                    for (int restore = 0; restore < log.size(); restore++) {
                        try {
                            String seen =
                                    everything(
                                            hiding,
                                            log.subList(0, restore).toArray(DataChangeInfo[]::new));
                            for (int end = restore + 1; end <= log.size(); end++) {
                                assertThat(
                                                (seen
                                                                + everything(
                                                                        hiding,
                                                                        log.subList(restore, end)
                                                                                .toArray(
                                                                                        DataChangeInfo
                                                                                                        []
                                                                                                ::new)))
                                                        .contains(PHONE))
                                        .as("%s %s, restored at %s", tables, column, restore)
                                        .isFalse();
                            }
                        } catch (SetupException e) {
                            assertThat(e)
                                    .hasMessageContaining("rule")
                                    .hasMessageNotContaining(PHONE);
                        }
                    }
                }
            }
        }
    }

    @Test
    void renameThatNoStatementShowsStopsTheJob() {
        Transforms masks = rules.mask("shop.*", "phone").build();
        DataChangeInfo before = users.insert(1, PHONE, "x");
        users.ddl("ALTER TABLE users RENAME COLUMN phone TO mobile");
        SchemaChange swap =
                new SchemaChange(
                        "RENAME",
                        List.of(new SchemaAction.ReplaceTable(users.definition())),
                        before.row().definition(),
                        users.definition(),
                        null);

        assertThatThrownBy(() -> Outputs.of(masks, before, users.insert(2, PHONE, "x")))
                .hasMessageContaining("gained [mobile]");
        assertThatThrownBy(() -> Outputs.of(masks, DataChangeInfo.ddl(before.table(), swap)))
                .hasMessageContaining("gained [mobile]");
    }

    @Test
    void droppedColumnNeedsNoMask() {
        assertThat(
                        everything(
                                rules.mask("shop.users", "phone").build(),
                                users.ddl("ALTER TABLE users DROP phone"),
                                users.insert(1, "x")))
                .contains("{\"id\":1,\"other\":\"x\"}");
    }

    @Test
    void columnsDerivedFromAMaskedOneMustBeDecided() {
        TestTable calls =
                TestTable.of(
                        "CREATE TABLE shop.calls (caller VARCHAR(20), FOREIGN KEY (caller) REFERENCES shop.users (phone))");
        DataChangeInfo derived =
                users.ddl("ALTER TABLE users ADD tail CHAR(4) AS (RIGHT(`phone`, 4))");
        rules.mask("shop.users", "phone");

        assertThatThrownBy(() -> Outputs.of(rules.build(), derived))
                .hasMessageContaining("'tail' of shop.users is generated from phone");
        assertThatThrownBy(() -> Outputs.of(rules.build(), calls.announce()))
                .hasMessageContaining("'caller' of shop.calls refers to");
        assertThat(
                        Outputs.of(
                                rules.reveal("shop.users", "tail")
                                        .mask("shop.calls", "caller")
                                        .build(),
                                derived,
                                calls.announce()))
                .hasSize(2);
    }

    @Test
    void keyCanOnlyBeHashedAndTheSecretStaysOutOfTheJobGraph(@TempDir Path directory)
            throws Exception {
        Path file = Files.writeString(directory.resolve("k"), "Jefe\n");
        TestTable cards =
                TestTable.of(
                        "CREATE TABLE shop.cards (n INT, pan VARCHAR(40), PRIMARY KEY (pan(30), n))");
        DataChangeInfo insert = cards.insert(7, "what do ya want for nothing?");
        Transforms hashing =
                rules.mask("shop.cards", "pan, n", Mask.hash(Secret.fromFile(file))).build();

        List<DataChangeInfo> out =
                Outputs.of(
                        hashing,
                        insert,
                        DataChangeInfo.mark(new Mark.StaleRow(cards.definition(), insert.key())));

        // Test case 2 of RFC 4231.
        assertThat(out.get(0).row().get("pan"))
                .isEqualTo("5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
        assertThat(out.get(1).mark())
                .isEqualTo(new Mark.StaleRow(out.get(0).row().definition(), out.get(0).key()));
        assertThat(new String(InstantiationUtil.serializeObject(hashing), ISO_8859_1))
                .doesNotContain("Jefe");
        assertThatThrownBy(
                        () ->
                                Outputs.of(
                                        Transforms.builder().mask("shop.cards", "pan").build(),
                                        insert))
                .hasMessageContaining("Mask.hash");
        assertThatThrownBy(
                        () ->
                                Outputs.of(
                                        Transforms.builder().dropColumns("shop.cards", "n").build(),
                                        insert))
                .hasMessageContaining("primary key");
    }

    @Test
    void failuresShowTheChangeMasked() {
        DataChangeInfo change = users.insert(1, PHONE, "no number");
        rules.mask("shop.users", "phone");
        ConversionException inFormat =
                catchThrowableOfType(
                        ConversionException.class,
                        () -> Outputs.of(rules.build().into(Formats.pojo(Numbered.class)), change));
        rules.mapValue("shop.users", "other", String.class, "INT", text -> text);
        ConversionException inMapping =
                catchThrowableOfType(
                        ConversionException.class, () -> Outputs.of(rules.build(), change));

        assertThat(List.of(inFormat, inMapping))
                .extracting(e -> e.toFailure(change).change().getData())
                .containsOnly("{\"id\":1,\"phone\":\"****\",\"other\":\"no number\"}");
    }
}
