package io.cdckit.benchmarks;

import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/**
 * The most heap in use after a collection. Garbage in the old generation counts, so it errs high.
 */
final class HeapWatch {
    private static final AtomicLong PEAK = new AtomicLong();

    static {
        List<String> pools =
                ManagementFactory.getMemoryPoolMXBeans().stream()
                        .filter(pool -> pool.getType() == MemoryType.HEAP)
                        .map(MemoryPoolMXBean::getName)
                        .toList();
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector)
                    .addNotificationListener(
                            (event, none) -> {
                                var after =
                                        GarbageCollectionNotificationInfo.from(
                                                        (CompositeData) event.getUserData())
                                                .getGcInfo()
                                                .getMemoryUsageAfterGc();
                                PEAK.accumulateAndGet(
                                        after.entrySet().stream()
                                                .filter(pool -> pools.contains(pool.getKey()))
                                                .mapToLong(pool -> pool.getValue().getUsed())
                                                .sum(),
                                        Math::max);
                            },
                            null,
                            null);
        }
    }

    private HeapWatch() {}

    static void restart() {
        System.gc();
        PEAK.set(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
    }

    static long megabytes() {
        return PEAK.get() >> 20;
    }
}
