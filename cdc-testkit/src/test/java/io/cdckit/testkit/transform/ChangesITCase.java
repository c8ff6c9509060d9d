package io.cdckit.testkit.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.cdckit.format.ConversionFailure;
import io.cdckit.format.Formats;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.testkit.Collected;
import io.cdckit.testkit.LocalJob;
import io.cdckit.testkit.TestTable;
import io.cdckit.transform.Changes;
import io.cdckit.transform.Routed;
import io.cdckit.transform.Transforms;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Formats and transforms in real jobs, with Kryo forbidden. */
class ChangesITCase {
    private static final Queue<DataChangeInfo> INPUT = new ConcurrentLinkedQueue<>();

    private final TestTable users =
            TestTable.of("CREATE TABLE shop.users (id BIGINT PRIMARY KEY, phone TEXT, span TIME)");

    public record User(int id, String phone, Duration span) {}

    @Test
    void routesWhatCannotBeConverted() throws Exception {
        StreamExecutionEnvironment env = LocalJob.environment(2);
        DataChangeInfo tooBig = users.insert(1L << 40, "555", null);
        DataStream<DataChangeInfo> changes =
                env.fromData(
                        DataChangeInfo.typeInfo(),
                        users.insert(1, "555", "01:00"),
                        tooBig,
                        users.insert(2, null, null));
        Transforms masks = Transforms.builder().mask("shop.users", "phone").build();
        Routed<User> routed = Changes.tryFormat(changes, masks.into(Formats.pojo(User.class)));
        Collected<User> records = Collected.from(routed.records().rebalance());
        Collected<ConversionFailure> failures = Collected.from(routed.failures().rebalance());

        Routed<DataChangeInfo> labelled =
                Changes.tryTransform(
                        changes,
                        Transforms.builder()
                                .mapLabels("shop.users", "id", Map.of(1, "one", 2, "two"))
                                .build());
        Collected<DataChangeInfo> labels = Collected.from(labelled.records());
        Collected<ConversionFailure> unlabelled = Collected.from(labelled.failures());

        try (LocalJob job = LocalJob.start(env)) {
            job.awaitFinished();
        }

        assertThat(routed.records().getParallelism()).isEqualTo(changes.getParallelism());
        assertThat(records.list())
                .containsExactlyInAnyOrder(
                        new User(1, "****", Duration.ofHours(1)), new User(2, null, null));
        assertThat(failures.list())
                .extracting(
                        ConversionFailure::column,
                        ConversionFailure::position,
                        f -> f.change().row().get("phone"))
                .containsExactly(tuple("id", tooBig.position(), "****"));
        assertThat(labels.list())
                .map(change -> change.row().getString("id"))
                .containsExactlyInAnyOrder("one", "two");
        assertThat(unlabelled.list()).extracting(ConversionFailure::change).containsExactly(tooBig);
    }

    @Test
    void masksAndKeyedStateSurviveARenameAndARescaledRestore(@TempDir Path directory)
            throws Exception {
        INPUT.addAll(
                List.of(
                        users.ddl(
                                "ALTER TABLE users RENAME TO people, RENAME COLUMN phone TO mobile"),
                        users.insert(1, "555", "01:00")));
        StreamExecutionEnvironment env = LocalJob.environment(1);
        Collected<String> first = pipeline(env);
        String savepoint;
        try (LocalJob job = LocalJob.start(env)) {
            job.await("the insert", () -> first.size() == 1);
            savepoint = job.stopWithSavepoint(directory);
        }

        INPUT.add(users.insert(1, "556", "02:00"));
        env = LocalJob.environment(3, savepoint);
        Collected<String> second = pipeline(env);
        try (LocalJob job = LocalJob.start(env)) {
            job.await("the second insert", () -> second.size() == 1);
        }

        assertThat(second.list())
                .containsExactly(
                        "{\"id\":1,\"mobile\":\"****\",\"span\":\"01:00:00\"} then"
                                + " {\"id\":1,\"mobile\":\"****\",\"span\":\"02:00:00\"}");
    }

    private static Collected<String> pipeline(StreamExecutionEnvironment env) {
        DataStream<DataChangeInfo> changes =
                env.fromSequence(0, Long.MAX_VALUE - 1)
                        .uid("ticks")
                        .flatMap(
                                (Long tick, Collector<DataChangeInfo> out) -> {
                                    DataChangeInfo next = INPUT.poll();
                                    if (next == null) {
                                        Thread.sleep(5);
                                    } else {
                                        out.collect(next);
                                    }
                                },
                                DataChangeInfo.typeInfo());
        return Collected.from(
                Changes.transform(changes, Transforms.builder().mask("shop.user*", "phone").build())
                        .uid("masks")
                        .filter(change -> change.operation().isRow())
                        .keyBy(DataChangeInfo::key)
                        .map(new WithPrevious())
                        .uid("previous"));
    }

    private static final class WithPrevious extends RichMapFunction<DataChangeInfo, String> {
        private static final long serialVersionUID = 1L;

        @Override
        public String map(DataChangeInfo change) throws Exception {
            ValueState<DataChangeInfo> last =
                    getRuntimeContext()
                            .getState(new ValueStateDescriptor<>("last", DataChangeInfo.class));
            DataChangeInfo previous = last.value();
            last.update(change);
            return (previous == null ? "nothing" : previous.getData())
                    + " then "
                    + change.getData();
        }
    }
}
