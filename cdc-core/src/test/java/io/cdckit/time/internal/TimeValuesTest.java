package io.cdckit.time.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cdckit.model.InvalidDate;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TimeValuesTest {
    private static final Instant TIME = Instant.parse("2025-06-14T08:05:01+08:00");

    private static long millis(Object value) {
        return TimeValues.toMillis(value, () -> ZoneOffset.ofHours(8));
    }

    static Stream<Object> spellings() {
        long seconds = TIME.getEpochSecond();
        return Stream.of(
                TIME,
                Date.from(TIME),
                TIME.atOffset(ZoneOffset.ofHours(-3)),
                LocalDateTime.of(2025, 6, 14, 8, 5, 1),
                (int) seconds,
                seconds * 1000,
                seconds * 1_000_000,
                BigInteger.valueOf(seconds * 1_000_000_000),
                BigDecimal.valueOf(seconds),
                20250614080501L,
                " " + seconds + " ",
                seconds + "000",
                "2025-06-14 08:05:01",
                "2025/6/14 8:05:01",
                "2025.06.14  8:5:1",
                "2025-06-14t08:05:01.000",
                "2025年6月14日 8时5分1秒",
                "2025年06月14日08:05:01",
                "20250614080501",
                "20250614080501000",
                "20250614 08:05:01",
                "20250614T000501Z",
                "2025-06-14T00:05:01z",
                "2025-06-14 00:05:01 UTC",
                "2025-06-13 21:05:01-03",
                "2025-06-14 09:05:01 +0900",
                "2025-06-14 09:05:01 GMT+9",
                "2025-06-14 09:05:01 GMT+9:00",
                "2025-06-14 05:35:01+530",
                "2025-06-13 20:35:01 UTC-3:30",
                "2025-06-14T02:05:01+02:00[Europe/Paris]",
                "2025-06-14 8:05:01 AM",
                "Sat, 14 Jun 2025 00:05:01 GMT");
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void readsEverySpelling(Object value) {
        assertThat(millis(value)).isEqualTo(TIME.toEpochMilli());
    }

    @Test
    void keepsFractionsAndReadsDays() {
        assertThat(millis("2025-06-14 08:05:01.12")).isEqualTo(TIME.toEpochMilli() + 120);
        assertThat(millis(TIME.getEpochSecond() + ".25")).isEqualTo(TIME.toEpochMilli() + 250);
        assertThat(millis("2025/6/14 12:05:01 pm"))
                .isEqualTo(TIME.plusSeconds(4 * 3600).toEpochMilli());
        assertThat(
                        Stream.of("2025-6-14", 20250614, LocalDate.of(2025, 6, 14))
                                .map(TimeValuesTest::millis))
                .containsOnly(Instant.parse("2025-06-14T00:00:00+08:00").toEpochMilli());
    }

    @Test
    void whatIsNoDateHasNoTime() {
        assertThat(
                        Stream.of(
                                        null,
                                        0,
                                        -1L,
                                        "",
                                        "n/a",
                                        "0000-00-00 00:00:00",
                                        "2025-02-30",
                                        "06/07/2025",
                                        "9".repeat(19),
                                        Double.NaN,
                                        InvalidDate.ZERO,
                                        Instant.MAX)
                                .map(TimeValuesTest::millis))
                .containsOnly(TimeValues.NONE);
        assertThatThrownBy(() -> millis(Duration.ZERO))
                .hasMessageContaining("Duration is not a point in time");
    }
}
