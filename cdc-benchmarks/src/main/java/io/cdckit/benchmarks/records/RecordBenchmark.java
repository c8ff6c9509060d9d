package io.cdckit.benchmarks.records;

import static com.google.common.base.Preconditions.checkState;

import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.source.SourceRecord;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * The time and allocation of one captured record through one contender. Run it with {@code ./cdc
 * bench deserialize-json deserialize-model deserialize-pojo formats}, which captures the records.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class RecordBenchmark {
    @Param public Shape shape;
    @Param public Contender contender;

    /** Where {@link Capture} wrote the records. */
    @Param("")
    public String directory;

    private SourceRecord[] records;
    private Contender.Work work;
    private int next;

    /** The last outputs. Storing them makes each escape, as it does in a job. */
    private final Object[] outputs = new Object[2];

    private int count;

    @Setup
    public void load() throws Exception {
        records = RecordFile.read(Path.of(directory, shape.name()));
        work = contender.work(shape, output -> outputs[count++ & 1] = output);
        for (SourceRecord record : records) {
            work.accept(record);
        }
        checkState(count >= records.length, "%s gave only %s outputs", contender, count);
        System.gc();
    }

    @Benchmark
    public void record() throws Exception {
        work.accept(records[next]);
        next = next + 1 == records.length ? 0 : next + 1;
    }
}
