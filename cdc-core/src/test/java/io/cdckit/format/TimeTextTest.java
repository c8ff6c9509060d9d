package io.cdckit.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cdckit.format.internal.JavaValues.DoesNotFit;
import io.cdckit.format.internal.ModelValues;
import io.cdckit.model.ColumnType;
import io.cdckit.model.MySqlType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeTextTest {
    @ParameterizedTest
    @CsvSource({
        "DATE, ' 2025/6/4 ', 2025-06-04",
        "DATE, 1987-06-00, 1987-06-00 00:00:00.000000",
        "DATETIME, 2025-06-14, 2025-06-14T00:00",
        "DATETIME, 2025-06-14 8:50, 2025-06-14T08:50",
        "DATETIME, 2025-06-14T23:59:59.00012, 2025-06-14T23:59:59.000120",
        "TIMESTAMP, 2025-06-14 08:50:01.5, 2025-06-14T08:50:01.500Z",
        "TIMESTAMP, 2025-06-14 08:50:01Z, 2025-06-14T08:50:01Z",
        "TIMESTAMP, 2025-06-14T08:50 +08:00, 2025-06-14T00:50:00Z",
        "TIMESTAMP, 2025-06-14 -05:30, 2025-06-14T05:30:00Z",
        "TIMESTAMP, 0000-00-00 00:00:00, 0000-00-00 00:00:00.000000",
        "TIME, -838:59:59.25, PT-838H-59M-59.25S",
        "TIME, 8:05, PT8H5M"
    })
    void readsTheSpellingsOfSqlAndIso(MySqlType type, String text, String value) {
        assertThat(ModelValues.of(text, ColumnType.of(type))).hasToString(value);
    }

    @ParameterizedTest
    @CsvSource({
        "DATE, 25-06-14",
        "DATE, 2025-13-01",
        "DATE, 2025-06-14 08:50",
        "DATETIME, 2025-06-14 08:50:01Z",
        "DATETIME, 2025-06-14 24:00",
        "DATETIME, 2025-06-14 08:50:01.",
        "DATETIME, 2025-06-14 08:50:01.1234567",
        "TIMESTAMP, 2025-06-14 08:50:01+8",
        "TIME, 8:60",
        "TIME, ''"
    })
    void refusesWhatItWouldHaveToGuessOrRound(MySqlType type, String text) {
        assertThatThrownBy(() -> ModelValues.of(text, ColumnType.of(type)))
                .isInstanceOf(DoesNotFit.class)
                .hasMessageContaining(type.name());
    }
}
