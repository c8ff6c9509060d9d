package io.cdckit.faults;

import static io.cdckit.faults.Workload.Feature.DDL;
import static io.cdckit.faults.Workload.Feature.DELETES;
import static io.cdckit.faults.Workload.Feature.HARD;
import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.sinks.JdbcSinks;
import io.cdckit.testkit.LocalServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random writes and DDL go to two replicas and an audit table while faults strike: 25 for each
 * seed. {@code -Dseeds=7,8} picks other seeds.
 */
@Tag("long")
@Timeout(value = 15, unit = TimeUnit.MINUTES)
class FaultsITCase {
    private static final int FAULTS = 25;
    private static final int DURING_SNAPSHOT = 6;
    private static final int TRANSACTIONS_PER_SECOND = 40;

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path directory;

    static LongStream seeds() {
        return Arrays.stream(System.getProperty("seeds", "1,2,3,4").split(","))
                .mapToLong(Long::parseLong);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void exactSource(long seed) throws Exception {
        run(seed, true, Set.of(DELETES, DDL, HARD), Set.of(DELETES, DDL, HARD));
    }

    /** During its snapshot, the connector's guarantee covers neither DDL nor deletes. */
    @ParameterizedTest
    @MethodSource("seeds")
    void connector(long seed) throws Exception {
        run(seed, false, Set.of(), Set.of(DELETES, DDL));
    }

    private void run(
            long seed, boolean exact, Set<Workload.Feature> early, Set<Workload.Feature> later)
            throws Exception {
        Random random = new Random(seed);
        List<Fault> faults = new ArrayList<>();
        for (int i = 0; i < FAULTS; i++) {
            faults.add(Fault.values()[i % Fault.values().length]);
        }
        Collections.shuffle(faults.subList(0, DURING_SNAPSHOT), random);
        Collections.shuffle(faults.subList(DURING_SNAPSHOT, FAULTS), random);
        try (Rig rig = new Rig(exact, "*", directory)) {
            Ledger ledger = new Ledger(rig.source);
            Workload workload = new Workload(rig.shop, ledger, seed, exact);
            rig.startJob();
            strike(rig, workload, early, faults.subList(0, DURING_SNAPSHOT), random, 1);
            rig.assertReplicasEqual();
            ledger.snapshotEnded();
            strike(rig, workload, later, faults.subList(DURING_SNAPSHOT, FAULTS), random, 1_500);
            rig.assertReplicasEqual();
            int audited = ledger.assertEachChangeOnceIn(rig.mysql);
            for (LocalServer target : rig.targets()) {
                assertVerifyAgrees(rig, target);
            }
            System.out.printf(
                    "Seed %d: %d faults, %s, %d changes audited%n",
                    seed, FAULTS, workload, audited);
        }
    }

    /** Most faults strike a job that is writing, and the others one that is still recovering. */
    private static void strike(
            Rig rig,
            Workload workload,
            Set<Workload.Feature> features,
            List<Fault> faults,
            Random random,
            int longestPauseMillis)
            throws Exception {
        workload.start(TRANSACTIONS_PER_SECOND, features);
        try {
            Fault previous = Fault.KILL_JOB;
            for (Fault fault : faults) {
                // A job that cannot reach its servers when it starts fails its preflight.
                boolean starting = previous == Fault.KILL_JOB || previous == Fault.RESCALE;
                if (random.nextInt(4) > 0 || starting) {
                    rig.awaitProgress();
                }
                Thread.sleep(random.nextInt(longestPauseMillis));
                rig.note(fault.name());
                fault.cause(rig, workload, random);
                previous = fault;
            }
        } finally {
            workload.stop();
        }
    }

    private static void assertVerifyAgrees(Rig rig, LocalServer target) throws Exception {
        assertThat(differingByVerify(rig, target)).isEmpty();
        target.execute("UPDATE " + rig.shop.name() + ".t0 SET rev = -rev WHERE spot < 5");
        assertThat(differingByVerify(rig, target))
                .containsExactly("t0")
                .isEqualTo(Comparison.differences(rig.shop, target).keySet());
    }

    private static Set<String> differingByVerify(Rig rig, LocalServer target) throws Exception {
        Set<String> tables = new TreeSet<>();
        JdbcSinks.replica(target.database())
                .verification(rig.source.database(), rig.shop.name() + ".*")
                .patience(Duration.ZERO)
                .run(difference -> tables.add(difference.table().table()));
        return tables;
    }
}
