package io.cdckit.internal;

import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** Dates by their day since the epoch. Rows share few days, and working one out is slow. */
public final class Days {
    private record Day(long number, LocalDate date) {}

    /** Threads that race see whole entries, which are immutable. */
    private static final @Nullable Day[] RECENT = new Day[4096];

    private Days() {}

    /** Gives what {@link LocalDate#ofEpochDay} does. */
    public static LocalDate of(long epochDay) {
        int slot = (int) epochDay & (RECENT.length - 1);
        Day day = RECENT[slot];
        if (day == null || day.number != epochDay) {
            day = new Day(epochDay, LocalDate.ofEpochDay(epochDay));
            RECENT[slot] = day;
        }
        return day.date;
    }
}
