package io.cdckit.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.cdckit.tour.Example;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs each example as {@code ./cdc example} does. Its tables are read from the real target. */
class ExamplesITCase {

    @Test
    @Tag("long")
    void ordersFallIntoWindowsOfEventTimeAndThenOfTheClock() throws Exception {
        assertThat(Example.ORDER_WINDOWS.tour().transcript())
                .containsSubsequence(
                        "window 08:50:00-08:50:20, status 1: orders 29, 30, 32\n",
                        "window 08:50:20-08:50:40, status 1: orders 31, 33, 34\n",
                        "late: order 28",
                        "status 1: orders 41\n",
                        "status 1: orders 42\n")
                .endsWith("  41  2025-06-14 08:50:50\n  42  2025-06-14 08:50:05\n");
    }

    @Test
    void theListenerPrintsDebeziumJsonWithItsWebUiOn() throws Exception {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        PrintStream usual = System.out;
        System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
        try {
            assertThat(Example.CHAT_LISTENER.tour().transcript())
                    .contains("shows the job as RUNNING");
        } finally {
            System.setOut(usual);
        }

        List<String> changes = new ArrayList<>();
        for (String line : printed.toString(StandardCharsets.UTF_8).lines().toList()) {
            JsonNode message = new ObjectMapper().readTree(line);
            changes.add(
                    String.join(
                            "|",
                            message.at("/op").asText(),
                            message.at("/before/content").asText(),
                            message.at("/after/content").asText()));
        }
        assertThat(changes)
                .containsExactly("c||你好，订单发货了吗？", "u|你好，订单发货了吗？|已经收到，谢谢 👍", "d|已经收到，谢谢 👍|");
    }

    @Test
    void theAuditTrailSaysWhoChangedWhatAndMasksThePhone() throws Exception {
        String shown = Example.AUDIT_TRAIL.tour().transcript();

        assertThat(shown.substring(shown.indexOf("at (UTC)")).lines().skip(1))
                .extracting(line -> line.replaceFirst("^ +\\S+ \\S+ +", "").replaceAll(" +", " "))
                .containsExactly(
                        "insert web new 138****5678",
                        "update support [\"phone\",\"updated_by\"] new -> new 138****5678 -> 139****4321",
                        "update warehouse [\"status\",\"updated_by\"] new -> shipped 139****4321 -> 139****4321",
                        "delete shipped 139****4321");
    }

    @Test
    void verdictsFollowBothOrdersAndPayments() throws Exception {
        assertThat(Example.RECONCILIATION.tour().transcript())
                .contains(
                        """
                          1         100.00  100.00  settled
                          2         59.90   50.00   underpaid
                          3         20.00   0.00    unpaid
                          9         0.00    20.00   nothing due
                        """)
                .endsWith(
                        """
                          1         100.00  60.00  underpaid
                          2         45.00   50.00  overpaid
                          3         20.00   20.00  settled
                          9         0.00    0.00   settled
                        """);
    }

    @Test
    void shardsOfUnequalShapeShareOneTableThatGainsAColumn() throws Exception {
        assertThat(Example.MERGE_SHARDS.tour().transcript())
                .contains("  orders_1       1           2500000.00  SPRING\n")
                .endsWith(
                        """
                          _source_table  id          total  coupon  channel
                          orders_0       1           19.90  NULL    web
                          orders_0       2           5.00   NULL    web
                          orders_0       3           12.00  NULL    app
                          orders_1       5000000000  7.50   NULL    NULL
                        """);
    }
}
