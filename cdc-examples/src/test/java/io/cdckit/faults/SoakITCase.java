package io.cdckit.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.faults.Workload.Feature;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import org.apache.flink.util.function.FunctionUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Both entrances run side by side under writes and DDL for 20 minutes, or {@code -Dminutes}. */
@Tag("long")
@Timeout(value = 60, unit = TimeUnit.MINUTES)
class SoakITCase {
    private static final int SAMPLES = 20;
    private static final int TRANSACTIONS_PER_SECOND = 40;

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path directory;

    @Test
    void heapThreadsAndConnectionsStayFlat() throws Exception {
        CompletableFuture<?> connector =
                CompletableFuture.supplyAsync(
                        FunctionUtils.uncheckedSupplier(() -> soak("connector", false)));
        try {
            soak("exact", true);
        } finally {
            connector.join();
        }
    }

    private List<Rig.Footprint> soak(String name, boolean exact) throws Exception {
        Duration pause = Duration.ofMinutes(Long.getLong("minutes", 20)).dividedBy(SAMPLES);
        List<Rig.Footprint> samples = new ArrayList<>();
        try (Rig rig = new Rig(exact, "*", Files.createDirectory(directory.resolve(name)))) {
            Ledger ledger = new Ledger(rig.source);
            Workload workload = new Workload(rig.shop, ledger, 1, exact);
            rig.startJob();
            rig.drain();
            ledger.snapshotEnded();
            workload.start(
                    TRANSACTIONS_PER_SECOND,
                    exact ? Set.of(Feature.values()) : Set.of(Feature.DELETES, Feature.DDL));
            try {
                while (samples.size() < SAMPLES) {
                    Thread.sleep(pause.toMillis());
                    samples.add(rig.footprint());
                    System.out.println(name + " " + samples.get(samples.size() - 1));
                }
            } finally {
                workload.stop();
            }
            rig.assertReplicasEqual();
            int audited = ledger.assertEachChangeOnceIn(rig.mysql);
            System.out.printf("%s: %s, %d changes audited%n", name, workload, audited);
        }
        assertThat(growth(samples, Rig.Footprint::heap)).as(name + " heap").isLessThan(8 << 20);
        assertThat(growth(samples, Rig.Footprint::threads)).as(name + " threads").isLessThan(4);
        assertThat(growth(samples, Rig.Footprint::connections))
                .as(name + " connections")
                .isLessThan(3);
        return samples;
    }

    /** From the least of the second quarter, after the warm-up, to the least of the last. */
    private static long growth(List<Rig.Footprint> samples, ToLongFunction<Rig.Footprint> measure) {
        return least(samples.subList(SAMPLES * 3 / 4, SAMPLES), measure)
                - least(samples.subList(SAMPLES / 4, SAMPLES / 2), measure);
    }

    private static long least(List<Rig.Footprint> samples, ToLongFunction<Rig.Footprint> measure) {
        return samples.stream().mapToLong(measure).min().orElseThrow();
    }
}
