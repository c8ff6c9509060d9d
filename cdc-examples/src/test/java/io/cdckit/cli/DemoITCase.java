package io.cdckit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.tour.Jvm;
import io.cdckit.tour.Stage;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DemoITCase {

    @Test
    void showsTheWindowsTheOutputAndTheDeadLetterAndLeavesNothingBehind() throws Exception {
        try (Stage stage = new Stage(new PrintWriter(Writer.nullWriter()))) {
            Jvm demo =
                    stage.launch(
                            Map.of("CLASSPATH", System.getProperty("java.class.path")),
                            "-Duser.timezone=Pacific/Chatham",
                            Launcher.class.getName(),
                            "demo");
            stage.await("the orders", () -> demo.printed("Orders go into"));
            List<ProcessHandle> servers = demo.descendants();

            assertThat(demo.awaitExit()).isZero();
            assertThat(servers).noneMatch(ProcessHandle::isAlive);
            assertThat(String.join("\n", demo.lines()))
                    .startsWith("Starting MySQL and Flink ...\n")
                    .containsSubsequence(
                            "insert     34",
                            "window 08:50:00-08:50:20, status 1: orders 29, 30, 32\n",
                            "insert     35",
                            "window 08:50:20-08:50:40, status 1: orders 31, 33, 34\n",
                            "29  2025-06-14 08:50:01",
                            "34  2025-06-14 08:50:30",
                            "70000, 2025-06-14",
                            "Out of range value for column 'id'",
                            "SQL state 22001, error 1264")
                    .doesNotContain("WARN", "INFO", "ERROR", "Exception", "SLF4J")
                    .endsWith("and the job ran on.");
        }
    }
}
