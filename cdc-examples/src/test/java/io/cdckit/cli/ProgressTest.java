package io.cdckit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.cli.Progress.Reading;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProgressTest {

    @Test
    void showsRateAndTimeLeftAndKeepsQuietWhenNothingHappens() {
        List<String> lines = new ArrayList<>();
        Progress progress = new Progress(lines::add);
        progress.update(new Reading(false, 0, 1_000_000, 0, -1), 0);
        progress.update(new Reading(false, 10_000, 1_000_000, 0, -1), 1_000);
        progress.update(new Reading(false, 20_000, 1_000_000, 0, -1), 2_000);
        progress.update(new Reading(false, 1_010_000, 1_000_000, 0, -1), 101_000);
        progress.update(new Reading(true, 1_020_000, 1_000_000, 0, 100_000), 102_000);
        progress.update(new Reading(true, 1_020_000, 1_000_000, 5_000, 80_000), 112_000);
        progress.update(new Reading(true, 1_020_000, 1_000_000, 6_000, 400), 122_000);
        progress.update(new Reading(true, 1_020_000, 1_000_000, 6_000, 300), 132_000);
        assertThat(lines)
                .containsExactly(
                        "Snapshot: 20,000 of about 1,000,000 rows (2%), 10,000 rows/s, 1 min 38 s left",
                        "Snapshot: 1,010,000 rows, 10,000 rows/s",
                        "Snapshot done: 1,020,000 rows. Following the log.",
                        "Log: 5,000 changes, 500.0/s, 1 min 20 s behind, 40 s left",
                        "Log: 6,000 changes, 100.0/s, caught up");
    }
}
