package io.cdckit.deserializers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.testkit.CaseFile;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.internal.Jvms;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every value against MySQL's, from snapshot and binlog. The JVM is in New York. */
class ValuesITCase {
    /** What the binlog client destroys under any settings: see docs/connector-limits.md. */
    private static final Map<String, String> DESTROYED =
            Map.ofEntries(
                    entry("negative-time streamed.t#4", "PT-2H-4M-3S"),
                    entry("negative-time streamed.t2#4", "PT-2H-4M-4S"),
                    entry("zero-and-partial-dates streamed.d#1", "null"),
                    entry("zero-and-partial-dates streamed.d#3", "null"),
                    entry("zero-and-partial-dates streamed.d#4", "null"),
                    entry("zero-and-partial-dates streamed.dt#1", "null"),
                    entry("zero-and-partial-dates streamed.dt#3", "null"),
                    entry("zero-and-partial-dates streamed.d_required#1", "null"),
                    entry("zero-and-partial-dates streamed.d_required#3", "null"),
                    entry("zero-and-partial-dates streamed.dt_required#1", "null"),
                    entry("zero-and-partial-dates streamed.dt_required#3", "null"));

    /** Values that every handling mode of Debezium can carry. */
    private static final CaseFile ORDINARY =
            new CaseFile(
                    "ordinary",
                    """
            CREATE TABLE snapshotted (id INT PRIMARY KEY, price DECIMAL(10,2) DEFAULT 1, big BIGINT UNSIGNED,
              d DATE, t TIME(3), dt DATETIME(3), ts TIMESTAMP(6) NULL, f FLOAT(7,2), raw VARBINARY(4));
            INSERT INTO snapshotted VALUES
              (1, 12.30, 18446744073709551615, '1969-12-31', '23:59:58.125', '1969-12-31 23:59:59.500',
               '2025-06-14 08:50:01.000120', 1.25, X'CAFE'),
              (2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
            CREATE TABLE streamed LIKE snapshotted""",
                    "INSERT INTO streamed SELECT * FROM snapshotted");

    private static final CaseFile SPELLINGS =
            new CaseFile(
                    "spellings",
                    """
            SET sql_mode = '';
            CREATE TABLE hidden (id INT PRIMARY KEY, a INT INVISIBLE, b INT AS (id * 2), c TINYINT(1) UNSIGNED,
              z DECIMAL(6,2) ZEROFILL, y INT(6) ZEROFILL, d DOUBLE(8,3), t TIME(2), dt DATETIME NOT NULL,
              s VARCHAR(9) NOT NULL DEFAULT 'x', n INT NOT NULL DEFAULT 1, never DATE NOT NULL DEFAULT '0000-00-00');
            INSERT INTO hidden (id, a, c, z, y, d, t, dt) VALUES (1, 7, 200, 1.5, 42, 1.1, '-00:45:10', NOW())""",
                    """
            SET sql_mode = '';
            INSERT INTO hidden (id, a, c, z, y, d, t, dt) VALUES (2, 8, 201, 2.5, 43, 2.2, '-00:45:10', NOW());
            ALTER TABLE hidden MODIFY dt DATETIME, MODIFY s VARCHAR(9) DEFAULT NULL, MODIFY n INT;
            INSERT INTO hidden (id) VALUES (3);
            CREATE TABLE live (id INTEGER PRIMARY KEY, a int1 unsigned, b INT2 ZEROFILL, c MIDDLEINT UNSIGNED,
              d int4 unsigned zerofill, e INT8 SIGNED, f SERIAL, g NUMERIC, h DEC(5), i FIXED(6,1) UNSIGNED, j REAL,
              k FLOAT(30), l FLOAT4, m DOUBLE PRECISION, n CHARACTER VARYING(5), o NCHAR(3), p LONG VARBINARY,
              q BINARY, r BIT, s BLOB(100), t VARCHAR(4) BINARY, u ENUM('a ', 'b\\\\c', "d\\ne"),
              v SET('x\\\\y', 'z') DEFAULT 'z', w BIGINT DEFAULT ' 12 ', x DATE DEFAULT '2020-01-31',
              y BIT(5) NOT NULL DEFAULT b'101', z JSON NOT NULL DEFAULT (JSON_ARRAY()));
            INSERT INTO live VALUES (1, 255, 65535, 16777215, 4294967295, -1, 18446744073709551615, 5, 6, 7.5, 0.1,
              0.1, 0.1, 0.1, 'né', 'é', X'00', X'00', 1, X'FF', 'b', 1, 3, NULL, NULL, 3, '{}');
            INSERT INTO live (id, f, u) VALUES (2, 2, 2), (3, 3, 3)""");

    @Test
    void withOurDefaultsOnlyWhatTheBinlogClientDestroysIsWrong() throws Exception {
        List<CaseFile> cases =
                Stream.concat(ValueCases.FILES.stream(), Stream.of(SPELLINGS)).toList();

        assertThat(ValueCases.wrongValues(cases, Connector.MENDED)).isEqualTo(DESTROYED);
    }

    @Test
    void theSameInShanghaiWithGbkAsTheDefaultCharset() throws Exception {
        LocalMySql server = LocalMySql.shared();
        ProcessBuilder jvm =
                new ProcessBuilder(
                                Jvms.small(
                                        List.of(
                                                "-Duser.timezone=Asia/Shanghai",
                                                "-Dfile.encoding=GBK",
                                                "-Dorg.slf4j.simpleLogger.defaultLogLevel=error"),
                                        ValueCases.class))
                        .redirectError(ProcessBuilder.Redirect.INHERIT);
        jvm.environment()
                .putAll(
                        Map.of(
                                "CDC_MYSQL_URL",
                                server.url(),
                                "CDC_MYSQL_USER",
                                server.user(),
                                "CDC_MYSQL_PASSWORD",
                                server.password()));

        String printed = new String(jvm.start().getInputStream().readAllBytes(), UTF_8);

        assertThat(printed.lines()).containsExactlyInAnyOrderElementsOf(DESTROYED.keySet());
    }

    @ParameterizedTest
    @CsvSource({
        "connect, string, long, base64",
        "adaptive_time_microseconds, double, precise, hex"
    })
    void ourDefaultsOverrideEveryHandlingMode(
            String time, String decimal, String unsigned, String binary) throws Exception {
        Properties properties = ConnectorDefaults.debeziumProperties();
        properties.putAll(
                Map.of(
                        "time.precision.mode",
                        time,
                        "decimal.handling.mode",
                        decimal,
                        "bigint.unsigned.handling.mode",
                        unsigned,
                        "binary.handling.mode",
                        binary));

        assertThat(
                        ValueCases.wrongValues(
                                ValueCases.FILES,
                                builder ->
                                        ConnectorDefaults.applyTo(builder)
                                                .debeziumProperties(properties)))
                .isEqualTo(DESTROYED);
    }

    @ParameterizedTest
    @CsvSource({
        "connect, string, long, base64, yv4=",
        "adaptive_time_microseconds, double, precise, hex, cafe"
    })
    void debeziumsOwnEncodingsAreReadBackToTheDeclaredType(
            String time, String decimal, String unsigned, String binary, String text)
            throws Exception {
        Connector.Settings settings =
                Connector.stock(
                        "column.propagate.source.type",
                        ".*",
                        "time.precision.mode",
                        time,
                        "decimal.handling.mode",
                        decimal,
                        "bigint.unsigned.handling.mode",
                        unsigned,
                        "binary.handling.mode",
                        binary);

        assertThat(ValueCases.wrongValues(List.of(ORDINARY), settings))
                .isEqualTo(
                        Map.of(
                                "ordinary snapshotted.raw#1",
                                text,
                                "ordinary streamed.raw#1",
                                text));
    }

    @Test
    void onStockSettingsTheConnectorDestroysMore() throws Exception {
        Map<String, String> wrong = ValueCases.wrongValues(ValueCases.FILES, Connector.stock());

        assertThat(wrong)
                .hasSize(45)
                .containsKeys("json-documents streamed.doc#6", "json-documents streamed.doc#8")
                .containsKeys(DESTROYED.keySet().toArray(String[]::new))
                .contains(
                        entry("date-and-time-extremes streamed.d#4", "2001-01-01"),
                        entry("date-and-time-extremes snapshotted.dt#5", "1582-10-20T10:10:10"),
                        entry("daylight-saving-gaps snapshotted.dt#1", "2023-03-12T03:15:00.250"),
                        entry("decimal-and-float-extremes snapshotted.f#5", "51.5074"),
                        entry("character-sets streamed.l#4", "A" + "\uFFFD".repeat(5) + "Z"),
                        entry("integer-extremes synonyms.flag#1", "true"),
                        entry("integer-extremes synonyms.iu#1", "-194766996"),
                        entry(
                                "json-documents streamed.doc#9",
                                "{\"raw\": \"yv4=\", \"price\": 19.25}"),
                        entry("negative-time snapshotted.t#3", "PT45M10S"),
                        entry("zero-and-partial-dates snapshotted.d#1", "null"),
                        entry("zero-and-partial-dates snapshotted.d_required#1", "1970-01-01"),
                        entry("zero-and-partial-dates snapshotted.y#1", "2000"));
        assertThat(wrong.keySet()).noneMatch(place -> place.matches("(bits|enum|geometry|null).*"));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void randomValuesEqualMySqls(long seed) throws Exception {
        assertThat(
                        ValueCases.wrongValues(
                                List.of(new RandomValues(seed).asCase(300)), Connector.MENDED))
                .isEmpty();
    }
}
