package io.cdckit.source.internal.follow;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.MapMaker;
import io.cdckit.ddl.MySqlText;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.MySqlType;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.source.internal.log.LogOffset;
import io.cdckit.source.internal.log.RowDecoder.Row;
import io.cdckit.source.internal.server.SourceServer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Recovers {@code ENUM} and {@code SET} labels such as emoji. MySQL prints their 4-byte characters
 * as question marks in a definition, and shows the real label only in a row that has it. So the
 * server is asked again when the log brings the first such row.
 */
final class LostLabels {
    private static final Set<String> WIDE_CHARSETS =
            Set.of("utf8mb4", "utf16", "utf16le", "utf32", "gb18030");
    private static final Set<Integer> NO_SUCH_TABLE_OR_COLUMN = Set.of(1049, 1054, 1146);

    private record Label(int column, String text) {}

    /** What is still open about one definition. */
    private static final class Doubts {
        private final int[] columns;
        private final Set<Label> genuine = new HashSet<>();
        private @Nullable LogOffset askedAt;

        Doubts(TableDefinition table) {
            columns =
                    IntStream.range(0, table.columns().size())
                            .filter(i -> mayHaveLostLabels(table.columns().get(i).type()))
                            .toArray();
        }
    }

    private final SourceServer server;
    private final Map<TableDefinition, Doubts> doubts = new MapMaker().weakKeys().makeMap();

    LostLabels(SourceServer server) {
        this.server = server;
    }

    private static boolean mayHaveLostLabels(ColumnType type) {
        return type.labels().stream().anyMatch(label -> label.contains("?"))
                && WIDE_CHARSETS.contains(String.valueOf(type.charset()));
    }

    /** The definition with the labels that these rows have brought to light, or null if none. */
    @Nullable TableDefinition recover(TableDefinition table, List<Row> rows, LogOffset transaction)
            throws SQLException {
        Doubts open = doubts.computeIfAbsent(table, Doubts::new);
        // The last answer covered all rows that had been written by then.
        if (open.columns.length == 0
                || (open.askedAt != null && transaction.isBefore(open.askedAt))) {
            return null;
        }
        for (Label label : doubtful(table, open, rows)) {
            if (isGenuine(table, label)) {
                open.genuine.add(label);
            } else {
                open.askedAt = server.head().offset();
                return withLabelsOf(table, server.definition(table.id()), open.columns);
            }
        }
        return null;
    }

    private static Set<Label> doubtful(TableDefinition table, Doubts open, List<Row> rows) {
        Set<Label> found = new HashSet<>();
        for (int column : open.columns) {
            ColumnType type = table.columns().get(column).type();
            for (Row row : rows) {
                RowImage after = row.after();
                if (after != null && after.get(column) instanceof String value) {
                    // A log with full metadata gives the real label, which the definition lacks.
                    Stream.of(
                                    type.name() == MySqlType.SET
                                            ? value.split(",")
                                            : new String[] {value})
                            .filter(text -> !text.isEmpty())
                            .filter(text -> text.contains("?") || !type.labels().contains(text))
                            .forEach(text -> found.add(new Label(column, text)));
                }
            }
        }
        found.removeAll(open.genuine);
        return found;
    }

    /** Whether a row shows that the label's question marks are real. */
    private boolean isGenuine(TableDefinition table, Label label) throws SQLException {
        Column column = table.columns().get(label.column());
        if (Collections.frequency(column.type().labels(), label.text()) != 1) {
            return false;
        }
        String sql =
                "SELECT 1 FROM %s WHERE INSTR(CAST(CONCAT(',', CONVERT(%s USING utf8mb4), ',') AS BINARY), x'2C%s2C') LIMIT 1"
                        .formatted(
                                MySqlText.name(table.id()),
                                MySqlText.name(column.name()),
                                HexFormat.of().formatHex(label.text().getBytes(UTF_8)));
        try {
            return !server.query(sql, row -> true).isEmpty();
        } catch (SQLException e) {
            if (NO_SUCH_TABLE_OR_COLUMN.contains(e.getErrorCode())) {
                return false;
            }
            throw e;
        }
    }

    private static @Nullable TableDefinition withLabelsOf(
            TableDefinition table, @Nullable TableDefinition now, int[] indexes) {
        List<Column> columns = new ArrayList<>(table.columns());
        for (int index : indexes) {
            Column column = columns.get(index);
            int there = now == null ? -1 : now.indexOf(column.name());
            List<String> real =
                    now == null || there < 0 ? List.of() : now.columns().get(there).type().labels();
            List<String> labels = new ArrayList<>(column.type().labels());
            for (int i = 0; i < Math.min(labels.size(), real.size()); i++) {
                if (real.get(i).replaceAll("[^\\x00-\\uffff]", "?").equals(labels.get(i))) {
                    labels.set(i, real.get(i));
                }
            }
            columns.set(index, column.withType(column.type().withLabels(labels)));
        }
        return columns.equals(table.columns()) ? null : table.toBuilder().columns(columns).build();
    }
}
