package io.cdckit.testkit.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.format.internal.ValueText;
import io.cdckit.model.RowImage;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import io.cdckit.testkit.TestTable;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Reading a literal and printing it must give the text that MySQL gives. */
class ValueTextITCase {

    @Test
    void printsAsMySqlDoes() {
        List<String> doubles =
                new ArrayList<>(
                        List.of(
                                "0",
                                "100",
                                "1e14",
                                "1e15",
                                "1e-15",
                                "1e-16",
                                "1234567890123456.7",
                                "2e-323",
                                "1.156072002e-13",
                                "-1.156072002e-13",
                                "-1.15607202e-13",
                                "1e23"));
        Random random = new Random(1);
        for (int i = 0; i < 300; i++) {
            doubles.add(
                    random.nextLong() % (long) Math.pow(10, 1 + i % 18)
                            + "e"
                            + random.nextInt(-35, 20));
        }
        try (TestDatabase database = LocalMySql.shared().createDatabase("text")) {
            compare(database, "DOUBLE", doubles);
            compare(database, "DOUBLE(8,3)", List.of("1.5", "-0.001"));
            compare(database, "FLOAT", List.of("0.1", "123.102", "1e20"));
            compare(
                    database,
                    "DECIMAL(30,10)",
                    List.of("0", "-0.0000000001", "12345678901234567890.5"));
            compare(database, "BIGINT UNSIGNED", List.of("18446744073709551615"));
            compare(database, "YEAR", List.of("0000", "2155"));
            compare(database, "DATE", List.of("0001-01-01", "0000-00-00", "2023-02-31"));
            compare(database, "TIME(2)", List.of("-838:59:59", "-00:00:00.01", "9:05:00"));
            compare(database, "DATETIME(4)", List.of("2025-6-4 8:50:01.12", "1987-06-00 00:00:00"));
            compare(database, "TIMESTAMP(1)", List.of("2025-06-14 08:50:01.5+02:00"));
            compare(
                    database,
                    "JSON",
                    List.of("{\"bb\":[1,2.0,1e100,null],\n\"a\":{\"é\":\"\\n\"},\"c\":true}"));
        }
    }

    private static void compare(TestDatabase database, String type, List<String> literals) {
        String create = "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, c " + type + ")";
        database.execute(
                "SET sql_mode = 'ALLOW_INVALID_DATES,NO_BACKSLASH_ESCAPES'; DROP TABLE IF EXISTS t",
                create,
                literals.stream()
                        .collect(
                                Collectors.joining("'), ('", "INSERT INTO t (c) VALUES ('", "')")));
        TestTable table = TestTable.of(create);
        List<String> printed = new ArrayList<>();
        for (String literal : literals) {
            RowImage row = table.row(1, literal);
            printed.add(
                    ValueText.of(
                            row.get(1),
                            row.definition().columns().get(1).type(),
                            ZoneOffset.ofHours(8)));
        }
        assertThat(printed)
                .as(type)
                .isEqualTo(database.column("SELECT CONCAT(c) FROM t ORDER BY id"));
    }
}
