package io.cdckit.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.internal.MySqlCharsets;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MySqlCharsetsITCase {
    private static TestDatabase database;

    @BeforeAll
    static void listByteSequences() {
        database = LocalMySql.shared().createDatabase("charsets");
        database.execute(
                """
                SET cte_max_recursion_depth = 70000;
                CREATE TABLE n AS WITH RECURSIVE r (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM r WHERE i < 65535)
                  SELECT i FROM r;
                CREATE TABLE sequences (b VARBINARY(4), KEY ((LENGTH(b))));
                INSERT INTO sequences SELECT CHAR(i) FROM n WHERE i < 256 OR i > 32767
                  UNION ALL SELECT CHAR(143, i) FROM n WHERE i > 41000
                  UNION ALL SELECT CHAR(0, i % 2, i DIV 256, i % 256) FROM n WHERE i % 97 = 0 OR i = 0xFEFF - 1
                  UNION ALL SELECT CHAR(0, 0, 0xFE, 0xFF)
                  UNION ALL SELECT CHAR(129 + i DIV 12600 + IF(i > 39419, 12, 0), 48 + i DIV 1260 % 10,
                                        129 + i DIV 10 % 126, 48 + i % 10) FROM n WHERE i < 42000""");
    }

    @AfterAll
    static void drop() {
        database.close();
    }

    static List<String> charsets() {
        return database.column(
                "SELECT character_set_name FROM information_schema.character_sets"
                        + " WHERE character_set_name <> 'binary'");
    }

    @ParameterizedTest
    @MethodSource("charsets")
    void everyCharacterReadsAsMySqlConvertsIt(String charset) {
        List<List<String>> characters =
                database.query(
                        """
                SELECT HEX(b), HEX(CONVERT(CONVERT(b USING %1$s) USING utf8mb4)) AS utf8 FROM sequences
                WHERE LENGTH(b) <= (SELECT maxlen FROM information_schema.character_sets WHERE character_set_name = '%1$s')
                  AND HEX(CONVERT(b USING %1$s)) = HEX(b) AND CHAR_LENGTH(CONVERT(b USING %1$s)) = 1
                HAVING utf8 <> '' AND utf8 NOT RLIKE '^ED[AB]'"""
                                .formatted(charset));
        MySqlCharsets.Decoder decoder = MySqlCharsets.decoder(charset);

        assertThat(characters).hasSizeGreaterThan(100);
        assertThat(
                        characters.stream()
                                .filter(
                                        pair -> {
                                            byte[] twice =
                                                    HexFormat.of()
                                                            .parseHex(
                                                                    "00"
                                                                            + pair.get(0)
                                                                            + pair.get(0));
                                            String expected =
                                                    new String(
                                                                    HexFormat.of()
                                                                            .parseHex(pair.get(1)),
                                                                    UTF_8)
                                                            .repeat(2);
                                            return !decoder.decode(twice, 1, twice.length - 1)
                                                    .equals(expected);
                                        })
                                .limit(10))
                .isEmpty();
    }
}
