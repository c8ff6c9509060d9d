package io.cdckit.sinks.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.ddl.DdlSession;
import io.cdckit.ddl.Definitions;
import io.cdckit.ddl.MySqlText;
import io.cdckit.model.ColumnType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WideningTest {

    private static ColumnType type(String sql) {
        return Definitions.parse(
                        "CREATE TABLE t (c " + sql + ") CHARSET utf8mb4", DdlSession.of("d"))
                .columns()
                .get(0)
                .type();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "INT | BIGINT | bigint",
                "INT | INT UNSIGNED | bigint",
                "BIGINT | BIGINT UNSIGNED | decimal(20,0)",
                "DECIMAL(6,3) | DECIMAL(8,1) | decimal(10,3)",
                "FLOAT | DOUBLE | double",
                "DATETIME | DATETIME(3) | datetime(3)",
                "CHAR(9) | VARCHAR(3) | varchar(9)",
                "VARCHAR(300) | TINYTEXT | varchar(300)",
                "ENUM('a') | ENUM('bcd') | varchar(3)",
                "BINARY(4) | BINARY(6) | varbinary(6)",
                "POINT | POLYGON | geometry",
                "INT | VARCHAR(20) | ",
                "DATETIME | TIMESTAMP | "
            })
    void findsATypeForBothInEitherOrder(String a, String b, String expected) {
        for (ColumnType union :
                new ColumnType[] {
                    Widening.union(type(a), type(b)), Widening.union(type(b), type(a))
                }) {
            assertThat(union == null ? null : MySqlText.type(union)).isEqualTo(expected);
        }
    }
}
