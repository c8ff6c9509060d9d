package io.cdckit.tour;

import java.io.PrintWriter;
import java.io.StringWriter;

/** Sets an example up, acts on its tables, and shows the result. */
public interface Tour {
    /** Runs the example. The stage cleans up after it. */
    void run(Stage stage) throws Exception;

    /** Runs it on a stage of its own, and returns what it showed. */
    default String transcript() throws Exception {
        StringWriter text = new StringWriter();
        try (Stage stage = new Stage(new PrintWriter(text))) {
            run(stage);
        }
        return text.toString();
    }
}
