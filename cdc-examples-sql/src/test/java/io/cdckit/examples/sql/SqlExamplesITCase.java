package io.cdckit.examples.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.tour.Example;
import org.junit.jupiter.api.Test;

class SqlExamplesITCase {

    @Test
    void stockSqlSumsTheMatchingShardsByTheirMetadata() throws Exception {
        String shown = Example.SQL.tour().transcript();

        assertThat(shown.lines().filter(line -> line.startsWith("  shop_")))
                .extracting(
                        line ->
                                line.replaceAll(" +shop_\\w+ +", "")
                                        .replaceAll("20\\d\\d-.*", "TIME")
                                        .replaceAll(" +", " "))
                .containsExactly(
                        "orders_0 2 30.50 NULL",
                        "orders_1 1 99.00 NULL",
                        "orders_0 1 12.00 TIME",
                        "orders_1 2 100.25 TIME");
    }

    @Test
    void theHybridJobRetractsAndKeepsTheMaskAndTheWideDecimal() throws Exception {
        String shown = Example.SQL_HYBRID.tour().transcript();

        String customer = "7, 138****5678, 1234567890123456789012345678901234567890.5000000000, ";
        assertThat(shown.lines().filter(line -> line.startsWith("      ")))
                .extracting(line -> line.strip().replace(customer, "C, "))
                .containsExactly(
                        "+I[C, 1, 30.00]",
                        "-U[C, 1, 30.00]",
                        "+U[C, 2, 42.50]",
                        "-U[C, 2, 42.50]",
                        "+U[C, 1, 12.50]",
                        "-D[C, 1, 12.50]");
    }
}
