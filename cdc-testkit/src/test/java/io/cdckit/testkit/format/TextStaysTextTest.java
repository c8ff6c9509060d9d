package io.cdckit.testkit.format;

import static io.cdckit.ddl.MySqlText.literal;
import static io.cdckit.ddl.MySqlText.name;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.cdckit.ddl.DdlSession;
import io.cdckit.ddl.Definitions;
import io.cdckit.ddl.MySqlText;
import io.cdckit.format.Formats;
import io.cdckit.format.JsonFormat;
import io.cdckit.model.Column;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.testkit.Outputs;
import io.cdckit.testkit.TestTable;
import io.cdckit.transform.Transforms;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One awkward text as the database, table, column, label, default, comment and value. */
class TextStaysTextTest {
    private static final String TEXT = "'\"`); DROP TABLE t; -- /* \\ %s $1 {}\n\r\t\u2028😀";
    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    private static final TableId ID = new TableId(TEXT, TEXT);
    private static final String COLUMN = "%1$s VARCHAR(99) DEFAULT %2$s COMMENT %2$s";

    private final TestTable table =
            TestTable.of(
                    ("CREATE TABLE %1$s.%1$s (" + COLUMN + " PRIMARY KEY, e ENUM(%2$s), s TEXT)")
                            .formatted(name(TEXT), literal(TEXT)));
    private final RowImage row = table.row(TEXT, TEXT, TEXT);
    private final DataChangeInfo update = table.update(row, "s", "new " + TEXT);
    private final String alter =
            "ALTER TABLE " + name(ID) + " ADD " + COLUMN.formatted(name("2" + TEXT), literal(TEXT));

    public record Bound(@JsonProperty(TEXT) String odd, String e, String s) {}

    @ParameterizedTest
    @CsvSource({
        "json, false, /db, /table, /before, /after, /ddl",
        "flat, false, /database, /table, /beforeData, /afterData, /ddl",
        "debezium, false, /source/db, /source/table, /before, /after, /ddl",
        "debezium, true, /source/db, /source/table, /before, /after, /ddl",
        "canal, false, /database, /table, /old/0, /data/0, /sql",
        "canal, true, /database, /table, /old/0, /data/0, /sql",
        "maxwell, false, /database, /table, /old, /data, /sql",
        "maxwell, true, /database, /table, /old, /data, /sql"
    })
    void inJson(
            String dialect,
            boolean stock,
            String database,
            String name,
            String before,
            String after,
            String sql)
            throws Exception {
        JsonFormat format =
                (stock ? Formats.named(dialect).stockEncodings() : Formats.named(dialect))
                        .schemaChanges(true);
        DataChangeInfo ddl = table.ddl(alter);
        List<String> messages = Outputs.of(format, update, ddl);
        JsonNode changed = JSON.readTree(messages.get(0));
        JsonNode altered = JSON.readTree(messages.get(1));

        assertThat(messages)
                .hasSize(2)
                .noneMatch(message -> message.contains("\n") || message.contains("\r"));
        assertThat(
                        List.of(
                                changed.at(database),
                                changed.at(name),
                                altered.at(database),
                                altered.at(name),
                                changed.at(before).get("s"),
                                changed.at(after).get(TEXT)))
                .extracting(JsonNode::textValue)
                .containsOnly(TEXT);
        assertThat(changed.at(after).get("s").textValue()).isEqualTo("new " + TEXT);
        assertThat(changed.at(after).get("e").textValue())
                .isEqualTo(stock && dialect.equals("canal") ? "1" : TEXT);
        assertThat(altered.at(sql).textValue()).isEqualTo(alter);
        assertThat(Outputs.of(format.bytes(), update, ddl))
                .map(bytes -> new String(bytes, UTF_8))
                .isEqualTo(messages);
        assertThat(JSON.readTree(Outputs.of(format.keyed(), update).get(0).key()))
                .isEqualTo(JSON.createObjectNode().put(TEXT, TEXT));
    }

    @Test
    void inTheModelPojosAndRowData() throws Exception {
        DataChangeInfo insert = table.insert(row);
        Column column =
                Outputs.of(Formats.model(), insert).get(0).row().definition().columns().get(0);

        assertThat(List.of(column.name(), column.defaultValue().text(), column.comment()))
                .containsOnly(TEXT);
        assertThat(JSON.readTree(insert.getData()).get(TEXT).textValue()).isEqualTo(TEXT);
        assertThat(Outputs.of(Formats.pojo(Bound.class), insert))
                .containsExactly(new Bound(TEXT, TEXT, TEXT));
        assertThat(Outputs.of(Formats.rowData(table.definition()), insert).get(0).getString(0))
                .hasToString(TEXT);
    }

    @Test
    void throughTransformsAndTheStatementsTheyWrite() throws Exception {
        Transforms rules =
                Transforms.builder()
                        .route(name(ID), "dw.{database}_{table}")
                        .renameColumn(name(ID), "s", "3" + TEXT)
                        .mask(name(ID), "e")
                        .addSourceTable("origin")
                        .addChangedColumns("changed")
                        .build();
        List<DataChangeInfo> out = Outputs.of(rules, table.announce(), update, table.ddl(alter));
        TableDefinition announced = out.get(0).schemaChange().after();
        TestTable replica = TestTable.of(out.get(0).schemaChange().statement());
        replica.ddl(out.get(2).schemaChange().statement());

        assertThat(announced.id()).isEqualTo(new TableId("dw", TEXT + "_" + TEXT));
        assertThat(
                        Definitions.parse(MySqlText.createTable(announced), DdlSession.of(null))
                                .columns()
                                .get(0))
                .isEqualTo(announced.columns().get(0));
        assertThat(out.get(1).row().get("origin")).isEqualTo(TEXT + "." + TEXT);
        assertThat(JSON.readTree(out.get(1).getData()).at("/changed/0").textValue())
                .isEqualTo("3" + TEXT);
        Column added = replica.definition().columns().get(replica.definition().require("2" + TEXT));
        assertThat(List.of(added.defaultValue().text(), added.comment())).containsOnly(TEXT);
    }
}
