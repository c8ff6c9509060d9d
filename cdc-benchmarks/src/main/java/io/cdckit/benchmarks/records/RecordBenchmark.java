package io.cdckit.benchmarks.records;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.source.SourceRecord;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * The time and allocation of one captured record through one contender. Each iteration takes the
 * next shape, so the JIT compiles for them all, as in a job with several tables. Run it with {@code
 * ./cdc bench deserialize-json}, which captures the records.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class RecordBenchmark {
    /** Names of {@link Shape}s, with spaces between them. */
    @Param("INSERT_12")
    public String shapes;

    @Param public Contender contender;

    private final List<SourceRecord[]> allRecords = new ArrayList<>();
    private final List<Contender.Work> allWork = new ArrayList<>();
    private int iteration;

    private SourceRecord[] records;
    private Contender.Work work;
    private int next;

    /** The last outputs. Storing them makes each escape, as it does in a job. */
    private final Object[] outputs = new Object[2];

    private int count;

    @Setup
    public void load() throws Exception {
        for (String name : Splitter.on(' ').split(shapes)) {
            Shape shape = Shape.valueOf(name);
            records = RecordFile.read(shape);
            work =
                    contender.work(
                            shape.definition(),
                            shape.pojo,
                            output -> outputs[count++ & 1] = output);
            count = 0;
            for (SourceRecord record : records) {
                work.accept(record);
            }
            checkState(count >= records.length, "%s gave only %s outputs", contender, count);
            allRecords.add(records);
            allWork.add(work);
        }
        System.gc();
    }

    @Setup(Level.Iteration)
    public void nextShape() {
        records = allRecords.get(iteration % allRecords.size());
        work = allWork.get(iteration++ % allRecords.size());
        next = 0;
    }

    @Benchmark
    public void record() throws Exception {
        work.accept(records[next]);
        next = next + 1 == records.length ? 0 : next + 1;
    }
}
