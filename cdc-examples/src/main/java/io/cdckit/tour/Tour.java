package io.cdckit.tour;

/** Sets an example up, acts on its tables, and shows the result. */
public interface Tour {
    /** Runs the example. The stage cleans up after it. */
    void run(Stage stage) throws Exception;
}
