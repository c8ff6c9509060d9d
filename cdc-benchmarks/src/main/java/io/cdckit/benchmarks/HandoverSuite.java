package io.cdckit.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.cdckit.connect.Database;
import io.cdckit.connect.StartMode;
import io.cdckit.embedded.ChangeCallback;
import io.cdckit.embedded.EmbeddedCdc;
import io.cdckit.format.ChangeFormat;
import io.cdckit.format.Formats;
import io.cdckit.format.KeyedMessage;
import io.cdckit.format.RowDataFormat;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.TableDefinition;
import io.cdckit.relay.DebeziumMessages;
import io.cdckit.relay.MessageReader;
import io.cdckit.source.MySqlCdc;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.debezium.DebeziumJsonDeserializationSchema;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.function.FunctionWithException;

/**
 * Changes that leave Flink. The embedded runner stands beside a plain job on the same source. The
 * messages that read back stand beside plain Debezium JSON, which their reader's peer only parses.
 */
final class HandoverSuite implements Suite {
    private static final String EMBEDDED = "embedded";
    private static final String WRITE = "relay-write";
    private static final String READ = "relay-read";
    private static final int SAMPLE = 20_000;
    private static final int ROUNDS = 15;

    /** Keeps results alive, so that the work is not optimized away. */
    static volatile Object last = "";

    @Override
    public List<String> names() {
        return List.of(EMBEDDED, WRITE, READ);
    }

    @Override
    public void run(Run run) throws Exception {
        try (LocalMySql server = Orders.server()) {
            TestDatabase shop = server.createDatabase("shop");
            Database database = shop.database();
            new Orders(shop, "sample").insert(1, SAMPLE, Orders.ROWS_PER_STATEMENT);
            if (run.wants(EMBEDDED)) {
                int rows = run.scaled(400_000);
                new Orders(shop, "orders").insert(1, rows, Orders.ROWS_PER_STATEMENT);
                run.print("%s: a snapshot of %,d rows", EMBEDDED, rows);
                Throughput ours =
                        Fork.run(() -> embedded(database, rows))
                                .print(run, "EmbeddedCdc, Formats.json()");
                Throughput plain =
                        Fork.run(
                                        () ->
                                                Throughput.of(
                                                        source(database, "orders")
                                                                .read(
                                                                        Throughput.environment(),
                                                                        Formats.json()),
                                                        rows))
                                .print(run, "the same source in a plain job");
                run.ratio(EMBEDDED, ours.perSecond() / plain.perSecond());
            }
            if (run.wants(WRITE) || run.wants(READ)) {
                List<DataChangeInfo> changes = new ArrayList<>();
                drain(EmbeddedCdc.of(source(database, "sample")), changes::add);
                changes.removeIf(change -> !change.operation().isRow());
                relay(run, changes);
            }
        }
    }

    private static MySqlCdc source(Database shop, String table) {
        return MySqlCdc.from(shop)
                .tables(shop.name() + "." + table)
                .start(StartMode.snapshotOnly());
    }

    private static <T> void drain(EmbeddedCdc.Builder<T> runner, ChangeCallback<T> callback)
            throws Exception {
        Path state = Files.createTempDirectory("cdc-kit-bench");
        try {
            runner.stateIn(state).start(callback).ended().get();
        } finally {
            FileUtils.deleteDirectory(state.toFile());
        }
    }

    private static Throughput embedded(Database shop, long rows) throws Exception {
        long[] seen = {0};
        long[] nanos = new long[2];
        long[] cpu = new long[2];
        drain(
                EmbeddedCdc.of(source(shop, "orders"), Formats.json()),
                json -> {
                    if (++seen[0] == 1 || seen[0] == rows) {
                        int end = seen[0] == 1 ? 0 : 1;
                        nanos[end] = System.nanoTime();
                        cpu[end] = Throughput.cpuNanos();
                    }
                });
        return new Throughput(rows, (nanos[1] - nanos[0]) / 1e9, (cpu[1] - cpu[0]) / 1e3 / rows);
    }

    private static void relay(Run run, List<DataChangeInfo> changes) throws Exception {
        var ours = writer(DebeziumMessages.format());
        var plain = writer(Formats.debezium().keyedWithTombstones());
        List<byte[]> ourMessages = new ArrayList<>();
        List<byte[]> plainMessages = new ArrayList<>();
        for (DataChangeInfo change : changes) {
            ourMessages.add(ours.apply(change));
            plainMessages.add(plain.apply(change));
        }
        if (run.wants(WRITE)) {
            run.print(
                    "%s: %,d bytes a message, plain %,d",
                    WRITE, ourMessages.get(0).length, plainMessages.get(0).length);
            double time = time(run, "DebeziumMessages.format()", changes, ours);
            run.ratio(WRITE, time(run, "Formats.debezium()", changes, plain) / time);
        }
        if (run.wants(READ)) {
            run.print("%s:", READ);
            MessageReader reader = DebeziumMessages.reader();
            double time =
                    time(
                            run,
                            "MessageReader, to the model",
                            ourMessages,
                            value -> Objects.requireNonNull(reader.read(value)));
            time(
                    run,
                    "Flink's debezium-json, to RowData",
                    plainMessages,
                    flinkReader(changes.get(0).row().definition()));
            run.ratio(
                    READ,
                    time(run, "Jackson, to a tree", plainMessages, new ObjectMapper()::readTree)
                            / time);
        }
    }

    private static FunctionWithException<byte[], RowData, Exception> flinkReader(
            TableDefinition table) throws Exception {
        RowDataFormat rows = Formats.rowData(table);
        var reader =
                new DebeziumJsonDeserializationSchema(
                        DataTypes.of(rows.rowType()),
                        List.of(),
                        rows.producedType(),
                        false,
                        false,
                        TimestampFormat.SQL);
        reader.open(null);
        List<RowData> out = new ArrayList<>();
        return message -> {
            reader.deserialize(message, new ListCollector<>(out));
            return out.remove(0);
        };
    }

    private static FunctionWithException<DataChangeInfo, byte[], Exception> writer(
            ChangeFormat<KeyedMessage> format) {
        List<KeyedMessage> out = new ArrayList<>();
        return change -> {
            format.format(change, new ListCollector<>(out));
            return Objects.requireNonNull(out.remove(0).value());
        };
    }

    /** The nanoseconds for one input in the fastest round. */
    private static <T> double time(
            Run run, String contender, List<T> inputs, FunctionWithException<T, ?, Exception> work)
            throws Exception {
        long best = Long.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            for (T input : inputs) {
                last = work.apply(input);
            }
            best = Math.min(best, System.nanoTime() - start);
        }
        double each = (double) best / inputs.size();
        run.print("  %-44s %,10.0f ns", contender, each);
        return each;
    }
}
