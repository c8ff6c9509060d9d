package io.cdckit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class DemoITCase {

    @Test
    void showsTheWindowsTheOutputAndTheDeadLetter() {
        StringWriter out = new StringWriter();

        int status = Launcher.commandLine().setOut(new PrintWriter(out, true)).execute("demo");

        assertThat(status).isZero();
        assertThat(out.toString())
                .containsSubsequence(
                        "insert     34",
                        "window 08:50:00-08:50:20, status 1: orders 29, 30, 32\n",
                        "insert     35",
                        "window 08:50:20-08:50:40, status 1: orders 31, 33, 34\n",
                        "29   2025-06-14 08:50:01",
                        "34   2025-06-14 08:50:30",
                        "70000, 2025-06-14",
                        "Out of range value for column 'id'",
                        "SQL state 22001, error 1264");
    }
}
