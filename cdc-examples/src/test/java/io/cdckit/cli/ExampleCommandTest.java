package io.cdckit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.tour.Example;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ExampleCommandTest {
    private final StringWriter text = new StringWriter();

    private int run(String... arguments) {
        PrintWriter out = new PrintWriter(text, true);
        return Launcher.commandLine().setOut(out).setErr(out).execute(arguments);
    }

    @Test
    void listsNineExamplesWhoseFilesExist() {
        assertThat(run("example")).isZero();

        assertThat(Example.values())
                .hasSize(9)
                .allSatisfy(
                        example -> {
                            assertThat(text.toString()).contains("  " + example + " ");
                            assertThat(Path.of(System.getProperty("cdckit.root"), example.file()))
                                    .isRegularFile();
                        });
    }

    @Test
    void takesANameAsPeopleTypeItAndSuggestsTheNearest() {
        assertThat(Example.named(" Audit_Trail")).isEqualTo(Example.AUDIT_TRAIL);

        assertThat(run("example", "audit-trial")).isEqualTo(1);
        assertThat(text.toString()).contains("no example 'audit-trial'", "audit-trail");
    }
}
