package io.cdckit.time.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.model.Operation;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TimelineTest {
    private static final long NOW = 1_800_000_000_000L;
    private static final long OLD = 1_750_000_000_000L;
    private static final long DELAY = 10_000;
    private static final long QUIET = 60_000;

    private final Timeline timeline = new Timeline(DELAY, QUIET);

    private long watermarkAt(long serverTime) {
        timeline.caughtUpTo(serverTime);
        timeline.advance();
        return timeline.watermark();
    }

    @Test
    void snapshotTimesWaitForTheLogThatOverlapsThem() {
        timeline.observe(OLD + 3_600_000, Operation.SNAPSHOT, NOW);
        timeline.observe(OLD, Operation.INSERT, NOW - 3_600_000);
        timeline.advance();
        assertThat(timeline.watermark()).isEqualTo(OLD - DELAY - 1);
        assertThat(watermarkAt(NOW)).isEqualTo(OLD + 3_600_000 - DELAY - 1);
    }

    @Test
    void quietTimeGoesOnFromTheNewestRowAndStopsWhenRowsReturn() {
        timeline.observe(OLD, Operation.INSERT, NOW);
        assertThat(watermarkAt(NOW + QUIET - 1)).isEqualTo(OLD - DELAY - 1);
        timeline.observe(OLD - 5, Operation.UPDATE, NOW + QUIET - 1);
        assertThat(watermarkAt(NOW + QUIET)).isEqualTo(OLD + QUIET - DELAY - 1);
        timeline.observe(OLD + 1, Operation.INSERT, NOW + QUIET);
        assertThat(watermarkAt(NOW + 2 * QUIET - 1)).isEqualTo(OLD + QUIET - DELAY - 1);
    }

    @Test
    void emptyTableTurnsQuietWithoutMakingItsFirstRowLate() {
        watermarkAt(NOW);
        assertThat(watermarkAt(NOW + QUIET)).isEqualTo(Timeline.DAWN);
        assertThat(timeline.isQuiet()).isTrue();
    }

    @Test
    void restoredTimelineGoesOnWhereItWas() {
        timeline.observe(OLD, Operation.INSERT, NOW);
        Timeline restored = new Timeline(DELAY, QUIET);
        restored.merge(timeline.state());
        restored.caughtUpTo(NOW + 5 * QUIET);
        restored.advance();
        assertThat(restored.watermark()).isEqualTo(watermarkAt(NOW + 5 * QUIET));
    }

    @Test
    void rowsWithinTheDelayOfTheirCommitAreNeverLateWhateverComesBetween() {
        Random random = new Random(3);
        long clock = NOW;
        for (int i = 0; i < 200_000; i++) {
            clock += random.nextInt(50) == 0 ? random.nextLong(5 * QUIET) : random.nextLong(500);
            long watermark = watermarkAt(clock);
            switch (random.nextInt(6)) {
                case 0 ->
                        timeline.observe(
                                clock + random.nextLong(1L << random.nextInt(1, 42)),
                                Operation.INSERT,
                                clock);
                case 1 -> timeline.observe(Timeline.UNTIMED, Operation.INSERT, clock);
                case 2 -> timeline.observe(random.nextLong(clock), Operation.UPDATE, clock);
                default -> {
                    long time = clock - random.nextLong(DELAY + 1);
                    assertThat(time).isGreaterThan(watermark);
                    timeline.observe(time, Operation.INSERT, clock);
                }
            }
        }
        assertThat(timeline.watermark()).isGreaterThan(clock - 10 * QUIET);
    }
}
