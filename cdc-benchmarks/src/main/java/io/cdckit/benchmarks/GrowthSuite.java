package io.cdckit.benchmarks;

import io.cdckit.benchmarks.records.Growth;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Time and heap of each stage at a usual size and at ten times it. The ratio is ten over the worst
 * growth in time, so 1 is linear.
 */
final class GrowthSuite implements Suite {
    private static final String NAME = "record-growth";
    private static final long WARM_UP_NANOS = 50_000_000;
    private static final long TIMED_NANOS = 150_000_000;

    /** Bytes are what one operation allocates, and what the stage holds after them all. */
    private record Cost(double micros, long allocated, long kept) {}

    @Override
    public List<String> names() {
        return List.of(NAME);
    }

    @Override
    public void run(Run run) throws Exception {
        List<Double> growths = new ArrayList<>();
        for (Growth growth : Growth.values()) {
            run.print("%s: %s", NAME, growth.description());
            for (String stage : growth.stages()) {
                // So that the JIT has finished. A wide row takes branches that a narrow one does
                // not.
                cost(growth.work(stage, growth == Growth.COLUMNS ? 10 : 1));
                cost(growth.work(stage, 1));
                Cost usual = cost(growth.work(stage, 1));
                Cost tenfold = cost(growth.work(stage, 10));
                growths.add(tenfold.micros / usual.micros);
                run.print(
                        "  %-16s %,10.1f and %,11.1f us (%4.1fx); allocates %,9.1f and %,10.1f KB; keeps %,6d and %,6d KB",
                        stage,
                        usual.micros,
                        tenfold.micros,
                        tenfold.micros / usual.micros,
                        usual.allocated / 1e3,
                        tenfold.allocated / 1e3,
                        usual.kept / 1000,
                        tenfold.kept / 1000);
            }
        }
        run.ratio(NAME, 10 / Collections.max(growths));
    }

    private static Cost cost(Runnable work) {
        var threads = ManagementFactory.getPlatformMXBean(com.sun.management.ThreadMXBean.class);
        long heap = liveHeap();
        repeat(work, WARM_UP_NANOS, 1);
        long allocated = threads.getCurrentThreadAllocatedBytes();
        long start = System.nanoTime();
        long count = repeat(work, TIMED_NANOS, 2);
        double micros = (System.nanoTime() - start) / 1e3 / count;
        allocated = (threads.getCurrentThreadAllocatedBytes() - allocated) / count;
        long kept = Math.max(0, liveHeap() - heap);
        Reference.reachabilityFence(work);
        return new Cost(micros, allocated, kept);
    }

    private static long repeat(Runnable work, long duration, int least) {
        long count = 0;
        for (long end = System.nanoTime() + duration;
                count < least || System.nanoTime() < end;
                count++) {
            work.run();
        }
        return count;
    }

    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getCollectionUsage() != null)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }
}
