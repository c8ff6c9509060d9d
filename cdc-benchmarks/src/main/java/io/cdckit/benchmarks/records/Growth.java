package io.cdckit.benchmarks.records;

import static java.util.stream.Collectors.joining;

import io.cdckit.ddl.Catalog;
import io.cdckit.ddl.DdlSession;
import io.cdckit.ddl.TableChange;
import io.cdckit.format.ChangeFormat;
import io.cdckit.format.Formats;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.internal.ModelBytes;
import io.cdckit.testkit.SourceRecords;
import io.cdckit.testkit.TestTable;
import io.cdckit.transform.NameCase;
import io.cdckit.transform.Transforms;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.util.function.ThrowingRunnable;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** The ways in which an input grows. The rows come from the test kit. */
public enum Growth {
    COLUMNS("an update of 100 and of 1,000 columns"),
    TEXT("an insert of a 6.4 and of a 64 MB text, with quotes and newlines"),
    BLOB("an insert of a 6.4 and of a 64 MB blob"),
    DDL("1,000 and 10,000 statements on 100 tables of 100 columns");

    private static final List<String> TYPES =
            List.of("BIGINT", "VARCHAR(8)", "DECIMAL(12,2)", "DATETIME");
    private static final List<Object> VALUES =
            List.of(123_456, "ab'\"c", "12.30", "2025-06-14 08:50:01");
    private static final int TABLES = 100;

    /** Where outputs escape to, without being kept. */
    static volatile @Nullable Object last;

    private final String description;

    Growth(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }

    public List<String> stages() {
        return this == DDL
                ? List.of("catalog", "with-rows")
                : Stream.of(
                                Contender.MODEL,
                                Contender.JSON,
                                Contender.JSON_BYTES,
                                Contender.DEBEZIUM,
                                Contender.CANAL,
                                Contender.MAXWELL,
                                Contender.ROW_DATA,
                                Contender.HASH,
                                Contender.CHANGED_COLUMNS,
                                Contender.MODEL_SERIALIZED)
                        .map(Contender::name)
                        .toList();
    }

    /** One operation of a stage, on an input of so many times the usual size. */
    public Runnable work(String stage, int times) {
        if (this == DDL) {
            return statements(1000 * times, stage.equals("with-rows"));
        }
        DataChangeInfo change = this == COLUMNS ? wide(100 * times) : large(6_400_000 * times);
        SourceRecord record = SourceRecords.of(change).get(0);
        Contender.Work work =
                Contender.valueOf(stage)
                        .work(change.row().definition(), Object.class, output -> last = output);
        return ThrowingRunnable.unchecked(
                () -> {
                    work.accept(record);
                    last = null;
                });
    }

    private static String create(String table, int columns) {
        return IntStream.range(2, columns)
                .mapToObj(i -> "c" + i + " " + TYPES.get(i % TYPES.size()))
                .collect(
                        joining(
                                ", ",
                                "CREATE TABLE " + table + " (id INT PRIMARY KEY, ref TEXT, ",
                                ")"));
    }

    private static DataChangeInfo wide(int columns) {
        TestTable table = TestTable.of(create("t", columns));
        RowImage row =
                table.row(
                        IntStream.range(0, columns)
                                .mapToObj(i -> VALUES.get(i % VALUES.size()))
                                .toArray());
        return table.update(row, "ref", "paid");
    }

    private DataChangeInfo large(int bytes) {
        TestTable table =
                TestTable.of("CREATE TABLE t (id INT PRIMARY KEY, ref LONG" + name() + ")");
        return table.insert(1, "A line of \"text\", 32 bytes long\n".repeat(bytes / 32));
    }

    /**
     * Every statement gives a definition that is new. With rows, one of each passes every cache.
     */
    private static Runnable statements(int count, boolean withRows) {
        Catalog catalog = Catalog.complete(table -> true);
        DdlSession session = DdlSession.of("shop");
        ChangeFormat<String> format =
                Transforms.builder().columnCase(NameCase.UPPER).build().into(Formats.json());
        Consumer<TableDefinition> rows =
                table -> {
                    DataChangeInfo row =
                            DataChangeInfo.insert(
                                    RowImage.of(table, new Object[table.columns().size()]));
                    format.format(row, new ListCollector<>(new ArrayList<>()));
                    last = ModelBytes.toBytes(row);
                };
        IntStream.range(0, TABLES)
                .forEach(table -> catalog.apply(create("t" + table, 100), session));
        int[] next = {0};
        return () -> {
            for (int i = 0; i < count; i++) {
                int n = next[0]++;
                String sql =
                        "ALTER TABLE t%d MODIFY c50 BIGINT DEFAULT %d AFTER c%d"
                                .formatted(n % TABLES, n, 2 + n % 47);
                TableChange change = catalog.apply(sql, session).get(0);
                TableDefinition after = Objects.requireNonNull(change.change().after());
                if (withRows) {
                    rows.accept(after);
                }
            }
            last = catalog.toBytes().length;
        };
    }
}
