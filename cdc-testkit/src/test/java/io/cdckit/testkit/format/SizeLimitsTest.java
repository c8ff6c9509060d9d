package io.cdckit.testkit.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Streams;
import io.cdckit.format.ConversionException;
import io.cdckit.format.Formats;
import io.cdckit.internal.PerDefinition;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Geometry;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.testkit.Outputs;
import io.cdckit.testkit.TestTable;
import io.cdckit.transform.Transforms;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SizeLimitsTest {
    public record Texts(List<String> doc) {}

    private static TestTable table(int columns, String type) {
        return TestTable.of(
                IntStream.range(0, columns)
                        .mapToObj(i -> "c" + i + " " + type)
                        .collect(joining(", ", "CREATE TABLE t (", ")")));
    }

    /** Texts beyond 65,536 characters take another way through the writer. */
    @Test
    void largeAndSmallTextsMixInBothImages() throws Exception {
        Random random = new Random(1);
        List<String> texts =
                List.of(
                        "",
                        "a\"b",
                        "x".repeat(65_536),
                        "x".repeat(65_537),
                        "\n" + "😀".repeat(70_000),
                        "y".repeat(70_000) + "\0\\é".repeat(30_000));
        TestTable table = table(4, "LONGTEXT");
        for (int i = 0; i < 40; i++) {
            Object[] before = random.ints(4, 0, texts.size()).mapToObj(texts::get).toArray();
            Object[] after = before.clone();
            random.ints(2, 0, 4)
                    .forEach(column -> after[column] = texts.get(random.nextInt(texts.size())));
            DataChangeInfo update = table.update(table.row(before), table.row(after));
            String message = Outputs.of(Formats.json(), update).get(0);
            JsonNode read = new ObjectMapper().readTree(message);

            assertThat(
                            Streams.stream(read.get("before"))
                                    .map(JsonNode::textValue)
                                    .toList()
                                    .equals(List.of(before)))
                    .as("before %s", i)
                    .isTrue();
            assertThat(
                            Streams.stream(read.get("after"))
                                    .map(JsonNode::textValue)
                                    .toList()
                                    .equals(List.of(after)))
                    .as("after %s", i)
                    .isTrue();
            assertThat(Outputs.of(Formats.json().bytes(), update).get(0))
                    .isEqualTo(message.getBytes(UTF_8));
        }
    }

    @Test
    void aMessageOfOverABillionCharactersIsRefusedBeforeItIsBuilt() {
        DataChangeInfo huge =
                table(1000, "LONGTEXT")
                        .insert(Collections.nCopies(1000, "x".repeat(1_000_000)).toArray());

        assertThatThrownBy(() -> Outputs.of(Formats.json(), huge))
                .isInstanceOf(ConversionException.class)
                .hasMessageContainingAll("test.t at binlog", "1,000,000,000 characters", "drop");
    }

    @Test
    void aDocumentMayHaveAnyLengthAndMySqlsDepth() {
        TestTable table = TestTable.of("CREATE TABLE t (doc JSON)");
        String text = "x".repeat(21_000_000);
        RowImage row = RowImage.of(table.definition(), "[\"" + text + "\"]");
        Transforms nesting =
                Transforms.builder()
                        .mapValue("*", "doc", String.class, "JSON", doc -> "[" + doc + "]")
                        .build();

        assertThat(
                        Outputs.of(Formats.pojo(Texts.class), table.insert(row))
                                .get(0)
                                .doc()
                                .get(0)
                                .length())
                .isEqualTo(text.length());
        assertThat(
                        Outputs.of(nesting, table.insert("[".repeat(99) + "]".repeat(99)))
                                .get(0)
                                .row()
                                .getString("doc"))
                .hasSize(200);
        DataChangeInfo deepest = table.insert("[".repeat(100) + "]".repeat(100));
        assertThatThrownBy(() -> Outputs.of(nesting, deepest))
                .isInstanceOf(ConversionException.class)
                .hasMessageContainingAll("'doc'", "more than 100 deep");
    }

    @Test
    void maxwellPrintsGeometriesNestedAHundredDeep() {
        TestTable table = TestTable.of("CREATE TABLE t (g GEOMETRY)");

        assertThat(Outputs.of(Formats.maxwell(), table.insert(nested(100))).get(0))
                .contains("EMPTY" + ")".repeat(99));
        assertThatThrownBy(() -> Outputs.of(Formats.maxwell(), table.insert(nested(100_000))))
                .isInstanceOf(ConversionException.class)
                .hasMessageContainingAll("'g' of test.t at binlog", "more than 100 deep");
    }

    private static Geometry nested(int depth) {
        return Geometry.of(
                0,
                HexFormat.of()
                        .parseHex("010700000001000000".repeat(depth - 1) + "010700000000000000"));
    }

    @Test
    void cachesKeepThousandsOfTablesButNotATablesWholeHistory() {
        List<TableDefinition> built = new ArrayList<>();
        PerDefinition<Boolean> cache = new PerDefinition<>(built::add);
        TableDefinition.Builder table = table(100, "INT").definition().toBuilder();
        List<TableDefinition> tables =
                IntStream.range(0, 2000)
                        .mapToObj(i -> table.id(new TableId("d", "t" + i)).build())
                        .toList();

        tables.forEach(cache::get);
        tables.forEach(cache::get);
        assertThat(built).hasSize(2000);

        IntStream.range(0, 1000)
                .forEach(
                        i ->
                                cache.get(
                                        table.partitioning("PARTITION BY KEY () PARTITIONS " + i)
                                                .build()));
        built.clear();
        cache.get(table.partitioning("PARTITION BY KEY () PARTITIONS 0").build());
        assertThat(built).hasSize(1);
    }
}
