package io.cdckit.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cdckit.ddl.MySqlText;
import io.cdckit.model.TableId;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablePatternTest {

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "shop.orders* | shop | orders_7 | true",
                "shop.orders* | shop | Orders | false",
                "shop_?.* | shop_1 | a.b | true",
                "shop_?.* | shop_12 | a | false",
                "a.x , shop . t， | shop | t | true",
                "`a.b`.`*` | a.b | * | true",
                "`a.b`.`*` | a.b | c | false",
                "shop.*,!shop.tmp_* | shop | tmp_1 | false",
                "!*.tmp,shop.* | shop | tmp_1 | true",
                "*.* | mysql | user | false",
                "*.* | cdckit | positions | false",
                "*.* | mysql2 | user | true",
                "mysql.user | mysql | user | true"
            })
    void globsAndTheirRegexesAgree(String globs, String database, String table, boolean matches) {
        TablePattern pattern = TablePattern.of(globs);
        assertThat(pattern.matches(new TableId(database, table))).isEqualTo(matches);
        assertThat(asDebezium(pattern.tableRegex(), database + "." + table)).isEqualTo(matches);
    }

    @Test
    void anyQuotedNameMatchesItselfAlone() {
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            TableId id = new TableId(name(random), name(random));
            TablePattern pattern = TablePattern.of(MySqlText.name(id));
            assertThat(pattern.matches(id)).as("%s", id).isTrue();
            assertThat(pattern.tableRegex()).doesNotContain(",", " ");
            assertThat(asDebezium(pattern.databaseRegex(), id.database())).isTrue();
            assertThat(asDebezium(pattern.tableRegex(), id.toString())).isTrue();
            assertThat(asDebezium(pattern.tableRegex(), id + "x")).isFalse();
        }
    }

    private static String name(Random random) {
        String alphabet = "aZ1 ,.*?!`\\[(|$^'\n订，E";
        StringBuilder name = new StringBuilder();
        random.ints(1 + random.nextInt(5), 0, alphabet.length())
                .forEach(i -> name.append(alphabet.charAt(i)));
        return name.toString();
    }

    private static boolean asDebezium(String regex, String name) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE).matcher(name).matches();
    }

    @ParameterizedTest
    @CsvSource({
        "shop, database.*",
        "shop., database.*",
        "' ', at least one",
        "!a.b, at least one",
        "a.`b, backtick"
    })
    void badGlobsAreExplained(String globs, String message) {
        assertThatThrownBy(() -> TablePattern.of(globs)).hasMessageContaining(message);
    }
}
